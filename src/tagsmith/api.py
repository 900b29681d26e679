"""The library's functions. They turn the names of bundled things into objects."""

from collections.abc import Iterable

from tagsmith import english
from tagsmith.core.sentence import Sentence
from tagsmith.text import Splitter, split_with


def tokenize(
    text: str, *, abbreviations: Iterable[str] = (), tokenizer: Splitter | None = None
) -> list[Sentence]:
    """Split text into sentences, each word of which is `text[start:end]` for its offsets.

    `abbreviations` keep their period and never end a sentence. `tokenizer` is a function of your
    own to use instead, which returns `Sentence`s or lists of words.
    """
    if tokenizer is None:
        return english.tokenizer(abbreviations)(text)
    if abbreviations:
        raise ValueError("abbreviations are for the built-in tokenizer; give them to your own")
    return split_with(tokenizer, text)
