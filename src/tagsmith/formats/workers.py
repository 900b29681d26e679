"""Threads that work on the blocks of a stream and keep them in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Workers:
    def __init__(self, threads: int = 1) -> None:
        self._threads = threads
        self._pool = None
        if threads > 1:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(threads)

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        pauses: Callable[[Item], bool],
    ) -> Iterator[Result]:
        """Few items are taken ahead, and none after one that `pauses`: its writer is waiting."""
        if self._pool is None:
            yield from map(function, items)
            return
        running: deque[Callable[[], Result]] = deque()
        for item in items:
            running.append(self._pool.submit(function, item).result)
            while len(running) > (0 if pauses(item) else self._threads):
                yield running.popleft()()
        yield from (result() for result in running)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
