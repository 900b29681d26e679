"""Lexicons and gazetteers as models hold them: sorted hashes of words, each with a number."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tagsmith.core._batch import pack
from tagsmith.core.errors import InputError
from tagsmith.features._context import name_keys
from tagsmith.features._spelling import Attribute, word_keys

MAX_CLASSES = (1 << 15) - 2
MAX_LISTS = 24


def keys_of(words: Iterable[str], attribute: Attribute = Attribute.WORD) -> NDArray[np.uint64]:
    return word_keys(pack([list(words)])[0], attribute)


@dataclass(frozen=True, eq=False)
class WordList:
    """In a lexicon a value is the number of a label; in a gazetteer, a bit for each label."""

    keys: NDArray[np.uint64]
    values: NDArray[np.int32]
    labels: tuple[str, ...]

    def __post_init__(self) -> None:
        if self.keys.ndim != 1 or self.values.shape != self.keys.shape:
            raise ValueError("a word list needs one value for each word")
        if len(self.values) and not 0 <= self.values.min() <= self.values.max() < 1 << MAX_LISTS:
            raise ValueError("a word list has a value out of range")

    @classmethod
    def of_lexicon(cls, lexicon: Mapping[str, Iterable[str] | str]) -> "WordList":
        """A word's class is its likeliest tag together with the set of the others."""
        numbers: dict[str, int] = {}
        values = []
        for tags in lexicon.values():
            listed = [tags] if isinstance(tags, str) else [*map(str, tags)]
            if isinstance(tags, set | frozenset):
                listed.sort()
            label = "|".join([*listed[:1], *sorted(listed[1:])])
            values.append(min(numbers.setdefault(label, len(numbers)), MAX_CLASSES))
        keys, first = np.unique(keys_of(lexicon), return_index=True)
        return cls(keys, np.array(values, np.int32)[first], tuple(numbers)[: MAX_CLASSES + 1])

    @classmethod
    def of_names(cls, lists: Mapping[str, Iterable[Sequence[str]]]) -> "WordList":
        """From lists of names, each name a sequence of words. Letter case does not count."""
        if len(lists) > MAX_LISTS:
            raise InputError(f"a model takes at most {MAX_LISTS} lists of names, not {len(lists)}")
        all_keys, all_bits = [np.zeros(0, np.uint64)], [np.zeros(0, np.int32)]
        for number, names in enumerate(lists.values()):
            words, bounds = pack(filter(len, names))
            all_keys.append(name_keys(word_keys(words, Attribute.LOWER), bounds))
            all_bits.append(np.zeros(bounds[-1], np.int32))
            all_bits[-1][bounds[1:] - 1] = 1 << number
        keys, places = np.unique(np.concatenate(all_keys), return_inverse=True)
        values = np.zeros(len(keys), np.int32)
        np.bitwise_or.at(values, places, np.concatenate(all_bits))
        return cls(keys, values, tuple(lists))
