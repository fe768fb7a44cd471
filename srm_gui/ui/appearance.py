"""Light and dark: the palette, the style sheet and the icons."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from srm_gui.assets import RESOURCES
from srm_gui.report.drawing.theme import DARK, LIGHT, Theme

Role = QPalette.ColorRole
CHOICES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}
STYLE = """
QToolBar {{ background: {window}; border: none; border-bottom: 1px solid {line}; padding: 2px 4px; spacing: 2px }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 5px 6px }}
QToolBar QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 5px }}
QToolBar QToolButton:hover, QToolBar QToolButton:focus {{ background: {button}; border-color: {line} }}
QToolBar QToolButton::menu-indicator {{ image: none }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0 }}
QMenuBar {{ background: {window} }}
QMainWindow::separator {{ background: {line}; width: 1px; height: 1px }}
QStatusBar {{ border-top: 1px solid {line} }}
QTabWidget::pane {{ border: none; border-top: 1px solid {line}; top: -1px }}
QTabBar::tab {{ color: {muted}; padding: 6px 8px 5px; border: none; border-bottom: 2px solid transparent }}
QTabBar::tab:hover {{ color: {text} }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent} }}
QTabBar::tab:selected:focus {{ color: {accent} }}
QHeaderView {{ background: {paper} }}
QHeaderView::section, QTableCornerButton::section {{
    background: {paper}; color: {muted}; border: none; padding: 2px 4px }}
QHeaderView::section:horizontal, QTableCornerButton::section {{ border-bottom: 1px solid {line} }}
QCheckBox::indicator:unchecked, QListView::indicator:unchecked {{
    background: {paper}; border: 1px solid #8a93a0; border-radius: 2px; margin: 1px }}
QPushButton[primary="true"] {{
    background: {highlight}; color: white; border: 1px solid {highlight}; border-radius: 3px; padding: 3px 12px }}
QPushButton[primary="true"]:hover, QPushButton[primary="true"]:focus {{ border-color: {text} }}
QPushButton[primary="true"]:disabled {{ background: {button}; color: {muted}; border-color: {line} }}
QPushButton[link="true"] {{ color: {accent}; border: none; padding: 1px 2px }}
QPushButton[link="true"]:hover, QPushButton[link="true"]:focus {{ text-decoration: underline }}
QPushButton[link="true"]:disabled {{ color: {muted} }}
QPushButton[link="true"]::menu-indicator {{ image: none; width: 0 }}
QLineEdit {{
    background: {paper}; color: {text}; placeholder-text-color: {muted};
    border: 1px solid rgba(128, 138, 150, 140); border-radius: 2px; padding: 2px }}
QLineEdit:focus {{ border-color: {accent} }}
QScrollBar {{ background: transparent; margin: 0 }}
QScrollBar:vertical {{ width: 11px }}
QScrollBar:horizontal {{ height: 11px }}
QScrollBar::handle {{ background: rgba(128, 138, 150, 110); border-radius: 3px; margin: 2px }}
QScrollBar::handle:vertical {{ min-height: 24px }}
QScrollBar::handle:horizontal {{ min-width: 24px }}
QScrollBar::handle:hover {{ background: {muted} }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0 }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none }}
Fold {{ border: none; color: {text}; font-weight: bold; padding: 0 }}
Fold:hover, Fold:focus {{ color: {accent} }}
Card {{ background: {paper}; border: 1px solid {line}; border-radius: 6px }}
"""


def apply(choice: str, window: QWidget) -> None:
    system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = choice == "dark" or (choice == "system" and system_dark)
    theme = DARK if dark else LIGHT
    behind, button, stripe = ("#282c33", "#363b44", "#22262c") if dark else ("#f3f5f7", "#fbfcfd", "#f6f8fa")
    highlight = "#1f6699" if dark else "#0072b2"
    palette = QPalette(QColor(button), QColor(behind))
    colours = {
        (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText): theme.text,
        (Role.Base, Role.ToolTipBase): theme.paper,
        (Role.AlternateBase,): stripe,
        (Role.PlaceholderText,): theme.muted,
        (Role.Link, Role.Accent): theme.inks[0],
        (Role.Highlight,): highlight,
        (Role.HighlightedText,): "#ffffff",
    }
    for roles, colour in colours.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, theme.colour("muted", 150))
    QApplication.setPalette(palette)
    named = {"text": theme.text, "muted": theme.muted, "paper": theme.paper, "line": theme.grid}
    window.setStyleSheet(
        STYLE.format(window=behind, button=button, accent=theme.inks[0], highlight=highlight, **named)
    )


def current() -> Theme:
    return DARK if QApplication.palette().color(Role.Base).lightness() < 128 else LIGHT


def icon(name: str) -> QIcon:
    """One of resources/icons, in the theme's colour of text."""
    return _icon(name, current().text)


@cache
def _icon(name: str, colour: str) -> QIcon:
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    renderer, made = QSvgRenderer(QByteArray(drawing)), QIcon()
    for side in (20, 40, 60):
        for mode, opacity in ((QIcon.Mode.Normal, 0.85), (QIcon.Mode.Disabled, 0.3)):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            made.addPixmap(pixmap, mode)
    return made
