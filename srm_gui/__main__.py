"""Opens the window: `srm-gui [TABLE | PROJECT]`."""

import argparse
import ctypes
import multiprocessing
import sys
import traceback
from pathlib import Path

from srm_gui.version import VERSION


def main() -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(prog="srm-gui", description="Opens the window.")
    parser.add_argument("file", type=Path, nargs="?", metavar="TABLE|PROJECT")
    parser.add_argument("--version", action="version", version=f"srm-gui {VERSION}")
    arguments = parser.parse_args()
    try:
        from srm_gui.ui.application import run

        return run(arguments.file)
    except Exception:
        if sys.platform == "win32":  # started without a console, it would end without a word
            ctypes.windll.user32.MessageBoxW(None, traceback.format_exc(limit=-3), "srm-gui could not start", 0x10)
        raise


if __name__ == "__main__":
    sys.exit(main())
