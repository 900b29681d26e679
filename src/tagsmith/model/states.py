"""The lattice's states, and how they stand to the user's tags."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.limits import MAX_TAGS
from tagsmith.core.spans import OUTSIDE, are_span_tags, role_of
from tagsmith.core.sparse import Sparse

DENSE_TAGS = 128
"""Above this many tags, each token gets a list of candidates."""

MAX_DENSE_STATES = 2048
_SEPARATORS = re.compile(r"[-.+:,;/_\s]+")
_MAX_PIECES = 200


@dataclass(frozen=True, eq=False)
class States:
    """State `s` is called `names[s]`, answers `tags[tag_of[s]]` and sums the units `parts[s]`.

    Names differ from tags where spans are decoded in another scheme than the user's. `parts` is
    padded with `len(units)`, a unit that stays 0. The first `basic_units` are pieces of tags.
    """

    tags: tuple[str, ...]
    names: tuple[str, ...]
    tag_of: NDArray[np.int32]
    units: tuple[str, ...]
    parts: NDArray[np.int32]
    basic_units: int

    def __post_init__(self) -> None:
        count = len(self.names)
        if not 0 < len(set(self.tags)) == len(self.tags) <= MAX_TAGS or count > MAX_TAGS:
            raise ValueError("the tags are missing, repeated or too many")
        if self.tag_of.shape != (count,) or set(self.tag_of.tolist()) != set(range(len(self.tags))):
            raise ValueError("the states do not fit the tags")
        if len(self.parts) != count or not 0 <= self.parts.min() <= self.parts.max() <= len(
            self.units
        ):
            raise ValueError("the states do not fit their parts")
        if not 0 <= self.basic_units <= len(self.units):
            raise ValueError("there are more basic units than units")

    @classmethod
    def plain(cls, tags: Sequence[str]) -> "States":
        names, numbers = tuple(tags), np.arange(len(tags), dtype=np.int32)
        return cls(names, names, numbers, names, numbers[:, None], len(tags))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def unit_width(self) -> int:
        return (max(len(self.units), int(self.parts.max()) + 1) + 7) // 8 * 8

    @cached_property
    def of_tag(self) -> dict[str, list[int]]:
        states: dict[str, list[int]] = {tag: [] for tag in self.tags}
        for state, tag in enumerate(self.tag_of.tolist()):
            states[self.tags[tag]].append(state)
        return states

    @cached_property
    def link_parts(self) -> Sparse:
        """The basic units of each state. The sentence's edge comes last, with a part of its own."""
        rows = [[unit for unit in row if unit < self.basic_units] for row in self.parts.tolist()]
        return Sparse.from_sets([*rows, [self.basic_units]])

    @cached_property
    def runs(self) -> tuple[NDArray[np.int32], NDArray[np.uint8]] | None:
        """Each state's span type (-1 outside), and whether a span goes on from one to the next."""
        if not are_span_tags(self.tags):
            return None
        types, continues, leaves_open = zip(*map(role_of, (*self.names, OUTSIDE)), strict=True)
        numbers = {kind: number for number, kind in enumerate(sorted({*types} - {None}))}
        kinds = np.array([numbers.get(kind, -1) for kind in types])
        joined = np.array(leaves_open)[:, None] & np.array(continues)
        return kinds.astype(np.int32), (joined & (kinds[:, None] == kinds)).astype(np.uint8)


def pieces_of(tags: Sequence[str]) -> list[list[str]]:
    """The smallest parts of each tag, the part of speech first.

    `NA|Dat.Sg` has `NA`, `1:Dat` and `1:Sg`, and `Case=Nom` is one piece wherever it stands. In a
    column of codes such as `Ncmsn`, too many to learn one by one, each letter is a piece.
    """
    columns = [tag.split("|") for tag in tags]
    distinct: dict[int, set[str]] = {}
    for values in columns:
        for place, value in enumerate(values):
            if "=" not in value:
                distinct.setdefault(place, set()).update(_SEPARATORS.split(value))

    def split(place: int, value: str) -> list[str]:
        if "=" in value:
            return [value]
        pieces = [piece for piece in _SEPARATORS.split(value) if piece] or [value]
        if len(distinct[place]) > _MAX_PIECES:
            letters = [f"{letter}@{at}" for at, letter in enumerate(value[:16]) if letter != "-"]
            pieces = letters or pieces
        return [f"{place}:{piece}" if place else piece for piece in pieces]

    return [
        list(dict.fromkeys(piece for column in enumerate(values) for piece in split(*column)))
        for values in columns
    ]
