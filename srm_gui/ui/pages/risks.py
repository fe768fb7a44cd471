"""The risk curves."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton

from srm_gui.report.plots import risks
from srm_gui.ui.pages.page import NO_RESULT, Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, column, named, outlined, row

TOGGLES = {
    "densities": (
        "Densities",
        "Lay the densities (25) of the true risks over the curve, as in the paper's Figure 2.",
    ),
    "intervals": ("Intervals", "Show the intervals (53) for the true risks; for hold-out, its band over all k."),
    "log": ("Log scale", "Put the risks on a logarithmic axis."),
}


class RisksPage(Page):
    title = "Risks"

    def build(self) -> None:
        self.plot = Plot(self.services, "Risk curves")
        self.view = Chooser("What to plot", self.update_page, {"risks": "Risks", "rules": "The other rules"})
        self.toggles = {
            name: named(outlined(QCheckBox(label)), label, text) for name, (label, text) in TOGGLES.items()
        }
        self.curves_button, menu = QPushButton("Curves"), QMenu(self)
        self.curves_button.setMenu(menu)
        self.curves = {name: menu.addAction(look.name.rsplit(" ", 1)[0]) for name, look in risks.LOOKS.items()}
        for action in self.curves.values():
            action.setCheckable(True)
            action.setChecked(True)
            action.toggled.connect(self.update_page)
        for box in self.toggles.values():
            box.toggled.connect(self.update_page)
        column(
            row(self.view, self.curves_button, *self.toggles.values(), None),
            self.plot,
            into=self,
            margin=6,
            stretch=1,
        )

    def refresh(self) -> None:
        result, rules = self.workspace.result, self.view.value == "rules"
        for control in (self.curves_button, *self.toggles.values()):
            control.setEnabled(not rules)
        for name in ("densities", "intervals"):
            self.toggles[name].setEnabled(not rules and bool(result and result.conclusions.one))
        self.curves["true"].setEnabled(bool(result and result.fit.true_risk is not None))
        hidden = frozenset(name for name, action in self.curves.items() if not action.isChecked())
        view = risks.RiskView(
            hidden,
            self.workspace.shown,
            self.workspace.centre,
            **{n: b.isChecked() for n, b in self.toggles.items()},
        )
        draw = risks.rules if rules else partial(risks.risks, view=view)
        make = partial(draw, result) if result else None
        self.plot.present((result, rules or view), make, NO_RESULT, quick=True)
