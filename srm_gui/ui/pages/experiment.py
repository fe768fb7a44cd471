"""The experiment bench."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from srm_gui import limits
from srm_gui.study.experiments.experiment import Experiment, Outcome
from srm_gui.study.experiments.paper import PAPER_ROWS
from srm_gui.study.project import Project
from srm_gui.study.setup.options import Checked, option
from srm_gui.study.setup.settings import SEED
from srm_gui.study.setup.value_types import Choice, Whole
from srm_gui.ui import tasks
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, Label, Message, button, column, row, tip
from srm_gui.ui.widgets.form import Form
from srm_gui.ui.widgets.sheets import SheetGrid
lazy from srm_gui.report import trials
lazy from srm_gui.report.plots.bench import EXPERIMENT_FIGURES

SUBJECTS = {
    "current": "The current settings",
    "kept": "Each kept run",
    **{str(n): f"Paper's row {n}: I = {r.rows}, n = {r.folds}, K = {len(r.sizes)}" for n, r in PAPER_ROWS.items()},
    "paper": "All eight rows of the paper",
}
VIEWS = {
    "experiment": ("Stated and observed", trials.scores),
    "minima": ("Where the minima fell", trials.costs),
    "costs": ("What each rule cost", trials.costs),
    "reliability": ("Reliability diagram", trials.scores),
}
EMPTY = (
    "An experiment repeats an analysis on fresh samples, and sets the stated probabilities beside how often they "
    "came true. It draws from a simulated system, or takes subsamples of your table."
)


@dataclass(frozen=True)
class Order(Checked):
    subject: str = option("current", "Repeat", Choice(SUBJECTS), "The analysis to repeat.")
    repetitions: int = option(
        100, "Repetitions", Whole(1, limits.REPETITIONS.most), "The number of fresh samples."
    )
    rows: int | None = option(
        None, "Rows per sample", Whole(4, limits.ROWS.most), "By default, the system's own, or a third of a table."
    )
    seed: int = option(0, "System seed", SEED, "Draws the system, the basis and the samples.")

    def experiments(self, project: Project) -> Sequence[Experiment]:
        repeat = partial(Experiment.of, repetitions=self.repetitions, rows=self.rows)
        if self.subject == "current":
            return [repeat(project.source, project.settings, earlier=project.result)]
        if self.subject == "kept":
            return [repeat(run.fit.source, run.settings, earlier=run) for run in project.runs]
        rows = PAPER_ROWS if self.subject == "paper" else [int(self.subject)]
        return [Experiment.of_paper(number, self.repetitions, self.seed) for number in rows]


class ExperimentPage(Page):
    title, keys, has_footer = "Experiment", "Ctrl+8", False

    def build(self) -> None:
        save, self.order = self.services.exporter.sheet, Order()
        self.forms = (
            Form(Order, ["subject"], self._reorder),
            Form(Order, ["repetitions"], self._reorder),
            Form(Order, ["rows", "seed"], self._reorder),
        )
        self.message, self.plot, self.note = (
            Message(),
            Plot(self.services, "The experiment's figure"),
            Label(muted=True),
        )
        self.which = Chooser("Experiment in view", self.update_page)
        self.view = Chooser("What to plot", self.update_page, {name: label for name, (label, _) in VIEWS.items()})
        tables = {"own": "Its figures", "repetitions": "Its repetitions"} | {
            c: f"All: {n}" for c, n in trials.CLAIM_NAMES.items()
        }
        self.table = Chooser("What to tabulate", self.update_page, tables)
        self.grid = SheetGrid("The experiment's table", save)
        self.grid.activated.connect(self.open_repetition)
        self.open_button = button(
            "Open repetition", self.open_repetition, "Look at the selected repetition as an ordinary analysis."
        )
        self._count, self._tabulated = 0, object()

        halves = QSplitter(Qt.Orientation.Vertical)
        halves.addWidget(self.plot)
        self.tables = column(row(self.table, None, self.open_button), self.grid, self.note, stretch=1)
        halves.addWidget(self.tables)
        halves.setSizes([520, 480])
        self.choosing = row(
            self.which, self.view, button("Remove", self.remove, "Take this experiment out of the project.")
        )
        start = row(
            self.forms[0], button("Start", self.start, "Cancel keeps the finished repetitions."), stretch=0
        )
        column(start, row(*self.forms[1:]), self.message, self.choosing, halves, into=self, margin=6, stretch=4)

    def _reorder(self, **changes: Any) -> None:
        self.order = replace(self.order, **changes)
        self.refresh()

    @property
    def outcome(self) -> Outcome | None:
        outcomes = self.workspace.project.outcomes
        return outcomes[self.which.value] if outcomes else None

    def refresh(self) -> None:
        own = self.order.subject in ("current", "kept")
        self.forms[2].reveal(rows=own, seed=not own)
        for form in self.forms:
            form.show_values(self.order)
        outcomes = self.workspace.project.outcomes
        self.which.offer(dict(enumerate(map(trials.conditions, outcomes))))
        if len(outcomes) != self._count:  # follow the newest
            self._count = len(outcomes)
            self.which.select(self._count - 1)
        outcome, view, table = self.outcome, self.view.value, self.table.value
        self.which.setToolTip(tip(self.which.currentText()))
        for part in (self.choosing, self.tables):
            part.setVisible(outcome is not None)
        self.plot.present(
            (outcome, view), None if outcome is None else partial(EXPERIMENT_FIGURES[view], outcome), EMPTY
        )
        if outcome is not None and self._tabulated != (outcomes, outcome, view, table):
            self._tabulated = outcomes, outcome, view, table
            tabulate = {"own": VIEWS[view][1], "repetitions": trials.repetitions}.get(table)
            sheet = tabulate(outcome) if tabulate else trials.overview(outcomes, table)
            self.grid.show_sheet(sheet)
            self.note.say(sheet.note)

    def start(self) -> None:
        if all(form.commit() for form in self.forms):
            project = self.workspace.project
            if self.order.subject == "kept" and not project.runs:
                self.message.problem("No runs are kept. Keep each analysis that you want under Families.")
                return
            self.message.say("")
            tasks.run_experiments(self.workspace, partial(self.order.experiments, project), self.message.problem)

    def remove(self) -> None:
        self.workspace.runner.cancel("task")
        gone = self.outcome
        self.workspace.edit(outcomes=tuple(own for own in self.workspace.project.outcomes if own is not gone))

    def open_repetition(self) -> None:
        if self.table.value != "repetitions":
            self.table.select("repetitions")
            self.refresh()
            self.grid.selectRow(0)
            self.grid.setFocus()
        elif (outcome := self.outcome) is not None:
            number = int(outcome.numbers[max(self.grid.currentIndex().row(), 0)])
            self.workspace.adopt(outcome.experiment.source.redrawn(number), outcome.experiment.settings)
            self.workspace.announced.emit(f"Repetition {number} is now the current analysis. Undo goes back.")
            self.finished.emit()
