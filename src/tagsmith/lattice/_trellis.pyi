from tagsmith.lattice._transitions import Transitions

class Trellis:
    def __init__(self, transitions: Transitions) -> None: ...
