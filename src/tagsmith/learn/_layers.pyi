from tagsmith.features._guesser import Shortlists
from tagsmith.learn._optimizer import Optimizer
from tagsmith.learn._sample import Sample

class Layers:
    def __init__(self, sample: Sample, optimizer: Optimizer, unit_count: int, least: float) -> None:
        """A unit whose gradient is under `least` in size is left as it is."""
    def list_candidates(self, shortlists: Shortlists, first: int, end: int) -> None:
        """Note the present guesses for these tokens."""
