"""The families that were tried, and the runs that the user has kept, ranked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from srm_gui.report.content import Figure, Sheet
from srm_gui.report.drawing.canvas import sideways_height
from srm_gui.study.comparison import contests
from srm_gui.study.project import Project
from srm_gui.study.result import Result
from srm_gui.ui import tasks, using
from srm_gui.ui.latest import Latest
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, Label, Message, button, column, named, primary, row
from srm_gui.ui.widgets.sheets import SheetGrid
lazy from srm_gui.report import catalogue, sheets
lazy from srm_gui.report.plots import families

EMPTY = {
    "tried": "One family was tried. Try all families to see which predicts best on the same splits.",
    "kept": "Keep this run, and then change its settings, to compare the two.",
}


@dataclass(frozen=True)
class Ranking:
    results: list[Result] = field(default_factory=list)  # as the sheet's rows, which begin with the figure's
    sheet: Sheet | None = None
    figure: Figure | None = None


def _tried(result: Result | None) -> Ranking:
    if result is None or len(result.rivals) < 2:
        return Ranking()
    rivals = families.ranked(result)
    return Ranking(rivals, sheets.families(result), families.families(result, rivals))


def _kept(project: Project) -> Ranking:
    if not project.runs:
        return Ranking()
    runs = [standing.result for standings in contests(project.runs) for standing in standings]
    return Ranking(runs, sheets.comparison(project.runs, project.name_of), catalogue.kept_runs(project))


class FamiliesPage(Page):
    title, keys, has_footer = "Families", "Ctrl+3", False

    def build(self) -> None:
        self.view = Chooser("What to rank", self.update_page, {"tried": "Families tried", "kept": "Kept runs"})
        self.plot, self.message, self.note = Plot(self.services, "The ranking"), Message(), Label(muted=True)
        self.grid = SheetGrid("The ranking, as a table", self.services.exporter.sheet, 5)
        self.grid.activated.connect(self.use)
        self.grid.row_chosen.connect(self.update_page)
        self.plot.pick = lambda number: self.grid.selectRow(number - 1)
        self.ranking = Ranking()
        self.latest = Latest(self.workspace.runner, self._show, self.message.problem)

        self.try_button = button(
            "Try all families", self.try_all, "Rank every suitable family on the same splits."
        )
        self.keep_button = button("Keep this run", self.keep, "Add the current result to the kept runs.")
        self.use_button = primary("Use this family", self.use, "Report it, and predict with it.")
        self.remove_button = button("Remove", self._remove, "Take the selected run out of the kept runs.")
        self.name = named(QLineEdit(placeholderText="Name this run", maxLength=80), "Name of the selected run")
        self.name.editingFinished.connect(self._rename)
        self._named: Result | None = None  # the run whose name is in the field
        self.actions_row = row(self.name, self.remove_button, None, self.use_button, stretch=0)
        controls = row(self.view, None, self.try_button, self.keep_button)
        rest = QWidget()  # takes the room that a few families do not need
        rest.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        parts = controls, self.message, self.plot, self.grid, self.note, self.actions_row, rest
        column(*parts, into=self, margin=6, stretch=parts.index(self.plot))

    @property
    def kept(self) -> bool:
        return bool(self.view.value == "kept")

    @property
    def selected(self) -> Result | None:
        at, results = self.grid.currentIndex().row(), self.ranking.results
        return results[at] if 0 <= at < len(results) else None

    def refresh(self) -> None:
        workspace, project, result = self.workspace, self.workspace.project, self.workspace.result
        work: Callable[[], Ranking] = partial(_kept, project) if self.kept else partial(_tried, result)
        self.latest.ask((project.runs, project.run_names) if self.kept else result, work)
        self.plot.show_made(self.ranking.figure, EMPTY[self.view.value])
        names = self.ranking.figure.panels[0].x.ticks or () if self.ranking.figure else ()
        self.plot.setMaximumHeight(120 + sideways_height(len(names)))
        selected, choosing = self.selected, using.can_choose(workspace)
        for part in (self.grid, self.actions_row):
            part.setVisible(bool(self.ranking.results))
        for part in (self.name, self.remove_button):
            part.setVisible(self.kept)
        if selected is not self._named or not self.name.isModified():
            self._named = selected
            self.name.setText(project.name_of(selected) if selected else "")
        self.try_button.setVisible(not (result and result.contest))
        self.keep_button.setEnabled(choosing)
        self.use_button.setText("Return to this run" if self.kept else "Use this family")
        other = selected is not None and result is not None and selected.fit is not result.fit
        self.use_button.setEnabled(selected is not None if self.kept else choosing and other)

    def _show(self, ranking: Ranking) -> None:
        before, self.ranking = self.selected, ranking
        if ranking.sheet:
            fits = [own.fit for own in ranking.results]
            at = fits.index(before.fit) if before and before.fit in fits else ranking.sheet.marked or 0
            self.grid.show_sheet(ranking.sheet, at)
        self.note.say(ranking.sheet.note if ranking.sheet else "")
        self.refresh()

    def _turn_to(self, view: str) -> None:
        self.message.say("")
        self.view.select(view)
        self.refresh()

    def try_all(self) -> None:
        """For a table the program chooses among them. A simulated system keeps its family, and gains runs."""
        if self.workspace.table:
            named = ("family", "sizes", "basis", "basis_size", "capacities")
            self.workspace.configure(**dict.fromkeys(named), srm_only=False)
            if not (self.workspace.project.current or self.workspace.running):
                self.workspace.run()
        else:
            tasks.compare_families(self.workspace, self.message.note, self.message.problem)
        self._turn_to("tried" if self.workspace.table else "kept")

    def keep(self) -> None:
        self._turn_to("kept")
        if self.workspace.settings.srm_only:
            self.message.problem("Runs are compared by cross-validation. Turn off “SRM only” to keep this one.")
        elif self.workspace.result and using.can_choose(self.workspace):
            self.workspace.keep([self.workspace.result])

    def use(self) -> None:
        if (run := self.selected) and self.kept:
            self.workspace.adopt(run.fit.source, run.settings, run)
            self.finished.emit()
        elif run and using.can_choose(self.workspace):
            using.use_family(self.workspace, run)

    def _rename(self) -> None:
        if self._named in self.workspace.project.runs and self.name.isModified():
            self.name.setModified(False)
            self.workspace.name_run(self._named, self.name.text())

    def _remove(self) -> None:
        if run := self.selected:
            self.workspace.remove_run(run)
