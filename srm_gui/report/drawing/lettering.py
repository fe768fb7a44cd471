"""Text in figures."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QGuiApplication, QPainter

from srm_gui.report.markup import pieces


def font(size: int = 12, *, bold: bool = False) -> QFont:
    """Sized in pixels and unhinted, so that a figure is laid out alike on every device."""
    made = QFont(QGuiApplication.font())
    made.setPixelSize(size)
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    for ligatures in ("liga", "clig", "dlig"):  # text copied from a PDF would lose their letters
        made.setFeature(QFont.Tag(ligatures), 0)
    return made


def write(painter: QPainter, at: QPointF, text: str, face: QFont, colour: QColor) -> None:
    """One line from its baseline, with the symbols' subscripts lowered."""
    painter.setPen(colour)
    for part, low in pieces(text):
        own = font(round(0.75 * face.pixelSize()), bold=face.bold()) if low else face
        painter.setFont(own)
        painter.drawText(at + QPointF(0, 2.5 if low else 0), part)
        at = at + QPointF(QFontMetricsF(own).horizontalAdvance(part), 0)


def in_two(text: str) -> list[str]:
    """Broken at the blank nearest to its middle, if it has one."""
    blanks = [at for at, sign in enumerate(text) if sign == " "]
    at = min(blanks, key=lambda at: abs(at - len(text) / 2), default=None)
    return [text] if at is None else [text[:at], text[at + 1 :]]
