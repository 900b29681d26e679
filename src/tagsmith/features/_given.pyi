from collections.abc import Iterable, Sequence

from tagsmith.core.batch import Given

class Describer:
    """Hashes features that users give, in any form that python-crfsuite takes."""

    names: dict[int, str]
    def __init__(self, remember: bool = False) -> None:
        """With `remember`, `names` gets the name of each key."""
    def describe(self, sentences: Iterable[Sequence[object]]) -> Given: ...
