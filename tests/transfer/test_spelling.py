from itertools import product

import numpy as np
from pytest import approx

from tagsmith.transfer._edits import respell
from tagsmith.transfer.spelling import Correspondences, Letters


def letters(word):
    points = np.array([*map(ord, word), 0], np.int32)
    return Letters(np.array([0, len(points)]), points, np.maximum(points - 96, 0))


def alignments(source, target, used=()):
    """Every way to edit, as the (row, column) of each step. The alphabet is end, a, b."""
    if not source:
        yield from [] if target else [used]
        return
    yield from alignments(source[1:], target, (*used, (source[0], 0)))
    if target:
        column = 1 if source[0] == target[0] else 2 + target[0]
        yield from alignments(source[1:], target[1:], (*used, (source[0], column)))
        yield from alignments(source, target[1:], (*used, (source[0], 5 + target[0])))


def test_the_kernel_agrees_with_enumerating_every_alignment():
    edits, first = np.random.default_rng(0).random((3, 8)), np.zeros(1, int)
    for words in product(["", "a", "ab", "bba"], repeat=2):
        source, target = map(letters, words)
        total, counts = 0, np.zeros_like(edits)
        for used in alignments(list(source.rows), list(target.rows[:-1])):
            chance = np.prod([edits[step] for step in used])
            total += chance
            np.add.at(counts, tuple(zip(*used, strict=True)), chance)
        found = respell(source, target, first, first, edits, np.array([2.0]))
        assert found[0] == approx([total])
        assert found[1] == approx(2 * counts / total)


def test_a_correspondence_carries_over_to_new_words():
    sources = ["zeit", "zahl", "zehn", "zunge", "zoll"]
    spelling = Correspondences(sources, ["teit", "tahl", "tehn", "tunge", "toll", "holl", "eoll"])
    zoll, guesses = np.full(3, 4), np.arange(4, 7)
    toll, *others = spelling.probabilities(zoll, guesses)
    assert toll < 2 * max(others)
    spelling.learn(np.arange(4), np.arange(4), np.ones(4))
    toll, *others = spelling.probabilities(zoll, guesses)
    assert toll > 10 * max(others)
