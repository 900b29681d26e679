# cython: infer_types=True
"""The n best paths of a finished trellis.

Read from the end, each path follows a better one, leaves it at one node and then takes the best
way to the start. So tracing a path also finds every path that could come next.
"""

import cython
from cython import Py_ssize_t, cast, p_int, pointer, sizeof
from cython.cimports.libc.string import memcpy
from cython.cimports.tagsmith.core._memory import Buffer, check_interrupt
from cython.cimports.tagsmith.lattice._ranking import Detour
from cython.cimports.tagsmith.lattice._trellis import Trellis

from tagsmith.lattice.scores import LEAST_POSSIBLE

_NO_PATH = cython.declare(cython.float, LEAST_POSSIBLE)


class Ranking:
    def __init__(self, trellis: Trellis):
        self.trellis = trellis
        self.detour_memory = Buffer()
        self.path_memory = Buffer()

    def rank(self, wanted: Py_ssize_t) -> Py_ssize_t:
        """Fill `paths[rank, token]` with states and `detours[rank].loss`. Returns their number."""
        length = self.trellis.length
        self.wanted = wanted
        self.detours = cast(pointer[Detour], self.detour_memory.reserve(wanted * sizeof(Detour)))
        self.detours[0] = Detour(0, 0, length + 1, -1)
        self.count = 1
        rank: Py_ssize_t = 0
        while rank < self.count:
            self.paths = cast(p_int, self.path_memory.reserve((rank + 1) * length * 4))
            path = self.paths + rank * length
            detour = self.detours[rank]
            node = detour.node
            if rank:
                memcpy(path, self.paths + detour.parent * length, length * 4)
                path[detour.column - 1] = self.trellis.nodes[node].state
            for column in range(detour.column - 1, 0, -1):
                chosen = self.trellis.best_before(column, node)
                if rank + 1 < wanted:
                    self._offer_rivals(rank, column, chosen)
                path[column - 1] = self.trellis.nodes[chosen].state
                node = chosen
            rank += 1
            if rank * length > 0xFFFF:
                check_interrupt()
        return self.count

    def _offer_rivals(
        self, rank: Py_ssize_t, column: Py_ssize_t, chosen: Py_ssize_t
    ) -> cython.void:
        """Offer the paths that part from this one here, just after `best_before` has chosen."""
        first = self.trellis.firsts[column]
        scores = self.trellis.arrivals - first
        base: cython.double = self.detours[rank].loss + scores[chosen]
        worst: cython.double = self._worst_loss()
        for rival in range(first, self.trellis.firsts[column + 1]):
            if base - scores[rival] < worst and rival != chosen:
                loss: cython.double = max(base - scores[rival], self.detours[rank].loss)
                self._offer(Detour(loss, rank, column, rival))
                worst = self._worst_loss()

    def _worst_loss(self) -> cython.double:
        """What a path must lose less than to be listed."""
        return -_NO_PATH if self.count < self.wanted else self.detours[self.count - 1].loss

    def _offer(self, detour: Detour) -> cython.void:
        """Insert into the sorted list, after its parent. A full list loses its worst."""
        self.count = min(self.count + 1, self.wanted)
        place = self.count - 1
        while place > detour.parent + 1 and self.detours[place - 1].loss > detour.loss:
            self.detours[place] = self.detours[place - 1]
            place -= 1
        self.detours[place] = detour
