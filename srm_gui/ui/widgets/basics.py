"""Labels, messages, lists of choices, and rows and columns of them."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from srm_gui.report.markup import markup

W = TypeVar("W", bound=QWidget)


def tip(text: str) -> str:
    """As rich text always, so that a column named `p<n` is shown as it is, and long tips wrap."""
    return f"<qt>{'<br>'.join(map(markup, text.splitlines()))}</qt>" if text else ""


def named(widget: W, name: str, help: str = "") -> W:
    """With a name for screen readers, and a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help))
    return widget


def outlined(widget: W) -> W:
    """Fusion draws an empty tick box dark on dark."""
    widget.setStyleSheet("::indicator:unchecked { border: 1px solid #8a93a0; border-radius: 2px; margin: 1px }")
    return widget


def tool(text: str, help: str = "") -> QToolButton:
    made = named(QToolButton(autoRaise=True), help or text, help)
    made.setText(text)
    return made


def _box(
    direction: QBoxLayout.Direction,
    parts: tuple[QWidget | None, ...],
    into: QWidget | None,
    margin: int,
    stretch: int | None,
) -> QWidget:
    holder = into or QWidget()
    layout = QBoxLayout(direction, holder)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for at, part in enumerate(parts):
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part, int(at == stretch))
    return holder


def column(
    *parts: QWidget | None, into: QWidget | None = None, margin: int = 0, stretch: int | None = None
) -> QWidget:
    """`None` is a gap that takes the spare room; or else the part numbered `stretch` does."""
    return _box(QBoxLayout.Direction.TopToBottom, parts, into, margin, stretch)


def row(
    *parts: QWidget | None, into: QWidget | None = None, margin: int = 0, stretch: int | None = None
) -> QWidget:
    return _box(QBoxLayout.Direction.LeftToRight, parts, into, margin, stretch)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def button(text: str, then: Callable[[], Any], help: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=True)
    made.setToolTip(tip(help))
    made.clicked.connect(lambda: then())
    return made


class Label(QLabel):
    """Wrapped text that is never taken for HTML, and that takes no room when it is empty."""

    def __init__(self, text: str = "", *, scale: float = 1, bold: bool = False, muted: bool = False) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setMinimumWidth(40)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        self.setFont(font)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.words = ""
        self.say(text)

    def say(self, text: str) -> None:
        self.words = text
        self.setText(tip(text))
        if self.parent() or not text:
            self.setVisible(bool(text))


class Message(Label):
    """A problem or a note, in place. Translucent colours suit both themes."""

    def __init__(self) -> None:
        super().__init__()
        self._colour = ""

    def problem(self, text: str) -> None:
        self._show(text, "213, 60, 30")

    def caution(self, text: str) -> None:
        self._show(text, "225, 160, 0")

    def note(self, text: str) -> None:
        self._show(text, "40, 140, 210")

    def _show(self, text: str, colour: str) -> None:
        if text and colour != self._colour:
            self._colour = colour
            self.setStyleSheet(
                f"Message {{ background: rgba({colour}, 36); border-left: 3px solid rgb({colour}); "
                "padding: 4px; color: palette(text) }"
            )
        self.say(text)


class Chooser(QComboBox):
    """A list of choices with a value for each. Only the user's own choosing calls `then`."""

    def __init__(self, name: str, then: Callable[[Any], Any], choices: Mapping[Any, str] | None = None) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=8)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.choices: dict[Any, str] = {}
        self.activated.connect(lambda: then(self.value))
        if choices:
            self.offer(choices)
        else:  # its choices may be long names, which must not widen the window
            self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    @property
    def value(self) -> Any:
        return list(self.choices)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, choices: Mapping[Any, str]) -> None:
        if list(choices) == list(self.choices):
            for at, (old, new) in enumerate(zip(self.choices.values(), choices.values(), strict=True)):
                if old != new:
                    self.setItemText(at, new)
            self.choices = dict(choices)
            return
        before, self.choices = self.value, dict(choices)
        self.clear()
        self.addItems(list(choices.values()))
        self.select(before if before in choices else next(iter(choices), None))

    def select(self, value: Any) -> None:
        self.setCurrentIndex(list(self.choices).index(value) if value in self.choices else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():  # scrolling past a setting must not change it
            super().wheelEvent(event)
        else:
            event.ignore()
