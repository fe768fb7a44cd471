"""Figures, sheets and sentences, one under another, as a report has them."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from srm_gui.report.content import Block, Figure, Sheet, Text
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import Label
from srm_gui.ui.widgets.parts import TitledSheet


def drawn(parts: Iterable[Block | Callable[[], Figure | None] | None]) -> list[Block]:
    """The parts with their figures made, which is work for another thread."""
    return [block for part in parts if (block := part() if callable(part) else part) is not None]


class Stack(QScrollArea):
    """Its widgets are reused, so that stepping through the models keeps the place."""

    def __init__(self, services: Services, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.services = services
        self.setWidget(content := QWidget())
        self.box = QVBoxLayout(content)
        self.box.setContentsMargins(0, 0, 4, 0)
        self.box.setSpacing(10)
        self.box.addStretch(1)
        self.blocks: Sequence[Block] = ()
        self.plots = [Plot(services, name, scrolls=True)]
        self.sheets: list[TitledSheet] = []
        self.labels: list[Label] = []
        self.box.insertWidget(0, self.plots[0])
        self.plots[0].hide()

    @property
    def plot(self) -> Plot:
        """The one that the user last clicked, or else the first."""
        return next((plot for plot in self.plots if plot.hasFocus()), self.plots[0])

    def show_blocks(self, blocks: Sequence[Block] | None) -> None:
        self.blocks = blocks = blocks or ()
        figures = [block for block in blocks if isinstance(block, Figure)]
        sheets = [block for block in blocks if isinstance(block, Sheet)]
        texts = [block for block in blocks if isinstance(block, Text)]
        self.plots += [
            Plot(self.services, self.accessibleName(), scrolls=True) for _ in figures[len(self.plots) :]
        ]
        self.sheets += [TitledSheet(self.services.exporter.sheet) for _ in sheets[len(self.sheets) :]]
        self.labels += [Label() for _ in texts[len(self.labels) :]]
        widgets: dict[int, QWidget] = {}
        for own, pool in ((figures, self.plots), (sheets, self.sheets), (texts, self.labels)):
            widgets |= dict(zip(map(id, own), pool, strict=False))
            for spare in pool[len(own) :]:
                spare.hide()
        for at, block in enumerate(blocks):
            if self.box.indexOf(widget := widgets[id(block)]) != at:
                self.box.insertWidget(at, widget)
            widget.show()
        for sheet, titled in zip(sheets, self.sheets, strict=False):
            titled.show_sheet(sheet)
        for text, label in zip(texts, self.labels, strict=False):
            label.say(text.text)
        for at, plot in enumerate(self.plots):
            plot.show_made(figures[at] if at < len(figures) else None)
        self._fit_plots()

    def redraw(self) -> None:
        """After a change of theme, of captions or of the selected rows."""
        for plot in self.plots:
            plot.redraw()

    def _fit_plots(self) -> None:
        for plot in self.plots:
            if plot.figure:
                wanted = round(plot.figure.shape * self.width())
                plot.setFixedHeight(max(min(wanted, self.height() - 40), 240))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_plots()
