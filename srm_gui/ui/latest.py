"""Something to show that takes a while to work out."""

from collections.abc import Callable
from typing import Any

from srm_gui.ui.runner import Job, Runner

UNSET = object()


class Latest:
    """Works off the GUI thread, and only when what it depends on has changed. The latest request wins."""

    def __init__(
        self,
        runner: Runner,
        done: Callable[[Any], None],
        failed: Callable[[str], None] = lambda _: None,
        slow: Callable[[], None] = lambda: None,
    ) -> None:
        """`slow` is called once the work has taken long enough for what is on screen to mislead."""
        self.runner, self.done, self.failed, self.slow = runner, done, failed, slow
        self._basis: object = UNSET

    def ask(self, basis: object, work: Callable[[], Any] | None, *, quick: bool = False) -> None:
        """`basis` is all that the work depends on. Without work, the answer is `None`."""
        if basis == self._basis:
            return
        self._basis = basis
        self.runner.cancel(self)
        if work is None or quick:
            self.done(work() if work else None)
            return

        def watch() -> None:
            if not job.finished and not job.cancelled:
                self.slow()

        job = Job(lambda _: work(), self.done, self.failed, quiet=True, watch=watch)
        self.runner.start(self, job)
