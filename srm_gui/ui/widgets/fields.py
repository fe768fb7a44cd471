"""The controls that hold a setting's value."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QSizePolicy

from srm_gui.errors import InputError
from srm_gui.study.setup.options import Option
from srm_gui.study.setup.value_types import Whole
from srm_gui.ui.widgets.basics import literal

UNSET = object()


class TextField(QLineEdit):
    """Takes what is typed as it is, with either decimal mark. A spin box would silently change it."""

    def __init__(self, declared: Option, then: Callable[[Any], None], complain: Callable[[str], None]) -> None:
        super().__init__(maxLength=100_000)
        self.declared, self.then, self.complain = declared, then, complain
        self.value: Any = UNSET
        self.editingFinished.connect(self.commit)

    def show_value(self, value: Any, settled: Any) -> None:
        kind = self.declared.kind
        self.setPlaceholderText(
            (self.declared.unset or "automatic") if settled in (None, "") else kind.show(settled)
        )
        if value != self.value:  # else the user may be typing, or mending a mistake
            self.value = value
            self.setText("" if value is None else kind.show(value))
            self.setCursorPosition(0)
            self.complain("")

    def commit(self) -> bool:
        try:
            value = self.declared.clean(self.text().strip())
        except InputError as error:
            self.complain(str(error))
            return False
        self.complain("")
        if self.isModified():
            self.setText(self.text())  # which ends the field's own history of edits
        if not self.text().strip() and value is not None:
            self.setText(self.declared.kind.show(value))
        if self.value is not UNSET and value != self.value:
            self.value = value
            self.then(value)
        return True

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Undo and Redo are the project's. A line edit would claim their keys.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if step and isinstance(self.declared.kind, Whole):
            with suppress(InputError):
                start = self.declared.clean(self.text().strip() or self.placeholderText()) or 0
                self.setText(str(self.declared.clean(start + step)))
                self.commit()
        else:
            super().keyPressEvent(event)


class Ticks(QPushButton):
    """Any number of the names on offer, ticked in a menu."""

    def __init__(self, then: Callable[[tuple[str, ...] | None], None]) -> None:
        super().__init__()
        self.then = then
        self.names: Sequence[str] = ()
        self.ticked: tuple[str, ...] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setStyleSheet("QPushButton { text-align: left; padding: 3px 5px } QMenu { menu-scrollable: 1 }")
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self.list_names)

    def show_value(self, ticked: Sequence[str], names: Sequence[str]) -> None:
        self.ticked, self.names = tuple(ticked), list(dict.fromkeys([*names, *ticked]))
        self.setText(literal(ticked[0], 18) if len(ticked) == 1 else f"{len(ticked)} ticked" if ticked else "None")

    def list_names(self) -> None:
        self.menu().clear()
        for name in self.names:
            action = self.menu().addAction(literal(name), partial(self.toggle_name, name))
            action.setCheckable(True)
            action.setChecked(name in self.ticked)

    def toggle_name(self, name: str) -> None:
        wanted = set(self.ticked) ^ {name}
        self.then(tuple(own for own in self.names if own in wanted) or None)
