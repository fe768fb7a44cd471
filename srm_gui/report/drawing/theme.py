"""Colours. The inks follow Okabe and Ito's set, which colour-blind readers can tell apart."""

from dataclasses import dataclass

from PySide6.QtGui import QColor


@dataclass(frozen=True)
class Theme:
    paper: str
    text: str
    muted: str
    grid: str
    inks: tuple[str, ...]
    density: float = 1.0  # screen pixels to a pixel of layout; pyqtgraph's pens count the former

    def colour(self, ink: int | str, alpha: int = 255) -> QColor:
        colour = QColor(getattr(self, ink) if isinstance(ink, str) else self.inks[ink % len(self.inks)])
        colour.setAlpha(alpha)
        return colour


LIGHT = Theme(
    "#ffffff", "#1f2328", "#667080", "#d5d9de",
    ("#0072b2", "#d55e00", "#009e73", "#a34d86", "#b07a00", "#3d9fd6", "#4d4d4d", "#7a5fd0"),
)  # fmt: skip
DARK = Theme(
    "#1c1f24", "#e4e7eb", "#9aa4b1", "#3f454e",
    ("#56b4e9", "#f2853f", "#2cc79b", "#dd93bd", "#e6b422", "#a8d8f5", "#c8c8c8", "#ab95f0"),
)  # fmt: skip
