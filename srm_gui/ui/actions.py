"""All that the menus and the toolbar can do, as a list of records."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtWidgets import QApplication, QWidget

from srm_gui.assets import RESOURCES
from srm_gui.report.export import REPORTS
from srm_gui.study.examples import EXAMPLES
from srm_gui.ui import rows, using
from srm_gui.ui.dialogs import asking
from srm_gui.ui.docks import Docks
from srm_gui.ui.pages.experiment import ExperimentPage
from srm_gui.ui.pages.families import FamiliesPage
from srm_gui.ui.pages.planner import PlannerPage
from srm_gui.ui.pages.predict import PredictPage
from srm_gui.ui.pages.tabs import Tabs
from srm_gui.ui.panels.footer import Footer
from srm_gui.ui.services import Services
from srm_gui.version import VERSION
lazy from srm_gui.ui.dialogs.manual import Manual
lazy from srm_gui.ui.dialogs.report import ReportDialog

EXPORT = RESOURCES / "absorbance.csv"
ABOUT = (
    f"srm-gui {VERSION}\n\nHow complex should my model be, and how sure can I be?\n\n"
    "Its theorems are those of P. Klęsk (2010). It is built on Qt and PySide6, under the LGPL version 3, "
    "and on pyqtgraph, NumPy, SciPy, pandas, scikit-learn and LightGBM. It never uses the network."
)
FILE, EDIT, VIEW, ANALYSIS, HELP = "&File", "&Edit", "&View", "&Analysis", "&Help"
RECENT, EXAMPLE, EXPORTS, THEME = f"{FILE}/Open &recent", f"{FILE}/E&xamples", f"{FILE}/&Export", f"{VIEW}/&Theme"


@dataclass(frozen=True)
class Command:
    menu: str  # a path, such as File/Export
    text: str = ""  # empty for a separator
    then: Callable[[], Any] = lambda: None
    keys: str = ""
    enabled: Callable[[], object] = lambda: True


class Commands:
    def __init__(self, window: QWidget, services: Services, tabs: Tabs, docks: Docks, footer: Footer) -> None:
        self.window, self.services, self.workspace = window, services, services.workspace
        self.tabs, self.docks, self.footer = tabs, docks, footer
        self.manual: Manual | None = None

    def __iter__(self) -> Iterator[Command]:
        for menu in (self._file, self._edit, self._view, self._analysis):
            yield from menu()
        yield Command(HELP, "&Manual", self.show_manual, "F1")
        yield Command(HELP, "&About srm-gui", partial(asking.tell, self.window, "About srm-gui", ABOUT))

    def has_result(self) -> bool:
        return self.workspace.result is not None

    def show_manual(self) -> None:
        self.manual = self.manual or Manual(self.window)
        self.manual.show()
        self.manual.raise_()

    def ask_report(self) -> None:
        page = self.tabs.page
        if isinstance(page, PredictPage) and page.inverse:  # signals that were typed, but not yet entered
            page.card.add()
        ReportDialog(self.window, self.workspace, self.services.exporter.report).open()

    def copy(self) -> None:
        focus = QApplication.focusWidget()
        (focus if focus and hasattr(focus, "copy") else self.tabs.page.plot).copy()

    def paste(self) -> None:
        """Cells pasted on the page of predictions are rows to predict for, not another table to analyse."""
        page = self.tabs.page
        if isinstance(page, PredictPage) and self.has_result():
            page.paste()
        else:
            self.services.opener.paste()

    def _file(self) -> Iterator[Command]:
        opener, exporter = self.services.opener, self.services.exporter
        yield Command(FILE, "&Open…", opener.choose, "Ctrl+O")
        yield Command(RECENT)
        for example in EXAMPLES:
            yield Command(EXAMPLE, example.label, partial(opener.open_example, example))
        yield Command(EXAMPLE, "An instrument's export (simulated)", partial(opener.open, EXPORT))
        preview = partial(opener.reread, preview=True)
        yield Command(FILE, "&Import options…", preview, "Ctrl+I", lambda: opener.rereadable)
        yield Command(FILE, "Re&load the table", opener.reread, "Ctrl+Shift+R", lambda: opener.rereadable)
        yield Command(FILE)
        yield Command(FILE, "&Save", opener.save, "Ctrl+S")
        yield Command(FILE, "Save &as…", partial(opener.save, ask=True), "Ctrl+Shift+S")
        yield Command(FILE)
        yield Command(FILE, "Re&port…", self.ask_report, "Ctrl+P", self.has_result)
        for suffix, label in {**REPORTS, ".html": "HTML"}.items():
            yield Command(
                EXPORTS, f"Report as &{label}…", partial(exporter.report, suffix), enabled=self.has_result
            )
        yield Command(EXPORTS, "This &figure…", lambda: self.tabs.page.plot.export(), "Ctrl+E")
        yield Command(EXPORTS, "All &tables as a workbook…", exporter.tables, enabled=self.has_result)
        yield Command(FILE)
        yield Command(FILE, "&Quit", self.window.close, "Ctrl+Q")

    def _edit(self) -> Iterator[Command]:
        workspace = self.workspace
        yield Command(EDIT, "&Undo", workspace.undo, "Ctrl+Z", lambda: workspace.past)
        yield Command(EDIT, "&Redo", workspace.redo, "Ctrl+Shift+Z; Ctrl+Y", lambda: workspace.future)
        yield Command(EDIT)
        yield Command(EDIT, "&Copy", self.copy, "Ctrl+C")
        yield Command(EDIT, "Copy this &figure", lambda: self.tabs.page.plot.copy(), "Ctrl+Shift+C")
        yield Command(EDIT, "&Paste a table", self.paste, "Ctrl+V")
        yield Command(EDIT)
        yield Command(
            EDIT,
            "E&xclude the selected rows…",
            self.footer.ask_reason,
            "Del",
            lambda: workspace.table and workspace.selected_rows,
        )
        yield Command(
            EDIT,
            "&Include all rows again",
            lambda: workspace.include_rows(rows.exclusions(workspace.settings)),
            enabled=lambda: workspace.settings.exclude,
        )

    def _view(self) -> Iterator[Command]:
        for page in self.tabs.pages:
            yield Command(VIEW, page.title, partial(self.tabs.turn_to, type(page)), page.keys, page.label)
        yield Command(VIEW)
        for number, name in enumerate(self.docks.by_name, 1):
            yield Command(VIEW, f"{name} panel", partial(self.docks.focus, name), f"Alt+{number}")
        yield Command(VIEW, "Reset the &layout", self.docks.reset)
        yield Command(THEME)

    def _analysis(self) -> Iterator[Command]:
        workspace, turn_to = self.workspace, self.tabs.turn_to

        def step(by: int) -> None:
            workspace.show_position(workspace.shown + by)

        yield Command(ANALYSIS, "&Run", workspace.run, "F5; Ctrl+R")
        yield Command(ANALYSIS, "&Cancel", workspace.runner.cancel_visible, "Esc")
        yield Command(ANALYSIS)
        yield Command(ANALYSIS, "&Simpler model", partial(step, -1), "Alt+Left", self.has_result)
        yield Command(ANALYSIS, "&More complex model", partial(step, 1), "Alt+Right", self.has_result)
        yield Command(
            ANALYSIS,
            "&Use this model",
            lambda: using.use(workspace, workspace.shown),
            "Ctrl+U",
            partial(using.can_choose, workspace),
        )
        yield Command(
            ANALYSIS,
            "Use the rec&ommended model",
            workspace.use_model,
            "Ctrl+Shift+U",
            lambda: workspace.settings.use or workspace.settings.use_family,
        )
        yield Command(ANALYSIS)
        yield Command(
            ANALYSIS,
            "&Predict for a table…",
            lambda: turn_to(PredictPage).choose_table(),
            "Ctrl+Shift+P",
            self.has_result,
        )
        yield Command(
            ANALYSIS,
            "&Keep this run",
            lambda: turn_to(FamiliesPage).keep(),
            "Ctrl+K",
            partial(using.can_choose, workspace),
        )
        yield Command(ANALYSIS, "&Try all families", lambda: turn_to(FamiliesPage).try_all(), "Ctrl+T")
        yield Command(ANALYSIS, "Start the &experiment", lambda: turn_to(ExperimentPage).start())
        yield Command(ANALYSIS, "Compute the &learning curve", lambda: turn_to(PlannerPage).draw_curve())
