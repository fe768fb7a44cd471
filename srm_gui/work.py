"""Long work: progress, cancelling, and the use of every core."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numpy as np

from srm_gui.errors import Cancelled

Progress = Callable[[str, float], None]
"""Told what is being done and the share that is finished. Raises `Cancelled` to stop the work."""

BLOCK_VALUES = 400_000  # a block of this many floats stays near the cache, and takes milliseconds


def silent(text: str, share: float) -> None:
    """The progress of work that nobody watches."""


def part(progress: Progress, start: float, end: float, prefix: str = "") -> Progress:
    """The progress of a step that fills `start` to `end` of the whole."""
    return lambda text, share: progress(prefix + text, start + share * (end - start))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def blocks(rows: int, width: int, least: int = 256) -> list[slice]:
    """Cut `rows` rows of `width` values into blocks. The cuts do not depend on the machine."""
    step = max(least, BLOCK_VALUES // max(width, 1))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


class _Context(threading.local):
    serial = False
    check_cancelled: Callable[[], None] = staticmethod(lambda: None)


_context = _Context()


def check_cancelled() -> None:
    """Let a cancel through, from deep inside work that has no progress of its own to tell."""
    _context.check_cancelled()


@contextmanager
def cancellable(beat: Callable[[], None], *, serial: bool = False) -> Iterator[None]:
    """Within this block `check_cancelled` calls `beat`; with `serial`, `parallel_map` stays on this thread."""
    before = _context.check_cancelled, _context.serial
    _context.check_cancelled, _context.serial = beat, serial or _context.serial
    try:
        yield
    finally:
        _context.check_cancelled, _context.serial = before


def parallel_map[T, U](function: Callable[[T], U], items: Sequence[T], *, worth_it: bool = True) -> Iterator[U]:
    """`map` over all cores, in order, so that sums do not depend on their number."""
    beat, abandoned = _context.check_cancelled, False

    def check() -> None:
        if abandoned:  # after Ctrl+C or another task's failure, which only the calling thread sees
            raise Cancelled
        beat()

    def task(item: T) -> U:
        with cancellable(check, serial=True):
            check()
            return function(item)

    if _context.serial or not worth_it or len(items) < 2 or cores() < 2:
        for item in items:
            beat()
            yield function(item)
        return
    pool = ThreadPoolExecutor(cores())
    try:
        yield from pool.map(task, items)
    finally:
        abandoned = True
        pool.shutdown(wait=False, cancel_futures=True)


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (its own BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    # Once a block this large has been freed, glibc keeps smaller ones for reuse. Until then it returns
    # each temporary array to the system, and faulting it in again costs as much as the arithmetic.
    np.empty(4_000_000)
    return ThreadpoolController()


_blas_lock = threading.Lock()
_blas_limit = ExitStack()
_blas_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """numpy's and scipy's thread pools fight each other, and `parallel_map` uses the cores better."""
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(_blas().limit(limits=1, user_api="blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()
