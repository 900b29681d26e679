"""Runs taggers over a file in order, feeding the tags of one to the next where it needs them."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tagsmith.core._batch import unpack
from tagsmith.core.batch import Batch, window_starts
from tagsmith.core.errors import InputError
from tagsmith.core.sentence import Sentence
from tagsmith.core.spans import are_span_tags
from tagsmith.formats.block import Reader
from tagsmith.formats.stream import Job
from tagsmith.formats.strings import Choice, concatenate, select
from tagsmith.formats.tags import Layer
from tagsmith.formats.writers import Part

if TYPE_CHECKING:
    from tagsmith.model.tagger import Tagger


class _Step(NamedTuple):
    tagger: "Tagger"
    inputs: list[str | int]  # a column of the file, or the number of an earlier step
    column: str | None
    is_new: bool


class _Load(NamedTuple):
    """A batch whose inputs are all the file's columns that any tagger needs."""

    batch: Batch
    pauses: bool


@dataclass(frozen=True)
class Chain:
    taggers: Sequence["Tagger"]
    decoding: Mapping[str, Any] = field(default_factory=dict)
    append: bool = False
    probabilities: bool = False

    @property
    def uses_documents(self) -> bool:
        return any(tagger.uses_documents for tagger in self.taggers)

    def __call__(self, job: Job) -> Iterator[Part]:
        reader = job.opened.reader
        steps = self._plan(reader, keeps_bytes=job.keeps_bytes)
        columns = [name for step in steps for name in step.inputs if isinstance(name, str)]
        copies_gold = self.append and reader.has_tags
        copies_gold &= not (job.keeps_bytes and reader.has_columns)
        waiting: deque[Part] = deque()

        def loads() -> Iterator[_Load]:
            for part in job.parts:
                waiting.append(part)
                yield _load(part, columns)

        # Batches need not end where parts do, so a part waits until all its tags are ready.
        batches = _in_whole_windows(loads()) if self.uses_documents else loads()
        tag = partial(self._tag, steps, columns)
        ready: list[Layer] = []
        for layers in job.workers.map(tag, batches, lambda load: load.pauses):
            ready = list(map(_joined, ready, layers)) or layers
            while waiting and (count := len(waiting[0].block)) <= len(ready[0].indices):
                part = waiting.popleft()
                gold = [part.block.layer()._replace(column=reader.column)] if copies_gold else []
                yield part._replace(layers=gold + [_cut(layer, slice(count)) for layer in ready])
                ready = [_cut(layer, slice(count, None)) for layer in ready]

    def _plan(self, reader: Reader, *, keeps_bytes: bool) -> list[_Step]:
        """Where each tagger's inputs come from, and where its tags go."""
        inputs = [self._inputs(number, reader) for number in range(len(self.taggers))]
        wanted = [tagger.column for tagger in self.taggers]
        taken: set[Hashable] = set()
        for tagger, sources in zip(self.taggers, inputs, strict=True):
            for name, source in zip(tagger.inputs, sources, strict=True):
                if isinstance(source, str):
                    taken |= reader.cells_of(source)
                elif reader.has_column(name):
                    wanted[source] = name
        if reader.options.column is not None and reader.has_columns:
            wanted[-1] = reader.column
        steps: list[_Step] = []
        for tagger, sources, column in reversed([*zip(self.taggers, inputs, wanted, strict=True)]):
            place = reader.place(column, tagger.tags) if keeps_bytes and not self.append else None
            if place and reader.cells_of(place) & taken:
                place = None
            taken |= reader.cells_of(place) if place else set()
            steps.insert(0, _Step(tagger, sources, place or column, is_new=place is None))
        return steps

    def _inputs(self, number: int, reader: Reader) -> list[str | int]:
        earlier = dict(enumerate(self.taggers[:number]))
        sources: list[str | int] = []
        for name in self.taggers[number].inputs:
            in_file = reader.has_column(name) and not reader.is_unfilled(name)
            fitting = [step for step, tagger in earlier.items() if tagger.column == name]
            if name.isdigit() or not in_file:  # an index says nothing of its kind
                fitting += [step for step in earlier if not are_span_tags(earlier[step].tags)]
            if not in_file:
                fitting += earlier
            if fitting:
                sources.append(fitting[0])
                del earlier[fitting[0]]
            elif in_file:
                sources.append(name)
            else:
                cause = f"the model needs column {name} as input, and this {reader.format} file "
                cause += "leaves it blank" if reader.has_column(name) else "has none"
                cause += "; put a model that predicts it first, as in -m en -m MODEL"
                raise InputError(cause, reader.file)
        return sources

    def _tag(self, steps: list[_Step], columns: list[str], load: _Load) -> list[Layer]:
        given = dict(zip(columns, load.batch.inputs, strict=True))
        layers: list[Layer] = []
        for tagger, sources, column, is_new in steps:
            inputs = tuple(
                given[source]
                if isinstance(source, str)
                else Choice(layers[source].spelt(), layers[source].indices).strings()
                for source in sources
            )
            batch = load.batch._replace(inputs=inputs)
            if self.probabilities and are_span_tags(tagger.tags):
                layer = self._with_probabilities(tagger, batch)
            else:
                layer = Layer(tagger.tags, tagger.tag_batch(batch, **self.decoding))
            layers.append(layer._replace(column=column, is_new=is_new))
        return layers

    def _with_probabilities(self, tagger: "Tagger", batch: Batch) -> Layer:
        assert batch.documents is not None
        rows = zip(
            *(unpack(each, batch.bounds) for each in (batch.words, *batch.inputs)), strict=True
        )
        sentences = (
            Sentence(
                words, columns=dict(zip(tagger.inputs, inputs, strict=True)), document=document
            )
            for (words, *inputs), document in zip(rows, batch.documents.tolist(), strict=True)
        )
        tagged = list(tagger.annotate(sentences, probabilities=True, **self.decoding))
        numbers: dict[object, int] = {tag: number for number, tag in enumerate(tagger.tags)}
        indices = np.array([numbers[tag] for sentence in tagged for tag in sentence.tags], np.int32)
        layer = Layer(tagger.tags, indices, probabilities=np.full(len(indices), np.nan))
        return layer.with_probabilities(tagged)


