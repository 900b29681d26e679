"""Adapters for scikit-learn, NLTK, spaCy and Spark. Each loads on first use and needs its extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

EXTRAS = ("nltk", "sklearn", "spacy", "spark")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around an adapter's imports: says how to get a library that is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"tagsmith.integrations.{extra} needs the {extra} extra ({error}); "
            f'install it with: pip install "tagsmith[{extra}]"',
            name=error.name,
        ) from None


def __getattr__(name: str) -> ModuleType:
    if name not in EXTRAS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
