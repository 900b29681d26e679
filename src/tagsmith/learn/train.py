"""Sentences in, `Tagger` out, with any learner."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tagsmith.core.errors import InputError
from tagsmith.core.pairs import Tagged, as_sentences
from tagsmith.core.sentence import Sentence
from tagsmith.learn.hmm import count
from tagsmith.learn.planning import Resources
from tagsmith.learn.weighted import Progress, Training, headline, require_same_kind
from tagsmith.model.hmm import parameters_of
from tagsmith.model.settings import Settings
from tagsmith.model.tagger import Tagger


def train(
    sentences: Iterable[Tagged],
    settings: Settings,
    resources: Resources | None = None,
    *,
    column: str | None = None,
    dev: Iterable[Tagged] | None = None,
    progress: Progress | None = None,
) -> Tagger:
    """The last entry of the model's history has its score on the holdout, which steers nothing."""
    resources = resources or Resources()
    if dev is not None and settings.holdout:
        raise InputError("give either --dev or --holdout, not both")
    stream: Iterable[Sentence] = as_sentences(sentences)
    scored = [] if dev is None else list(as_sentences(dev))
    if settings.holdout:
        stream, scored = hold_out(list(stream), settings.holdout)
    wanted = dev is not None or settings.holdout
    if wanted and not any(tag is not None for sentence in scored for tag in sentence.tags):
        raise InputError("the sentences set aside for scoring have no tags")

    if settings.algorithm == "hmm":
        if resources.feature_function:
            raise InputError("an HMM learns from words, not from features")
        counts = count(stream)
        if not counts.tags:
            raise InputError("no token has a tag to learn from")
        if dev is not None:
            require_same_kind(scored, counts.tags)
        parameters = parameters_of(counts, settings, resources.lexicon, None)
    else:
        steering = [] if dev is None else scored
        parameters = Training(stream, settings, resources).run(steering, progress)
    history = [*map(dict, parameters.history)]
    if scored and not history:
        history.append({"epoch": 1, "loss": None, "dev": None})
    tagger = Tagger(replace(parameters, column=column, history=history))
    if scored and history[-1]["dev"] is None:
        history[-1]["dev"] = headline(tagger, scored)  # the tagger holds this very entry
    return tagger


def hold_out(sentences: Sequence[Sentence], share: float) -> tuple[list[Sentence], list[Sentence]]:
    """All but the last share of the sentences, and that share."""
    kept = len(sentences) - max(round(share * len(sentences)), 1)
    if kept < 1:
        raise InputError(f"{len(sentences)} sentences are too few to set any aside")
    return list(sentences[:kept]), list(sentences[kept:])
