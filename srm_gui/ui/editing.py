"""The open project as a document: its edits, their undoing, and whether it is saved."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from srm_gui.study import edits
from srm_gui.study.examples import EXAMPLES
from srm_gui.study.project import Project
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.history import History, Step


class Editing(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = Project(EXAMPLES[0].load(), EXAMPLES[0].settings)
        self.path: Path | None = None
        self.fingerprint: str | None = None  # of the file at `path`, when it was opened or last saved
        self.stamp = self.saved_stamp = object()
        self.history = History()
        self._finished: Result | None = None  # the last final result of this project

    @property
    def result(self) -> Result | None:
        return self.project.result

    @property
    def settings(self) -> Settings:
        return self.project.settings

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
        """Make `step` the present, and say that it has changed."""
        raise NotImplementedError
