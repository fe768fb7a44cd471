"""Sets up a private environment in .venv, then runs srm-gui in it. It needs only Python.

python packaging/launch.py [FILE]       the window
python packaging/launch.py srm ...      the command line
python packaging/launch.py develop      only set up, for both the tests and the checks
python packaging/launch.py test [...]   the tests
python packaging/launch.py check        ruff, mypy and import-linter
python packaging/launch.py benchmark    the benchmarks
python packaging/launch.py train        the calibration's network, fitted again
python packaging/launch.py bundle       dist/: a folder that needs no Python
python packaging/launch.py smoke        try that folder's window, analysis, experiment and PDF
python packaging/launch.py windows      the tests, the bundle and its trial for Windows, under Wine
python packaging/launch.py wheelhouse   dist/: wheels for an offline install
"""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")

# What LightGBM and Qt need of a Linux system, with Debian's and Ubuntu's packages for it.
FITTING = {"libgomp.so.1": "libgomp1"}
DRAWING = FITTING | {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1 fonts-dejavu-core",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WINDOWING = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}

# For each job: the extras and the system libraries that it needs, and its commands.
JOBS: dict[str, tuple[set[str], dict[str, str], list[list[str]]]] = {
    "window": (set(), DRAWING | WINDOWING, [[PYTHON, "-m", "srm_gui"]]),
    "srm": (set(), DRAWING, [[str(PROGRAMS / "srm")]]),
    "develop": ({"test", "train", "check"}, DRAWING, []),
    "test": ({"test", "train"}, DRAWING, [[PYTHON, "-m", "pytest", "-q", "-n", "auto", "--dist", "worksteal"]]),
    "check": (
        {"check"},
        {},
        [
            [PYTHON, "-m", "ruff", "check"],
            [PYTHON, "-m", "ruff", "format", "--check"],
            [PYTHON, "-m", "mypy"],
            [str(PROGRAMS / "lint-imports")],
        ],
    ),
    "benchmark": ({"test"}, DRAWING, [[PYTHON, "-m", "benchmarks"]]),
    "train": ({"train"}, FITTING, [[PYTHON, "-m", "training"]]),
    "bundle": ({"bundle"}, DRAWING | WINDOWING, [[PYTHON, "packaging/bundle.py"]]),
    "smoke": (set(), WINDOWING, [[PYTHON, "packaging/smoke.py"]]),
    "windows": (set(), {}, [[PYTHON, "packaging/wine.py"]]),
    "wheelhouse": (set(), {}, [[PYTHON, "packaging/wheelhouse.py"]]),
}


def run(command: list[str], folder: Path | None = ROOT) -> None:
    if status := subprocess.call(command, cwd=folder):
        sys.exit(status)


def loads(library: str) -> bool:
    try:
        return bool(ctypes.CDLL(library))
    except OSError:
        return False


def install_system_packages(libraries: dict[str, str]) -> None:
    missing = [name for library, names in libraries.items() if not loads(library) for name in names.split()]
    if not importlib.util.find_spec("ensurepip"):
        missing.append("python3-venv")
    install_debian_packages(missing)


def install_debian_packages(missing: list[str]) -> None:
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Install what Debian calls {', '.join(missing)}, then run this again.")
    if os.geteuid():
        command = " ".join(["sudo apt-get install", *missing])
        sys.exit(f"Some system packages are missing. Run this, then try again:\n\n  {command}")
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    run(["apt-get", "update", "-qq"])
    run(["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing])


def install_environment(extras: set[str]) -> None:
    stamp = ENVIRONMENT / "installed.txt"
    recipe = hashlib.sha256(
        (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT) + sys.version.encode()
    ).hexdigest()
    installed = set(stamp.read_text().split()) if stamp.exists() else set()
    if {recipe, *extras} <= installed:
        return
    print("Setting up .venv; this takes a minute, once.", file=sys.stderr)
    if recipe not in installed:
        installed = {recipe}
        run([sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)])
    project = f".[{','.join(sorted(extras))}]" if extras else "."
    run([PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", project])
    stamp.write_text(" ".join(installed | extras))


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 15):  # noqa: UP036  (this file is run by whichever Python the user has)
        sys.exit("srm-gui needs Python 3.15 or later.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    job = arguments.pop(0) if arguments and arguments[0] in JOBS else "window"
    extras, libraries, commands = JOBS[job]
    if sys.platform == "linux":
        install_system_packages(libraries)
    if job == "smoke" and sys.platform == "linux" and not (os.environ.get("DISPLAY") or shutil.which("xvfb-run")):
        install_debian_packages(["xvfb", "xauth"])
    install_environment(extras)
    for command in commands:  # the user's own files are named from where the user stands
        run([*command, *arguments], None if job in ("window", "srm") else ROOT)


if __name__ == "__main__":
    main(sys.argv[1:])
