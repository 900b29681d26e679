"""Tagged sentences in NLTK's form: lists of (word, tag) pairs."""

import os
from collections.abc import Iterable, Iterator, Sequence

from tagsmith.core.sentence import Sentence, Tag

Tagged = Sentence | Sequence[tuple[str, Tag]]


def as_sentences(tagged: Iterable[Tagged]) -> Iterator[Sentence]:
    if isinstance(tagged, str | os.PathLike):
        raise TypeError("expected sentences, not a path; tagsmith.read(path) gives them")
    return (one if isinstance(one, Sentence) else _from_pairs(one) for one in tagged)


def _from_pairs(pairs: Sequence[tuple[str, Tag]]) -> Sentence:
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        raise TypeError("a tagged sentence is a Sentence(words, tags) or a list of (word, tag)")
    return Sentence([word for word, _ in pairs], [tag for _, tag in pairs])
