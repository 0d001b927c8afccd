"""Spreads calls to kernels over threads."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

_CELLS_WORTH_A_THREAD = 25_000

_preferred: int | None = None


def usable_cores() -> int:
    return os.process_cpu_count() or 1


def prefer_threads(threads: int | None) -> None:
    """For all work that starts from now on and names no number of its own. None is one for each core."""
    global _preferred
    _preferred = threads


def default_threads() -> int:
    return _preferred or usable_cores()


def threads_for(cells: int, threads: int) -> int:
    """Fewer threads where starting them would cost more than they save."""
    return max(1, min(threads, cells // _CELLS_WORTH_A_THREAD))


@contextmanager
def pool(threads: int) -> Generator[ThreadPoolExecutor]:
    """On leaving, work that has not begun is dropped."""
    workers = ThreadPoolExecutor(threads, thread_name_prefix="leafbook-engine")
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)


def map_on_threads[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> list[Result]:
    if threads == 1:
        return [work(item) for item in items]
    with pool(threads) as workers:
        return list(workers.map(work, items))
