"""A scikit-learn estimator, with the methods that sklearn-crfsuite's has."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import update_wrapper
from typing import Any, Self

from tagsmith import api
from tagsmith.core.errors import InputError
from tagsmith.core.metrics import score
from tagsmith.core.sentence import Sentence, Tag
from tagsmith.integrations import needs_extra
from tagsmith.model.settings import Settings

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator
    from sklearn.utils.validation import check_is_fitted

Tokens = Sequence[Any]
"""A sentence's words, or for each token its features: a dict or a list of strings."""


class SequenceTagger(BaseEstimator):  # type: ignore[misc]
    """`X` is a list of sentences and `y` has a list of tags for each.

    The parameters are the settings of `tagsmith.train`. After `fit`, `tagger_` is the model.
    """

    def __init__(self, algorithm: str | None = None, **settings: Any) -> None:
        for field in fields(Settings):
            setattr(self, field.name, field.default)
        self.set_params(algorithm=algorithm, **settings)

    update_wrapper(__init__, Settings.__init__, ())  # scikit-learn reads the signature

    def fit(
        self,
        X: Sequence[Tokens],
        y: Sequence[Sequence[Tag]],
        X_dev: Sequence[Tokens] | None = None,
        y_dev: Sequence[Sequence[Tag]] | None = None,
    ) -> Self:
        """With development data, training keeps the best epoch and stops early."""
        if (X_dev is None) != (y_dev is None):
            raise InputError("give both X_dev and y_dev, or neither")
        dev = None if X_dev is None or y_dev is None else _paired(X_dev, y_dev)
        self.tagger_ = api.train(_paired(X, y), dev=dev, **self.get_params(deep=False))
        self.classes_ = list(self.tagger_.tags)
        return self

    def predict(self, X: Iterable[Tokens]) -> list[list[str]]:
        check_is_fitted(self)
        return self.tagger_.tag_many(X)

    def predict_marginals(self, X: Iterable[Tokens]) -> list[list[dict[str, float]]]:
        """For each token of each sentence, the probability of every tag."""
        check_is_fitted(self)
        tables = (self.tagger_.marginals(tokens).tolist() for tokens in X)
        return [[dict(zip(self.classes_, row, strict=True)) for row in rows] for rows in tables]

    def score(self, X: Iterable[Tokens], y: Iterable[Sequence[Tag]]) -> float:
        """Span F1 where the tags are spans, and else token accuracy."""
        return score(y, self.predict(X)).headline


def _paired(X: Sequence[Tokens], y: Sequence[Sequence[Tag]]) -> list[Sentence]:
    if len(X) != len(y):
        raise InputError(f"{len(X)} sentences but {len(y)} lists of tags")
    return list(map(Sentence, X, y))
