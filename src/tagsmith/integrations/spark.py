"""Apache Spark: tag a DataFrame's column, or train an HMM from counts added across partitions."""

import pickle
from collections.abc import Iterator, Sequence
from typing import Any

from tagsmith import api
from tagsmith.core._batch import unpack
from tagsmith.core.errors import InputError
from tagsmith.core.output import StrPath
from tagsmith.core.sentence import Sentence
from tagsmith.integrations import arrow, needs_extra
from tagsmith.learn.hmm import count
from tagsmith.model.counts import HmmCounts
from tagsmith.model.tagger import Tagger
from tagsmith.resources import resolve

with needs_extra("spark"):
    import pyarrow as pa
    from pyspark.sql import DataFrame
    from pyspark.sql.types import ArrayType, IntegerType, StringType, StructField, StructType

_TAGS = ArrayType(StringType())
_TOKENS = ArrayType(
    StructType(
        [
            StructField(name, StringType() if name in ("word", "tag") else IntegerType())
            for name in arrow.TOKEN_FIELDS
        ]
    )
)


def tag(
    frame: DataFrame,
    model: Tagger | StrPath,
    column: str,
    *,
    output: str = "tags",
    inputs: Sequence[str] = (),
) -> DataFrame:
    """`frame` with one more column, `output`.

    A column of word arrays gets an array of tags. A column of text gets an array of structs:
    `word`, `tag`, `start`, `end`, `sentence`. `inputs` names an array column for each input column
    of the model. The model is broadcast, so each worker receives it once.
    """
    tagger = model if isinstance(model, Tagger) else api.load(model)
    is_text = isinstance(_field(frame, column).dataType, StringType)
    _require_arrays(frame, *([] if is_text else [column]), *inputs)
    if output.lower() in map(str.lower, frame.columns):
        raise InputError(f"there already is a column {output!r}; name another with output=")
    if tagger.inputs and is_text:
        raise InputError("the model reads input columns, so it needs arrays of words, not text")
    if len(inputs) != len(tagger.inputs):
        raise InputError(f"inputs= must name {len(tagger.inputs)} columns for this model")
    shared = frame.sparkSession.sparkContext.broadcast(tagger)

    def tag_batches(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            if is_text:
                tags = arrow.tag_texts(shared.value, batch[column])
            else:
                columns = [batch[name] for name in inputs]
                tags = arrow.tag_tokens(shared.value, batch[column], columns)
            yield batch.append_column(output, tags)

    added = StructField(output, _TOKENS if is_text else _TAGS)
    return frame.mapInArrow(tag_batches, StructType([*frame.schema.fields, added]))


def train_hmm(
    frame: DataFrame, words: str = "words", tags: str = "tags", **settings: Any
) -> Tagger:
    """The HMM that `tagsmith.train` gives for these rows, each of which is one sentence.

    A null or empty tag is "not annotated". The keywords are those of `tagsmith.train`.
    """
    chosen, resources = resolve({**settings, "algorithm": "hmm"})
    if chosen.holdout:
        raise InputError("a DataFrame has no last rows to hold out; split it with randomSplit")
    _require_arrays(frame, words, tags)

    def count_partition(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        sentences = (sentence for batch in batches for sentence in _sentences(batch))
        counts = count(sentences)
        yield pa.record_batch({"counts": [pickle.dumps(counts)]})

    counted = frame.select(words, tags).mapInArrow(count_partition, "counts binary")
    parts = counted.rdd.map(lambda row: pickle.loads(row.counts))
    counts = parts.treeAggregate(count([]), HmmCounts.__add__, HmmCounts.__add__)
    if not counts.tags:
        raise InputError(f"no row of column {tags!r} has a tag to learn from")
    return Tagger.from_counts(counts, chosen, lexicon=resources.lexicon)


def _sentences(batch: pa.RecordBatch) -> Iterator[Sentence]:
    words, tags = (unpack(*arrow.flatten(column)) for column in batch.columns)
    for row_words, row_tags in zip(words, tags, strict=True):
        yield Sentence(row_words, [tag or None for tag in row_tags] or None)


def _field(frame: DataFrame, name: str) -> StructField:
    if name not in frame.columns:
        raise InputError(f"there is no column {name!r}, only {', '.join(frame.columns)}")
    return frame.schema[name]


def _require_arrays(frame: DataFrame, *names: str) -> None:
    for name in names:
        kind = _field(frame, name).dataType
        if not (isinstance(kind, ArrayType) and isinstance(kind.elementType, StringType)):
            raise InputError(f"column {name!r} is {kind.simpleString()}, not array<string>")
