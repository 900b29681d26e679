"""Trains a CRF or a perceptron: sets the corpus up, runs the epochs, and keeps the best."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np

from tagsmith.core.agreement import require_shared_tags
from tagsmith.core.comparison import Comparison
from tagsmith.core.errors import InputError
from tagsmith.core.metrics import score
from tagsmith.core.sentence import Sentence
from tagsmith.core.spans import are_span_tags
from tagsmith.core.sparse import Sparse
from tagsmith.features._given import Describer
from tagsmith.features._guesser import Shortlists
from tagsmith.features._listing import Listing
from tagsmith.features.guessing import build_guesser
from tagsmith.features.wordlists import keys_of
from tagsmith.learn.calibration import calibrated
from tagsmith.learn.examples import Examples, gold_of
from tagsmith.learn.hmm import spread
from tagsmith.learn.learner import Learner, blank_weights
from tagsmith.learn.planning import Resources, plan_of
from tagsmith.learn.schedule import schedule_of
from tagsmith.learn.states import plain_states, span_states
from tagsmith.learn.warm import carried_over, kept_scheme
from tagsmith.model import hmm
from tagsmith.model.counts import HmmCounts, scheme_of
from tagsmith.model.feeding import Feeder
from tagsmith.model.naming import Namer
from tagsmith.model.parameters import Parameters
from tagsmith.model.settings import Settings
from tagsmith.model.states import DENSE_TAGS, MAX_DENSE_STATES, States
from tagsmith.model.tagger import Tagger

Epoch = dict[str, float | None]
Progress = Callable[[int, int, Epoch], None]
"""Told after each epoch its number, how many are planned, and its entry in the history."""

_PREVIEW = 2000  # sentences, from which the default features are chosen
_PATIENCE = 3
_FOLDS = 8


def headline(tagger: Tagger, sentences: Sequence[Sentence]) -> float:
    return score([sentence.tags for sentence in sentences], tagger.tag_many(sentences)).headline


class Training:
    def __init__(
        self, sentences: Iterable[Sentence], settings: Settings, resources: Resources
    ) -> None:
        stream = iter(sentences)
        preview = list(islice(stream, _PREVIEW))
        old = resources.init
        groups, plan = plan_of(preview, settings, resources)
        function = resources.feature_function
        describer = Describer(remember=True)
        base = Parameters(
            settings,
            States.plain(["?"]),
            plan,
            np.zeros(0, np.uint64),
            groups=groups,
            needs_function=function is not None or bool(old and old.needs_function),
            feature_function=function,
        )
        self.listing = Listing(plan, old.weights.keys if old and old.weights else None)
        feeder = Feeder.of(base, describer)
        self.examples = examples = Examples(chain(preview, stream), feeder, self.listing)
        self.namer = Namer(plan, self.listing, describer.names)

        counts = self._counts(old)
        scheme = None if settings.textbook else scheme_of(counts.tags, counts.transitions)
        if old and not settings.textbook:
            scheme = kept_scheme(old.states, examples.tags, counts, scheme)
        must_be_dense = settings.textbook or feeder.takes_dicts
        listed = len(counts.tags) > DENSE_TAGS and not scheme and not must_be_dense
        if old and old.weights:
            listed = old.weights.pairs is not None
        if not listed and len(counts.tags) > MAX_DENSE_STATES:
            raise InputError(
                f"{len(counts.tags):,} tags need candidate lists, which go by the words; the "
                f"textbook perceptron, feature dicts and --init from a small set take at most "
                f"{MAX_DENSE_STATES:,}"
            )
        legal = None
        if scheme:
            states, legal = span_states(counts.tags, scheme)
        elif settings.textbook:
            states = States.plain(counts.tags)
        else:
            frequencies = counts.emissions.column_sums(len(counts.tags)).tolist()
            states = plain_states(dict(zip(counts.tags, frequencies, strict=True)), listed=listed)

        spans = are_span_tags(counts.tags)
        self.schedule = schedule_of(
            settings, plan, len(examples.labels), spans=spans, listed=listed
        )
        if old and old.weights:
            self.schedule = replace(self.schedule, hidden=len(old.weights.hidden_weights))
        all_counts = counts + old.counts if old and old.counts else counts
        pairs = all_counts.transitions if listed else None
        start = blank_weights(plan, states, self.schedule, pairs, settings.seed)
        if old:
            start = carried_over(old, start, states)
        if legal is not None:
            start = replace(start, links=np.where(legal, start.links, np.float32(-1e30)))
        self.learner = Learner(plan, self.listing, states, start, self.schedule, settings.seed)

        gold = gold_of(examples, states, legal)
        self.gold = gold._replace(bounds=examples.bounds) if settings.textbook else gold
        self.learner.trainer.load(*self.gold)
        if listed:
            self._list_candidates(settings, counts, old.counts if old else None)
        known = keys_of(counts.words)[counts.emissions.row_sums() > 0]
        if feeder.takes_dicts:
            known = known[:0]
        self.parameters = replace(
            base,
            states=states,
            plan=plan if listed else replace(plan, guesses=()),
            known=np.union1d(known, old.known) if old else np.unique(known),
            counts=all_counts if listed else None,
            trained_on={"sentences": len(examples.bounds) - 1, "tokens": len(examples.labels)},
        )

    def _counts(self, old: Parameters | None) -> HmmCounts:
        """Word `w` of the counts is word type `w` of the listing."""
        examples = self.examples
        tags = sorted({*examples.tags, *(old.states.tags if old else ())})
        words = [w.decode(errors="surrogatepass") for w in self.listing.extractor.types.words]
        seen = Sparse.from_triples(examples.types, examples.labels, 1, len(words))
        emissions = spread(seen, examples.numbering.shares(tags))
        return HmmCounts(
            tuple(tags), tuple(words), emissions, examples.steps(tags), seen.row_sums()
        )

    def _list_candidates(
        self, settings: Settings, counts: HmmCounts, old: HmmCounts | None
    ) -> None:
        """Each part of the corpus is guessed from the rest, so that unknown words occur in it."""
        examples, extractor = self.examples, self.listing.extractor
        levels = hmm.levels_of(settings, lexicon=self.namer.plan.lexicon is not None)
        keys, everything = extractor.guess_keys(), counts.emissions
        if old:
            keys = np.concatenate([keys, hmm.guess_keys(self.namer.plan, old.words)])
            columns = np.searchsorted(counts.tags, old.tags)[old.emissions.columns]
            inherited = (old.emissions.rows() + len(counts.words), columns, old.emissions.values)
            everything = Sparse.stacked([everything.triples(), inherited], len(keys))
        shares = examples.numbering.shares(counts.tags)
        whole, bias = everything.triples(), np.zeros(len(counts.tags))
        shortlists = None
        for first, end in pairwise(np.linspace(0, len(examples.labels), _FOLDS + 1).astype(int)):
            part = Sparse.from_triples(
                examples.types[first:end], examples.labels[first:end], 1, len(keys)
            )
            part = spread(part, shares)
            less = part._replace(values=-part.values).triples()
            rest = Sparse.stacked([whole, less], len(keys))
            rest = rest.where(rest.values > 1e-6)
            guesser = build_guesser(
                levels, keys, rest if len(rest.values) else everything, bias, hmm.WEIGHTS_CUT
            )
            shortlists = shortlists or Shortlists(guesser, extractor)
            shortlists.use(guesser)
            self.learner.layers.list_candidates(shortlists, first, end)

    def _epochs(self) -> Iterator[Epoch]:
        schedule = self.schedule
        order = self.examples.tagged(self.gold.bounds)
        random = np.random.RandomState(self.parameters.settings.seed)
        rates = schedule.rate * np.linspace(1, schedule.last_rate, schedule.epochs + 1)
        for epoch, (first_rate, last_rate) in enumerate(pairwise(rates.tolist()), 1):
            if not schedule.textbook:
                random.shuffle(order)
            loss = self.learner.trainer.run(order, first_rate, last_rate)
            yield {"epoch": epoch, "loss": loss / len(self.examples.labels), "dev": None}

    def run(self, dev: Sequence[Sentence], progress: Progress | None) -> Parameters:
        """With `dev`, the weights of the best epoch."""
        if dev:
            gold = [sentence.tags for sentence in dev]
            require_shared_tags(
                Comparison(gold, gold), self.parameters.states.tags, "the corpus", "--dev"
            )
        history: list[Epoch] = []
        best, best_score, best_epoch = None, -1.0, 0
        for number, epoch in enumerate(self._epochs(), 1):
            if dev:
                current = self._current()
                epoch["dev"] = found = headline(Tagger(current), dev)
                if found > best_score:
                    best_epoch = number
                if found >= best_score:
                    best, best_score = current, found
            history.append(epoch)
            if progress:
                progress(number, self.schedule.epochs, epoch)
            if dev and number - best_epoch >= _PATIENCE:
                break
        return replace(calibrated(best, dev) if best else self._current(), history=history)

    def _current(self) -> Parameters:
        return replace(self.parameters, weights=self.learner.weights(namer=self.namer))
