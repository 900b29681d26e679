"""Chooses the states and units in which a perceptron or CRF learns a tag set."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.core.spans import OUTSIDE, Scheme, split_tag
from tagsmith.model.states import MAX_DENSE_STATES, States, pieces_of

_MOST_BASIC_UNITS = 230
_EDGES = {"starts": "BS", "ends": "ES"}


def plain_states(frequencies: Mapping[str, float], *, listed: bool) -> States:
    """Joined tags, and all tags of a large set, share the units of their parts."""
    tags = sorted(frequencies)
    if not listed and not any("|" in tag for tag in tags):
        return States.plain(tags)
    pieces = pieces_of(tags)
    if not listed:
        owners = Counter(piece for own in pieces for piece in own)
        rows = [
            [f"={tag}", *(p for p in own if owners[p] > 1)]
            for tag, own in zip(tags, pieces, strict=True)
        ]
        return _states(tags, tags, tags, rows, [])
    uses: Counter[str] = Counter()
    for tag, own in zip(tags, pieces, strict=True):
        uses.update(dict.fromkeys(own, frequencies[tag]))
    basic = [piece for piece, _ in uses.most_common(_MOST_BASIC_UNITS)]
    compound = [tag for tag, own in zip(tags, pieces, strict=True) if len(own) > 1]
    spare = -(len(basic) + 1) % 8  # rows are padded anyway; the commonest whole tags fill them
    whole = set(sorted(compound, key=lambda tag: -frequencies[tag])[:spare])
    kept = set(basic)
    rows = [
        [*(piece for piece in own if piece in kept), *([f"={tag}"] if tag in whole else [])]
        for tag, own in zip(tags, pieces, strict=True)
    ]
    return _states(tags, tags, tags, rows, basic)


def span_states(seen: Sequence[str], scheme: Scheme) -> tuple[States, NDArray[np.bool_]]:
    """BIOES states that answer in the user's scheme, and which may follow which."""
    entries = [(OUTSIDE, OUTSIDE)]
    kinds = sorted({split_tag(tag)[1] for tag in seen if tag != OUTSIDE})
    for kind in kinds:
        suffix = f"-{kind}" if kind else ""
        prefixes = [("S", scheme.only)]
        if scheme.last + suffix in seen or "I" + suffix in seen:
            prefixes += [("B", scheme.first), ("E", scheme.last)]
        if "I" + suffix in seen:
            prefixes.append(("I", "I"))
        if scheme.touching not in (None, scheme.first) and f"{scheme.touching}{suffix}" in seen:
            prefixes += [(inner, "B") for inner, _ in prefixes if inner in "BS"]
        # A scheme that marks single tokens needs no such tag where the data has none.
        if scheme.touching is None and scheme.only + suffix not in seen and len(prefixes) > 1:
            prefixes.remove(("S", scheme.only))
        entries += [(inner + suffix, outer + suffix) for inner, outer in prefixes]
    if len(entries) > MAX_DENSE_STATES:
        raise InputError(f"there are too many span types: at most {MAX_DENSE_STATES // 4 - 1} fit")
    names, answers = zip(*entries, strict=True)
    rows = [[f"={name}"] for name in names]
    for name, row in zip(names[1:], rows[1:], strict=True):
        prefix, kind = split_tag(name)
        if len(kinds) > 1:  # a word seen alone as a place is then likelier to start one too
            row.append(f"type:{kind}")
        row += [unit for unit, prefixes in _EDGES.items() if prefix in prefixes]
    states = _states(sorted(set(answers)), names, answers, rows, [])
    edged = [*entries, (OUTSIDE, OUTSIDE)]
    return states, np.array([[_follows(scheme, one, other) for other in edged] for one in edged])


def _follows(scheme: Scheme, previous: tuple[str, str], following: tuple[str, str]) -> bool:
    """Each is a state's name and answer. Different paths must give different answers."""
    if not Scheme.BIOES.allows(previous[0], following[0]):
        return False
    (before, before_kind), (after, kind) = split_tag(previous[0]), split_tag(following[0])
    if after not in "BS" or scheme.touching is None:
        return True
    answer = split_tag(following[1])[0]
    touches = before != OUTSIDE and before_kind == kind
    return answer == "B" if touches else answer == scheme.first


def _states(
    tags: Sequence[str],
    names: Sequence[str],
    answers: Sequence[str],
    rows: Sequence[Sequence[str]],
    basic: Sequence[str],
) -> States:
    units = list(dict.fromkeys([*basic, *(unit for row in rows for unit in row)]))
    numbers = {unit: number for number, unit in enumerate(units)}
    parts = np.full((len(rows), max(1, *map(len, rows))), len(units), np.int32)
    for state, row in enumerate(rows):
        parts[state, : len(row)] = [numbers[unit] for unit in row]
    tag_numbers = {tag: number for number, tag in enumerate(tags)}
    tag_of = np.array([tag_numbers[answer] for answer in answers], np.int32)
    return States(tuple(tags), tuple(names), tag_of, tuple(units), parts, len(basic))
