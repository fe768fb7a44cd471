"""What the program remembers between starts. SRM_GUI_HOME moves it, as for a portable drive."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def folder() -> Path:
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "srm-gui"
    home = Path(os.environ.get("SRM_GUI_HOME") or usual)
    with suppress(OSError):  # the program works without a memory
        home.mkdir(0o700, parents=True, exist_ok=True)
    return home


def preferences() -> QSettings:
    return QSettings(str(folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[str]:
    return [path for path in str(preferences().value("recent", "")).split("\n") if path]


def remember(path: Path) -> None:
    paths = dict.fromkeys([str(path.resolve()), *recent_files()])
    preferences().setValue("recent", "\n".join(list(paths)[:8]))
