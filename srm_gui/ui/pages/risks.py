"""The risk curves, and the tables behind them."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton

from srm_gui.ui.pages.page import NO_RESULT, Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, Label, column, named, row, tip
from srm_gui.ui.widgets.sheets import SheetGrid
lazy from srm_gui.report import sheets
lazy from srm_gui.report.plots import risks, structure

VIEWS = {
    "risks": "Risk curves",
    "rules": "The other rules",
    "positions": "Table of positions",
    "constants": "Bounds and deviations",
}
TABLES = {"positions": sheets.positions, "constants": sheets.constants}
TOGGLES = {
    "in_units": ("As errors", "Show errors in the target's own units, in place of their squares."),
    "log": ("Log scale", "Put the risks on a logarithmic axis."),
}
CURVES = {"cv": "Cross-validation", "empirical": "Empirical risk", "bound": "Vapnik's bound", "true": "True risk"}
OVERLAYS = {
    "densities": ("Densities of the true risks", "The densities (25), as in the paper's Figure 2."),
    "intervals": ("Intervals for the true risks", "The intervals (53); for hold-out, its band over all k."),
}


class RisksPage(Page):
    title, keys = "Risks", "Ctrl+1"

    def build(self) -> None:
        self.plot, self.view = Plot(self.services, "Risk curves"), Chooser("What to show", self.update_page, VIEWS)
        self.grid, self.note = SheetGrid("Positions", self.services.exporter.sheet), Label(muted=True)
        self.grid.row_chosen.connect(lambda index: self.workspace.show_position(index + 1))
        self._tabulated: object = None
        self.toggles = {name: named(QCheckBox(label), label, help) for name, (label, help) in TOGGLES.items()}
        self.curves_button, menu = QPushButton("Show"), QMenu(self, toolTipsVisible=True)
        self.curves_button.setMenu(menu)
        self.curves = {name: menu.addAction(label) for name, label in CURVES.items()}
        menu.addSeparator()
        self.overlays = {name: menu.addAction(label) for name, (label, _) in OVERLAYS.items()}
        for name, action in (self.curves | self.overlays).items():
            action.setCheckable(True)
            action.setChecked(name in CURVES)
            action.setToolTip(tip(OVERLAYS[name][1]) if name in OVERLAYS else "")
            action.toggled.connect(self.update_page)
        for box in self.toggles.values():
            box.toggled.connect(self.update_page)
        self.controls = row(*self.toggles.values(), self.curves_button, spacing=10)
        self.body = column(self.plot, self.grid, self.note)
        column(row(self.view, None, self.controls), self.body, into=self, margin=6, stretch=1)

    def show_view(self, name: str) -> None:
        self.view.select(name)
        self.refresh()

    def refresh(self) -> None:
        result, name = self.workspace.result, self.view.value
        tabulate = TABLES.get(name) if result else None
        self.controls.setVisible(name == "risks")
        self.plot.setVisible(tabulate is None)
        self.grid.setVisible(tabulate is not None)
        if result and tabulate:
            if self._tabulated != (result, name):
                self._tabulated = result, name
                self.grid.show_sheet(tabulate(result))
            self.grid.select_row(self.workspace.shown - 1)
        self.note.say(self.grid.sheet.note if tabulate and self.grid.sheet else "")
        for action in self.overlays.values():
            action.setEnabled(bool(result and result.conclusions.one))
        self.curves["true"].setVisible(bool(result and result.fit.true_risk is not None))
        self.toggles["in_units"].setVisible(bool(result and risks.has_units(result)))
        view = risks.RiskView(
            hidden=frozenset(own for own, action in self.curves.items() if not action.isChecked()),
            shown=self.workspace.shown,
            centre=self.workspace.centre,
            **{own: action.isChecked() for own, action in self.overlays.items()},
            **{own: box.isChecked() for own, box in self.toggles.items()},
        )
        draw = structure.rules if name == "rules" else partial(risks.risks, view=view)
        basis = result, name if name == "rules" else view
        self.plot.present(basis, partial(draw, result) if result else None, NO_RESULT, quick=True)
