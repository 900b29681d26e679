"""Fast, accurate sequence tagging: parts of speech, morphology, chunks and named entities."""

from importlib import import_module
from typing import TYPE_CHECKING

from tagsmith.core.build import require_fresh_build

if TYPE_CHECKING:
    from tagsmith.api import ablate as ablate
    from tagsmith.api import crossval as crossval
    from tagsmith.api import load as load
    from tagsmith.api import read as read
    from tagsmith.api import train as train
    from tagsmith.core.errors import TagsmithError as TagsmithError
    from tagsmith.core.metrics import score as score
    from tagsmith.core.sentence import Sentence as Sentence
    from tagsmith.evaluation.scoring import calibration as calibration
    from tagsmith.evaluation.scoring import compare as compare
    from tagsmith.evaluation.scoring import evaluate as evaluate
    from tagsmith.formats.saving import write as write
    from tagsmith.learn.perceptron import Perceptron as Perceptron
    from tagsmith.model.tagger import Tagger as Tagger
    from tagsmith.text import tokenize as tokenize
    from tagsmith.transfer.adopt import adopt as adopt
    from tagsmith.transfer.merge import merge as merge
    from tagsmith.transfer.worksheet import worksheet as worksheet

require_fresh_build()

__version__ = "0.1.0"

# Names load on first use, so that tagging never pays for importing the learners.
_HOMES = {
    "Perceptron": "learn.perceptron",
    "Sentence": "core.sentence",
    "Tagger": "model.tagger",
    "TagsmithError": "core.errors",
    "ablate": "api",
    "adopt": "transfer.adopt",
    "calibration": "evaluation.scoring",
    "compare": "evaluation.scoring",
    "crossval": "api",
    "evaluate": "evaluation.scoring",
    "load": "api",
    "merge": "transfer.merge",
    "read": "api",
    "score": "core.metrics",
    "tokenize": "text",
    "train": "api",
    "worksheet": "transfer.worksheet",
    "write": "formats.saving",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("english", "integrations"):
            return import_module(f"tagsmith.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'tagsmith' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"tagsmith.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
