"""What a calibration, an assay, a decay, spectra or a designed experiment is judged by."""

from srm_gui.report.content import Block, Text
from srm_gui.ui.latest import Latest
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.pages.stack import Stack, drawn
from srm_gui.ui.widgets.basics import column
lazy from srm_gui.report import laboratory


class LaboratoryPage(Page):
    title, keys = "Laboratory", "Ctrl+L"

    def label(self) -> str:
        return laboratory.title(self.workspace.result) if self.workspace.result else ""

    @property
    def plot(self) -> Plot:  # type: ignore[override]
        return self.stack.plot

    def build(self) -> None:
        self.stack = Stack(self.services, "The laboratory's figures")
        show = self.stack.show_blocks
        self.parts = Latest(self.workspace.runner, show, lambda cause: show([Text(cause)]))
        column(self.stack, into=self, margin=6)

    def refresh(self) -> None:
        project, result, k = self.workspace.project, self.workspace.result, self.workspace.shown

        def work() -> list[Block]:
            return drawn(laboratory.parts(result, k, project.new_rows, project.inverse)) if result else []

        self.parts.ask((result and result.fit, k, project.new_rows, project.inverse), work)
        self.stack.redraw()
