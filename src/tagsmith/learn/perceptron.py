"""The structured perceptron, a step at a time, on the same kernels as `train`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from tagsmith.core.errors import InputError
from tagsmith.core.sparse import Sparse
from tagsmith.features._listing import Listing
from tagsmith.features.plan import Plan
from tagsmith.features.templates import expand
from tagsmith.learn.learner import Learner, blank_weights
from tagsmith.learn.schedule import TEXTBOOK
from tagsmith.model.feeding import Feeder
from tagsmith.model.naming import Namer
from tagsmith.model.states import States

Feature = tuple[str, str]
"""What was seen and the tag that went with it: `("word[0]=owl", "NN")`, `("tag[-1]=DT", "NN")`."""


class Perceptron:
    """The textbook algorithm over word-tag and tag-pair features, with ties to the first tag.

    Training is `update(words, gold, decode(words))` for each sentence. `train(textbook=True)`
    does that, and averages the weights over all the steps.
    """

    def __init__(self, tags: Iterable[str]) -> None:
        self.tags = tuple(sorted(set(tags)))
        plan, states = Plan(tuple(expand(["basic"], 0))), States.plain(self.tags)
        self._namer = Namer(plan, Listing(plan), {})
        blank = blank_weights(plan, states, TEXTBOOK, None, 0)
        self._learner = Learner(plan, self._namer.listing, states, blank, TEXTBOOK, 0)
        self._choices = Sparse.from_sets([[], *([state] for state in range(len(states)))])

    def feature_vector(self, words: Sequence[str], tags: Sequence[str]) -> Counter[Feature]:
        """How often each feature occurs. A tagging scores the sum of its features' weights."""
        self._load(words, tags)
        listing = self._namer.listing
        vector = Counter((f"tag[-1]={previous}", tag) for previous, tag in pairwise(tags))
        for token, tag in enumerate(tags):
            vector.update((self._namer.name(seen, 0), tag) for seen, _ in listing.token(token)[0])
        return vector

    def decode(self, words: Sequence[str]) -> list[str]:
        """The tags that score highest under the present weights."""
        self._load(words)
        return [self.tags[state] for state in self._learner.trainer.decode(0)]

    def update(self, words: Sequence[str], gold: Sequence[str], predicted: Sequence[str]) -> None:
        """Add the feature vector of the gold tags to the weights, and take away the other's."""
        self._load(words, gold, predicted)
        self._learner.trainer.run(np.zeros(1, np.int64), 1, 1)

    @property
    def weights(self) -> Counter[Feature]:
        """A copy of the present weights, not averaged. A feature that is absent weighs 0."""
        weights = self._learner.weights(averaged=False)
        index = self._namer.listing.index
        names = [self._namer.name(index.number(key), 0) for key in weights.keys]
        names += [f"tag[-1]={tag}" for tag in self.tags]
        rows, columns, values = Sparse.from_dense(weights.links).triples()
        entries = [weights.rows.triples(), (rows + len(weights.keys), columns, values)]
        return Counter(
            {
                (names[row], self.tags[column]): round(value)
                for row, column, value in zip(
                    *Sparse.stacked(entries, len(names)).triples(), strict=True
                )
            }
        )

    def _load(self, words: Sequence[str], *taggings: Sequence[str]) -> None:
        listing = self._namer.listing
        batch = Feeder().feed([words]).batch
        listing.clear_tokens()
        listing.extractor.load(batch)
        listing.extend()
        rows = [self._rows(tags, len(words)) for tags in taggings]
        self._learner.trainer.load(
            batch.bounds, self._choices, *rows or [np.zeros(len(words), np.int32)]
        )

    def _rows(self, tags: Sequence[str], length: int) -> np.ndarray[tuple[int], np.dtype[np.int32]]:
        if len(tags) != length:
            raise InputError(f"{length} words but {len(tags)} tags")
        if unknown := set(tags) - set(self.tags):
            raise InputError(f"this perceptron has no tag {min(unknown)}")
        return np.array([self.tags.index(tag) + 1 for tag in tags], np.int32)
