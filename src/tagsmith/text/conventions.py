"""The word lists by which a language's treebanks split text."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.text._spellings import ROLES, word_table


class Conventions(NamedTuple):
    """Each field is words with spaces between them, and abbreviations have no final period.

    Letter case is ignored, except that an abbreviation listed with a capital needs one.
    """

    leaders: str = ""
    """Abbreviations that never end a sentence: `dr e.g`."""
    abbreviations: str = ""
    """Those that may: `etc Inc`. Initials such as `U.S.` need no listing."""
    before_numbers: str = ""
    """Abbreviations only where a number follows: `no fig`."""
    prefixes: str = ""
    """Words that keep the hyphen after them: `anti non`."""
    suffixes: str = ""
    """Words that keep the hyphen before them: `wise`."""
    units: str = ""
    """Split from a number that they touch: `km pm`."""
    clitics: str = ""
    """Split off with the apostrophe before them: `s ll`."""
    fused: str = ""
    """Two words written as one: `can+not`."""
    common: str = ""
    """Function words, which are seldom part of a name even with a capital."""

    def table(self, leaders: Iterable[str] = ()) -> NDArray[np.uint64]:
        """The lists, and more leaders in any letter case, in the form that the kernel reads."""
        roles: defaultdict[bytes, int] = defaultdict(int)
        for name, words in self._asdict().items():
            for word in words.split():
                role = ROLES[name] * (word.index("+") if name == "fused" else 1)
                if word[0].isupper():
                    role |= ROLES["needs_capital"]
                roles[word.lower().replace("+", "").encode()] |= role
        for leader in " ".join(leaders).split():
            for spelling in _spellings(leader.removesuffix(".")):
                roles[spelling] = roles[spelling] & ~ROLES["needs_capital"] | ROLES["leaders"]
        return word_table(roles)


def _spellings(word: str) -> set[bytes]:
    return {
        unicodedata.normalize(form, cased).encode(errors="surrogatepass").lower()
        for cased in (word, word.lower(), word.capitalize(), word.upper())
        for form in ("NFC", "NFD")
    }
