"""The menus and the toolbar, as a list of records."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from srm_gui.assets import RESOURCES
from srm_gui.report.export import REPORTS
from srm_gui.study.examples import EXAMPLES
from srm_gui.ui import appearance, profile
from srm_gui.ui.dialogs import asking, predictions
from srm_gui.ui.pages.compare import ComparePage
from srm_gui.ui.pages.experiment import ExperimentPage
from srm_gui.ui.pages.planner import PlannerPage
from srm_gui.ui.widgets.basics import tool
from srm_gui.ui.widgets.form import TextField
from srm_gui.version import VERSION

if TYPE_CHECKING:
    from srm_gui.ui.window import Window

EXPORT = RESOURCES / "absorbance.csv"
ABOUT = (
    f"srm-gui {VERSION}\n\nHow complex should my model be, and how sure can I be?\n\n"
    "Its theorems are those of P. Klęsk (2010). It is built on Qt and PySide6, under the LGPL version 3, "
    "and on pyqtgraph, NumPy, SciPy, pandas and scikit-learn. It never uses the network."
)


@dataclass(frozen=True)
class Command:
    menu: str  # a path, such as File/Export
    text: str  # empty for a separator
    then: Callable[[], Any] = lambda: None
    keys: str = ""
    enabled: Callable[[], object] = lambda: True


def commands(window: "Window") -> list[Command]:
    workspace, opener, exporter = window.workspace, window.services.opener, window.services.exporter
    file, export, edit, view, analysis = "&File", "&File/&Export", "&Edit", "&View", "&Analysis"

    def has_result() -> bool:
        return workspace.result is not None

    def copy() -> None:
        focus = QApplication.focusWidget()
        (focus if focus and hasattr(focus, "copy") else window.page.plot).copy()

    return [
        Command(file, "&Open…", opener.choose, "Ctrl+O"),
        Command(f"{file}/Open &recent", ""),
        *(
            Command(f"{file}/E&xamples", example.label, partial(opener.open_example, example))
            for example in EXAMPLES
        ),
        Command(f"{file}/E&xamples", "An instrument's export (simulated)", partial(opener.open, EXPORT)),
        Command(
            file, "&Import options…", partial(opener.reread, preview=True), "Ctrl+I", lambda: opener.rereadable
        ),
        Command(file, "Re&load the table", opener.reread, "Ctrl+Shift+R", lambda: opener.rereadable),
        Command(file, ""),
        Command(file, "&Save", opener.save, "Ctrl+S"),
        Command(file, "Save &as…", partial(opener.save, ask=True), "Ctrl+Shift+S"),
        *(
            Command(
                export,
                f"Report as &{label}…",
                partial(exporter.report, suffix),
                "Ctrl+P" * (suffix == ".pdf"),
                has_result,
            )
            for suffix, label in {**REPORTS, ".html": "HTML"}.items()
        ),
        Command(export, "This &figure…", lambda: window.page.plot.export(), "Ctrl+E"),
        Command(export, "All &tables as a workbook…", exporter.tables, "", has_result),
        Command(file, ""),
        Command(file, "&Quit", window.close, "Ctrl+Q"),
        Command(edit, "&Undo", workspace.undo, "Ctrl+Z", lambda: workspace.past),
        Command(edit, "&Redo", workspace.redo, "Ctrl+Shift+Z; Ctrl+Y", lambda: workspace.future),
        Command(edit, ""),
        Command(edit, "&Copy", copy, "Ctrl+C"),
        Command(edit, "Copy this &figure", lambda: window.page.plot.copy(), "Ctrl+Shift+C"),
        Command(edit, "&Paste a table", opener.paste, "Ctrl+V"),
        *(
            Command(view, page.title, partial(window.turn_to, type(page)), f"Ctrl+{at}")
            for at, page in enumerate(window.pages, 1)
        ),
        Command(view, ""),
        *(
            Command(view, f"{name} panel", partial(window.focus_dock, name), f"Alt+{at}")
            for at, name in enumerate(window.docks, 1)
        ),
        Command(view, "Reset the &layout", window.reset_layout),
        Command(f"{view}/&Theme", ""),
        Command(analysis, "&Run", workspace.run, "F5; Ctrl+R"),
        Command(analysis, "&Cancel", workspace.runner.cancel_visible, "Esc"),
        Command(analysis, ""),
        Command(
            analysis,
            "&Simpler model",
            lambda: workspace.show_position(workspace.shown - 1),
            "Alt+Left",
            has_result,
        ),
        Command(
            analysis,
            "&More complex model",
            lambda: workspace.show_position(workspace.shown + 1),
            "Alt+Right",
            has_result,
        ),
        Command(
            analysis,
            "&Predict for a table…",
            partial(predictions.predict, window, window.services),
            "Ctrl+Shift+P",
            has_result,
        ),
        Command(analysis, ""),
        Command(
            analysis,
            "&Keep this run",
            lambda: window.turn_to(ComparePage).keep(),
            "Ctrl+K",
            lambda: workspace.project.current,
        ),
        Command(analysis, "&Try all families", lambda: window.turn_to(ComparePage).try_all(), "Ctrl+T"),
        Command(analysis, "Start the &experiment", lambda: window.turn_to(ExperimentPage).start()),
        Command(analysis, "Compute the &learning curve", lambda: window.turn_to(PlannerPage).draw_curve()),
        Command("&Help", "&Manual", window.show_manual, "F1"),
        Command("&Help", "&About srm-gui", partial(asking.tell, window, "About srm-gui", ABOUT)),
    ]


class Menus:
    def __init__(self, window: "Window") -> None:
        self.window = window
        self.menus: dict[str, QMenu] = {}
        self.actions: dict[str, tuple[QAction, Command]] = {}
        for command in commands(window):
            menu = self._menu(command.menu)
            if command.text:
                action = menu.addAction(command.text)
                action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
                action.triggered.connect(partial(self._trigger, command))
                self.actions[command.text.replace("&", "").rstrip("…")] = action, command
            elif not menu.isEmpty():
                menu.addSeparator()
        self.menus["&File/Open &recent"].aboutToShow.connect(self._list_recent)
        self._list_themes()
        self._toolbar()
        window.workspace.changed.connect(self.refresh)
        self.refresh()

    def __getitem__(self, name: str) -> QAction:
        return self.actions[name][0]

    def _menu(self, path: str) -> QMenu:
        if path not in self.menus:
            above, _, title = path.rpartition("/")
            self.menus[path] = (self._menu(above) if above else self.window.menuBar()).addMenu(title)
        return self.menus[path]

    def _trigger(self, command: Command, _checked: bool = False) -> None:
        # What was typed but not entered belongs to the work that is about to be run or saved.
        if isinstance(field := QApplication.focusWidget(), TextField) and command.keys != "Esc":
            field.commit()
        command.then()

    def refresh(self) -> None:
        for action, command in self.actions.values():
            action.setEnabled(bool(command.enabled()))

    def _list_recent(self) -> None:
        menu = self.menus["&File/Open &recent"]
        menu.clear()
        for path in profile.recent_files():
            menu.addAction(path.replace("&", "&&"), partial(self.window.services.opener.open, Path(path)))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _list_themes(self) -> None:
        menu = self.menus["&View/&Theme"]
        group = QActionGroup(menu)
        for choice, text in appearance.CHOICES.items():
            action = group.addAction(menu.addAction(text, partial(self.window.set_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == profile.preferences().value("theme", "system"))

    def _toolbar(self) -> None:
        bar = self.window.addToolBar("Toolbar")
        bar.setObjectName("Toolbar")
        bar.setMovable(False)
        for names in (("Open", "Save"), ("Undo", "Redo"), ("Run", "Try all families", "Predict for a table")):
            bar.addActions([self[name] for name in names])
            bar.addSeparator()
        bar.addAction(self["Report as PDF"])
        export = tool("Export ")
        export.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        export.setMenu(self.menus["&File/&Export"])
        bar.addWidget(export)
