"""Which inputs matter, and what each does to the prediction."""

from functools import partial

from srm_gui.ui.pages.page import NO_RESULT, Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, column, row
lazy from srm_gui.report.plots import effects

AT_ONCE, MOST = 6, 60
IMPORTANCE = -1  # the other views are known by their first input
NO_IMPORTANCE = "No input changes this model's error on held-out rows, or too few rows were held out to tell."


class EffectsPage(Page):
    title, keys = "Effects", "Ctrl+5"

    @property
    def inputs(self) -> int:
        result = self.workspace.result
        return len(result.fit.models.encoding.inputs) if result else 0

    def label(self) -> str:
        """A lone input's effect is the model's own curve, and spectra have their coefficients."""
        result = self.workspace.result
        return self.title if result and self.inputs > 1 and result.fit.wavelengths is None else ""

    def build(self) -> None:
        self.plot, self.view = (
            Plot(self.services, "The inputs' effects"),
            Chooser("What to plot", self.update_page),
        )
        column(row(self.view, None, stretch=0), self.plot, into=self, margin=6, stretch=1)

    def refresh(self) -> None:
        result, k, count = self.workspace.result, self.workspace.shown, self.inputs
        views = {IMPORTANCE: "Importance of the inputs"}
        for first in range(0, min(count, MOST), AT_ONCE):
            last = min(first + AT_ONCE, count)
            which = f"inputs {first + 1} to {last}" if last > first + 1 else f"input {last}"
            views[first] = f"Effect of {which}, by importance" if count > AT_ONCE else "Effect of each input"
        self.view.offer(views)
        if result is None:
            self.plot.present(None, None, NO_RESULT)
        elif (first := self.view.value) == IMPORTANCE:
            self.plot.present((result.fit, k), partial(effects.importance, result, k), NO_IMPORTANCE)
        else:
            self.plot.present((result.fit, k, first), partial(effects.effects, result, k, first, AT_ONCE))
