"""Many sentences as flat arrays: what readers, the tokenizer and taggers hand to each other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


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
