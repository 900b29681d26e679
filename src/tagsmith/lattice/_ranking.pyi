from tagsmith.lattice._trellis import Trellis

class Ranking:
    def __init__(self, trellis: Trellis) -> None: ...
