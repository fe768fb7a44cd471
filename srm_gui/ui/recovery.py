"""Autosave. Each running window locks its own file, so an unlocked one was left by a crash."""

import json
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from srm_gui.files import projects, writing
from srm_gui.ui import profile
from srm_gui.ui.runner import Job
from srm_gui.ui.workspace import Workspace
from srm_gui.work import Progress

PAUSE = 1_000  # ms from an edit to its autosave


@dataclass(frozen=True)
class Autosave:
    path: Path
    lock: QLockFile

    @classmethod
    def claim(cls, path: Path) -> "Autosave | None":
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only once its process is gone
        return cls(path, lock) if lock.tryLock(0) else None

    @property
    def original(self) -> Path | None:
        """Where the project had last been saved."""
        with suppress(OSError, ValueError, TypeError):
            return Path(json.loads(self.path.with_suffix(".json").read_bytes()))
        return None

    def erase(self) -> None:
        for file in (self.path, self.path.with_suffix(".json"), *self.path.parent.glob(f".{self.path.name}.*")):
            with suppress(OSError):
                file.unlink()


class Recovery(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.folder = workspace, profile.folder() / "recovery"
        with suppress(OSError):
            self.folder.mkdir(0o700, exist_ok=True)
        self.own = Autosave.claim(self.folder / f"{uuid.uuid4().hex}.srm")
        self._written: object = None
        self._timer = QTimer(self, singleShot=True, interval=PAUSE)
        self._timer.timeout.connect(self._save)
        workspace.changed.connect(self._schedule)

    def abandoned(self) -> Autosave | None:
        """The latest work that a crash left behind."""
        files = sorted(self.folder.glob("*.srm"), key=lambda file: file.stat().st_mtime, reverse=True)
        return next(filter(None, map(Autosave.claim, files)), None)

    def take_over(self, autosave: Autosave) -> None:
        """Go on with a recovered file, so that there is no moment without one."""
        self.close()
        self.own = autosave

    def close(self) -> None:
        self._timer.stop()
        if self.own:
            self.own.erase()
            self.own.lock.unlock()
        self.own = None

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _save(self) -> None:
        workspace, own = self.workspace, self.own
        if own is None or (self._written is workspace.project and workspace.unsaved):
            return
        if "autosave" in workspace.runner.jobs:
            self._timer.start()
        elif not workspace.unsaved:
            self._written = None
            own.erase()
        else:
            self._written, project, original = workspace.project, workspace.storable, workspace.path

            def work(progress: Progress) -> None:
                projects.save(project, own.path, progress)
                writing.write(own.path.with_suffix(".json"), json.dumps(original and str(original)).encode())

            def done(_: None) -> None:
                self._timer.setInterval(max(PAUSE, int(10_000 * job.seconds)))  # a tenth of the time at most

            job = Job(work, done, lambda cause: workspace.announced.emit(f"Autosave failed. {cause}"), quiet=True)
            workspace.runner.start("autosave", job)
