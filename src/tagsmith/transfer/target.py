"""The target language's text as arrays, with all that is known about its tags."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from tagsmith.core.errors import InputError
from tagsmith.core.limits import MAX_ADOPTED_CELLS
from tagsmith.core.sentence import Sentence, Tag
from tagsmith.core.sparse import bounds_of
from tagsmith.transfer.arrays import numbered
from tagsmith.transfer.dictionary import Dictionary, look_up
from tagsmith.transfer.tagset import TagReader

Text = Iterable[Sentence | Sequence[str]]


def sentences_of(text: Text) -> Iterable[Sentence]:
    """The sentences that have words; at least one."""
    if isinstance(text, str):
        raise TypeError("give sentences, not a string: `read` reads a file, `tokenize` splits text")
    is_empty = True
    for given in text:
        sentence = given if isinstance(given, Sentence) else Sentence(given)
        if sentence.words:
            is_empty = False
            yield sentence
    if is_empty:
        raise InputError("the text has no words")


class Target:
    """Token `t` is `forms[form_of[t]]`, and may have the tags `choices[choice_of[t]]`.

    Choice 0 is every tag. `listed[form]` is the choice that the dictionary leaves; `annotated`
    marks the tokens that the text itself tags. Dictionary words that the text lacks are forms too.
    """

    def __init__(self, text: Text, dictionary: Dictionary, reader: TagReader) -> None:
        lengths: list[int] = []
        given: list[int] = []
        annotations: dict[Tag, int] = {None: 0}
        sets = [frozenset(reader.tags)]

        def words() -> Iterable[str]:
            for number, sentence in enumerate(sentences_of(text), 1):
                for word, tag in zip(sentence.words, sentence.tags, strict=True):
                    if tag not in annotations:
                        try:
                            sets.append(reader.read(tag or ()) or sets[0])
                        except InputError as error:
                            raise InputError(f"sentence {number}, {word!r}: {error}") from None
                        annotations[tag] = len(annotations)
                    given.append(annotations[tag])
                lengths.append(len(sentence))
                yield from sentence.words

        self.forms, numbers = numbered(chain(words(), dictionary))
        self.form_of, self.bounds = numbers[: len(given)], bounds_of(lengths)
        self.frequencies = np.bincount(self.form_of, None, len(self.forms)).astype(np.float64)
        self.annotated = np.array(given) > 0
        require_room(len(self.forms), len(reader.tags))

        entries, entry_of = numbered(tags or sets[0] for tags in look_up(dictionary, self.forms))
        pairs, pair_of = np.unique(entry_of[self.form_of] * len(sets) + given, return_inverse=True)
        # Where text and dictionary disagree, the dictionary wins.
        both = [
            entries[entry] & sets[annotation] or entries[entry]
            for entry, annotation in zip(*np.divmod(pairs, len(sets)), strict=True)
        ]
        choices, numbers = numbered([sets[0], *entries, *both])
        self.choices = np.array([[tag in choice for tag in reader.tags] for choice in choices])
        self.listed = numbers[1:][entry_of]
        self.choice_of = numbers[1 + len(entries) :][pair_of]


def require_room(word_count: int, tag_count: int) -> None:
    if word_count * tag_count > MAX_ADOPTED_CELLS:
        raise InputError(
            f"{word_count:,} words by {tag_count:,} tags is more than adopt holds in memory "
            f"({MAX_ADOPTED_CELLS:,} pairs); use a coarser tag set or less text"
        )
