"""A model's settings, weights and probabilities, for people to read."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from tagsmith.core.sparse import Sparse
from tagsmith.features._spelling import Attribute, Spelling
from tagsmith.model import hmm
from tagsmith.model.settings import Settings
from tagsmith.model.tagger import Tagger

START, END = "<s>", "</s>"
_CLASSES = {"L": "<long>", "d": "<digit>", "A": "<capitals>", "M": "<mixed>", "o": "<other>"}

Entry = tuple[str, str, float]


def summary(tagger: Tagger) -> dict[str, Any]:
    """How it was trained. Settings left at their defaults are not listed."""
    parameters, defaults = tagger.parameters, asdict(Settings())
    settings = {
        key: value for key, value in asdict(tagger.settings).items() if value != defaults[key]
    }
    settings.pop("algorithm", None)
    return {
        "algorithm": tagger.algorithm,
        "column": tagger.column,
        **parameters.trained_on,
        "words": len(parameters.known),
        "features": None if parameters.weights is None else len(parameters.weights.keys),
        "groups": list(tagger.groups),
        "settings": settings,
        "tags": list(tagger.tags),
        "history": tagger.history,
    }


def heaviest(tagger: Tagger, count: int) -> list[Entry]:
    """(feature, tag or part of one, weight), the largest in size first."""
    weights, units = tagger.parameters.weights, tagger.parameters.states.units
    if weights is None:
        return []
    names = list(weights.names.values())
    rows = weights.rows.take(np.array(list(weights.names), np.int64))
    features, columns, values = rows.where(rows.columns < len(units)).triples()
    return [
        (names[features[entry]], units[columns[entry]].removeprefix("="), float(values[entry]))
        for entry in np.argsort(-np.abs(values), kind="stable")[:count]
    ]


def transitions(tagger: Tagger) -> Iterator[Entry]:
    """An HMM's (previous, tag, `P(tag | previous)`), smoothed as it decodes."""
    table = np.exp(hmm.steps_of(tagger.counts, tagger.settings).table()).tolist()
    following = tagger.tags if tagger.settings.smoothing == "add-one" else (*tagger.tags, END)
    for previous, row in zip((START, *tagger.tags), (table[-1], *table), strict=False):
        for tag, probability in zip(following, row, strict=False):
            yield previous, tag, probability


def emissions(tagger: Tagger) -> Iterator[Entry]:
    """An HMM's (tag, word, `P(word | tag)`) for the pairs that it saw, unsmoothed."""
    counts = tagger.counts
    if tagger.settings.unknown == "shapes":
        spelling, folded = Spelling(), int(tagger.settings.lowercase)
        classes = {
            word: _CLASSES[
                spelling.text(word.encode(errors="surrogatepass"), Attribute.CLASSROOM, folded, 0)
            ]
            for word, seen in zip(counts.words, counts.emissions.row_sums(), strict=True)
            if seen <= 1
        }
        counts = counts.renamed(lambda word: classes.get(word, word))
    by_tag: Sparse = counts.emissions.transposed(len(counts.tags))
    tags, words, seen = by_tag.triples()
    for tag, word, share in zip(
        tags, words, (seen / by_tag.row_sums()[tags]).tolist(), strict=True
    ):
        yield counts.tags[tag], counts.words[word], share
