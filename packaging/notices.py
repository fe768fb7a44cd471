"""Gathers the licence notices of everything that is shipped."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def dependencies(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    for requirement in map(Requirement, metadata.requires(name) or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            package = metadata.distribution(requirement.name)
            if found.setdefault(package.name, package) is package:
                dependencies(package.name, found)
    return found


def gather(folder: Path, libraries: list[Path]) -> None:
    """`libraries` are the system's own that were bundled."""
    shutil.copytree(Path(__file__).parent / "licences", folder / "Qt")
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    shutil.copy(
        next(place / "LICENSE.txt" for place in places if (place / "LICENSE.txt").exists()), folder / "Python.txt"
    )
    lines = []
    for name, package in sorted(dependencies("srm-gui", {}).items()):
        terms = package.metadata.get("License-Expression") or package.metadata.get("License") or "see its notice"
        lines.append(f"{name} {package.version}: {terms.splitlines()[0]}")
        for file in package.files or ():
            if NOTICE.search(file.name) and file.suffix not in (".py", ".pyc"):
                (folder / name).mkdir(exist_ok=True)
                shutil.copy(str(file.locate()), folder / name / "-".join(file.parts[1:]))
    for owner in sorted(debian_owners(libraries)):
        (folder / "system").mkdir(exist_ok=True)
        shutil.copy(f"/usr/share/doc/{owner}/copyright", folder / "system" / f"{owner}.txt")
        lines.append(f"{owner}: see system/{owner}.txt")
    if (folder / "system").exists():  # those notices refer to these texts
        shutil.copytree("/usr/share/common-licenses", folder / "system" / "common-licenses")
    (folder / "README.txt").write_text(
        "srm-gui is shipped with this software.\n\n" + "\n".join(lines) + "\n", "utf-8"
    )


def debian_owners(files: list[Path]) -> set[str]:
    if not files or not shutil.which("dpkg"):
        return set()
    found = subprocess.run(["dpkg", "-S", *(f"*/{file.name}" for file in files)], capture_output=True, text=True)
    owners = {line.split(":")[0] for line in found.stdout.splitlines()}
    return {owner for owner in owners if Path(f"/usr/share/doc/{owner}/copyright").exists()}
