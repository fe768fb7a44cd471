"""Planning: the theorems' accuracy, the learning curve, and the held-out share."""

from dataclasses import replace
from functools import partial
from typing import Any

from srm_gui.study.experiments.plan import Plan
from srm_gui.ui import tasks
from srm_gui.ui.pages.page import NO_RESULT, Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, Label, Message, button, column, row
from srm_gui.ui.widgets.form import Form
from srm_gui.ui.widgets.sheets import SheetGrid
lazy from srm_gui.report import catalogue, trials
lazy from srm_gui.report.plots import bench

VIEWS = {
    "planner": "How many rows and folds the theorems need",
    "learning": "Learning curve: what more rows would bring",
    "holdout": "What share to hold out",
}
NO_CURVE = "The learning curve repeats the current analysis on samples of six sizes."
STALE = "The curve that you computed was of an earlier analysis. Press Compute for this one."
HOLDOUT = (
    "Hold-out validation chooses nearly as well as SRM, the more so the more rows it holds out; "
    "but those rows are lost to the fit. Both bounds are for the worst case."
)


class PlannerPage(Page):
    title, keys, has_footer = "Planner", "Ctrl+9", False

    def build(self) -> None:
        self.view, self.plot = (
            Chooser("What to plan", self.update_page, VIEWS),
            Plot(self.services, "The planner's figure"),
        )
        self.form, self.advice, self.message = (
            Form(Plan, ["rows", "folds", "error"], self._replan),
            Label(),
            Message(),
        )
        self.compute = button("Compute", self.draw_curve, "Twenty repetitions at each of six sample sizes.")
        self.grid = SheetGrid("Learning curve", self.services.exporter.sheet, 6)
        self._curve: object = None
        parts = row(self.view, self.compute, None), self.form, self.advice, self.message, self.plot, self.grid
        column(*parts, into=self, margin=6, stretch=4)

    def _replan(self, **changes: Any) -> None:
        self.workspace.edit(plan=replace(catalogue.plan_of(self.workspace.project), **changes))

    def draw_curve(self) -> None:
        self.view.select("learning")
        self.message.say("")
        self.refresh()
        tasks.draw_learning_curve(self.workspace, self.message.problem)

    def refresh(self) -> None:
        project, view = self.workspace.project, self.view.value
        plan, result = catalogue.plan_of(project), project.result
        curve = project.current_curve if project.current else None
        self.form.setVisible(view == "planner")
        self.compute.setVisible(view == "learning")
        self.grid.setVisible(view == "learning" and curve is not None)
        if view == "planner":
            self.form.show_values(plan)
            self.advice.say(trials.advice(plan))
            self.plot.present(plan, partial(bench.approximation, plan), quick=True)
        elif view == "holdout":
            self.advice.say(HOLDOUT)
            self.plot.present(
                result, partial(bench.holdout_share, result) if result else None, NO_RESULT, quick=True
            )
        else:
            self.advice.say(trials.curve_conditions(curve) if curve else STALE if project.curve else "")
            self.plot.present(
                ("curve", curve), partial(bench.learning, curve) if curve else None, NO_CURVE, quick=True
            )
            if curve and curve is not self._curve:
                self._curve = curve
                self.grid.show_sheet(trials.learning(curve))
