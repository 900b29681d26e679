"""Trains several models side by side."""

from collections.abc import Callable, Sequence
from multiprocessing.pool import ThreadPool
from typing import TypeVar

from tagsmith.core.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress = Callable[[int, int], None]
"""Told how many models are done, and how many there are."""


def map_in_order(
    work: Callable[[Job], Result], jobs: Sequence[Job], threads: int, progress: Progress | None
) -> list[Result]:
    if threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    results = []
    # Unlike an executor, this pool does not wait for running jobs after Ctrl-C or an error.
    with ThreadPool(min(threads, len(jobs))) as pool:
        for result in pool.imap(work, jobs) if threads > 1 else map(work, jobs):
            results.append(result)
            if progress:
                progress(len(results), len(jobs))
    return results
