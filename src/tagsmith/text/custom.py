"""Lets a user's own function stand where the tokenizer does."""

import re
from collections.abc import Callable, Iterable, Sequence

from tagsmith.core.sentence import Sentence

Splitter = Callable[[str], Iterable[Sentence | Sequence[str]]]
"""Gives a text's `Sentence`s, or its sentences as lists of words, or the words of one sentence."""

_SPACE = re.compile(r"\s*")
_REACH = 100  # characters that a tokenizer may drop between two words


def split_with(splitter: Splitter, text: str) -> list[Sentence]:
    """A sentence has offsets unless the splitter rewrote one of its words."""
    parts = list(splitter(text))
    words = [part for part in parts if isinstance(part, str)]
    if words:
        parts = [words]
    document = object()
    sentences = []
    position = 0
    for part in parts:
        if isinstance(part, Sentence):
            sentences.append(part)
            continue
        offsets = []
        for word in part:
            position = space.end() if (space := _SPACE.match(text, position)) else position
            start = text.find(word, position, position + len(word) + _REACH)
            if start >= 0:
                position = start + len(word)
                offsets.append((start, position))
        found = offsets if len(offsets) == len(part) else None
        sentences.append(Sentence(part, offsets=found, text=text, document=document))
    return sentences
