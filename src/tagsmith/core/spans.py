"""Span schemes: how tags such as `B-PER` and `I-PER` spell out ranges of tokens."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

OUTSIDE = "O"

TokenSpan = tuple[str, int, int]
"""A span's type, first token and end (exclusive). Bare B/I/O tags have the empty type."""

TagPairs = Mapping[tuple[str | None, str | None], float]
"""How often each tag follows each other. None is a sentence's edge."""

_PREFIXES = frozenset("BIESLU")
_LEAVES_OPEN = frozenset("BI")
_CONTINUES = frozenset("IEL")


class Scheme(Enum):
    """The prefix that each place in a span takes. Places within a span always take `I`."""

    IOB2 = ("B", "I", "B", "B")
    IO = ("I", "I", "I", "I")
    IOB1 = ("I", "I", "I", "B")
    BIOES = ("B", "E", "S", None)
    BILOU = ("B", "L", "U", None)

    def __init__(self, first: str, last: str, only: str, touching: str | None) -> None:
        self.first = first
        self.last = last
        self.only = only
        self.touching = touching  # replaces `first` and `only` right after a span of the same type
        self.prefixes = frozenset({OUTSIDE, "I", first, last, only, touching or first})

    @classmethod
    def parse(cls, name: str) -> "Scheme":
        """The scheme of this name in any letter case. BIO is IOB2, and IOBES is BIOES."""
        name = name.upper()
        try:
            return cls[{"BIO": "IOB2", "IOBES": "BIOES", "BILUO": "BILOU"}.get(name, name)]
        except KeyError:
            known = ", ".join(cls.__members__)
            raise ValueError(f"no span scheme is called {name}; choose from {known}") from None

    def allows(self, previous: str | None, following: str | None) -> bool:
        """Whether one tag may follow another. None is a sentence's edge."""
        before, before_type = split_tag(OUTSIDE if previous is None else previous)
        after, after_type = split_tag(OUTSIDE if following is None else following)
        if before not in self.prefixes or after not in self.prefixes:
            return False
        same_type = OUTSIDE not in (before, after) and before_type == after_type
        if self.last != "I":  # the scheme marks ends, so an open span must go on
            if before in _LEAVES_OPEN:
                return same_type and after in _CONTINUES
            return after not in _CONTINUES
        return same_type or after in (OUTSIDE, self.first)

    def encode(self, spans: Iterable[TokenSpan], length: int) -> list[str]:
        """The tags of a sentence that holds these spans, which must not overlap."""
        tags = [OUTSIDE] * length
        previous = None
        for kind, start, end in sorted(spans, key=lambda span: span[1]):
            suffix = f"-{kind}" if kind else ""
            opening = self.only if end - start == 1 else self.first
            if self.touching and previous == (kind, start):
                opening = self.touching
            tags[start:end] = ["I" + suffix] * (end - start)
            tags[end - 1] = self.last + suffix
            tags[start] = opening + suffix
            previous = (kind, end)
        return tags


@lru_cache(maxsize=4096)
def split_tag(tag: str) -> tuple[str, str]:
    """`B-car-part` is ("B", "car-part") and `O` is ("O", ""). A plain tag has no prefix."""
    if tag == OUTSIDE or tag in _PREFIXES:
        return tag, ""
    prefix, _, kind = tag.partition("-")
    if prefix in _PREFIXES and kind and "|" not in kind:  # `B-NP|B-PER` joins two columns
        return prefix, kind
    return "", tag


def are_span_tags(tags: Iterable[str]) -> bool:
    """Whether a tag set spells out spans. A few stray tags, such as typing slips, may be in it."""
    distinct = set(tags)
    parts = [split_tag(tag) for tag in distinct - {OUTSIDE}]
    typed = [(prefix, kind) for prefix, kind in parts if prefix and kind]
    if not typed:
        return _are_bare_span_tags(distinct)
    if len(typed) == len(parts):
        return True
    has_insides = any(prefix == "I" for prefix, _ in typed)
    return OUTSIDE in distinct and has_insides and len(typed) >= 0.75 * len(parts)


def _are_bare_span_tags(tags: set[str]) -> bool:
    """Single letters also name other things: U and L for letter case, S and O for roles."""
    if tags <= Scheme.IOB2.prefixes:
        return OUTSIDE in tags or len(tags) > 1
    return len(tags) > 2 and any(
        {scheme.first, scheme.last} <= tags <= scheme.prefixes
        for scheme in (Scheme.BIOES, Scheme.BILOU)
    )


