"""Work off the GUI thread. Workers never touch Qt: a timer looks at how they are doing."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from srm_gui.errors import Cancelled, InputError
from srm_gui.work import Progress, cancellable


class Job:
    def __init__(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        failed: Callable[[str], None],
        *,
        quiet: bool = False,
        writes: bool = False,
        watch: Callable[[], None] = lambda: None,
        dropped: Callable[[], None] = lambda: None,
        provisional: Callable[[Any], None] = lambda value: None,
    ) -> None:
        """`watch` is called a few times a second while it runs, and `dropped` if it is cancelled.

        `provisional` is given the latest value that the work has passed to `publish`, as soon as there is one.
        """
        self.work, self.done, self.failed = work, done, failed
        self.watch, self.dropped, self.quiet = watch, dropped, quiet
        self.provisional, self.published = provisional, deque[Any](maxlen=1)
        self.writes = writes  # a file that the user asked for, which closing must wait for
        self.text, self.share = "Working", 0.0
        self.started = self.watched = time.monotonic()
        self.cancelled = self.finished = False
        self.value: Any = None
        self.error: Exception | None = None
        self.thread = threading.Thread(target=self._run, name="job", daemon=True)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def publish(self, value: Any) -> None:
        self.published.append(value)

    def _progress(self, text: str, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.text, self.share = text, share

    def _run(self) -> None:
        try:
            with cancellable(lambda: self._progress(self.text, self.share)):
                self.value = self.work(self._progress)
        except Cancelled:
            pass
        except MemoryError:
            self.error = InputError("There is not enough memory for this. Use fewer rows or smaller sizes.")
        except Exception as error:
            self.error = error
        self.finished = True


class Runner(QObject):
    """One job to a lane, and the latest wins. A cancelled job is let go at once, and ends by itself."""

    moved = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: dict[Hashable, Job] = {}
        self._leaving: list[Job] = []
        self._timer = QTimer(self, interval=8)
        self._timer.timeout.connect(self._poll)

    @property
    def foremost(self) -> Job | None:
        """The job whose progress the user sees."""
        return next((job for job in reversed(self.jobs.values()) if not job.quiet), None)

    @property
    def writing(self) -> bool:
        return any(job.writes for job in self.jobs.values())

    def after_writing(self, then: Callable[[], None]) -> None:
        if self.writing:
            QTimer.singleShot(30, self, lambda: self.after_writing(then))
        else:
            then()

    def after(self, lane: Hashable, then: Callable[[], None]) -> None:
        """Once the lane is free, unless its job is cancelled."""
        job = self.jobs.get(lane)

        def look() -> None:
            if not (job and job.cancelled):
                self.after(lane, then)

        if job:
            QTimer.singleShot(30, self, look)
        else:
            then()

    def start(self, lane: Hashable, job: Job) -> None:
        self.cancel(lane)
        self.jobs[lane] = job
        job.thread.start()
        self._timer.start()
        self.moved.emit()

    def cancel(self, lane: Hashable) -> None:
        if job := self.jobs.pop(lane, None):
            job.cancelled = True
            self._leaving.append(job)
            job.watch()
            job.dropped()
            self.moved.emit()

    def cancel_visible(self) -> None:
        for lane in [lane for lane, job in self.jobs.items() if not job.quiet]:
            self.cancel(lane)

    def close(self) -> None:
        while self.jobs:
            self.cancel(next(iter(self.jobs)))
        self._timer.stop()
        deadline = time.monotonic() + 2
        for job in self._leaving:
            job.thread.join(max(0, deadline - time.monotonic()))

    def _poll(self) -> None:
        self._leaving = [job for job in self._leaving if not job.finished]
        if not self.jobs and not self._leaving:
            self._timer.stop()
        for lane, job in list(self.jobs.items()):
            if self.jobs.get(lane) is not job:
                continue
            if job.finished:
                del self.jobs[lane]
                self._deliver(job)
                break
            if job.published:
                job.provisional(job.published.pop())
            elif time.monotonic() - job.watched > 0.25:
                job.watch()
                job.watched = time.monotonic()
        self.moved.emit()

    def _deliver(self, job: Job) -> None:
        job.watch()
        if job.error is None:
            job.done(job.value)
        elif isinstance(job.error, InputError):
            job.failed(str(job.error))
        else:
            job.dropped()
            raise job.error
