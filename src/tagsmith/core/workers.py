"""Threads that work on the items of a stream and keep them in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self, TypeVar

from tagsmith.core.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Told how many items are done, and how many there are."""


class Workers:
    def __init__(self, threads: int = 1) -> None:
        if threads < 1:
            raise InputError(f"threads must be at least 1, not {threads}")
        self._most_ahead = 2 * threads
        self._pool = None
        if threads > 1:
            # Unlike an executor, this pool does not wait for running work after Ctrl-C or an error.
            from multiprocessing.pool import ThreadPool

            self._pool = ThreadPool(threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.terminate()

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        pauses: Callable[[Item], bool] = lambda _: False,
    ) -> Iterator[Result]:
        """Few items are taken ahead, and none after one that `pauses`: its writer is waiting."""
        if self._pool is None:
            yield from map(function, items)
            return
        running: deque[Callable[[], Result]] = deque()
        for item in items:
            running.append(self._pool.apply_async(function, [item]).get)
            while len(running) > (0 if pauses(item) else self._most_ahead):
                yield running.popleft()()
        yield from (result() for result in running)


def map_in_order(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int, progress: Progress | None
) -> list[Result]:
    results = []
    with Workers(min(threads, max(len(items), 1))) as workers:
        for result in workers.map(work, items):
            results.append(result)
            if progress:
                progress(len(results), len(items))
    return results
