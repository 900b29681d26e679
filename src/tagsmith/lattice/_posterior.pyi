from tagsmith.lattice._trellis import Trellis

class Posterior:
    def __init__(self, trellis: Trellis) -> None: ...
