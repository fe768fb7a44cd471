"""Autosave. Each running window locks its own file, so an unlocked one was left by a crash."""

import json
import shutil
import tempfile
import uuid
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from srm_gui.study.project import Project
from srm_gui.ui import profile
from srm_gui.ui.runner import Job
from srm_gui.ui.workspace import Workspace
from srm_gui.work import Progress
lazy from srm_gui.files import projects, writing

PAUSE = 1_000  # ms from an edit to its autosave
RETRY = 10_000  # ms from a failed autosave to the next try


@dataclass(frozen=True)
class Autosave:
    path: Path
    lock: QLockFile | None  # none if another machine holds it, where the window may or may not still be open

    @classmethod
    def claim(cls, path: Path) -> Autosave | None:
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only once its process is gone
        return cls(path, lock) if lock.tryLock(0) else None

    @property
    def original(self) -> tuple[Path | None, str | None]:
        """Where the project had last been saved, and that file's fingerprint."""
        with suppress(OSError, ValueError, TypeError):
            path, fingerprint = json.loads(self.path.with_suffix(".json").read_bytes())
            return Path(path), fingerprint
        return None, None

    def erase(self) -> None:
        for file in (self.path, self.path.with_suffix(".json"), *self.path.parent.glob(f".{self.path.name}.*")):
            with suppress(OSError):
                file.unlink()

    def release(self) -> None:
        if self.lock:
            self.lock.unlock()
        elif not self.path.exists():
            with suppress(OSError):
                self.path.with_suffix(".lock").unlink()


def _folders() -> list[Path]:
    """In the profile or, if that is read-only, among the temporary files."""
    home = profile.folder()
    return [home / "recovery", Path(tempfile.gettempdir()) / f"srm-gui-{zlib.crc32(bytes(home)):08x}"]


def _fresh() -> Autosave | None:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(0o700, exist_ok=True)
            if folder.parent != profile.folder():
                folder.chmod(0o700)  # fails on a folder that another user has made
            if autosave := Autosave.claim(folder / f"{uuid.uuid4().hex}.srm"):
                return autosave
    return None


def _machine(autosave: Path) -> list[bytes] | None:
    """The name and identity of the machine that holds its lock, as Qt wrote them there."""
    with suppress(OSError):
        return autosave.with_suffix(".lock").read_bytes().split(b"\n")[2:4]
    return None


class Recovery(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.own = workspace, _fresh()
        self._written: object = None  # the stamp of what the autosave holds, and its result
        self._closed = False
        self._timer = QTimer(self, singleShot=True, interval=PAUSE)
        self._timer.timeout.connect(self._save)
        workspace.changed.connect(self._schedule)

    def abandoned(self) -> Autosave | None:
        """The latest work that a crash left behind."""
        written: dict[Path, float] = {}
        for folder in _folders():
            with suppress(OSError):
                written |= {file: file.stat().st_mtime for file in folder.glob("*.srm")}
        for file in sorted(written, key=written.__getitem__, reverse=True):
            if autosave := Autosave.claim(file):
                return autosave
            # A roaming or portable profile may hold the lock of a machine whose processes cannot be seen.
            if self.own is None or _machine(file) != _machine(self.own.path):
                return Autosave(file, None)
        return None

    def take_over(self, autosave: Autosave) -> None:
        """Make a recovered file this window's own, so that there is no moment without one."""
        self.workspace.runner.cancel("autosave")
        if self.own:
            with suppress(OSError):
                for suffix in (".srm", ".json"):
                    shutil.move(autosave.path.with_suffix(suffix), self.own.path.with_suffix(suffix))
        autosave.release()

    def close(self) -> None:
        self._timer.stop()
        if self.own:
            self.own.erase()
            self.own.release()
        self.own, self._closed = None, True

    def _schedule(self) -> None:
        if not self._timer.isActive() and not self._closed:
            self._timer.start()

    def _save(self) -> None:
        workspace, project = self.workspace, self.workspace.storable
        state = workspace.stamp, project.result
        if "autosave" in workspace.runner.jobs:
            self._timer.start()
        elif not workspace.unsaved:
            self._written = None
            self._tell("")
            if self.own:
                self.own.erase()
        elif state != self._written:
            self.own = self.own or _fresh()
            if self.own:
                self._write(self.own.path, project, state)
            else:
                self._failed(f"Nothing can be written in {profile.folder()}.")

    def _write(self, path: Path, project: Project, state: object) -> None:
        workspace = self.workspace
        original = json.dumps(workspace.path and [str(workspace.path), workspace.fingerprint])

        def work(progress: Progress) -> None:
            with suppress(OSError):  # it may have been cleaned away
                path.parent.mkdir(0o700, parents=True, exist_ok=True)
            projects.save(project, path, progress)
            writing.write(path.with_suffix(".json"), original.encode())

        def done(_: None) -> None:
            self._written = state
            self._timer.setInterval(max(PAUSE, int(10_000 * job.seconds)))  # a tenth of the time at most
            self._tell("")

        job = Job(work, done, self._failed, quiet=True)
        workspace.runner.start("autosave", job)

    def _failed(self, cause: str) -> None:
        self._timer.start(RETRY)
        self._tell(f"Autosave is not working, so save your work yourself. {cause}")

    def _tell(self, problem: str) -> None:
        if problem != self.workspace.autosave_problem:
            self.workspace.autosave_problem = problem
            self.workspace.changed.emit()