def _load(part: Part, columns: list[str]) -> _Load:
    block = part.block
    try:
        inputs = tuple(map(block.column, columns))
    except KeyError as error:
        cause = f"some sentences lack the model's input {error.args[0]}"
        raise InputError(cause, block.chunk.file) from None
    alone = -1 - part.first_sentence - np.arange(len(part.documents))
    documents = np.where(part.documents, part.documents, alone)
    return _Load(Batch(block.words, block.bounds, inputs, documents), block.chunk.pauses)


def _in_whole_windows(loads: Iterator[_Load]) -> Iterator[_Load]:
    """Hold back each batch's last window, so that tags do not depend on where a file is cut."""
    held = None
    for batch, pauses in loads:
        batch = _concatenated(held, batch) if held else batch
        count = len(batch.bounds) - 1
        end = count if pauses or not count else window_starts(batch.bounds, batch.documents)[-1]
        ready, held = (_sentences(batch, *edges) for edges in pairwise([0, end, count]))
        yield _Load(ready, pauses)


def _sentences(batch: Batch, start: int, end: int) -> Batch:
    assert batch.documents is not None
    tokens = slice(batch.bounds[start], batch.bounds[end])
    words, *inputs = (select(strings, tokens) for strings in (batch.words, *batch.inputs))
    bounds = batch.bounds[start : end + 1] - tokens.start
    return Batch(words, bounds, tuple(inputs), batch.documents[start:end])


def _concatenated(first: Batch, second: Batch) -> Batch:
    assert first.documents is not None and second.documents is not None
    return Batch(
        concatenate(first.words, second.words),
        np.append(first.bounds, first.bounds[-1] + second.bounds[1:]),
        tuple(map(concatenate, first.inputs, second.inputs)),
        np.append(first.documents, second.documents),
    )


def _cut(layer: Layer, tokens: slice) -> Layer:
    chances = None if layer.probabilities is None else layer.probabilities[tokens]
    return layer._replace(indices=layer.indices[tokens], probabilities=chances)


def _joined(first: Layer, second: Layer) -> Layer:
    if first.probabilities is not None and second.probabilities is not None:
        second = second._replace(probabilities=np.append(first.probabilities, second.probabilities))
    return second._replace(indices=np.append(first.indices, second.indices))
