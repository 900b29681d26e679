"""Many sentences as flat arrays: what readers, the tokenizer and taggers hand to each other."""

import gc
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DOCUMENT_WINDOW = 4096
"""A model sees a document in windows of about this many tokens, so that memory stays flat."""


class Strings(NamedTuple):
    """String `i` is `data[starts[i]:ends[i]]`, in UTF-8 with lone surrogates passed through."""

    data: bytes
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


class Batch(NamedTuple):
    """Sentence `s` is tokens `bounds[s]` up to `bounds[s + 1]`.

    `inputs` has one entry for each input column that the model asks for. Neighbouring sentences
    with equal `documents[s]` belong together; without it each sentence stands alone.
    """

    words: Strings
    bounds: NDArray[np.int64]
    inputs: tuple[Strings, ...] = ()
    documents: NDArray[np.int64] | None = None


Given = tuple[NDArray[np.int64], NDArray[np.uint64], NDArray[np.float32]]
"""Features that the user gave: where each token's start and end, their keys and their values."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Lists of strings hold no cycles, and each collection would walk the caller's whole corpus."""
    collecting = gc.isenabled()
    if collecting:  # or it could undo another thread's `enable`, and leave the collector off
        gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def window_starts(
    bounds: NDArray[np.int64], documents: NDArray[np.int64] | None
) -> NDArray[np.int64]:
    """The first sentence of each window. A window ends with its document, or once it is full."""
    if documents is None:
        return np.arange(len(bounds) - 1)
    edges = [0, *(np.flatnonzero(documents[1:] != documents[:-1]) + 1).tolist(), len(documents)]
    starts, offsets = [], bounds.tolist()
    for start, end in pairwise(edges):
        while start < end:
            starts.append(start)
            start = bisect_left(offsets, offsets[start] + DOCUMENT_WINDOW, start, end)
    return np.array(starts, np.int64)
