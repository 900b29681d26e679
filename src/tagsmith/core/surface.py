"""Kinds of token that their spelling alone gives away."""

from enum import IntEnum

from tagsmith.core._surface import classify_token


class Surface(IntEnum):
    """The numbers are those that the compiled `classify` returns."""

    NONE = 0
    NUMBER = 1
    PHONE = 2
    EXTENSION = 3
    URL = 4
    EMAIL = 5


RULE_TAGS = {
    Surface.NUMBER: "CD",
    Surface.PHONE: "NN",
    Surface.EXTENSION: "NN",
    Surface.URL: "NN",
    Surface.EMAIL: "NN",
}
"""The Penn tag of each class, for when training data says nothing of it."""


def surface_class(token: str) -> Surface:
    """The class of a whole token, in any letter case; `Surface.NONE` for an ordinary word."""
    return Surface(classify_token(token))
