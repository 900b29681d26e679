"""Operations on a whole column of strings at once, with no Python object for each string."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core._batch import pack, unpack
from tagsmith.core.batch import Strings
from tagsmith.formats._strings import distinct, find_last, weave

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_MERGED_TEXTS = 512
_SLACK = bytes(32)  # lets `weave` copy a table's last strings as fast as the others


class Choice(NamedTuple):
    """`texts[index]` for each index. False is 0 and True is 1."""

    texts: Sequence[str]
    indices: NDArray[np.integer] | Flags

    def strings(self) -> Strings:
        data, starts, ends = strings_of(self.texts)
        return Strings(data + _SLACK, starts.take(self.indices), ends.take(self.indices))


Piece = Strings | Choice | str
"""A text for each token, or the same for all."""


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")


def strings_of(texts: Sequence[str]) -> Strings:
    return pack([list(texts)])[0]


def texts_of(strings: Strings) -> list[str]:
    return unpack(strings, np.array([0, len(strings.starts)], np.int64))[0]


def select(strings: Strings, places: NDArray[np.integer] | Flags | slice) -> Strings:
    return Strings(strings.data, strings.starts[places], strings.ends[places])


def vocabulary(strings: Strings) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct texts, and each string's index among them."""
    firsts, indices = distinct(strings)
    return texts_of(select(strings, firsts)), indices


def spread(strings: Strings, places: Integers, count: int) -> Strings:
    """`count` strings, which are empty except at `places`."""
    starts, ends = np.zeros((2, count), np.int64)
    starts[places], ends[places] = strings.starts, strings.ends
    return Strings(strings.data, starts, ends)


def join(pieces: Sequence[Piece], count: int, tail: bytes = b"") -> Strings:
    """For each of `count` tokens, its strings from all pieces. The data adds only the tail."""
    merged: list[Strings | Choice] = []
    for piece in pieces:
        following = Choice([piece], np.zeros(1, np.int64)) if isinstance(piece, str) else piece
        if merged and (both := _merged(merged[-1], following)):
            merged[-1] = both
        else:
            merged.append(following)
    columns = [piece.strings() if isinstance(piece, Choice) else piece for piece in merged]
    data, edges = weave(columns, count, tail)
    return Strings(data, edges[:-1], edges[1:])


def _merged(first: Strings | Choice, second: Strings | Choice) -> Choice | None:
    """Two small choices as one, which costs half as much to weave."""
    if not isinstance(first, Choice) or not isinstance(second, Choice):
        return None
    if len(first.texts) * len(second.texts) > _MERGED_TEXTS:
        return None
    texts = [left + right for left in first.texts for right in second.texts]
    if len(first.texts) == 1 or len(second.texts) == 1:
        return Choice(texts, (first if len(first.texts) > 1 else second).indices)
    return Choice(texts, first.indices * np.int64(len(second.texts)) + second.indices)


def concatenate(first: Strings, second: Strings) -> Strings:
    """The strings of both. Only what `first` uses of its data is kept."""
    data, starts, ends = join([first], len(first.starts))
    starts, ends = (
        np.append(starts, second.starts + len(data)),
        np.append(ends, second.ends + len(data)),
    )
    return Strings(data + second.data, starts, ends)


def splice(data: bytes, edits: Sequence[tuple[Strings, Sequence[Piece]]]) -> bytes:
    """Replace parts of `data` and keep every other byte.

    Each edit gives one place for each token and the pieces to put there. Within a token the edits
    run from left to right.
    """
    if not edits or not len(edits[0][0].starts):
        return data
    last_ends = edits[-1][0].ends
    kept_from = np.concatenate(([0], last_ends[:-1]))
    pieces: list[Piece] = []
    for places, replacement in edits:
        pieces += [Strings(data, kept_from, places.starts), *replacement]
        kept_from = places.ends
    return join(pieces, len(last_ends), data[last_ends[-1] :]).data


def holds(strings: Strings, needles: Sequence[str]) -> Flags:
    """Which strings hold any of the needles."""
    found = np.zeros(len(strings.starts), bool)
    for needle in map(encode, needles):
        if needle in strings.data:
            found |= find_last(strings, needle) >= 0
    return found


def equals(strings: Strings, text: str) -> Flags:
    needle = encode(text)
    fits: Flags = strings.ends - strings.starts == len(needle)
    return fits & (find_last(strings, needle) >= 0) if needle else fits


def edit(strings: Strings, chosen: Flags, change: Callable[[str], str]) -> Strings:
    """Apply `change` to the chosen strings, which should be few."""
    if not chosen.any():
        return strings
    changed = strings_of([change(text) for text in texts_of(select(strings, chosen))])
    starts, ends = strings.starts.copy(), strings.ends.copy()
    starts[chosen] = changed.starts + len(strings.data)
    ends[chosen] = changed.ends + len(strings.data)
    return Strings(strings.data + changed.data, starts, ends)


def sentence_bounds(opens_sentence: Flags) -> Integers:
    """From a flag on each sentence's first token. Token 0 needs none."""
    if not len(opens_sentence):
        return np.zeros(1, np.int64)
    return np.concatenate(([0], np.flatnonzero(opens_sentence[1:]) + 1, [len(opens_sentence)]))
