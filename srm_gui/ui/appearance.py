"""Light and dark."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from srm_gui.report.drawing.theme import DARK, LIGHT, Theme

Role = QPalette.ColorRole
CHOICES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def apply(choice: str) -> None:
    system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = choice == "dark" or (choice == "system" and system_dark)
    theme = DARK if dark else LIGHT
    window, button, stripe = ("#282c33", "#363b44", "#22262c") if dark else ("#f1f3f5", "#f7f8fa", "#f6f8fa")
    palette = QPalette(QColor(button), QColor(window))
    colours = {
        (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText): theme.text,
        (Role.Base, Role.ToolTipBase): theme.paper,
        (Role.AlternateBase,): stripe,
        (Role.PlaceholderText,): theme.muted,
        (Role.Link, Role.Accent): theme.inks[0],
        (Role.Highlight,): "#1f6699" if dark else "#0072b2",
        (Role.HighlightedText,): "#ffffff",
    }
    for roles, colour in colours.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, theme.colour("muted", 150))
    QApplication.setPalette(palette)
    for widget in QApplication.allWidgets():
        if sheet := widget.styleSheet():  # or it would keep the palette that it was styled under
            widget.setStyleSheet(sheet)


def current() -> Theme:
    return DARK if QApplication.palette().color(Role.Base).lightness() < 128 else LIGHT
