"""A training corpus as flat arrays: each token's features and its label."""

from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.errors import InputError
from tagsmith.core.sentence import Sentence
from tagsmith.core.sparse import Sparse, bounds_of
from tagsmith.features._listing import Listing
from tagsmith.learn.hmm import Labels, label_pairs, spread, tag_steps
from tagsmith.model.counts import HmmCounts
from tagsmith.model.feeding import Feeder


class Examples:
    """`labels[token]` numbers what `Sentence.tags` held, and `shares[label, tag]` spells it out."""

    def __init__(self, sentences: Iterable[Sentence], feeder: Feeder, listing: Listing) -> None:
        numbering = Labels()
        labels, lengths = [np.zeros(0, np.intp)], [np.zeros(0, np.int64)]
        for some, batch, given in feeder.batches(sentences):
            listing.extractor.load(batch, given)
            listing.extend()
            labels.append(numbering.number(cast("list[Sentence]", some)))
            lengths.append(np.diff(batch.bounds))
        self.labels = np.concatenate(labels)
        self.bounds = np.unique(bounds_of(np.concatenate(lengths)))
        self.listing = listing
        self.types = listing.types()
        self.numbering = numbering
        self.tags = numbering.tags()
        if not self.tags:
            raise InputError("no token has a tag to learn from")

    def counts(self, more_tags: Sequence[str]) -> HmmCounts:
        """Word `w` of the counts is word type `w` of the listing."""
        tags = sorted({*self.tags, *more_tags})
        words = [word.decode(errors="surrogatepass") for word in self.listing.extractor.types.words]
        shares = self.numbering.shares(tags)
        seen = Sparse.from_triples(self.types, self.labels, 1, len(words))
        pairs = Sparse.from_triples(*label_pairs(self.labels, self.bounds), 1, shares.row_count)
        steps = tag_steps(pairs, shares, len(tags))
        return HmmCounts(tuple(tags), tuple(words), spread(seen, shares), steps, seen.row_sums())

    def tagged(self, bounds: NDArray[np.int64]) -> NDArray[np.int64]:
        """The stretches between these bounds that have something to teach."""
        return np.flatnonzero(np.diff(bounds_of(self.labels > 0)[bounds]))
