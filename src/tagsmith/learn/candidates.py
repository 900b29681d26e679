"""Candidate lists for training on a large tag set.

Each part of the corpus is guessed from the rest, so that unknown words occur in it.
"""

from itertools import pairwise

import numpy as np

from tagsmith.core.sparse import Sparse
from tagsmith.features._guesser import Shortlists
from tagsmith.features.guessing import build_guesser
from tagsmith.learn._layers import Layers
from tagsmith.learn.examples import Examples
from tagsmith.learn.hmm import spread
from tagsmith.model import hmm
from tagsmith.model.counts import HmmCounts
from tagsmith.model.parameters import Parameters

_FOLDS = 8


def list_candidates(
    layers: Layers, examples: Examples, counts: HmmCounts, model: Parameters, old: HmmCounts | None
) -> None:
    """`counts` are those of the examples. Any `old` ones help to guess every part."""
    extractor = examples.listing.extractor
    levels = hmm.levels_of(model.settings, lexicon=model.plan.lexicon is not None)
    keys, everything = extractor.guess_keys(), counts.emissions
    if old:
        keys = np.concatenate([keys, hmm.guess_keys(model.plan, old.words)])
        columns = np.searchsorted(counts.tags, old.tags)[old.emissions.columns]
        inherited = (old.emissions.rows() + len(counts.words), columns, old.emissions.values)
        everything = Sparse.stacked([everything.triples(), inherited], len(keys))
    shares = examples.numbering.shares(counts.tags)
    whole, bias = everything.triples(), np.zeros(len(counts.tags))
    shortlists = None
    for first, end in pairwise(np.linspace(0, len(examples.labels), _FOLDS + 1).astype(int)):
        types, labels = examples.types[first:end], examples.labels[first:end]
        part = spread(Sparse.from_triples(types, labels, 1, len(keys)), shares)
        rest = Sparse.stacked([whole, part._replace(values=-part.values).triples()], len(keys))
        rest = rest.where(rest.values > 1e-6)
        guesser = build_guesser(
            levels, keys, rest if len(rest.values) else everything, bias, hmm.WEIGHTS_CUT
        )
        shortlists = shortlists or Shortlists(guesser, extractor)
        shortlists.use(guesser)
        layers.list_candidates(shortlists, first, end)
