"""Tests and builds the Windows bundle on Debian, with a Windows Python under Wine. It needs micromamba and pip.

Each step works on a fresh copy of this checkout, in a folder that is set up once and kept.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import launch

ROOT = launch.ROOT
# The newest Windows Python is taken. Where a channel lags behind the project, the one before will do for a trial.
PYTHON, ICU_VERSION = "python>=3.14", "78"
PROGRAMS = {
    "wine": "wine wine64",
    "xvfb-run": "xvfb xauth fonts-dejavu-core",
    "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64",
}
# pip judges markers by the system that it runs on, and so would leave these out.
ONLY_ON_WINDOWS = ["colorama", "pefile", "pywin32-ctypes", "tzdata"]
WITHOUT_WHEELS = ["odfpy"]


def run(*command: str | Path, **how: object) -> None:
    subprocess.run(command, check=True, **how)


class Windows:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.home, self.checkout = folder / "python", folder / "checkout"
        self.packages = self.home / "Lib" / "site-packages"
        self.system = folder / "drive" / "drive_c" / "windows" / "system32"

    def wine(self, *command: str | Path) -> None:
        environment = os.environ | {
            "LANG": "C.UTF-8",
            "PYTHONPATH": f"Z:{self.checkout}",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase,mscms=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
            "WINEPATH": f"Z:{self.home / 'Library' / 'bin'}",
            "WINEPREFIX": str(self.folder / "drive"),
        }
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        # Wine's services start with the first program, and would keep its output open after it.
        run("wine", "cmd", "/c", "exit", env=environment, **quiet)
        # Windows Python can write to a pipe, but not to a Linux file or terminal.
        piped = quiet | {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(["wine", *command], cwd=self.checkout, env=environment, **piped) as program:
            while output := program.stdout.read1():
                print(output.decode(errors="replace"), end="", flush=True)
        if program.returncode:
            sys.exit(program.returncode)

    def python(self, *arguments: str) -> None:
        self.wine(self.home / "python.exe", *arguments)

    @property
    def version(self) -> str:
        """Of the Windows Python, such as 3.15."""
        return "3." + next(self.home.glob("python3??.dll")).stem.removeprefix("python3")

    def import_eagerly(self) -> None:
        """Lazy imports are all that the source has of Python 3.15."""
        for file in self.checkout.rglob("*.py"):
            if "dist" not in file.relative_to(self.checkout).parts:
                file.write_text(re.sub(r"(?m)^lazy ", "", file.read_text()))

    def copy_checkout(self) -> None:
        """Everything but what was built, so that a bundle outlasts the next step."""
        self.checkout.mkdir(parents=True, exist_ok=True)
        for entry in self.checkout.iterdir():
            if entry.is_dir() and entry.name != "dist":
                shutil.rmtree(entry)
        leave_out = shutil.ignore_patterns(".*", "__pycache__", "build", "dist")
        shutil.copytree(ROOT, self.checkout, ignore=leave_out, dirs_exist_ok=True)

    def set_up(self) -> None:
        """Each part is made once, and the packages again whenever the project asks for others."""
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        extras = project["optional-dependencies"]
        wanted = [*project["dependencies"], *extras["test"], *extras["train"], *extras["bundle"], *ONLY_ON_WINDOWS]
        for name, recipe, make in (
            ("python", PYTHON, self._install_python),
            ("packages", "\n".join(wanted), lambda: self._install_packages(wanted)),
            ("drive", ICU_VERSION, self._make_drive),
        ):
            stamp = self.folder / f"{name}.txt"
            if not stamp.exists() or stamp.read_text() != recipe:
                make()
                stamp.write_text(recipe)

    def _install_python(self) -> None:
        where = ["--root-prefix", self.folder / "micromamba", "--prefix", self.home]
        origin = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
        packages = [PYTHON, f"icu={ICU_VERSION}", "ucrt", "vc14_runtime"]
        run("micromamba", "create", "--yes", "--quiet", *where, *origin, *packages)
        shutil.rmtree(self.home / "lib", ignore_errors=True)  # Wine cannot tell it from Lib
        (self.home / "DLLs" / "_wmi.pyd").unlink()  # it aborts under Wine 8, and `platform` does without it

    def _install_packages(self, wanted: list[str]) -> None:
        pip, wheels = (
            [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"],
            self.folder / "wheels",
        )
        run(*pip, "wheel", "--no-deps", "--wheel-dir", wheels, *WITHOUT_WHEELS)
        shutil.rmtree(self.packages, ignore_errors=True)
        system = ["--platform", "win_amd64", "--python-version", self.version, "--only-binary", ":all:"]
        run(*pip, "install", "--no-compile", "--find-links", wheels, "--target", self.packages, *system, *wanted)
        # Wine 8 aborts in this function, and `shutil` does without it.
        (self.packages / "sitecustomize.py").write_text("import _winapi\n\ndel _winapi.CopyFile2\n")

    def _make_drive(self) -> None:
        """Windows 10, with what Wine 8 lacks of it. PyInstaller leaves the system's folder out of a bundle."""
        self.wine("winecfg", "-v", "win10")
        (self.system / "ucrtbase.dll").unlink()
        shutil.copy(self.home / "ucrtbase.dll", self.system)
        for library in (self.home / "Library" / "bin").glob("icu*.dll"):
            shutil.move(library, self.system / library.name)
        # Qt converts text with Windows' ICU, whose functions have no version in their names.
        converters = set(re.findall(rb"ucnv_\w+", (self.packages / "PySide6" / "Qt6Core.dll").read_bytes()))
        self._stand_in(
            "icuuc", {f: f"icuuc{ICU_VERSION}.{f}_{ICU_VERSION}" for f in map(bytes.decode, converters)}
        )
        # The workbook reader asks for random numbers, and Qt for the screen's colour profile.
        self._stand_in("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
        colours = "OpenColorProfileW", "CloseColorProfile", "GetColorProfileFromHandle", "WcsCreateIccProfile"
        self._stand_in("mscms", dict.fromkeys(colours, "fail"))

    def _stand_in(self, name: str, exports: dict[str, str]) -> None:
        """A library whose functions pass on to another's, or to `fail`, which returns zero."""
        definition, code = self.folder / f"{name}.def", self.folder / "fail.o"
        definition.write_text("\n".join(["EXPORTS", *(f"{own}={other}" for own, other in exports.items()), ""]))
        run("x86_64-w64-mingw32-as", "-o", code, input=b".globl fail\nfail:\n  movl $0, %eax\n  ret\n")
        run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", self.system / f"{name}.dll", definition, code)


STEPS = {
    "setup": [],
    "test": ["-m", "pytest", "-q", "-o", "faulthandler_timeout=1800"],
    "bundle": ["packaging/bundle.py"],
    "smoke": ["packaging/smoke.py"],
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="launch.py windows", description=__doc__)
    parser.add_argument("step", choices=STEPS, nargs="?", help="By default test, bundle and smoke in turn.")
    parser.add_argument("--folder", type=Path, default=ROOT / "build" / "windows", help="Default: build/windows.")
    arguments, passed_on = parser.parse_known_args()
    launch.install_debian_packages(
        [package for program, names in PROGRAMS.items() if not shutil.which(program) for package in names.split()]
    )
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba, which fetches the Windows Python, then run this again.")
    if not os.environ.get("DISPLAY"):
        sys.exit(subprocess.call(["xvfb-run", "--auto-servernum", sys.executable, *sys.argv]))
    windows = Windows(arguments.folder.resolve())
    windows.copy_checkout()
    windows.set_up()
    if windows.version == "3.14":
        print("The Windows Python is 3.14, so this copy imports eagerly, and starts more slowly.")
        windows.import_eagerly()
        STEPS["test"] += ["-k", "not importing_loads_nothing_heavy"]
    for step in [arguments.step] if arguments.step else STEPS:
        if STEPS[step]:
            windows.python(*STEPS[step], *passed_on)


if __name__ == "__main__":
    main()
