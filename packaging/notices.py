"""Gathers the licence notices of everything that is shipped."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def dependencies(required: list[str], found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    for requirement in map(Requirement, required):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            package = metadata.distribution(requirement.name)
            if found.setdefault(package.name, package) is package:
                dependencies(package.requires or [], found)
    return found


def gather(folder: Path, libraries: list[Path]) -> None:
    """`libraries` are those of the system, or of conda, that were bundled."""
    shutil.copytree(HERE / "licences", folder / "Qt")
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    pythons = (place / name for place in places for name in ("LICENSE.txt", "LICENSE_PYTHON.txt"))
    shutil.copy(next(file for file in pythons if file.exists()), folder / "Python.txt")
    required = tomllib.loads((HERE.parent / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    lines = []
    for name, package in sorted(dependencies(required, {}).items()):
        terms = package.metadata.get("License-Expression") or package.metadata.get("License") or "see its notice"
        lines.append(f"{name} {package.version}: {terms.splitlines()[0]}")
        for file in package.files or ():
            if NOTICE.search(file.name) and file.suffix not in (".py", ".pyc"):
                (folder / name).mkdir(exist_ok=True)
                shutil.copy(str(file.locate()), folder / name / "-".join(file.parts[1:]))
    for owner in conda_owners(libraries):
        texts = Path(owner["link"]["source"]) / "info" / "licenses"
        if texts.is_dir():
            shutil.copytree(texts, folder / "conda" / owner["name"])
        lines.append(f"{owner['name']} {owner['version']}: {owner['license']}")
    for owner in sorted(debian_owners(libraries)):
        (folder / "system").mkdir(exist_ok=True)
        shutil.copy(f"/usr/share/doc/{owner}/copyright", folder / "system" / f"{owner}.txt")
        lines.append(f"{owner}: see system/{owner}.txt")
    if (folder / "system").exists():  # those notices refer to these texts
        shutil.copytree("/usr/share/common-licenses", folder / "system" / "common-licenses")
    (folder / "README.txt").write_text(
        "srm-gui is shipped with this software.\n\n" + "\n".join(lines) + "\n", "utf-8"
    )


def conda_owners(files: list[Path]) -> list[dict]:
    """A Python from conda has its libraries as packages of their own."""
    names = {file.name.lower() for file in files}
    packages = (json.loads(file.read_bytes()) for file in sorted(Path(sys.base_prefix).glob("conda-meta/*.json")))
    return [package for package in packages if names & {Path(file).name.lower() for file in package["files"]}]


def debian_owners(files: list[Path]) -> set[str]:
    if not files or not shutil.which("dpkg"):
        return set()
    found = subprocess.run(["dpkg", "-S", *(f"*/{file.name}" for file in files)], capture_output=True, text=True)
    owners = {line.split(":")[0] for line in found.stdout.splitlines()}
    return {owner for owner in owners if Path(f"/usr/share/doc/{owner}/copyright").exists()}
