"""The open project and its state. Every panel reads it, and every edit goes through it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from srm_gui.study.analysis.fit import DataSource
from srm_gui.study.analysis.problem import choose_columns
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.table import Table
from srm_gui.study.examples import EXAMPLES
from srm_gui.study.project import Project
from srm_gui.study.result import Result, analyse, same_fit
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.runner import Job, Runner

QUICK = 2.0  # seconds; after a slower analysis, edits wait for Run
UNDO_STEPS, UNDO_RESULTS = 200, 8


@dataclass(frozen=True)
class Step:
    project: Project
    stamp: object  # the same for two steps that need no saving between them


class Workspace(QObject):
    changed = Signal()
    announced = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.project = Project(EXAMPLES[0].load(), EXAMPLES[0].settings)
        self.path: Path | None = None
        self.stamp = self.saved_stamp = object()
        self.past: list[Step] = []
        self.future: list[Step] = []
        self.problem = ""  # why the settings as they stand gave no result
        self.roles = Settings()  # the columns' roles, with the automatic ones filled in
        self.left_out: dict[str, str] = {}
        self.table_changed_on_disk = False
        self._shown: int | None = None
        self._centre = "cv"
        self._slow = False
        self._inherited: Result | None = None
        self._roles_of: object = None

    @property
    def result(self) -> Result | None:
        return self.project.result

    @property
    def settings(self) -> Settings:
        return self.project.settings

    @property
    def settled(self) -> Settings | None:
        """What the automatic settings came to, if that is known."""
        return self.result.fit.settings if self.result and self.project.current else None

    @property
    def table(self) -> Table | None:
        source = self.project.source
        return source if isinstance(source, Table) else source.table if isinstance(source, Subsample) else None

    @property
    def running(self) -> bool:
        return "analysis" in self.runner.jobs

    @property
    def unsaved(self) -> bool:
        return self.stamp is not self.saved_stamp

    @property
    def storable(self) -> Project:
        """Without the result of an earlier project, which stays on screen only until this one has its own."""
        return replace(self.project, result=None) if self.result is self._inherited else self.project

    @property
    def shown(self) -> int:
        """The position whose model is in view."""
        return (self._shown or self.result.recommended) if self.result else 1

    def show_position(self, k: int) -> None:
        if self.result and k in self.result.positions and k != self.shown:
            self._shown = k
            self.changed.emit()

    @property
    def centre(self) -> str:
        """The rule whose neighbourhood is in view, or “shown”."""
        return self._centre if self.result and self.result.conclusions.one else "srm"

    def centre_on(self, centre: str) -> None:
        if centre != self.centre:
            self._centre = centre
            self.changed.emit()

    def open(self, project: Project, path: Path | None = None, *, unsaved: bool = False) -> None:
        for lane in ("task", "open"):
            self.runner.cancel(lane)
        self._inherited = None if project.result else self.result
        self.path, self.past, self.future, self.table_changed_on_disk = path, [], [], False
        self.saved_stamp = object()
        self._slow = project.result is not None and project.result.fit.rows > 100_000
        project = replace(project, result=project.result or self.result)
        self._go(Step(project, object() if unsaved else self.saved_stamp))

    def mark_saved(self, path: Path, stamp: object) -> None:
        self.path, self.saved_stamp = path, stamp
        self.changed.emit()

    def edit(self, **changes: Any) -> None:
        """Change the project, as one step to undo."""
        if all(getattr(self.project, name) == value for name, value in changes.items()):
            return
        self.past[:], self.future[:] = [*self.past[-UNDO_STEPS:], Step(self.project, self.stamp)], []
        if len(self.past) > UNDO_RESULTS:  # older results are computed again, not held
            old = self.past[-UNDO_RESULTS - 1]
            self.past[-UNDO_RESULTS - 1] = Step(replace(old.project, result=None), old.stamp)
        self._go(Step(replace(self.project, **changes), object()))

    def amend(self, **changes: Any) -> None:
        """Add to the last edit, as an experiment does while it fills in."""
        self.project, self.stamp = replace(self.project, **changes), object()
        self.changed.emit()

    def configure(self, **changes: Any) -> None:
        self.edit(settings=replace(self.settings, **changes))

    def adopt(self, source: DataSource, settings: Settings, result: Result | None = None) -> None:
        """Turn to other data or settings within this project."""
        self._slow = False
        self.edit(source=source, settings=settings, result=result or self.result)

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, origin: list[Step], destination: list[Step]) -> None:
        self.runner.cancel("task")
        if origin:
            destination.append(Step(self.project, self.stamp))
            step = origin.pop()
            self._go(Step(replace(step.project, result=step.project.result or self.result), step.stamp))

    def _go(self, step: Step) -> None:
        before, self.project, self.stamp = self.project, step.project, step.stamp
        project = self.project
        if not (before.result and project.result and before.result.fit is project.result.fit):
            self._shown = None
        if before.source != project.source or before.settings != project.settings or project.current:
            self.problem = ""
            self.runner.cancel("analysis")
        cheap = project.result is not None and same_fit(project.result, project.source, project.settings)
        self._find_roles()
        if not project.current and not self.problem and not self.running and (cheap or not self._slow):
            self.run()
        else:
            self.changed.emit()

    def run(self) -> None:
        source, settings, earlier = self.project.source, self.settings, self.result

        def done(result: Result) -> None:
            if not (earlier and earlier.fit is result.fit):
                self._slow, self._shown = job.seconds > QUICK, None
                if self._slow and self.path:  # worth saving, though nothing was edited
                    self.stamp = object()
            self.project = replace(self.project, result=result)
            self.changed.emit()

        def failed(message: str) -> None:
            self.problem = message
            self.changed.emit()

        job = Job(
            lambda progress: analyse(source, settings, progress, earlier), done, failed, dropped=self.changed.emit
        )
        self.problem = ""
        self.runner.start("analysis", job)
        self.changed.emit()

    def _find_roles(self) -> None:
        table, s = self.table, self.settings
        asked = Settings(target=s.target, inputs=s.inputs, group=s.group, time=s.time, cv=s.cv)
        if self._roles_of == (table, asked):
            return
        self._roles_of, self.roles, self.left_out = (table, asked), asked, {}
        self.runner.cancel("roles")

        def done(found: tuple[Settings, dict[str, str]]) -> None:
            self.roles, self.left_out = found
            self.changed.emit()

        if table:
            self.runner.start(
                "roles", Job(lambda _: choose_columns(table, asked), done, lambda _: None, quiet=True)
            )
