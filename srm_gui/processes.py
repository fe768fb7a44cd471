"""Worker processes, for work that would hold the interpreter lock. They are kept warm between jobs."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

_pools: dict[tuple[str, int], ProcessPoolExecutor] = {}
_lock = threading.Lock()


def pool(purpose: str, workers: int) -> ProcessPoolExecutor:
    with _lock:
        if known := _pools.get((purpose, workers)):
            try:
                known.submit(int)
                return known
            except BrokenExecutor:
                pass
        # A fork would copy Qt's threads and locks half-way through their work.
        fresh = _pools[purpose, workers] = ProcessPoolExecutor(
            workers, multiprocessing.get_context("spawn"), _start
        )
        return fresh


def stop_all() -> None:
    """End the workers now, without waiting for what they are doing."""
    with _lock:
        for child in multiprocessing.active_children():
            child.terminate()
        for known in _pools.values():
            known.shutdown(cancel_futures=True)
        _pools.clear()


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
