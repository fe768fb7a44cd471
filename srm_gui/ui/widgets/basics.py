"""Labels, messages, lists of choices, and rows and columns of them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QPaintEvent, QPalette, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from srm_gui.report.markup import markup

AUTO = " (auto)"  # ends a choice that the program made


def tip(text: str) -> str:
    """As rich text always, so that a column named `p<n` is shown as it is, and long tips wrap."""
    return f"<qt>{'<br>'.join(map(markup, text.splitlines()))}</qt>" if text else ""


def named[W: QWidget](widget: W, name: str, help: str = "") -> W:
    """With a name for screen readers, and a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help))
    return widget


def _box(
    direction: QBoxLayout.Direction,
    *parts: QWidget | None,
    into: QWidget | None = None,
    margin: int = 0,
    spacing: int = 6,
    stretch: int | None = None,
) -> QWidget:
    """`None` is a gap that takes the spare room; or else the part numbered `stretch` does."""
    holder = into or QWidget()
    layout = QBoxLayout(direction, holder)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for at, part in enumerate(parts):
        if part is None:
            layout.addStretch(1)
        else:
            layout.addWidget(part, int(at == stretch))
    return holder


column = partial(_box, QBoxLayout.Direction.TopToBottom)
row = partial(_box, QBoxLayout.Direction.LeftToRight)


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


def link(text: str, then: Callable[[], Any], help: str = "") -> QPushButton:
    """A button that looks like a link, for a small step within a text."""
    made = button(text, then, help)
    made.setProperty("link", True)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def primary(text: str, then: Callable[[], Any], help: str = "") -> QPushButton:
    """The button that the user most likely came for."""
    made = button(text, then, help)
    made.setProperty("primary", True)
    return made


def literal(text: str, most: int = 60) -> str:
    """A user's text for a button or a menu, where & would mark a key."""
    short = text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
    return short.replace("&", "&&")


class Card(QFrame):
    """A sheet of paper on the window, for what should be read first."""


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
        self.setText(tip(text.replace("λ = ", "λ\u00a0=\u00a0")))  # a penalty stays on one line
        if self.parent() or not text:
            self.setVisible(bool(text))


class Line(Label):
    """A name on one line, shortened in its middle where it has no room."""

    def say(self, text: str) -> None:
        self.words = text
        self.setWordWrap(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(tip(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, self.width() - 2)))
        self.setToolTip(tip(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(self.words)


class Message(Label):
    """A problem or a note, in place. Translucent colours suit both themes."""

    def __init__(self) -> None:
        super().__init__()
        self._colour = ""

    def problem(self, text: str) -> None:
        self._show(text, "213, 60, 30", "✕")

    def caution(self, text: str) -> None:
        self._show(text, "225, 160, 0", "⚠")

    def note(self, text: str) -> None:
        self._show(text, "40, 140, 210")

    def _show(self, text: str, colour: str, sign: str = "") -> None:
        if text and colour != self._colour:
            self._colour = colour
            self.setStyleSheet(
                f"Message {{ background: rgba({colour}, 36); border-left: 3px solid rgb({colour}); "
                "padding: 4px; color: palette(text) }"
            )
        self.say(text)
        if text and sign:  # for those who cannot tell the colours apart
            self.setText(tip(f"{sign} {text}"))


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

    def showPopup(self) -> None:
        """As wide as its longest choice, within reason."""
        wanted = self.view().sizeHintForColumn(0) + 30
        self.view().setMinimumWidth(min(wanted, 40 * self.fontMetrics().height()))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A choice that is too long ends in an ellipsis, where Qt would cut it through a letter."""
        painter, look = QStylePainter(self), QStyleOptionComboBox()
        self.initStyleOption(look)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, look)
        text, room, metrics = look.currentText, self.width() - 28, self.fontMetrics()
        if text.endswith(AUTO) and metrics.horizontalAdvance(text) > room:  # grey says the same, as in a field
            text = text.removesuffix(AUTO)
            painter.setPen(grey := self.palette().color(QPalette.ColorRole.PlaceholderText))
            look.palette.setColor(QPalette.ColorRole.ButtonText, grey)
        look.currentText = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, look)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():  # scrolling past a setting must not change it
            super().wheelEvent(event)
        else:
            event.ignore()
