"""Opening and saving, with a question before any unsaved work is lost."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication, QWidget

from srm_gui.study import edits
from srm_gui.study.data.table import ReadOptions, Table
from srm_gui.study.examples import Example
from srm_gui.study.project import Project
from srm_gui.study.setup.settings import Settings
from srm_gui.ui import profile
from srm_gui.ui.dialogs import asking
from srm_gui.ui.recovery import Recovery
from srm_gui.ui.runner import Job
from srm_gui.ui.workspace import Workspace
from srm_gui.work import Progress
lazy from srm_gui.files import projects, writing
lazy from srm_gui.ui.dialogs.importing import Importer

TABLES = (
    "*.csv *.tsv *.txt *.dat *.data *.prn *.asc *.xlsx *.xlsm *.xlsb *.xls *.ods "
    "*.sav *.zsav *.por *.dta *.sas7bdat *.xpt *.arff"
)


class Opener:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self.window, self.workspace = window, workspace
        self.recovery, self.importer = Recovery(workspace), Importer(window, workspace.runner)
        self._pasted: tuple[Table, str, ReadOptions] | None = None

    def choose(self) -> None:
        if path := asking.file_to_open(
            self.window, "Open a table or a project", f"Tables and projects ({TABLES} *.srm)"
        ):
            self.open(path)

    def open(self, path: Path) -> None:
        def opened(project: Project, fingerprint: str | None = None) -> None:
            profile.remember(path)
            self._replace(project, path if projects.is_project(path) else None, fingerprint)

        def load(progress: Progress) -> tuple[Project, str | None]:
            fingerprint = projects.fingerprint(path)  # first, so that a save in between is noticed later
            return projects.load(path, progress), fingerprint

        if projects.is_project(path):
            self._start(load, lambda found: opened(*found))
        else:
            self.importer.read(path, ReadOptions(), lambda table, _: opened(Project(table, Settings())))

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, given: QMimeData | None) -> None:
        """A file or a range of cells, pasted or dropped."""
        if given and given.hasUrls() and given.urls()[0].isLocalFile():
            self.open(Path(given.urls()[0].toLocalFile()))
        elif given and given.text().strip():
            self.open_text(given.text())
        else:
            self.workspace.announced.emit("The clipboard holds no text. Copy a range of cells first.")

    def open_text(self, text: str) -> None:
        def done(table: Table, options: ReadOptions) -> None:
            self._pasted = table, text, options
            self._replace(Project(table, Settings()), unsaved=True)

        self.importer.read(text, ReadOptions(), done)

    def open_example(self, example: Example) -> None:
        self._start(lambda _: Project(example.load(), example.settings), self._replace)

    @property
    def rereadable(self) -> tuple[Path | str, ReadOptions] | None:
        table = self.workspace.table
        if table and table.origin:
            return Path(table.origin.path), table.origin.options
        return self._pasted[1:] if self._pasted and self._pasted[0] is table else None

    def reread(self, *, preview: bool = False) -> None:
        """Read the table again, with the same choices or through the preview. The settings stay if they can."""
        if not (found := self.rereadable):
            return
        source, before = found[0], self.workspace.table

        def done(table: Table, options: ReadOptions) -> None:
            if self.workspace.table is not before:
                return
            if isinstance(source, str):
                self._pasted = table, source, options
            assert before is not None
            settings = edits.for_new_table(self.workspace.settings, before, table)
            if len(settings.exclude) < len(self.workspace.settings.exclude):
                self.workspace.announced.emit("Excluded rows that have changed or moved are included again.")
            self.workspace.table_changed_on_disk = False
            self.workspace.adopt(table, settings)

        (self.importer.preview if preview else self.importer.read)(*found, done)

    def check_table(self) -> None:
        """See whether the table on disk is still the one that was read."""
        workspace, table = self.workspace, self.workspace.table
        if not (table and (origin := table.origin)) or "checksum" in workspace.runner.jobs:
            return

        def done(checksum: str | None) -> None:
            changed = workspace.table is table and checksum not in (None, origin.checksum)
            if changed != workspace.table_changed_on_disk:
                workspace.table_changed_on_disk = changed
                workspace.changed.emit()

        workspace.runner.start(
            "checksum", Job(lambda _: writing.checksum(Path(origin.path)), done, lambda _: None, quiet=True)
        )

    def save(self, *, ask: bool = False, then: Callable[[], Any] = lambda: None) -> None:
        path = None if ask else self.workspace.path
        if path:
            self._save_unless_changed(path, then)
        elif path := asking.file_to_save(self.window, "Save the project", self.stem, {".srm": "srm-gui project"}):
            self._save(path, then)

    def _save_unless_changed(self, path: Path, then: Callable[[], Any]) -> None:
        saving = "save" in self.workspace.runner.jobs  # which was checked, and may have changed the file already
        if saving or projects.fingerprint(path) in (None, self.workspace.fingerprint):
            self._save(path, then)
            return
        text = (
            f"{path.name} has been saved from another window or program since you opened it here. "
            "Replacing it would lose that work. Save yours under another name?"
        )
        answers: dict[str, Callable[[], Any]] = {
            "Save as…": lambda: self.save(ask=True, then=then),
            "Replace": lambda: self._save(path, then),
            "Cancel": lambda: None,
        }
        asking.ask(self.window, "The project has changed on disk", text, answers)

    def _save(self, path: Path, then: Callable[[], Any]) -> None:
        workspace = self.workspace
        project, stamp, history = workspace.storable, workspace.stamp, workspace.history
        earlier = workspace.runner.jobs.get("save")

        def work(progress: Progress) -> str:
            if earlier:  # it is being cancelled, and must not finish after this one
                earlier.thread.join()
            return projects.save(project, path, progress)

        def done(fingerprint: str) -> None:
            profile.remember(path)
            if workspace.history is history:  # else another project has been opened meanwhile
                workspace.mark_saved(path, fingerprint, stamp)
            workspace.announced.emit(f"Saved {path}")
            then()

        failed = partial(asking.tell, self.window, "The project was not saved")
        workspace.runner.start("save", Job(work, done, failed, writes=True))

    @property
    def stem(self) -> str:
        """For the names of saved files."""
        if self.workspace.path:
            return self.workspace.path.stem
        return Path(self.workspace.table.name).stem if self.workspace.table else "simulation"

    def once_safe(self, then: Callable[[], Any]) -> None:
        """Go on, once the user has saved the unsaved work or given it up."""
        if not self.workspace.unsaved:
            then()
            return
        answers = {
            "Save": lambda: self.save(then=lambda: self.once_safe(then)),
            "Discard": then,
            "Cancel": lambda: None,
        }
        asking.ask(self.window, "Unsaved work", f"Save the changes to “{self.stem}” first?", answers)

    def offer_recovery(self) -> None:
        if not (autosave := self.recovery.abandoned()):
            return

        def recovered(project: Project) -> None:
            def take() -> None:
                self.workspace.open(project, *autosave.original, unsaved=True)
                self.recovery.take_over(autosave)

            self.once_safe(take)

        def discard() -> None:
            autosave.erase()
            autosave.release()
            self.offer_recovery()

        moment = datetime.fromtimestamp(autosave.path.stat().st_mtime)
        name = f" on {original.name}" if (original := autosave.original[0]) else ""
        ended = (
            "ended unexpectedly" if autosave.lock else "ended unexpectedly on another machine, or still runs there"
        )
        answers = {
            "Recover": lambda: self._start(partial(projects.load, autosave.path), recovered),
            "Discard": discard,
            "Later": autosave.release,
        }
        text = f"srm-gui {ended}, with unsaved work{name} from {moment:%Y-%m-%d %H:%M}. Recover it?"
        asking.ask(self.window, "Recover unsaved work", text, answers)

    def _start(self, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        self.workspace.runner.start(
            "open", Job(work, done, partial(asking.tell, self.window, "It could not be opened"))
        )

    def _replace(
        self, project: Project, path: Path | None = None, fingerprint: str | None = None, *, unsaved: bool = False
    ) -> None:
        def go() -> None:
            self.workspace.open(project, path, fingerprint, unsaved=unsaved)
            if path:
                self.check_table()

        self.once_safe(go)
