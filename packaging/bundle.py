"""Builds dist/srm-gui-VERSION-SYSTEM: a folder that runs without Python, and its archive."""

import platform
import shutil
import sys
from pathlib import Path

import notices
import PyInstaller.__main__
from PySide6.QtGui import QImage

from srm_gui.assets import RESOURCES
from srm_gui.version import VERSION

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    for suffix in ("ico", "icns"):
        if not QImage(str(RESOURCES / "icon.svg")).save(str(BUILD / f"icon.{suffix}")):
            sys.exit(f"The icon could not be written as .{suffix}.")
    PyInstaller.__main__.run(
        [
            str(HERE / "srm-gui.spec"),
            "--noconfirm",
            "--log-level=WARN",
            f"--workpath={BUILD}",
            f"--distpath={DIST}",
        ]
    )
    folder = DIST / "srm-gui"
    if sys.platform == "darwin":
        shutil.rmtree(folder)
        folder.mkdir()
        shutil.move(DIST / "srm-gui.app", folder)
    else:
        shutil.copy(
            HERE / ("windows/add-to-desktop.cmd" if sys.platform == "win32" else "linux/add-to-desktop.sh"), folder
        )
    bundled = [
        file for pattern in ("lib*.so*", "*.dll", "fonts/*.ttf") for file in folder.glob(f"_internal/{pattern}")
    ]
    notices.gather(folder / "licences", [file for file in bundled if not file.is_symlink()])
    shutil.copy(HERE.parent / "docs" / "install.md", folder / "README.txt")
    name = f"srm-gui-{VERSION}-{platform.system()}-{platform.machine()}".lower()
    print(shutil.make_archive(str(DIST / name), "zip" if sys.platform == "win32" else "gztar", DIST, folder.name))


if __name__ == "__main__":
    main()
