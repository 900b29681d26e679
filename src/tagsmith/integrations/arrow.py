"""Tags columns of Arrow arrays, from buffer to buffer: no Python object is made for a token."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Batch, Strings
from tagsmith.core.errors import InputError
from tagsmith.core.sparse import bounds_of
from tagsmith.integrations import needs_extra
from tagsmith.model.tagger import Tagger
from tagsmith.text import default_tokenizer

with needs_extra("spark"):
    import pyarrow as pa
    import pyarrow.compute as pc

TOKEN_FIELDS = ("word", "tag", "start", "end", "sentence")


def tag_tokens(tagger: Tagger, sentences: pa.Array, inputs: Sequence[pa.Array] = ()) -> pa.Array:
    """A list of tags for each list of words. A null list stays null."""
    words, bounds = flatten(sentences)
    columns = [flatten(column) for column in inputs]
    if not all(np.array_equal(bounds, others) for _, others in columns):
        raise InputError("an input column must have one value for each word of its row")
    batch = Batch(words, bounds, tuple(values for values, _ in columns))
    return _lists(bounds, _tags(tagger, batch), sentences)


def tag_texts(tagger: Tagger, texts: pa.Array) -> pa.Array:
    """A list of `TOKEN_FIELDS` for each text, which is one document. A null text stays null."""
    # No sentence crosses a blank line, so one scan serves all the rows.
    padded = pc.binary_join_element_wise(texts.cast(pa.string()).fill_null(""), "", "\n\n")
    rows = _strings(padded)
    tokens = default_tokenizer().scan(rows.data)
    words, bounds = tokens.batch.words, tokens.batch.bounds
    first_tokens = np.append(np.searchsorted(words.starts, rows.starts), len(words.starts))
    first_sentences = np.searchsorted(bounds, first_tokens)
    documents = np.repeat(np.arange(len(texts)), np.diff(first_sentences))
    sentences = np.repeat(np.arange(len(documents)) - first_sentences[documents], np.diff(bounds))
    lengths = pc.utf8_length(padded).to_numpy()
    offsets = (
        tokens.offsets - np.repeat(np.cumsum(lengths) - lengths, np.diff(first_tokens))[:, None]
    )
    fields = [
        _array(words),
        _tags(tagger, tokens.batch._replace(documents=documents)),
        *(pa.array(numbers.astype(np.int32)) for numbers in (*offsets.T, sentences)),
    ]
    return _lists(first_tokens, pa.StructArray.from_arrays(fields, list(TOKEN_FIELDS)), texts)


def flatten(lists: pa.Array) -> tuple[Strings, NDArray[np.int64]]:
    """The strings of all the lists, a null read as empty, and where each list starts."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    bounds = bounds_of(lengths)
    return _strings(lists.flatten().fill_null("")), bounds


def _strings(array: pa.Array) -> Strings:
    array = array.cast(pa.large_string())
    _, offsets, data = array.buffers()
    edges = np.frombuffer(offsets, np.int64)[array.offset : array.offset + len(array) + 1]
    return Strings(data[: edges[-1]].to_pybytes(), edges[:-1], edges[1:])


def _array(strings: Strings) -> pa.Array:
    """Arrow's strings touch, so the gaps between words become strings too, and are dropped."""
    edges = np.append(0, np.column_stack([strings.starts, strings.ends])).astype(np.int32)
    pieces = pa.StringArray.from_buffers(len(edges) - 1, *map(pa.py_buffer, (edges, strings.data)))
    return pieces.take(np.arange(1, len(pieces), 2))


def _tags(tagger: Tagger, batch: Batch) -> pa.Array:
    return pa.array(tagger.tags, pa.string()).take(tagger.tag_batch(batch))


def _lists(bounds: NDArray[np.int64], values: pa.Array, rows: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(bounds.astype(np.int32), values, mask=rows.is_null())
