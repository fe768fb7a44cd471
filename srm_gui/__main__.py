"""Opens the window: `srm-gui [TABLE | PROJECT]`."""

import argparse
import multiprocessing
import sys
from pathlib import Path

from srm_gui.version import VERSION


def main() -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(prog="srm-gui", description="Opens the window.")
    parser.add_argument("file", type=Path, nargs="?", metavar="TABLE|PROJECT")
    parser.add_argument("--version", action="version", version=f"srm-gui {VERSION}")
    arguments = parser.parse_args()
    from srm_gui.ui.application import run

    return run(arguments.file)


if __name__ == "__main__":
    sys.exit(main())
