"""Worker processes, for work that would hold the interpreter lock. They are kept warm between jobs."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from multiprocessing import connection
from typing import Any

from srm_gui.errors import InputError
from srm_gui.work import check_cancelled

MOST_WORKERS = 61  # Windows can wait for no more


class _Pool(ProcessPoolExecutor):
    """Its workers end as soon as its lifeline closes: by `end`, or because this process has died."""

    def __init__(self, workers: int) -> None:
        theirs, self._lifeline = multiprocessing.Pipe(duplex=False)
        # A fork would copy Qt's threads and locks half-way through their work.
        super().__init__(min(workers, MOST_WORKERS), multiprocessing.get_context("spawn"), _start, (theirs,))

    def end(self) -> None:
        self._lifeline.close()
        self.shutdown(wait=False)


_idle: dict[tuple[str, int], _Pool] = {}


def _take(purpose: str, workers: int) -> _Pool:
    """A pool serves one job at a time, so that ending it harms no other."""
    if pool := _idle.pop((purpose, workers), None):
        with suppress(BrokenExecutor):
            pool.submit(int)
            return pool
        pool.end()
    return _Pool(workers)


def _put_back(purpose: str, workers: int, pool: _Pool) -> None:
    if _idle.setdefault((purpose, workers), pool) is not pool:
        pool.end()


def warm_up(purpose: str, function: Callable[[], object]) -> None:
    """Start a worker for `call`, and let it load what it will need."""
    pool = _take(purpose, 1)
    pool.submit(function)
    _put_back(purpose, 1, pool)


def call[T](purpose: str, function: Callable[..., T], *arguments: Any) -> T:
    """`function(*arguments)`, in another process."""
    ((_, value),) = call_each(purpose, function, [arguments], workers=1)
    return value


def call_each[T](
    purpose: str,
    function: Callable[..., T],
    calls: Iterable[Sequence[Any]],
    workers: int,
    beat: Callable[[], None] = check_cancelled,
) -> Iterator[tuple[int, T]]:
    """The index and the value of each call, as they finish. If it is left early, the workers are ended at once."""
    pool, waiting = _take(purpose, workers), enumerate(calls)
    running: dict[Future[T], int] = {}
    try:
        while True:
            for index, arguments in islice(waiting, 2 * workers - len(running)):
                running[pool.submit(function, *arguments)] = index
            if not running:
                return
            for future in wait(running, 0.02, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
            beat()
    except BrokenExecutor:
        raise InputError(
            "A worker process ended unexpectedly, perhaps for want of memory. Try again, or with fewer rows."
        ) from None
    finally:
        if running:
            pool.end()
        else:
            _put_back(purpose, workers, pool)


def stop_all() -> None:
    """End the workers now, without waiting for what they are doing."""
    for child in multiprocessing.active_children():
        child.terminate()
    while _idle:
        _idle.popitem()[1].end()


def _start(lifeline: Any) -> None:
    def follow() -> None:
        with suppress(OSError):
            connection.wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"  # or a worker that draws enters the Dock
    threading.Thread(target=follow, daemon=True).start()
