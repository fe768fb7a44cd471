"""The commands, as menus and a toolbar."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QToolButton

from srm_gui.ui import actions, appearance, profile
from srm_gui.ui.actions import Command, Commands
from srm_gui.ui.widgets.fields import TextField

# Each tool's icon is named as its text is.
TOOLBAR = (
    {"Open": "Open", "Examples": actions.EXAMPLE, "Save": "Save"},
    {"Undo": "Undo", "Redo": "Redo"},
    {"Run": "Run", "Predict": "Predict"},
    {"Report": "Report", "Export": actions.EXPORTS},
    {"Manual": "Manual"},
)


class Menus:
    def __init__(self, window: QMainWindow, commands: Commands) -> None:
        self.window, self.services = window, commands.services
        self.menus: dict[str, QMenu] = {}
        self.actions: dict[str, tuple[QAction, Command]] = {}
        self.tools: dict[str, QAction] = {}
        for command in commands:
            menu = self._menu(command.menu)
            if command.text:
                action = menu.addAction(command.text)
                action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
                action.triggered.connect(partial(self._trigger, command))
                self.actions[command.text.replace("&", "").rstrip("…")] = action, command
            elif not menu.isEmpty():
                menu.addSeparator()
        self.examples = self.menus[actions.EXAMPLE]
        self.menus[actions.RECENT].aboutToShow.connect(self._list_recent)
        self._list_themes()
        self._toolbar()
        self._show_icons()
        self.services.workspace.changed.connect(self.refresh)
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

    def set_theme(self, choice: str) -> None:
        profile.preferences().setValue("theme", choice)
        appearance.apply(choice, self.window)
        self._show_icons()
        self.services.workspace.changed.emit()

    def _list_recent(self) -> None:
        menu = self.menus[actions.RECENT]
        menu.clear()
        for path in profile.recent_files():
            menu.addAction(path.replace("&", "&&"), partial(self.services.opener.open, Path(path)))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _list_themes(self) -> None:
        menu = self.menus[actions.THEME]
        group = QActionGroup(menu)
        for choice, text in appearance.CHOICES.items():
            action = group.addAction(menu.addAction(text, partial(self.set_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == profile.preferences().value("theme", "system"))

    def _toolbar(self) -> None:
        bar = self.window.addToolBar("Toolbar")
        bar.setObjectName("Toolbar")
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in TOOLBAR:
            if self.tools:
                bar.addSeparator()
            for text, name in group.items():
                self.tools[text] = action = self.menus[name].menuAction() if name in self.menus else self[name]
                action.setIconVisibleInMenu(False)
                action.setToolTip(f"{text}  {action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}")
                bar.addAction(action)
                if isinstance(button := bar.widgetForAction(action), QToolButton):
                    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _show_icons(self) -> None:
        for text, action in self.tools.items():
            action.setIcon(appearance.icon(text.lower()))
