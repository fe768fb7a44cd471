"""Kept runs, ranked and overlaid."""

from functools import partial

from srm_gui.report import document, sheets
from srm_gui.study.comparison import contests
from srm_gui.study.result import Result
from srm_gui.ui import tasks
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Label, Message, button, column, row
from srm_gui.ui.widgets.grid import SheetGrid

EMPTY = "Try all families on the same splits, or keep the current run and change its settings to compare."


class ComparePage(Page):
    title = "Compare"

    def build(self) -> None:
        self.plot, self.message, self.note = Plot(self.services, "Kept runs"), Message(), Label(muted=True)
        self.grid = SheetGrid("Ranking of the kept runs", self.services.exporter.sheet, 7)
        self.grid.activated.connect(self.use)
        self._runs: object = None
        self.ranked: list[Result] = []
        self.keep_button = button("Keep this run", self.keep, "Add the current result to the comparison.")
        self.use_button = button("Use selected", self.use, "Make the selected run the current analysis.")
        self.remove_button = button("Remove", self.remove, "Take the selected run out of the comparison.")
        every = button(
            "Try all families", self.try_all, "Run every suitable family on the same splits, and rank them."
        )
        controls = row(every, self.keep_button, None, self.use_button, self.remove_button)
        column(controls, self.message, self.grid, self.note, self.plot, into=self, margin=6, stretch=4)

    def refresh(self) -> None:
        runs = self.workspace.project.runs
        if runs is not self._runs:
            self._runs, self.ranked = runs, [s.result for standings in contests(runs) for s in standings]
            sheet = sheets.comparison(runs)
            self.grid.show_sheet(sheet, 0 if runs else None)
            self.note.say(sheet.note)
        self.grid.setVisible(bool(runs))
        self.keep_button.setEnabled(self.workspace.project.current)
        for control in (self.use_button, self.remove_button):
            control.setEnabled(bool(runs))
        self.plot.present(runs, partial(document.overlay, runs) if runs else None, EMPTY, quick=True)

    @property
    def selected(self) -> Result | None:
        return self.ranked[max(self.grid.currentIndex().row(), 0)] if self.ranked else None

    def try_all(self) -> None:
        self.message.say("")
        tasks.compare_families(self.workspace, self.message.note, self.message.problem)

    def keep(self) -> None:
        self.message.say("")
        if self.workspace.settings.srm_only:
            self.message.problem("Runs are compared by cross-validation. Turn off “SRM only” to keep this one.")
        elif self.workspace.result and self.workspace.project.current:
            tasks.keep(self.workspace, [self.workspace.result])

    def use(self) -> None:
        if run := self.selected:
            self.workspace.adopt(run.fit.source, run.settings, run)
            self.finished.emit()

    def remove(self) -> None:
        gone = self.selected
        self.workspace.edit(runs=tuple(run for run in self.workspace.project.runs if run is not gone))
