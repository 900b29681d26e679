"""Turns the sentences that users give into batches, with the inputs and features a model needs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from tagsmith.core._batch import pack
from tagsmith.core.batch import Batch, Given, Strings, window_starts
from tagsmith.core.errors import InputError, ModelError
from tagsmith.core.sentence import ALWAYS_TAGGED, BLANK, Sentence
from tagsmith.core.sparse import bounds_of
from tagsmith.features._given import Describer
from tagsmith.features.plan import Plan
from tagsmith.model.parameters import FeatureFunction, Parameters

Words = Sentence | Sequence[Any]
"""A sentence, a list of words, or for a model trained on them a list of feature dicts."""

_SENTENCES_A_BATCH = 1024


class Fed(NamedTuple):
    sentences: list[Words]
    batch: Batch
    given: Given | None


@dataclass(frozen=True)
class Feeder:
    inputs: Sequence[str] = ()
    uses_documents: bool = False
    takes_dicts: bool = False
    needs_function: bool = False
    function: FeatureFunction | None = None
    describer: Describer | None = field(default=None, compare=False)

    @classmethod
    def of(cls, parameters: Parameters, describer: Describer | None = None) -> "Feeder":
        return cls.of_plan(
            parameters.plan,
            parameters.settings.inputs,
            parameters.needs_function,
            parameters.feature_function,
            describer,
        )

    @classmethod
    def of_plan(
        cls,
        plan: Plan,
        inputs: Sequence[str],
        needs_function: bool,
        function: FeatureFunction | None,
        describer: Describer | None,
    ) -> "Feeder":
        takes_dicts = plan.described and not needs_function
        return cls(inputs, plan.uses_documents, takes_dicts, needs_function, function, describer)

    @property
    def needs_only_words(self) -> bool:
        return not (self.inputs or self.takes_dicts or self.needs_function)

    def batches(self, sentences: Iterable[Words]) -> Iterator[Fed]:
        """A batch ends where a document's window does, so its size never changes a tag."""
        if isinstance(sentences, str):
            raise TypeError("expected sentences, not a string; for raw text use tag_text")
        stream = iter(sentences)
        held: list[Words] = []
        while fresh := list(islice(stream, _SENTENCES_A_BATCH)):
            ready, held = held + fresh, []
            if self.uses_documents and len(fresh) == _SENTENCES_A_BATCH:
                last = _last_window(ready)
                ready, held = ready[:last], ready[last:]
            if ready:
                yield self.feed(ready)
        if held:
            yield self.feed(held)

    def feed(self, sentences: list[Words], inputs: Sequence[Sequence[str]] | None = None) -> Fed:
        """`inputs` has the columns of a single sentence; otherwise they come from the sentences."""
        given = None
        if self.takes_dicts or self.needs_function:
            given = (self.describer or Describer()).describe(map(self._features, sentences))
        if self.takes_dicts:
            bounds = bounds_of([*map(len, sentences)])
            nowhere = np.zeros(bounds[-1], np.int64)
            words = Strings(b"", nowhere, nowhere)
        else:
            words, bounds = pack(sentences)
        if inputs is not None and len(inputs) != len(self.inputs):
            raise InputError(f"{self._needs()}, but {len(inputs)} were given")
        columns = []
        for number, name in enumerate(self.inputs):
            rows = [inputs[number]] if inputs else [self._column(each, name) for each in sentences]
            values, value_bounds = pack(rows)
            if not np.array_equal(bounds, value_bounds):
                raise InputError(f"the input column {name} needs one value for each word")
            if name in ALWAYS_TAGGED and values.data and not values.data.strip(BLANK.encode()):
                raise InputError(f"the input column {name} is blank; tag it first")
            columns.append(values)
        documents = _documents(sentences) if self.uses_documents else None
        return Fed(sentences, Batch(words, bounds, tuple(columns), documents), given)

    def _features(self, sentence: Words) -> Sequence[object]:
        words = sentence.words if isinstance(sentence, Sentence) else sentence
        if self.takes_dicts:
            return words
        if self.function is None:
            raise ModelError(
                "this model was trained with a feature function, which no file can hold; "
                "give it to tagsmith.load as feature_function"
            )
        return [self.function(words, position) for position in range(len(words))]

    def _column(self, sentence: Words, name: str) -> Sequence[str]:
        columns = sentence.columns if isinstance(sentence, Sentence) else {}
        for key in (name, int(name)) if name.isdecimal() else (name,):
            if key in columns:
                return columns[key]
        raise InputError(
            f"{self._needs()}, and a sentence lacks {name}; read it from a file that has the "
            "column, or pass inputs=[...] to tag"
        )

    def _needs(self) -> str:
        if not self.inputs:
            return "this model takes no input columns"
        return f"this model needs the input columns {', '.join(self.inputs)}"


def _last_window(sentences: Sequence[Words]) -> int:
    """Where the last window starts, given that the first sentence starts one."""
    first = len(sentences) - 1
    document = getattr(sentences[first], "document", None)
    while (
        first
        and document is not None
        and getattr(sentences[first - 1], "document", None) == document
    ):
        first -= 1
    lengths = [*map(len, sentences[first:])]
    return first + int(window_starts(bounds_of(lengths), np.zeros(len(lengths), np.int64))[-1])


def _documents(sentences: Sequence[Words]) -> np.ndarray[Any, np.dtype[np.int64]]:
    documents = [getattr(sentence, "document", None) for sentence in sentences]
    changes = [
        document is None or document != before
        for before, document in zip([None, *documents], documents, strict=False)
    ]
    return np.cumsum(changes, dtype=np.int64)
