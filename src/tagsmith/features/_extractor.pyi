from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tagsmith.core.batch import Batch, Given
from tagsmith.features._types import WordTypes
from tagsmith.features.plan import Plan

MAX_ATOMS: int
MAX_OFFSET: int

class Source(IntEnum):
    SENTENCE = ...
    MENTION = ...
    GAZETTEER = ...
    CONTEXT = ...
    TOKEN = ...

class Extractor:
    types: WordTypes
    def __init__(self, plan: Plan, remember: bool = False) -> None: ...
    def load(self, batch: Batch, given: Given | None = None) -> None: ...
    def number_words(self, words: list[str]) -> NDArray[np.int32]:
        """The word type of each word."""
    def guess_keys(self) -> NDArray[np.uint64]:
        """`keys[type, guess template]`, 0 where a word lacks what the template asks for."""
