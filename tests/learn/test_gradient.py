"""One small step of the CRF's training, against finite differences of its loss over all paths."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagsmith import Sentence
from tagsmith.core.sparse import Sparse
from tagsmith.features._given import Describer
from tagsmith.features._guesser import Shortlists
from tagsmith.features._listing import Listing
from tagsmith.features.guessing import LAST_LEVEL, Cut, build_guesser
from tagsmith.features.plan import Plan
from tagsmith.features.vectors import Vectors
from tagsmith.learn.examples import Examples
from tagsmith.learn.gold import gold_of
from tagsmith.learn.learner import Learner, blank_weights
from tagsmith.learn.schedule import Schedule
from tagsmith.learn.states import plain_states
from tagsmith.model.feeding import Feeder

STEP = 3e-4
DAMPING = 1e8  # so far above any sum of squares that AdaGrad is plain gradient descent
PLAIN = Schedule(
    rate=STEP * DAMPING**0.5,
    damping=DAMPING,
    dropout=0,
    vector_dropout=0,
    forgetting=0,
    matrix_damping=DAMPING,
    vector_rate=1,
    hidden_rate=1,
    inner_rate=1,
    link_rate=1,
    slack=1e6,
    reach=1e6,
    longest_rest=0,
    least=0,
    least_new=0,
    least_kept=0,
)
TAGS = ["N|pl", "N|sg", "V|pl"]
VECTORS = Vectors.compress(["a", "b", "x"], np.random.RandomState(0).standard_normal((3, 2)))


def values_of(words, position):
    return {"place": 0.5 - position}


class Problem:
    def __init__(self, sentence, schedule, seed, *, vectors=False, factored=False):
        templates = ("word[0]", "word[-1]", "sentence.word[0]")
        templates += ("vector2[0]", "vector2[1]", "sentence.vector2[0]") * vectors
        self.plan = Plan(
            templates, (LAST_LEVEL.template,), described=True, vectors=VECTORS if vectors else None
        )
        self.listing, self.schedule, self.gold = Listing(self.plan), schedule, sentence.tags
        feeder = Feeder(needs_function=True, function=values_of, describer=Describer())
        examples = Examples([sentence], feeder, self.listing)
        self.states = plain_states(dict.fromkeys(TAGS, 1), listed=factored)
        pairs = Sparse.from_dense(np.triu(np.ones((4, 4)))) if factored else None
        blank = blank_weights(self.plan, self.states, schedule, pairs, seed)
        random = np.random.RandomState(seed)

        def draw(shape):
            return random.uniform(-0.5, 0.5, shape).astype(np.float32)

        self.width = blank.vector_weights.shape[1]
        self.padding = slice(len(self.states.units), self.states.unit_width)
        rows = draw((self.listing.index.count, self.width))
        rows[:, self.padding] = 0
        if not schedule.hidden:  # such rows start sparse, and grow
            rows[::2, 1:] = 0
        vector_weights = draw(blank.vector_weights.shape)
        vector_weights[:, self.padding] = 0
        start = replace(
            blank,
            rows=Sparse.from_dense(rows),
            vector_weights=vector_weights,
            links=draw(blank.links.shape),
            pairs=pairs and pairs._replace(values=draw(len(pairs.values))),
        )
        self.learner = Learner(self.plan, self.listing, self.states, start, schedule, seed)
        self.learner.trainer.load(*gold_of(examples, self.states, None))
        self.pairs, self.priors = pairs, np.zeros(3)
        if factored:  # every tag is a candidate, with the same prior at each token
            extractor = self.listing.extractor
            counts = Sparse.from_dense(np.array([[1.0, 2, 5]]))
            keys = extractor.guess_keys()[:1]
            guesser = build_guesser([LAST_LEVEL], keys, counts, np.zeros(3), Cut(longest=3))
            shortlists = Shortlists(guesser, extractor)
            self.learner.layers.list_candidates(shortlists, 0, len(sentence))
            self.priors = np.log(shortlists.distributions(self.listing.types(), 0)[0])
            assert np.ptp(self.priors) > 1

    def arrays(self):
        weights = self.learner.weights()
        arrays = {
            "rows": weights.rows.to_dense(self.width),
            "vectors": weights.vector_weights,
            "hidden": weights.hidden_weights,
            "prior": np.array([weights.prior_weight]),
            "links": weights.links,
            "pairs": weights.pairs.values if self.pairs else np.zeros(0),
        }
        return {name: array.astype(float) for name, array in arrays.items()}

    def step(self):
        rate = self.schedule.rate
        return self.learner.trainer.run(np.zeros(1, np.int64), rate, rate)

    def sums(self, arrays, token):
        features, vectors = self.listing.token(token)
        sums = sum(value * arrays["rows"][feature] for feature, value in features)
        for term, row, value in vectors:
            code = VECTORS.codes[row, 0]
            vector = VECTORS.levels[[code & 15, code >> 4]] * VECTORS.scales
            sums = sums + value * vector @ arrays["vectors"][2 * term : 2 * term + 2]
        return np.split(sums, [self.states.unit_width])

    def loss(self, arrays):
        """Minus the log probability of the right paths, whose tags are held back by the margin."""
        own, allowed = [], []
        for token, gold in enumerate(self.gold):
            units, hidden = self.sums(arrays, token)
            units = units + np.maximum(hidden, 0) @ arrays["hidden"]
            right = np.isin(TAGS, [gold] if isinstance(gold, str) else list(gold or TAGS))
            scores = units[self.states.parts].sum(axis=1) + arrays["prior"] * self.priors
            own.append(scores - self.schedule.margin * right)
            allowed.append(right)
        links = arrays["links"]
        if self.pairs:
            parts = self.states.link_parts.to_dense(len(links))
            links = parts @ links @ parts.T + self.pairs._replace(values=arrays["pairs"]).to_dense(
                4
            )
        paths = np.array([*product(range(3), repeat=len(own))])
        tokens, edges = np.arange(len(own)), np.full(len(paths), 3)
        scores = np.array(own)[tokens, paths].sum(axis=1)
        scores += sum(links[step] for step in pairwise([edges, *paths.T, edges]))
        is_right = np.array(allowed)[tokens, paths].all(axis=1)
        return np.logaddexp.reduce(scores) - np.logaddexp.reduce(scores[is_right])

    def check(self):
        before = self.arrays()
        loss, expected = self.step(), self.loss(before)
        assert loss == pytest.approx(expected, abs=1e-4)
        moves = {name: (before[name] - after) / STEP for name, after in self.arrays().items()}

        def slope(name, direction):
            return (self.loss({**before, name: before[name] + 1e-6 * direction}) - expected) / 1e-6

        for name, move in moves.items():
            for direction in np.random.RandomState(0).uniform(-1, 1, (3, *move.shape)):
                if name in ("rows", "vectors", "hidden"):
                    direction[:, self.padding] = 0
                moved = (move * direction).sum()
                assert moved == pytest.approx(slope(name, direction), abs=5e-3), name


tags = st.sampled_from(TAGS)
tokens = st.tuples(
    st.sampled_from("abc"), tags | tags | st.none() | st.frozensets(tags, min_size=2)
)
sentences = (
    st.lists(tokens, min_size=1, max_size=3)
    .map(lambda pairs: Sentence(*zip(*pairs, strict=True)))
    .filter(lambda sentence: any(sentence.tags))
)


@pytest.mark.parametrize(
    ("hidden", "parts"),
    [(0, {}), (0, {"factored": True}), (0, {"vectors": True}), (8, {}), (8, {"vectors": True})],
)
@given(sentences, st.sampled_from([0, 1.5]), st.integers(0, 1000))
@settings(max_examples=12)
def test_a_step_follows_the_gradient(hidden, parts, sentence, margin, seed):
    schedule = replace(PLAIN, hidden=hidden, margin=margin)
    Problem(sentence, schedule, seed, **parts).check()
