"""Joins the HMMs of related languages into one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from tagsmith.core.errors import InputError, ModelError
from tagsmith.core.sparse import Sparse
from tagsmith.formats.tag_parser import TagParser
from tagsmith.model.counts import HmmCounts
from tagsmith.model.settings import Settings
from tagsmith.model.tagger import Tagger
from tagsmith.transfer.arrays import Floats, shares
from tagsmith.transfer.spelling import log_likelihoods
from tagsmith.transfer.tagset import TagMap, tag_map_of
from tagsmith.transfer.target import Text, sentences_of
from tagsmith.transfer.vocabulary import spelling_of

MIN_SHARED_TAGS = 0.5  # of the smaller tag set


def merge(
    models: Iterable[Tagger],
    *,
    weights: Sequence[float] | None = None,
    target: Text | None = None,
    counts: bool = False,
    tag_map: TagMap = None,
) -> Tagger:
    """One HMM whose probabilities are the models' averages, or with `counts` their summed counts.

    A model weighs in by its entry in `weights`, times its fit to the sentences of `target`.
    `tag_map` renames the models' tags first.
    """
    models = [hmm_of(model, f"model {number}") for number, model in enumerate(models, 1)]
    if not models:
        raise InputError("there are no models to merge")
    parts = [model.counts for model in models]
    factors = _checked(weights, len(parts))
    if target is not None:
        factors *= len(parts) * fit(models, target)
    lowercase = any(model.settings.lowercase for model in models)
    renames = tag_map_of(tag_map)
    parts = [_retagged(part, renames).renamed(str.lower if lowercase else str) for part in parts]
    _require_overlap(parts)
    if not counts:
        factors /= factors.mean()
    joined = reduce(add, map(HmmCounts.scaled, parts, factors))
    first = models[0]
    return Tagger.from_counts(
        joined if counts else _averaged(parts, factors, joined),
        replace(first.settings, lowercase=lowercase),
        column=first.column,
        lexicon=first.parameters.plan.lexicon,
    )


def hmm_of(model: Tagger, name: str) -> Tagger:
    """The model itself, or for an adopted CRF the HMM that taught it."""
    if not isinstance(model, Tagger):
        raise TypeError(f"{name} must be a Tagger, as `load` and `train` return")
    if model.algorithm == "hmm":
        return model
    try:
        counts = model.counts
    except ModelError:
        raise ModelError(
            f"{name} is a {model.algorithm}, whose weights only mean something together; "
            "merge and adopt work on an HMM's counts, so train it with --algorithm hmm"
        ) from None
    settings = Settings("hmm", lexicon=model.settings.lexicon)
    lexicon = model.parameters.plan.lexicon
    return Tagger.from_counts(counts, settings, column=model.column, lexicon=lexicon)


def fit(models: Sequence[Tagger], target: Text) -> Floats:
    """The share of the target's tokens that each model's spelling explains best. They sum to 1."""
    tokens = Counter(word for sentence in sentences_of(target) for word in sentence.words)
    words = [word for word in tokens if word.isalpha()] or list(tokens)
    frequencies = np.array([tokens[word] for word in words])
    spellings = list(map(spelling_of, words))
    columns = []
    for counts in (model.counts for model in models):
        weights = np.concatenate([np.zeros(len(words)), counts.frequencies])
        everything = [*spellings, *map(spelling_of, counts.words)]
        columns.append(log_likelihoods(everything, weights)[: len(words)])
    scores = np.transpose(columns)
    # One token more for each, so that no model is dropped.
    return shares(frequencies @ shares(np.exp(scores - scores.max(1, keepdims=True))) + 1)


def _checked(weights: Sequence[float] | None, count: int) -> Floats:
    factors = np.ones(count) if weights is None else np.array(weights, np.float64)
    if factors.shape != (count,):
        raise InputError(f"{count} models need {count} weights, not {factors.size}")
    if not ((factors >= 1e-9) & (factors <= 1e9)).all():
        raise InputError("each weight must be above 0, from 1e-9 to 1e9")
    return factors


def _retagged(counts: HmmCounts, tag_map: Mapping[str, str | None]) -> HmmCounts:
    """With tags renamed. The counts of a tag that is mapped to nothing are dropped."""
    if not tag_map:
        return counts
    parser = TagParser(tag_map, blank_is_tag=True)
    names = [parser[tag] for tag in counts.tags]
    tags = sorted({name for name in names if isinstance(name, str)})
    if not tags:
        raise InputError("the tag map leaves a model no tags")
    numbers: dict[object, int] = {tag: number for number, tag in enumerate(tags)}
    new = np.array([*(numbers.get(name, -1) for name in names), len(tags)])
    seen = counts.emissions.where(new[counts.emissions.columns] >= 0)
    steps = counts.transitions
    steps = steps.where((new[steps.rows()] >= 0) & (new[steps.columns] >= 0))
    return replace(
        counts,
        tags=tuple(tags),
        emissions=Sparse.from_triples(seen.rows(), new[seen.columns], seen.values, seen.row_count),
        transitions=Sparse.from_triples(
            new[steps.rows()], new[steps.columns], steps.values, len(tags) + 1
        ),
    )


def _require_overlap(parts: Sequence[HmmCounts]) -> None:
    known = set(parts[0].tags)
    for number, part in enumerate(parts[1:], 2):
        own = set(part.tags)
        if len(own & known) < MIN_SHARED_TAGS * min(len(own), len(known)):
            new, old = (" ".join(sorted(tags)[:5]) for tags in (own - known, known - own))
            raise ModelError(
                f"the tag sets hardly overlap: model {number} shares {len(own & known)} of its "
                f"{len(own)} tags with those before it ({new} against {old}); "
                "map them to one tag set with --tag-map FILE"
            )
        known |= own


def _averaged(parts: Sequence[HmmCounts], weights: Floats, joined: HmmCounts) -> HmmCounts:
    """Counts that give the averaged probabilities, with each tag as frequent as in `joined`."""
    size = len(joined.tags)
    seen, steps = [], []
    having = np.zeros(len(joined.words))
    for part, weight in zip(parts, weights, strict=True):
        # Adding no counts of the whole numbers the part's words and tags as the whole does.
        part = part + joined.scaled(0)
        emissions, transitions = part.emissions, part.transitions
        chances = emissions.values / emissions.column_sums(size)[emissions.columns]
        seen.append((emissions.rows(), emissions.columns, weight * chances))
        having += weight * (emissions.row_sums() > 0)
        chances = transitions.values / transitions.row_sums()[transitions.rows()]
        steps.append((transitions.rows(), transitions.columns, weight * chances))

    emissions = Sparse.stacked(seen, len(having))
    emissions = emissions._replace(values=emissions.values / having[emissions.rows()])
    scales = joined.emissions.column_sums(size) / np.maximum(emissions.column_sums(size), 1e-300)
    emissions = emissions._replace(values=emissions.values * scales[emissions.columns])
    transitions = Sparse.stacked(steps, size + 1)
    scales = joined.transitions.row_sums() / np.maximum(transitions.row_sums(), 1e-300)
    transitions = transitions._replace(values=transitions.values * scales[transitions.rows()])
    return replace(joined, emissions=emissions, transitions=transitions)
