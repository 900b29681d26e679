# cython: infer_types=True
"""Takes sentences from words to paths. A worker has its own caches, and serves one thread."""

import weakref

import cython
import numpy as np
from cython import NULL, Py_ssize_t, address, cast, declare, p_double, p_float, p_int, pointer
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.tagsmith.core._batch import as_word_list, pick
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt
from cython.cimports.tagsmith.features._extractor import STRETCH, Extractor
from cython.cimports.tagsmith.features._guesser import Shortlists
from cython.cimports.tagsmith.features._scorer import Scorer
from cython.cimports.tagsmith.lattice._posterior import Posterior
from cython.cimports.tagsmith.lattice._ranking import Ranking
from cython.cimports.tagsmith.lattice._trellis import Candidates, Pruning, Trellis
from cython.cimports.tagsmith.model._worker import FAVOURITES

from tagsmith.core._batch import check_bounds
from tagsmith.core.errors import InputError
from tagsmith.core.sparse import Sparse
from tagsmith.lattice.scores import LEAST_POSSIBLE, UNLIMITED

_UNLIMITED = declare(cython.float, UNLIMITED)
_LEAST_POSSIBLE = declare(cython.float, LEAST_POSSIBLE)
_FORCED = declare(cython.float, -200)  # an allowed tag that the model holds impossible
_CACHE_BYTES = 48 << 20


class Choices:
    """Rows of distinct states."""

    def __init__(self, rows, row_count: Py_ssize_t, state_count: Py_ssize_t):
        self.bounds, self.states = rows.bounds, rows.columns
        check_bounds(self.bounds, len(self.states))
        fits: cython.bint = len(self.bounds) == row_count + 1
        for row in range(len(self.bounds) - 1):
            fits &= self.bounds[row + 1] - self.bounds[row] <= state_count
        for place in range(len(self.states)):
            fits &= 0 <= self.states[place] < state_count
        if not fits:
            raise ValueError("the rows do not fit the tokens and states")

    def row(self, row: Py_ssize_t) -> Candidates:
        first: Py_ssize_t = self.bounds[row]
        count: Py_ssize_t = self.bounds[row + 1] - first
        if count == 0:  # callers may read a first state before they look at the count
            return Candidates(0, address(self.nothing), NULL)
        return Candidates(count, address(self.states[first]), NULL)