def detect_scheme(pairs: TagPairs) -> Scheme | None:
    """The scheme that these tags are written in, or None if none can write them all back."""
    tags = {tag for pair in pairs for tag in pair if tag is not None}
    prefixes = {split_tag(tag)[0] for tag in tags}
    marks_only_ends = "E" in prefixes and not prefixes & {"B", "S"}
    if "" in prefixes or marks_only_ends or not are_span_tags(tags):
        return None
    return closest_scheme(pairs)


def closest_scheme(pairs: TagPairs) -> Scheme:
    """The scheme that these tags break least."""

    def cost(scheme: Scheme) -> float:
        total = 0.0
        for pair, count in pairs.items():
            if not scheme.allows(*pair):
                # Annotators do forget a B or an E. They seldom add one, or use a foreign prefix.
                native = all(split_tag(tag)[0] in scheme.prefixes for tag in pair if tag)
                total += count if native and scheme.first == "B" else 10 * count
        return total

    return min(Scheme, key=cost)


@lru_cache(maxsize=4096)
def role_of(tag: object) -> tuple[str | None, bool, bool]:
    """A tag's span type (None outside), whether it continues a span, and whether it leaves it open.

    This is conlleval's reading, which needs no scheme and makes sense of any sequence.
    """
    prefix, kind = split_tag(tag if isinstance(tag, str) else OUTSIDE)
    return kind if prefix in _PREFIXES else None, prefix in _CONTINUES, prefix in _LEAVES_OPEN


def find_spans(tags: Iterable[str | frozenset[str] | None]) -> list[TokenSpan]:
    """The spans of one sentence in any scheme. Tokens without a single span tag are outside."""
    spans: list[TokenSpan] = []
    open_type = None
    for position, tag in enumerate(tags):
        if tag == OUTSIDE:  # most are, and it saves half the time
            open_type = None
            continue
        kind, continues, leaves_open = role_of(tag)
        if kind is not None:
            start = spans.pop()[1] if continues and kind == open_type else position
            spans.append((kind, start, position + 1))
        open_type = kind if leaves_open else None
    return spans


class SpanArrays(NamedTuple):
    """Span `i` has type number `types[i]` and covers tokens `starts[i]` up to `ends[i]`."""

    types: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def where(self, keep: NDArray[np.bool_]) -> "SpanArrays":
        return SpanArrays(self.types[keep], self.starts[keep], self.ends[keep])


class SpanReader:
    """Finds the spans of a whole corpus at once, from indices into a tag set."""

    def __init__(self, tags: Sequence[str]) -> None:
        kinds, continues, leaves_open = zip(*map(role_of, tags), strict=True)
        self.types = sorted({kind for kind in kinds if kind is not None})
        numbers = {kind: number for number, kind in enumerate(self.types)}
        self._type = np.array([numbers.get(kind, -1) for kind in kinds], np.int64)
        self._continues = np.array(continues)
        self._leaves_open = np.array(leaves_open)
        self._prefix = np.array([split_tag(tag)[0] for tag in tags])

    def find(
        self, indices: NDArray[np.integer], bounds: NDArray[np.int64], strict: Scheme | None = None
    ) -> SpanArrays:
        """The spans of `indices[token]`; with `strict`, only those written as that scheme would."""
        types = self._type[indices]
        touches = np.zeros(len(indices) + 1, bool)  # the token before has the same type
        touches[1:-1] = types[1:] == types[:-1]
        touches[bounds] = False
        joined = touches.copy()
        joined[1:-1] &= self._leaves_open[indices[:-1]] & self._continues[indices[1:]]
        inside = types >= 0
        starts = np.flatnonzero(inside & ~joined[:-1])
        ends = np.flatnonzero(inside & ~joined[1:]) + 1
        spans = SpanArrays(types[starts], starts, ends)
        if strict is None:
            return spans
        single = ends - starts == 1
        opening = np.where(single, strict.only, strict.first)
        if strict.touching:
            opening[touches[starts]] = strict.touching
        closed = single | (self._prefix[indices[ends - 1]] == strict.last)
        return spans.where(closed & (self._prefix[indices[starts]] == opening))
