"""The open project and its state. Every panel reads it, and every edit goes through it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from srm_gui.errors import InputError
from srm_gui.study import edits
from srm_gui.study.analysis.choices import Choices, settle
from srm_gui.study.analysis.fit import DataSource
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.table import Table
from srm_gui.study.examples import EXAMPLES
from srm_gui.study.project import Project
from srm_gui.study.result import Result, analyse, same_fit
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.history import History, Step
from srm_gui.ui.runner import Job, Runner
from srm_gui.work import Progress

QUICK = 2.0  # seconds; after a slower first answer, edits wait for Run


def _same_work(project: Project, source: DataSource, settings: Settings) -> bool:
    return project.source == source and project.settings.for_fitting() == settings.for_fitting()


class Workspace(QObject):
    changed = Signal()
    announced = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.project = Project(EXAMPLES[0].load(), EXAMPLES[0].settings)
        self.path: Path | None = None
        self.fingerprint: str | None = None  # of the file at `path`, when it was opened or last saved
        self.stamp = self.saved_stamp = object()
        self.history = History()
        self.selected_rows: frozenset[int] = frozenset()  # from 0, in the table that was analysed
        self.problem = ""  # why the settings as they stand gave no result
        self.roles = Settings()  # the columns' roles, with the automatic ones filled in
        self.choices: Choices | None = None  # for this table; after an edit, the last ones until the next come
        self.table_changed_on_disk = False
        self.autosave_problem = ""
        self._shown: int | None = None
        self._centre = "cv"
        self._slow = False
        self._finished: Result | None = None  # the last final result of this project
        self._settled_for: tuple[Table | None, Settings | None] = None, None

    @property
    def result(self) -> Result | None:
        return self.project.result

    @property
    def settings(self) -> Settings:
        return self.project.settings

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

    @property
    def unsaved(self) -> bool:
        return self.stamp is not self.saved_stamp

    @property
    def storable(self) -> Project:
        """Without a result that is only on screen: a provisional one, or that of the project before."""
        return self.project if self.result is self._finished else replace(self.project, result=self._finished)

    @property
    def past(self) -> list[Step]:
        return self.history.past

    @property
    def future(self) -> list[Step]:
        return self.history.future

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

    def open(
        self, project: Project, path: Path | None = None, fingerprint: str | None = None, *, unsaved: bool = False
    ) -> None:
        for lane in ("task", "open", "analysis"):
            self.runner.cancel(lane)
        self.path, self.fingerprint, self.table_changed_on_disk = path, fingerprint, False
        self.history, self.saved_stamp, self._finished = History(), object(), None
        self._slow = project.result is not None and project.result.fit.rows > 100_000
        self._go(Step(project, object() if unsaved else self.saved_stamp))

    def mark_saved(self, path: Path, fingerprint: str, stamp: object) -> None:
        self.path, self.fingerprint, self.saved_stamp = path, fingerprint, stamp
        self.changed.emit()

    def edit(self, **changes: Any) -> None:
        """Change the project, as one step to undo."""
        if changes.keys() == {"settings"}:
            changes["settings"] = edits.without_stale_choices(self.settings, changes["settings"])
        self._edit(changes)

    def _edit(self, changes: dict[str, Any]) -> None:
        if any(getattr(self.project, name) != value for name, value in changes.items()):
            self.history.record(self._step)
            self._go(Step(replace(self.storable, **changes), object()))

    def amend(self, update: Callable[[Project], Project]) -> None:
        """Change the project and its history alike, as an experiment does while it fills in."""
        self.history.amend(update)
        step = Step(self.project, self.stamp).amended(update)
        self.project, self.stamp = step.project, step.stamp
        self.changed.emit()

    def configure(self, **changes: Any) -> None:
        settings = edits.without_stale_choices(self.settings, replace(self.settings, **changes), changes)
        self._edit({"settings": settings})

    def adopt(self, source: DataSource, settings: Settings, result: Result | None = None) -> None:
        """Turn to other data or settings within this project."""
        self._slow = False
        self.edit(source=source, settings=settings, **({"result": result} if result else {}))

    def use_model(self, use: int | str | None = None, family: str | None = None) -> None:
        """Report and predict with a position or a rule of `family`, or else of the family in view."""
        if use and not family and self.result and self.result.contest:
            family = self.result.fit.name
        self.configure(use=use, use_family=family)

    def exclude_rows(self, rows: Iterable[int], reason: str = "") -> None:
        """Rows count from 0, as `selected_rows` do."""
        self.edit(settings=edits.excluding(self.settings, {row + 1: reason for row in rows}))

    def include_rows(self, rows: Iterable[int]) -> None:
        self.edit(settings=edits.including(self.settings, {row + 1 for row in rows}))

    def keep(self, results: Sequence[Result]) -> None:
        kept = self.project.keeping(results)
        self.edit(runs=kept.runs, run_names=kept.run_names)

    def name_run(self, run: Result, name: str) -> None:
        """An empty name gives the run its automatic one back."""
        names = dict(self.project.run_names) | {run: name.strip()}
        self.edit(run_names=tuple((own, text) for own, text in names.items() if text))

    def remove_run(self, run: Result) -> None:
        self.edit(
            runs=tuple(own for own in self.project.runs if own is not run),
            run_names=tuple((own, text) for own, text in self.project.run_names if own is not run),
        )

    def undo(self) -> None:
        if self.past:
            self._go(self.history.back(self._step))

    def redo(self) -> None:
        if self.future:
            self._go(self.history.forward(self._step))

    @property
    def _step(self) -> Step:
        return Step(self.storable, self.stamp)

    def _go(self, step: Step) -> None:
        before, self.stamp = self.project, step.stamp
        self._finished = step.project.result or self._finished
        self.project = replace(step.project, result=before.result)
        if before.source != self.project.source:
            self.selected_rows = frozenset()
        if step.project.current or not _same_work(self.project, before.source, before.settings):
            self.runner.cancel("analysis")
        if step.project.current or (before.source, before.settings) != (self.project.source, self.settings):
            self.problem = ""
        self._show(before.result if self.provisional and not step.project.current else step.project.result)
        self._settle()
        cheap = self.result is not None and same_fit(self.result, self.project.source, self.settings)
        due = cheap or not self._slow or before.settings.exclude != self.settings.exclude
        stopped = self.provisional and before.settings == self.settings  # by Cancel, which stands
        if due and not (self.project.current or self.problem or self.running or stopped):
            self._analyse(self.result)
        self.changed.emit()

    def _show(self, result: Result | None) -> None:
        before, after = self.result, result or self.result
        if after and after.contest and after.provisional and after.settings != self.settings:
            with suppress(InputError):  # the family to use may be still to come
                after = Result.of(self.settings, after.contest)
        if not (before and after and (before.fit, before.used) == (after.fit, after.used)):
            self._shown = None
        self.project = replace(self.project, result=after)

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
        table, s = self.table, self.settings
        asked = Settings(
            target=s.target, inputs=s.inputs, task=s.task, group=s.group, time=s.time, cv=s.cv, weights=s.weights
        )
        asked = replace(asked, exclude=s.exclude)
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
