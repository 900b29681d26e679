"""A language's words with letter case set aside, as the steps of `adopt` compare them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from tagsmith.features._spelling import Attribute
from tagsmith.features.wordlists import keys_of
from tagsmith.transfer.arrays import Floats

WORD, NUMBER, PUNCTUATION, SYMBOL = KINDS = range(4)
MAX_LETTERS = 40  # of a longer word only the end is compared


class Vocabulary:
    """`word_of[form]` is the word that a written form belongs to; all else is indexed by word."""

    def __init__(self, forms: Sequence[str], frequencies: Floats) -> None:
        keys = np.array(folded(forms), np.uint64)
        _, examples, self.word_of = np.unique(keys, return_index=True, return_inverse=True)
        self.frequencies = np.bincount(self.word_of, frequencies).astype(np.float64)
        self.spellings = [spelling_of(forms[example]) for example in examples]
        self.kinds = np.array([_kind(spelling) for spelling in self.spellings])

    def __len__(self) -> int:
        return len(self.spellings)


def folded(forms: Iterable[str]) -> list[int]:
    """Keys that are equal for the forms that a tagger's dictionary takes for one word."""
    keys: list[int] = keys_of(forms, Attribute.LOWER).tolist()
    return keys


def spelling_of(word: str) -> str:
    """With accents as letters of their own, so that adding one is a single, learnable edit."""
    return re.sub(r"\d", "0", unicodedata.normalize("NFD", word.lower()))[-MAX_LETTERS:]


def _kind(spelling: str) -> int:
    if any(map(str.isalpha, spelling)):
        return WORD
    if "0" in spelling:
        return NUMBER
    is_punctuation = all(unicodedata.category(mark)[0] == "P" for mark in spelling)
    return PUNCTUATION if is_punctuation else SYMBOL
