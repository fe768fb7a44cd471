"""Short questions and messages. They return at once, and call back with the answer."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from srm_gui.ui import profile

Role = QMessageBox.ButtonRole


def ask(parent: QWidget, title: str, text: str, answers: dict[str, Callable[[], Any]]) -> None:
    """The first answer is the default, and the last is what Escape gives."""
    box = QMessageBox(
        QMessageBox.Icon.Question if len(answers) > 1 else QMessageBox.Icon.Warning, title, text, parent=parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    roles = [Role.AcceptRole, *[Role.DestructiveRole] * (len(answers) - 2), Role.RejectRole]
    buttons = {
        box.addButton(f"&{label}", role): then for (label, then), role in zip(answers.items(), roles, strict=False)
    }
    first, last = next(iter(buttons)), next(reversed(buttons))
    box.setDefaultButton(first)
    box.setEscapeButton(last)
    box.finished.connect(lambda: buttons.get(box.clickedButton(), buttons[last])())  # type: ignore[call-overload]
    box.open()


def tell(parent: QWidget, title: str, text: str) -> None:
    ask(parent, title, text, {"OK": lambda: None})


def _chosen(dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    profile.preferences().setValue("folder", str(path.parent))
    return path


def _dialog(parent: QWidget, title: str) -> QFileDialog:
    return QFileDialog(parent, title, str(profile.preferences().value("folder", "")))


def file_to_open(parent: QWidget, title: str, pattern: str) -> Path | None:
    dialog = _dialog(parent, title)
    dialog.setNameFilters([pattern, "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def file_to_save(parent: QWidget, title: str, stem: str, formats: dict[str, str]) -> Path | None:
    suffixes = {f"{label} (*{suffix})": suffix for suffix, label in formats.items()}
    dialog = _dialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', " ", stem) + next(iter(formats)))
    path = _chosen(dialog)
    if path and path.suffix.lower() not in (*formats, ".htm"):  # as in “run 1.5”
        path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if path.exists():
            tell(parent, "Not saved", f"{path.name} exists already. Choose it by its full name to replace it.")
            return None
    return path