class Worker:
    def __init__(self, engine):
        self.extractor = Extractor(engine.plan)
        self.network = engine.network
        self.trellis = Trellis(engine.transitions)
        self.posterior = Posterior(self.trellis)
        self.ranking = Ranking(self.trellis)
        self.answers = engine.answers
        count: Py_ssize_t = len(self.answers)
        type_bytes = 128 + 8 * self.extractor.types.width + 80 * self.extractor.types.ngram_size
        sizes = {count, self.trellis.transitions.states}
        if self.network is not None:
            self.scorer = Scorer(self.extractor, engine.table, engine.projection, engine.division)
            type_bytes += self.scorer.type_bytes
            sizes.add(self.network.states)
        if engine.guesser is not None:
            self.shortlists = Shortlists(engine.guesser, self.extractor)
            type_bytes += 8 * (self.shortlists.guesser.longest or count)
            sizes.add(self.shortlists.guesser.states)
        listed = self.shortlists is not None and self.shortlists.guesser.longest > 0
        if len(sizes) > 1 or listed == self.trellis.transitions.dense:
            raise ValueError("the parts of the model disagree about its states")
        self.most_types = _CACHE_BYTES // type_bytes
        if engine.dictionary is not None:
            self.dictionary, entries = engine.dictionary
            self.entries = Choices(entries, entries.row_count, count)
        self.everything = Choices(Sparse.from_sets([range(count)]), 1, count)
        self.usual = Pruning(engine.usual.slack, engine.usual.reach, engine.usual.beam)
        self.scratch = Buffer()
        self.priors = cast(p_float, self.scratch.reserve(8 * count + 32))
        self.scores = self.priors + count + 4

    def tag(self, words: object) -> list:
        self.extractor.load_words(as_word_list(words))
        self.allowed = None
        self.exhaustive = False
        self._open(0)
        length = self._search(0, self.usual)
        self.trellis.trace()
        return pick(self.answers, self.trellis.path, length)

    def best(self, batch, given, allowed, search):
        pruning = self._load(batch, given, allowed, search)
        result = np.zeros(self.extractor.token_count + 1, np.int32)
        states: cython.int[::1] = result
        with cython.nogil:
            for window in range(self.extractor.window_count()):
                self._open(window)
                for sentence in range(self.extractor.first_sentence, self.extractor.end_sentence):
                    self._decode(sentence, pruning, address(states[0]))
        self.extractor.owner = None
        return result[: len(result) - 1]

    def weigh(self, batch, given, allowed, search, runs):
        pruning = self._load(batch, given, allowed, search)
        count = self.extractor.token_count
        results = (
            np.zeros(count + 1, np.int32),
            np.zeros(count + 1, np.int64),
            np.full(count + 1, -1.0),
        )
        states: cython.int[::1] = results[0]
        bounds: int64_t[::1] = results[1]
        spans: cython.double[::1] = results[2]
        has_spans: cython.bint = runs is not None
        kinds: cython.const[cython.int][::1] = runs[0] if has_spans else None
        joined: cython.const[cython.uchar][:, ::1] = runs[1] if has_spans else None
        column_memory: Buffer = Buffer()
        value_memory: Buffer = Buffer()
        columns = cast(p_int, column_memory.reserve(0))
        values = cast(p_double, value_memory.reserve(0))
        size: Py_ssize_t = 0
        with cython.nogil:
            for window in range(self.extractor.window_count()):
                self._open(window)
                for sentence in range(self.extractor.first_sentence, self.extractor.end_sentence):
                    length = self._decode(sentence, pruning, address(states[0]))
                    first = self.extractor.bounds[sentence]
                    self.posterior.forward()
                    self.posterior.backward()
                    firsts = self.trellis.firsts
                    columns = cast(p_int, column_memory.reserve(4 * (size + firsts[length + 1])))
                    values = cast(p_double, value_memory.reserve(8 * (size + firsts[length + 1])))
                    for token in range(length):
                        for node in range(firsts[token + 1], firsts[token + 2]):
                            columns[size] = self.trellis.nodes[node].state
                            values[size] = self.posterior.beliefs[node].probability
                            size += 1
                        bounds[first + token + 1] = size
                    if has_spans:
                        self._weigh_spans(
                            address(kinds[0]), address(joined[0, 0]), address(spans[first])
                        )
        self.extractor.owner = None
        marginals = Sparse(
            results[1],
            np.frombuffer(column_memory.data[: 4 * size], np.int32),
            np.frombuffer(value_memory.data[: 8 * size], np.float64),
        )
        return results[0][:count], marginals, results[2][:count]

    def table(
        self, batch, given, allowed, search, tag_of: cython.const[cython.int][::1], tag_count
    ):
        self._weigh_one(self._load(batch, given, allowed, search))
        result = np.zeros((self.trellis.length, tag_count))
        table: cython.double[:, ::1] = result
        self.posterior.backward()
        for token in range(self.trellis.length):
            for node in range(self.trellis.firsts[token + 1], self.trellis.firsts[token + 2]):
                tag: cython.int = tag_of[self.trellis.nodes[node].state]
                table[token, tag] += self.posterior.beliefs[node].probability
        return result

    def guess(self, words: list, start):
        self._bound_caches()
        return self.shortlists.distributions(self.extractor.number_words(words), start)

    def _weigh_one(self, pruning: Pruning) -> cython.int:
        if self.extractor.sentence_count != 1:
            raise ValueError("expected one sentence")
        self._open(0)
        self._search(0, pruning)
        return self.posterior.forward()

    def _weigh_spans(
        self, kinds: cython.p_const_int, joined: cython.p_const_uchar, probabilities: p_double
    ) -> cython.void:
        path = self.trellis.path
        stride = self.trellis.transitions.states + 1
        start: Py_ssize_t = 0
        for end in range(1, self.trellis.length + 1):
            if end == self.trellis.length or not joined[path[end - 1] * stride + path[end]]:
                kind: cython.int = kinds[path[start]]
                if kind >= 0:
                    probabilities[start] = self.posterior.run_probability(
                        start, end, kind, kinds, joined
                    )
                start = end

    def rank(self, batch, given, allowed, search, wanted: Py_ssize_t):
        self._weigh_one(self._load(batch, given, allowed, search))
        length = self.trellis.length
        count = self.ranking.rank(max(wanted, 1))
        sharpness = self.trellis.transitions.sharpness
        paths = []
        for rank in range(count):
            score = sharpness * (self.trellis.offset - self.ranking.detours[rank].loss)
            tags = pick(self.answers, self.ranking.paths + rank * length, length)
            paths.append((tags, min(score - self.posterior.log_total, 0.0)))
        return paths, self.ranking.detours[count - 1].loss

    def _load(self, batch: object, given: object, allowed: object, search: object) -> Pruning:
        if type(batch) is list:
            self.extractor.load_words(batch)
        else:
            self.extractor.load(batch, given)
        count = self.extractor.token_count
        self.allowed = None if allowed is None else Choices(allowed, count, len(self.answers))
        self.exhaustive = search.exhaustive and not self.trellis.transitions.dense
        forced: cython.bint = allowed is not None and self.trellis.transitions.dense
        return Pruning(search.slack, _UNLIMITED if forced else search.reach, search.beam)

    def _bound_caches(self) -> cython.int:
        if self.extractor.types.count > self.most_types:
            self.extractor.types.clear()
            if self.scorer is not None:
                self.scorer.forget_types()
            if self.shortlists is not None:
                self.shortlists.clear()
        return 0

    def _open(self, window: Py_ssize_t) -> cython.int:
        self._bound_caches()
        self.extractor.open(window)
        if self.scorer is not None:
            self.scorer.meet_new_types()
        return 0

    def _decode(self, sentence: Py_ssize_t, pruning: Pruning, states: p_int) -> Py_ssize_t:
        """Write the best path at the sentence's place in `states`. Returns its length."""
        length = self._search(sentence, pruning)
        self.trellis.trace()
        memcpy(states + self.extractor.bounds[sentence], self.trellis.path, 4 * length)
        return length

    def _search(self, sentence: Py_ssize_t, pruning: Pruning) -> Py_ssize_t:
        """Fill the trellis. Returns the sentence's length."""
        # Pruning can lead into a dead end, where the allowed tags and the span rules meet.
        unpruned = Pruning(_UNLIMITED, _UNLIMITED, self.trellis.transitions.states)
        if not self._sweep(sentence, pruning) and not self._sweep(sentence, unpruned):
            with cython.gil:
                raise InputError("the allowed tags leave no sequence that the span scheme permits")
        if self.extractor.bounds[sentence] >> 14 != self.extractor.bounds[sentence + 1] >> 14:
            check_interrupt()
        return self.trellis.length

    def _sweep(self, sentence: Py_ssize_t, pruning: Pruning) -> cython.int:
        first: Py_ssize_t = self.extractor.bounds[sentence] - self.extractor.origin
        length: Py_ssize_t = self.extractor.bounds[sentence + 1] - self.extractor.bounds[sentence]
        self.trellis.begin(length, pruning)
        has_prior: cython.bint = (
            self.shortlists is not None or self.allowed is not None or self.dictionary is not None
        )
        for token in range(length):
            candidates = Candidates(0, NULL, NULL)
            if has_prior:
                self._prior(first + token, address(candidates))
            if self.scorer is not None:
                if token % STRETCH == 0:
                    self.scorer.add_up(sentence, first + token, min(length - token, STRETCH))
                sums = self.scorer.sums + token % STRETCH * self.scorer.width
                if self.network.hidden:
                    self.network.activate(sums)
                self.network.score(sums, address(candidates), self.scores)
            number: cython.uint = self.extractor.numbers[first + token]
            self.trellis.favourite = self.favourites + number % FAVOURITES
            if not self.trellis.advance(address(candidates)):
                return 0
            if self.exhaustive:
                check_interrupt()
        return 1

    def _prior(self, token: Py_ssize_t, prior: pointer[Candidates]) -> cython.int:
        """The states open to a token, with the guesser's scores if the model has one."""
        number: cython.int = self.extractor.numbers[token]
        if self.allowed is not None:
            prior[0] = self.allowed.row(self.extractor.origin + token)
        if prior.count == 0 and self.dictionary is not None:
            entry = self.dictionary.get(self.extractor.types.types[number].lower)
            if entry >= 0:
                prior[0] = self.entries.row(entry)
        if prior.count == 0 and self.exhaustive:
            prior[0] = self.everything.row(0)
        if prior.count == 0:
            prior.states = NULL
        if self.shortlists is not None:
            shortlist = self.shortlists.find(number)[0]
            for place in range(prior.count):
                score = self.shortlists.score_of(shortlist, prior.states[place])
                self.priors[place] = score if score > _LEAST_POSSIBLE else _FORCED
            prior.scores = self.priors
            if prior.count == 0:
                prior[0] = self.shortlists.view(shortlist)
        return 0


class Pool:
    """Lends idle workers. Taking one from a list is atomic, so no lock is needed."""

    def __init__(self, engine):
        # Weak, so that a model's memory is freed without a collection.
        self.engine = weakref.proxy(engine)
        self.idle = [Worker(engine)]

    def run(self, method, *arguments):
        worker = self._borrow()
        result = method(worker, *arguments)
        self.idle.append(worker)
        return result

    def tag(self, words):
        worker = self._borrow()
        tags = worker.tag(words)
        self.idle.append(worker)
        return tags

    def _borrow(self) -> Worker:
        try:
            return self.idle.pop()
        except IndexError:
            return Worker(self.engine)
