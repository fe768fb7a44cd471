"""Buttons with an icon that follows the theme."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QToolButton

from srm_gui.ui import appearance
from srm_gui.ui.widgets.basics import named


class IconButton(QToolButton):
    def __init__(self, icon: str, name: str, then: Callable[[], Any]) -> None:
        super().__init__(autoRaise=True)
        self.show_icon(icon)
        self.setIconSize(QSize(16, 16))
        self.clicked.connect(lambda: then())
        named(self, name, name)

    def show_icon(self, icon: str) -> None:
        self.icon_name = icon
        self.setIcon(appearance.icon(icon))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.show_icon(self.icon_name)


class Fold(IconButton):
    """A heading that shows or hides what is under it."""

    def __init__(self, title: str, then: Callable[[bool], Any], *, unfolded: bool = True) -> None:
        super().__init__("unfolded" if unfolded else "folded", title, self._turn)
        self.then, self.unfolded = then, unfolded
        self.setText(title)
        self.setToolTip("")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _turn(self) -> None:
        self.unfolded = not self.unfolded
        self.show_icon("unfolded" if self.unfolded else "folded")
        self.then(self.unfolded)
