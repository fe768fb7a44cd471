"""Builds dist/wheelhouse: every wheel that an offline machine needs, for this system and this Python."""

import hashlib
import platform
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HOUSE = HERE.parent / "dist" / "wheelhouse"

INSTRUCTIONS = """\
These wheels are for Python {python} on {system}. In this folder, with no network, run:

    python -m venv srm-gui
    srm-gui/{programs}/python -m pip install --no-index --find-links . -r requirements.txt

Then srm-gui/{programs}/srm-gui opens the window, and srm-gui/{programs}/srm is the command line.
Each wheel holds its own licence notices; Qt's are in licences/.
"""


def main() -> None:
    shutil.rmtree(HOUSE, ignore_errors=True)
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", HOUSE, HERE.parent], check=True
    )
    pins = [
        "{}=={} --hash=sha256:{}\n".format(
            *wheel.name.split("-")[:2], hashlib.sha256(wheel.read_bytes()).hexdigest()
        )
        for wheel in sorted(HOUSE.glob("*.whl"))
    ]
    (HOUSE / "requirements.txt").write_text("".join(pins))
    shutil.copytree(HERE / "licences", HOUSE / "licences")
    facts = {
        "python": "{}.{}".format(*sys.version_info),
        "system": f"{platform.system()} {platform.machine()}",
        "programs": "Scripts" if sys.platform == "win32" else "bin",
    }
    (HOUSE / "README.txt").write_text(INSTRUCTIONS.format(**facts))
    print(HOUSE)


if __name__ == "__main__":
    main()
