"""Every decoder and probability, against scoring each path of a small lattice."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagsmith import Tagger, TagsmithError
from tagsmith.core.spans import Scheme, find_spans
from tagsmith.core.sparse import Sparse
from tagsmith.features._listing import Listing
from tagsmith.features.plan import Plan
from tagsmith.learn.states import span_states
from tagsmith.model import hmm
from tagsmith.model.counts import HmmCounts
from tagsmith.model.feeding import Feeder
from tagsmith.model.parameters import Parameters, Weights
from tagsmith.model.settings import Settings
from tagsmith.model.states import States

IMPOSSIBLE = -1e30
WORDS = ["a", "b", "c", "d", "e"]
CLOSE = {"abs": 1e-4}


def word_keys():
    listing = Listing(Plan(("word[0]",)))
    listing.extractor.load(Feeder().feed([WORDS]).batch)
    listing.extend()
    keys = np.empty(listing.index.count, np.uint64)
    listing.index.write_keys(keys)
    return keys[[listing.token(token)[0][0][0] for token in range(len(WORDS))]]


class Lattice:
    """A model with random weights, and the same scores as `own[token, state]` and `links`."""

    def __init__(self, states, length, draw_scores, sharpness, *, legal=None, factored=False):
        size, units = len(states), len(states.units)
        self.states, self.words, self.sharpness = states, WORDS[:length], sharpness
        rows = draw_scores((len(WORDS), units))
        self.own = np.pad(rows, [(0, 0), (0, 1)])[:, states.parts].sum(axis=2)
        self.links = links = draw_scores((size + 1, size + 1))
        if legal is not None:
            self.links = links = np.where(legal, links, IMPOSSIBLE)
        plan, pairs, counts = Plan(("word[0]",)), None, None
        if factored:
            links = draw_scores((states.basic_units + 1,) * 2)
            pairs = Sparse.from_dense(np.triu(self.links))
            parts = states.link_parts.to_dense(len(links))
            self.links = parts @ links @ parts.T + np.triu(self.links)
            every_tag = Sparse.from_dense(np.ones((1, size)))
            counts = HmmCounts(states.tags, ("x",), every_tag, pairs, np.ones(1))
            levels = hmm.levels_of(Settings(), lexicon=False)
            plan = replace(plan, guesses=tuple(level.template for level in levels))
        nothing = np.zeros((0, states.unit_width), np.float32)
        weights = Weights(
            word_keys(),
            Sparse.from_dense(rows),
            nothing,
            nothing,
            links.astype(np.float32),
            pairs,
            peaks=None,
            prior_weight=0,
            sharpness=sharpness,
            names={},
        )
        known = np.zeros(0, np.uint64)
        self.tagger = Tagger(Parameters(Settings(), states, plan, known, counts, weights))

    def answer(self, path):
        return tuple(self.states.tags[self.states.tag_of[state]] for state in path)

    def score(self, path, ended=True):
        edge = len(self.states)
        steps = pairwise([edge, *path, *[edge] * (ended and bool(path))])
        own = sum(self.own[token, state] for token, state in enumerate(path))
        return own + sum(self.links[step] for step in steps)

    def log_probabilities(self, allowed=None):
        """Of each legal tagging."""
        scores = {}
        for path in product(range(len(self.states)), repeat=len(self.words)):
            tags = self.answer(path)
            fits = all(
                not among or tag in among for tag, among in zip(tags, allowed or (), strict=False)
            )
            if fits and (score := self.score(path)) > IMPOSSIBLE / 2:
                assert tags not in scores, "two paths give one answer"
                scores[tags] = self.sharpness * score
        total = np.logaddexp.reduce([*scores.values()])
        return {tags: score - total for tags, score in scores.items()}

    def beam_search(self, width):
        """Each step keeps the best path to each of the `width` best states."""

        def score(path):
            return self.score(path, ended=len(path) == len(self.words))

        paths = [()]
        for _ in self.words:
            best = [
                max(((*path, state) for path in paths), key=score)
                for state in range(len(self.states))
            ]
            paths = sorted(best, key=score, reverse=True)[:width]
        return self.answer(paths[0])


def scores_from(seed, scale, ties=False):
    random = np.random.RandomState(seed)
    if ties:
        return lambda shape: random.randint(-1, 2, shape).astype(float)
    return lambda shape: random.uniform(-scale, scale, shape).astype(np.float32).astype(float)


seeds = st.integers(0, 2**32 - 1)
sharpnesses = st.sampled_from([1.0, 0.3])


@st.composite
def dense(draw, ties=None):
    states = States.plain("ABCDE"[: draw(st.integers(1, 5))])
    ties = draw(st.booleans()) if ties is None else ties
    scores = scores_from(draw(seeds), draw(st.sampled_from([0.5, 3, 20])), ties)
    return Lattice(states, draw(st.integers(0, 4)), scores, draw(sharpnesses))


@st.composite
def factored(draw):
    """Scores are small, so that the pruning of large tag sets drops nothing."""
    tags = ("N", "N|pl", "V", "V|pl")
    parts = np.array([[0, 4], [0, 2], [1, 4], [1, 2]], np.int32)
    parts[0, 1] = draw(st.sampled_from([3, 4]))
    states = States(tags, tags, np.arange(4, dtype=np.int32), ("N", "V", "pl", "=N"), parts, 3)
    scores = scores_from(draw(seeds), 0.3)
    return Lattice(states, draw(st.integers(0, 4)), scores, draw(sharpnesses), factored=True)


@st.composite
def spanned(draw):
    scheme = draw(st.sampled_from(Scheme))
    seen = scheme.encode([("X", 0, 3), ("X", 3, 4), ("Y", 5, 6)], 7)
    states, legal = span_states(sorted(set(seen)), scheme)
    scores = scores_from(draw(seeds), draw(st.sampled_from([0.5, 3])))
    return Lattice(states, draw(st.integers(1, 3)), scores, draw(sharpnesses), legal=legal)


@st.composite
def cases(draw):
    """A lattice, maybe some allowed tags, and the log probability of each tagging that is left."""
    lattice = draw(dense() | factored() | spanned())
    entry = st.none() | st.sets(st.sampled_from(lattice.states.tags), min_size=1)
    allowed = draw(st.none() | st.tuples(*[entry] * len(lattice.words)))
    return lattice, allowed, lattice.log_probabilities(allowed)


@given(cases(), st.sampled_from([{}, {"decoder": "exhaustive"}, {"decoder": "beam", "beam": 99}]))
def test_the_best_path(case, decoding):
    lattice, allowed, expected = case
    if not expected:
        with pytest.raises(TagsmithError, match="leave no sequence"):
            lattice.tagger.tag(lattice.words, allowed=allowed, **decoding)
        return
    tags = lattice.tagger.tag(lattice.words, allowed=allowed, **decoding)
    assert expected[tuple(tags)] == pytest.approx(max(expected.values()), **CLOSE)


@given(cases().filter(lambda case: case[2]))
def test_marginals(case):
    lattice, allowed, expected = case
    table = np.zeros((len(lattice.words), len(lattice.states.tags)))
    for tags, log_probability in expected.items():
        for token, tag in enumerate(tags):
            table[token, lattice.tagger.tags.index(tag)] += np.exp(log_probability)
    assert lattice.tagger.marginals(lattice.words, allowed=allowed) == pytest.approx(table, **CLOSE)
    if allowed is None:
        [(tags, confidences)] = lattice.tagger.confidences([lattice.words])
        columns = [*map(lattice.tagger.tags.index, tags)]
        assert confidences == pytest.approx(table[range(len(tags)), columns], **CLOSE)


@given(cases().filter(lambda case: case[2]), st.sampled_from([1, 2, 7, 50, 1000]))
def test_the_n_best(case, n):
    lattice, allowed, expected = case
    found = lattice.tagger.nbest(lattice.words, n, allowed=allowed)
    scores = [score for _, score in found]
    assert scores == pytest.approx(sorted(expected.values(), reverse=True)[:n], **CLOSE)
    assert scores == pytest.approx([expected[tuple(tags)] for tags, _ in found], **CLOSE)
    assert len({tuple(tags) for tags, _ in found}) == len(found)


@given(dense(ties=False) | factored())
def test_greedy_takes_each_best_tag_given_the_one_before(lattice):
    assert tuple(lattice.tagger.tag(lattice.words, decoder="greedy")) == lattice.beam_search(1)


@given(factored(), st.integers(1, 4))
def test_a_beam_keeps_the_best_states(lattice, width):
    tags = lattice.tagger.tag(lattice.words, decoder="beam", beam=width)
    assert tuple(tags) == lattice.beam_search(width)


@given(dense(ties=False), st.integers(1, 5))
def test_exact_pruning_leaves_a_beam_no_worse_over_one_step(lattice, width):
    """In a small tag set the beam is not spent on states that provably cannot win."""
    lattice.words = words = lattice.words[:2]
    expected = lattice.log_probabilities()
    tags = tuple(lattice.tagger.tag(words, decoder="beam", beam=width))
    assert expected[tags] >= expected[lattice.beam_search(width)] - 1e-4


@given(cases().filter(lambda case: case[2]), st.integers(1, 2))
def test_a_narrow_beam_still_obeys_the_rules(case, width):
    lattice, allowed, expected = case
    assert tuple(lattice.tagger.tag(lattice.words, allowed=allowed, beam=width)) in expected


@given(spanned())
def test_span_probabilities(lattice):
    expected = lattice.log_probabilities()
    [sentence] = lattice.tagger.annotate([lattice.words], probabilities=True)
    for span in sentence.spans:
        holding = [score for tags, score in expected.items() if span[:3] in find_spans(tags)]
        assert span.probability == pytest.approx(np.exp(holding).sum(), **CLOSE)


def test_too_many_states_for_exact_pruning():
    lattice = Lattice(States.plain([f"t{n}" for n in range(310)]), 4, scores_from(0, 5), 1)
    best = lattice.links[-1, :-1] + lattice.own[0]
    for token in range(1, 4):
        best = (best[:, None] + lattice.links[:-1, :-1]).max(axis=0) + lattice.own[token]
    path = [int(tag[1:]) for tag in lattice.tagger.tag(lattice.words)]
    assert lattice.score(path) == pytest.approx((best + lattice.links[:-1, -1]).max())
