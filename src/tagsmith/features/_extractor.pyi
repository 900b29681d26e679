import numpy as np
from numpy.typing import NDArray

from tagsmith.features._windows import Windows
from tagsmith.features.plan import Plan

MAX_ATOMS: int
MAX_OFFSET: int

class Extractor(Windows):
    def __init__(self, plan: Plan, remember: bool = False) -> None: ...
    def guess_keys(self) -> NDArray[np.uint64]:
        """`keys[type, guess template]`, 0 where a word lacks what the template asks for."""
