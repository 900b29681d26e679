import numpy as np
from numpy.typing import NDArray

from tagsmith.features._network import Network
from tagsmith.features._rows import Rows
from tagsmith.lattice._transitions import Transitions
from tagsmith.learn.schedule import Schedule

class Optimizer:
    rate: float
    clock: float
    paces: NDArray[np.float32]
    """Each feature's learning rate, as a share of `rate`. Those beyond its end have all of it."""
    def __init__(
        self,
        network: Network,
        rows: Rows,
        transitions: Transitions,
        matrices: tuple[NDArray[np.float32], NDArray[np.float32]],
        schedule: Schedule,
    ) -> None:
        """`matrices` are the network's vector weights and hidden weights, changed in place."""
    def export(
        self, memory_scale: float
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.float32], float]:
        """The vector weights, links, pair scores and prior weight, plus scaled memories."""
