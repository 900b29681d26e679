"""The tables that tagging runs on, derived from what was learnt, and the workers that use them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.spans import are_span_tags
from tagsmith.core.sparse import Sparse
from tagsmith.features._folds import Projection
from tagsmith.features._guesser import Guesser
from tagsmith.features._network import Network
from tagsmith.features._spelling import Attribute
from tagsmith.features._types import WordTable
from tagsmith.features._weights import WeightTable
from tagsmith.features.folding import divide
from tagsmith.features.guessing import Cut, tag_shares
from tagsmith.features.wordlists import keys_of
from tagsmith.lattice._transitions import Transitions
from tagsmith.lattice.scores import UNLIMITED
from tagsmith.model import hmm
from tagsmith.model._worker import Pool
from tagsmith.model.decoding import Decoding
from tagsmith.model.parameters import Parameters, Weights
from tagsmith.model.states import DENSE_TAGS, States

_OFF_LIST = 30  # in log probability
_SPAN_REACH = 8  # likewise. Span rules leave exact pruning nothing to drop
_FEW_STATES = 32  # up to which a wide search for probabilities is still cheap
_MOST_BOUNDED = 300  # states; exact pruning takes cubic time to set up


class Search(NamedTuple):
    """Paths more than `slack` behind the best are dropped, and all but `beam` states a token.

    In a large tag set, so are candidates whose own score is more than `reach` behind. In a small
    one, no state is thought to catch up more than that at the next step.
    """

    slack: float
    reach: float
    beam: int
    exhaustive: bool = False


# For large tag sets, in units of log probability.
HMM_BEST = Search(slack=5, reach=8, beam=10)
LISTED_BEST = Search(slack=3, reach=4, beam=8)
LISTED_SUMS = Search(slack=10, reach=12, beam=32)


class Engine:
    """Shared by all threads. Each call of `run` or `tag` borrows a worker."""

    network: Network | None = None
    projection: Projection | None = None
    guesser: Guesser | None = None
    dictionary: tuple[WordTable, Sparse] | None = None

    def __init__(self, parameters: Parameters) -> None:
        self.plan, states = parameters.plan, parameters.states
        self.answers = tuple(states.tags[tag] for tag in states.tag_of.tolist())
        self.bias = np.zeros(len(states))
        if parameters.weights is None:
            self._set_up_hmm(parameters)
        else:
            self._set_up_weights(parameters, parameters.weights)
        if self.transitions.dense and len(states) <= _MOST_BOUNDED:
            self.transitions.bound()
        if parameters.dictionary:
            self.dictionary = _dictionary(parameters)
        is_crf = parameters.settings.algorithm == "crf"
        self._is_span_crf = is_crf and not parameters.dictionary and are_span_tags(states.tags)
        self._searches: dict[tuple[str, int | None], Search] = {}
        self.usual = self.search("viterbi", None)
        self.for_sums = self._search_for_sums()
        pool = Pool(self)
        self.run, self.tag = pool.run, pool.tag

    def _set_up_hmm(self, parameters: Parameters) -> None:
        counts, settings = parameters.counts, parameters.settings
        assert counts is not None
        steps, legal = hmm.steps_of(counts, settings), hmm.legal_steps(counts, settings)
        # P(word | tag) is P(tag | word) / P(tag), but for a factor that all tags share.
        self.bias -= np.log(tag_shares(counts.emissions, len(counts.tags)))
        if legal is not None:
            self.transitions = Transitions.from_table(np.where(legal, steps.table(), -np.inf))
        elif len(counts.tags) <= DENSE_TAGS:
            self.transitions = Transitions.from_table(steps.table())
        else:
            self.bias += steps.entering[:-1]
            self.transitions = Transitions.from_parts(
                Sparse.from_sets(steps.heads[:, None].tolist()),
                steps.between.astype(np.float32),
                steps.leaving.astype(np.float32),
                steps.pairs._replace(values=steps.pairs.values.astype(np.float32)),
            )
        cut = Cut() if self.transitions.dense else hmm.HMM_CUT
        self.guesser = hmm.guesser_of(parameters, self.bias, cut)

    def _set_up_weights(self, parameters: Parameters, weights: Weights) -> None:
        self.table = WeightTable(weights.keys, weights.rows, weights.vector_weights.shape[1])
        if self.plan.vector_inputs != len(weights.vector_weights):
            raise ValueError("the weights do not fit the vectors")
        if self.plan.vector_templates:
            self.projection = Projection(self.plan, weights.vector_weights)
        self.division = divide(self.plan, weights.peaks)
        self.network = Network(
            self.plan.vectors,
            weights.vector_weights,
            weights.hidden_weights,
            parameters.states.parts,
            weights.prior_weight,
        )
        self.transitions = transitions_of(
            parameters.states, weights.links, weights.pairs, weights.sharpness
        )
        if weights.pairs is not None:
            # Training never saw the tags off a word's list lose, so their scores run too high.
            penalty = _OFF_LIST / weights.sharpness / max(weights.prior_weight, 1e-3)
            cut = hmm.WEIGHTS_CUT._replace(penalty=penalty)
            self.guesser = hmm.guesser_of(parameters, self.bias, cut)

    def search(self, decoder: str, beam: int | None) -> Search:
        """How to look for the best path."""
        if (decoder, beam) not in self._searches:
            self._searches[decoder, beam] = self._search_for(Decoding(decoder, beam))
        return self._searches[decoder, beam]

    def _search_for(self, decoding: Decoding) -> Search:
        count, unit = len(self.answers), 1 / self.transitions.sharpness
        beam = min(decoding.width or count, count)
        if self.transitions.bounded:
            trusts = self._is_span_crf and decoding.decoder != "exhaustive"
            return Search(0, _SPAN_REACH * unit if trusts else UNLIMITED, beam)
        if decoding.decoder == "exhaustive":
            return Search(UNLIMITED, UNLIMITED, beam, exhaustive=True)
        if self.transitions.dense:
            return Search(25 * unit, UNLIMITED, beam)
        slack, reach, usual_beam, _ = HMM_BEST if self.network is None else LISTED_BEST
        widening = unit * max(min(decoding.width, UNLIMITED) / usual_beam, 1) ** 0.5
        return Search(slack * widening, reach * widening, beam if decoding.width else usual_beam)

    def _search_for_sums(self) -> Search:
        """How to find all the paths that matter to a probability."""
        count, unit = len(self.answers), 1 / self.transitions.sharpness
        if not self.transitions.dense:
            return Search(LISTED_SUMS.slack * unit, LISTED_SUMS.reach * unit, LISTED_SUMS.beam)
        return Search((14 if count <= _FEW_STATES else 9) * unit, UNLIMITED, count)


def transitions_of(
    states: States, links: NDArray[np.float32], pairs: Sparse | None, sharpness: float
) -> Transitions:
    size = len(states) if pairs is None else states.basic_units
    if links.shape != (size + 1, size + 1) or not 1e-12 < sharpness < 1e12:
        raise ValueError("the transitions do not fit the tags")
    if pairs is None:
        return Transitions.from_table(links, sharpness)
    pairs.check(len(states) + 1, len(states) + 1)
    return Transitions.from_parts(
        states.link_parts,
        links.copy(),
        np.zeros(len(states) + 1, np.float32),
        pairs._replace(values=pairs.values.astype(np.float32)),
        sharpness,
    )


def _dictionary(parameters: Parameters) -> tuple[WordTable, Sparse]:
    """Words that differ only in letter case or normal form share all their tags."""
    keys, rows = np.unique(keys_of(parameters.dictionary, Attribute.LOWER), return_inverse=True)
    entries: list[set[int]] = [set() for _ in keys]
    for row, tags in zip(rows.tolist(), parameters.dictionary.values(), strict=True):
        entries[row].update(state for tag in tags for state in parameters.states.of_tag[tag])
    return WordTable(keys, np.arange(len(keys), dtype=np.int32)), Sparse.from_sets(entries)
