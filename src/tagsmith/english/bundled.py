"""The models, vectors and lexicon that come with the package. Each is read once."""

from functools import cache
from pathlib import Path
from threading import RLock

from tagsmith.model import file
from tagsmith.model.archive import Archive
from tagsmith.model.tagger import Tagger

DATA = Path(__file__).with_name("data")
MODELS = ("en", "en-upos", "en-hmm", "en-ner")

_loading = RLock()


@cache
def table(name: str) -> file.Table:
    """The `vectors` or the `lexicon`, as models hold them."""
    path = DATA / f"en.{name}"
    with path.open("rb") as source, file.blaming(str(path)):
        return file.read_table(Archive(source), name)


def model(name: str) -> Tagger:
    with _loading:
        return _model(name)


@cache
def _model(name: str) -> Tagger:
    with (DATA / f"{name}.model").open("rb") as source:
        return Tagger.read(source, name, table)
