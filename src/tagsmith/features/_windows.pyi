from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Batch, Given
from tagsmith.features._types import WordTypes

class Source(IntEnum):
    SENTENCE = ...
    MENTION = ...
    GAZETTEER = ...
    CONTEXT = ...
    TOKEN = ...

class Windows:
    types: WordTypes
    def load(self, batch: Batch, given: Given | None = None) -> None: ...
    def number_words(self, words: list[str]) -> NDArray[np.int32]:
        """The word type of each word."""
