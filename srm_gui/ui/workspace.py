"""The open project, kept analysed, and what of it is in view. Panels read and edit it, and nothing else."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from srm_gui.errors import InputError
from srm_gui.study.analyse import analyse, same_fit
from srm_gui.study.analysis.choices import Choices, settle
from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.table import Table
from srm_gui.study.project import Project
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.editing import Editing
from srm_gui.ui.history import History, Step
from srm_gui.ui.runner import Job, Runner
from srm_gui.work import Progress

QUICK = 2.0  # seconds; after a slower first answer, edits wait for Run
SETTLING = ("target", "inputs", "task", "exclude", "group", "time", "cv", "weights")


def _same_work(project: Project, source: DataSource, settings: Settings) -> bool:
    return project.source == source and project.settings.for_fitting() == settings.for_fitting()


class Workspace(Editing):
    announced = Signal(str)
    opened = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.selected_rows: frozenset[int] = frozenset()  # from 0, in the table that was analysed
        self.problem = ""  # why the settings as they stand gave no result
        self.roles = Settings()  # the columns' roles, with the automatic ones filled in
        self.choices: Choices | None = None  # for this table; after an edit, the last ones until the next come
        self.table_changed_on_disk = False
        self.autosave_problem = ""
        self._shown: int | None = None
        self._centre = "cv"
        self._slow = False
        self._settled_for: tuple[Table | None, Settings | None] = None, None

    @property
    def settled(self) -> Settings | None:
        """What the automatic settings came to, if that is known."""
        return self.result.fit.settings if self.result and (self.project.current or self.provisional) else None

    @property
    def provisional(self) -> bool:
        """Whether the result on screen answers the settings, but with some families still untried."""
        result = self.result
        return bool(result and result.provisional and _same_work(self.project, result.fit.source, result.settings))

    @property
    def table(self) -> Table | None:
        source = self.project.source
        return source if isinstance(source, Table) else source.table if isinstance(source, Subsample) else None

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that are no inputs by default, and why."""
        return self.choices.left_out if self.choices else {}

    @property
    def running(self) -> bool:
        return "analysis" in self.runner.jobs

    def select_rows(self, rows: Iterable[int]) -> None:
        if (chosen := frozenset(map(int, rows))) != self.selected_rows:
            self.selected_rows = chosen
            self.changed.emit()

    @property
    def shown(self) -> int:
        """The position whose model is in view."""
        return (self._shown or self.result.used) if self.result else 1

    def show_position(self, k: int) -> None:
        if self.result and k in self.result.positions and k != self.shown:
            self._shown, self.selected_rows = k, frozenset()
            self.changed.emit()

    @property
    def centre(self) -> str:
        """The rule whose neighbourhood is in view, or “shown”."""
        return self._centre if self.result and self.result.conclusions.one else "srm"

    def centre_on(self, centre: str) -> None:
        if centre != self.centre:
            self._centre = centre
            self.changed.emit()

    def open(
        self, project: Project, path: Path | None = None, fingerprint: str | None = None, *, unsaved: bool = False
    ) -> None:
        for lane in ("task", "open", "predict", "analysis"):
            self.runner.cancel(lane)
        self.path, self.fingerprint, self.table_changed_on_disk = path, fingerprint, False
        self.history, self.saved_stamp, self._finished = History(), object(), None
        self._slow = project.result is not None and project.result.fit.rows > 100_000
        self._go(Step(project, object() if unsaved else self.saved_stamp))
        self.opened.emit()

    def adopt(self, source: DataSource, settings: Settings, result: Result | None = None) -> None:
        """Turn to other data or settings within this project."""
        self._slow = False
        self.edit(source=source, settings=settings, **({"result": result} if result else {}))

    def _go(self, step: Step) -> None:
        before, self.stamp = self.project, step.stamp
        answered = self._finished and same_fit(self._finished, step.project.source, step.project.settings)
        if step.project.current or not answered:  # else the step was left before its answer had come
            self._finished = step.project.result or self._finished
        self.project = replace(step.project, result=before.result)
        if before.source != self.project.source:
            self.selected_rows = frozenset()
        if step.project.current or not _same_work(self.project, before.source, before.settings):
            self.runner.cancel("analysis")
        if step.project.current or (before.source, before.settings) != (self.project.source, self.settings):
            self.problem = ""
        self._show(before.result if self.provisional and not step.project.current else self._finished)
        self._settle()
        cheap = self.result is not None and same_fit(self.result, self.project.source, self.settings)
        due = cheap or not self._slow or before.settings.exclude != self.settings.exclude
        stopped = self.provisional and before.settings == self.settings  # by Cancel, which stands
        if due and not (self.project.current or self.problem or self.running or stopped):
            self._analyse(self.result)
        self.changed.emit()

    def _show(self, result: Result | None) -> None:
        before, after = self.result, result or self.result
        self.project = replace(self.project, result=after)
        if after and after.contest and self.provisional and after.settings != self.settings:
            with suppress(InputError):  # the family to use may be still to come
                after = Result.of(self.settings, after.contest)
                self.project = replace(self.project, result=after)
        if not (before and after and (before.fit, before.used) == (after.fit, after.used)):
            self._shown = None

    def run(self) -> None:
        """A result of release 1.0 has no held-out predictions, so it is fitted again."""
        self._analyse(self.result if self.result and self.result.fit.held_out else None)
        self.changed.emit()

    def _analyse(self, earlier: Result | None) -> None:
        source, settings = self.project.source, self.settings
        waits: list[float] = []  # for each answer

        def provisional(result: Result) -> None:
            waits.append(job.seconds)
            self._slow = waits[0] > QUICK
            self._show(result)
            self.changed.emit()

        def done(result: Result) -> None:
            self._finished = result
            if not (earlier and same_fit(earlier, source, settings)):
                self._slow = min([*waits, job.seconds]) > QUICK
                if job.seconds > QUICK:  # worth saving, though nothing was edited
                    self.stamp = object()
            self._show(result)
            if self.settings != settings:  # in what refits nothing, which did not stop the work
                self._analyse(result)
            self.changed.emit()

        def failed(message: str) -> None:
            if self.settings == settings:
                self.problem = message
            else:
                self._analyse(earlier)
            self.changed.emit()

        def work(progress: Progress) -> Result:
            return analyse(source, settings, progress, earlier, job.publish)

        job = Job(work, done, failed, dropped=self.changed.emit, provisional=provisional)
        self.problem = ""
        self.runner.start("analysis", job)

    def _settle(self) -> None:
        """The automatic choices are known long before a result, and also where there is none."""
        table = self.table
        asked = Settings(**{name: getattr(self.settings, name) for name in SETTLING})
        if self._settled_for == (table, asked):
            return
        if self._settled_for[0] is not table:
            self.choices = None
        self._settled_for, self.roles = (table, asked), asked
        self.runner.cancel("choices")

        def done(choices: Choices) -> None:
            self.choices, self.roles = choices, choices.settings
            self.changed.emit()

        if table:
            self.runner.start("choices", Job(lambda _: settle(table, asked), done, lambda _: None, quiet=True))
