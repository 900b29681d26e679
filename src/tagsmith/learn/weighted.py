"""Trains a CRF or a perceptron: sets the corpus up, runs the epochs, and keeps the best."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.agreement import require_shared_tags
from tagsmith.core.comparison import Comparison
from tagsmith.core.metrics import score
from tagsmith.core.sentence import Sentence
from tagsmith.core.spans import are_span_tags
from tagsmith.features._given import Describer
from tagsmith.features._listing import Listing
from tagsmith.features.wordlists import keys_of
from tagsmith.lattice.scores import IMPOSSIBLE
from tagsmith.learn.calibration import fitted_sharpness, with_sharpness
from tagsmith.learn.candidates import list_candidates
from tagsmith.learn.examples import Examples
from tagsmith.learn.gold import gold_of
from tagsmith.learn.layout import Layout, layout_of
from tagsmith.learn.learner import Learner, blank_weights
from tagsmith.learn.planning import Resources, plan_of
from tagsmith.learn.schedule import schedule_of
from tagsmith.learn.warm import carried_over
from tagsmith.model.counts import HmmCounts
from tagsmith.model.feeding import Feeder
from tagsmith.model.naming import Namer
from tagsmith.model.parameters import Parameters, Weights
from tagsmith.model.settings import Settings
from tagsmith.model.tagger import Tagger

Epoch = dict[str, float | None]
Progress = Callable[[int, int, Epoch], None]
"""Told after each epoch its number, how many are planned, and its entry in the history."""

_PREVIEW = 2000  # sentences, from which the default features are chosen
_PATIENCE = 3
_TRIAL_SHARE = 5  # a trial run is scored on one sentence in so many
_TRIAL_TOKENS = 120_000  # and learns from about so many, at most
_ILLEGAL = np.float32(IMPOSSIBLE)


def headline(tagger: Tagger, sentences: Sequence[Sentence]) -> float:
    return score([sentence.tags for sentence in sentences], tagger.tag_many(sentences)).headline


def require_same_kind(dev: Sequence[Sentence], tags: Sequence[str]) -> None:
    gold = [sentence.tags for sentence in dev]
    require_shared_tags(Comparison(gold, gold), tags, "the corpus", "--dev")


class Training:
    """`parameters` is the model to be, without its weights.

    `trial` has the first sentences, if span probabilities are to be fitted to them for want of dev.
    """

    def __init__(
        self, sentences: Iterable[Sentence], settings: Settings, resources: Resources
    ) -> None:
        stream, old = iter(sentences), resources.init
        preview = list(islice(stream, _PREVIEW))
        groups, plan = plan_of(preview, settings, resources)
        function, describer = resources.feature_function, Describer(remember=True)
        needs_function = function is not None or bool(old and old.needs_function)
        feeder = Feeder.of_plan(plan, settings.inputs, needs_function, function, describer)
        listing = Listing(plan, old.weights.keys if old and old.weights else None)
        self.examples = examples = Examples(chain(preview, stream), feeder, listing)
        self.namer = Namer(plan, listing, describer.names)

        counts = examples.counts(old.states.tags if old else ())
        layout = layout_of(counts, old, textbook=settings.textbook, takes_dicts=feeder.takes_dicts)
        known = keys_of(counts.words)[(counts.emissions.row_sums() > 0) & (not feeder.takes_dicts)]
        all_counts = counts + old.counts if old and old.counts else counts
        self.parameters = Parameters(
            settings,
            layout.states,
            plan if layout.listed else replace(plan, guesses=()),
            np.union1d(known, old.known) if old else np.unique(known),
            counts=all_counts if layout.listed else None,
            groups=groups,
            trained_on={"sentences": len(examples.bounds) - 1, "tokens": len(examples.labels)},
            needs_function=needs_function,
            feature_function=function,
        )
        self._set_up_learner(counts, layout, old)
        has_span_probabilities = layout.legal is not None and self.schedule.is_crf
        held = (len(examples.bounds) - 1) // _TRIAL_SHARE
        self.trial = preview[:held] if has_span_probabilities and not old else []

    def _set_up_learner(self, counts: HmmCounts, layout: Layout, old: Parameters | None) -> None:
        settings, plan, examples = self.parameters.settings, self.namer.plan, self.examples
        self.schedule = schedule_of(
            settings,
            plan,
            len(examples.labels),
            spans=are_span_tags(counts.tags),
            listed=layout.listed,
        )
        if old and old.weights:
            self.schedule = replace(self.schedule, hidden=len(old.weights.hidden_weights))
        self.start = self._first_weights(layout, old)
        gold = gold_of(examples, layout.states, layout.legal)
        self.gold = gold._replace(bounds=examples.bounds) if settings.textbook else gold
        self.learner = self._new_learner()
        if layout.listed:
            old_counts = old.counts if old else None
            list_candidates(self.learner.layers, examples, counts, self.parameters, old_counts)

    def _first_weights(self, layout: Layout, old: Parameters | None) -> Weights:
        counts, seed = self.parameters.counts, self.parameters.settings.seed
        pairs = counts.transitions if counts else None
        start = blank_weights(self.namer.plan, layout.states, self.schedule, pairs, seed)
        if old:
            start = carried_over(old, start, layout.states)
        if layout.legal is None:
            return start
        return replace(start, links=np.where(layout.legal, start.links, _ILLEGAL))

    def _new_learner(self) -> Learner:
        states, seed = self.parameters.states, self.parameters.settings.seed
        learner = Learner(
            self.namer.plan, self.examples.listing, states, self.start, self.schedule, seed
        )
        learner.trainer.load(*self.gold)
        return learner

    def _epochs(self, learner: Learner, order: NDArray[np.int64]) -> Iterator[Epoch]:
        schedule = self.schedule
        random = np.random.RandomState(self.parameters.settings.seed)
        rates = schedule.rate * np.linspace(1, schedule.last_rate, schedule.epochs + 1)
        for epoch, (first_rate, last_rate) in enumerate(pairwise(rates.tolist()), 1):
            if not schedule.textbook:
                random.shuffle(order)
            loss = learner.trainer.run(order, first_rate, last_rate)
            yield {"epoch": epoch, "loss": loss / len(self.examples.labels), "dev": None}

    def run(self, dev: Sequence[Sentence], progress: Progress | None) -> Parameters:
        """With `dev`, the weights of the best epoch."""
        if dev:
            require_same_kind(dev, self.parameters.states.tags)
        sharpness = self._sharpness_by_trial() if self.trial and not dev else self.start.sharpness
        order = self.examples.tagged(self.gold.bounds)
        history: list[Epoch] = []
        best, best_score, best_epoch = None, -1.0, 0
        for number, epoch in enumerate(self._epochs(self.learner, order), 1):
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
        if best:
            sharpness = fitted_sharpness(best, dev)
        return replace(with_sharpness(best or self._current(), sharpness), history=history)

    def _sharpness_by_trial(self) -> float:
        """How sure of its spans a model may be depends on the task, so a spare one is tried out."""
        bounds, start = self.gold.bounds, sum(map(len, self.trial))
        order = self.examples.tagged(bounds)
        order = order[(start <= bounds[order]) & (bounds[order] < start + _TRIAL_TOKENS)]
        if np.diff(bounds)[order].sum() < min(start, _TRIAL_TOKENS // 2):
            return self.start.sharpness  # too little is left to stand for the whole
        learner = self._new_learner()
        deque(self._epochs(learner, order), maxlen=0)
        return fitted_sharpness(replace(self.parameters, weights=learner.weights()), self.trial)

    def _current(self) -> Parameters:
        return replace(self.parameters, weights=self.learner.weights(namer=self.namer))
