"""Words with their possible tags: the bundled lexicon, and users' own."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from tagsmith.core.output import StrPath
from tagsmith.english.penn import PennTag

LEXICON_FILE = Path(__file__).with_name("data") / "lexicon.tsv.xz"
"""A line holds all tags, the tags from dictionaries alone, and the words that have just those."""


class Lexicon(Mapping[str, tuple[PennTag, ...]]):
    """English words, in their usual letter case, with their Penn tags, most likely first."""

    def __init__(self, *, corpora: bool = True) -> None:
        self._corpora = corpora

    @cached_property
    def without_corpora(self) -> "Lexicon":
        """What the dictionaries alone say.

        The whole lexicon knows the answers for the treebanks it was built from, so a model that
        took features from it while training on them would trust it too much.
        """
        return Lexicon(corpora=False)

    @cached_property
    def _entries(self) -> dict[str, tuple[PennTag, ...]]:
        import lzma

        entries: dict[str, tuple[PennTag, ...]] = {}
        with lzma.open(LEXICON_FILE, "rt", encoding="utf-8") as lines:
            for line in lines:
                all_tags, dictionary_tags, words = line.rstrip("\n").split("\t")
                if tags := (all_tags if self._corpora else dictionary_tags).split():
                    entries |= dict.fromkeys(words.split(" "), tuple(map(PennTag, tags)))
        return entries

    def __getitem__(self, word: str) -> tuple[PennTag, ...]:
        return self._entries[word]

    def __contains__(self, word: object) -> bool:
        return word in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def load_lexicon(path: StrPath, encoding: str = "utf-8") -> Mapping[str, tuple[str, ...]]:
    """Read a table whose rows are a word and its tags, or Moby's part-of-speech file."""
    from tagsmith.formats.lexicon import read_lexicon  # loading a model must not wait for it

    return MappingProxyType(read_lexicon(path, encoding))
