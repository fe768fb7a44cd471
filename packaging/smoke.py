"""Tries the bundle in dist/: its window, a default analysis, an experiment, each library and each report."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

ROOT = Path(__file__).resolve().parents[1]
BUNDLE, FOLDER = ROOT / "dist" / "srm-gui", ROOT / "build" / "smoke"
PROGRAMS = BUNDLE / "srm-gui.app" / "Contents" / "MacOS" if sys.platform == "darwin" else BUNDLE
ROWS = 400


def run(program: str, *arguments: str, status: int = 0) -> str:
    """As on a machine without Python: the bundle must find nothing of its own on the paths."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "QT_"))}
    environment["SRM_GUI_HOME"] = str(FOLDER / "profile")
    environment["PATH"] = os.path.expandvars(r"%SystemRoot%\system32") if sys.platform == "win32" else os.defpath
    command = [str(PROGRAMS / program), *arguments]
    if program == "srm-gui" and sys.platform == "linux" and not os.environ.get("DISPLAY"):
        command[:0] = ["xvfb-run", "--auto-servernum"]
    output, errors = FOLDER / "output.txt", FOLDER / "errors.txt"
    with output.open("wb") as out, errors.open("wb") as err:  # Wine's services would keep a pipe open
        code = subprocess.call(
            command, cwd=FOLDER, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
    if code != status:
        report = FOLDER / "window.json"
        faults = json.loads(report.read_text())["faults"] if report.exists() else []
        sys.exit("\n".join([f"{program} {' '.join(arguments)} gave {code}.", errors.read_text("utf-8"), *faults]))
    return (errors if status else output).read_text("utf-8")


def check(what: str, holds: object) -> None:
    print("ok    " if holds else "FAILED", what, flush=True)
    if not holds:
        sys.exit(1)


def write_tables() -> None:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((ROWS, 3)), columns=["heat", "dose", "speed"])
    table["site"] = rng.choice(["north", "south"], ROWS)
    table["y"] = np.sin(5 * table.heat) + (table.dose > 0.5) + rng.normal(0, 0.2, ROWS)
    table.to_csv(FOLDER / "data.csv", index=False)
    table.to_excel(FOLDER / "data.xlsx", index=False, engine="xlsxwriter")
    pyreadstat.write_sav(table, str(FOLDER / "data.sav"))
    heading = [f"@attribute {name} {'{north,south}' if name == 'site' else 'numeric'}" for name in table]
    rows = table.to_csv(index=False, header=False, lineterminator="\n")
    (FOLDER / "data.arff").write_text("\n".join(["@relation data", *heading, "@data", rows]))
    dose = np.repeat(np.geomspace(0.01, 100, 9), 2)
    assay = pd.DataFrame({"dose": dose, "signal": 2 / (1 + 1 / dose) + rng.normal(0.1, 0.02, len(dose))})
    assay.to_csv(FOLDER / "assay.csv", index=False)


def main() -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    write_tables()
    for suffix in ("xlsx", "sav", "arff"):
        check(f"reads .{suffix}", json.loads(run("srm", "inspect", f"data.{suffix}", "--json"))["rows"] == ROWS)
    files = "--report=report.pdf", "--report=report.docx", "--tables=tables.xlsx", "--save=work.srm"
    found = json.loads(run("srm", "analyze", "data.csv", "--json", *files))
    check("the default analysis tries boosting", "boosting" in [own["family"] for own in found["families"]])
    check("writes a PDF", (FOLDER / "report.pdf").read_bytes().startswith(b"%PDF"))
    check("predicts", run("srm", "predict", "work.srm", "data.sav", "--use-family=boosting").count("\n") > ROWS)
    for family, table in (
        ("sigmoid", "assay"),
        ("spline", "assay"),
        ("lasso", "data"),
        ("knn", "data"),
        ("tree", "data"),
    ):
        check(f"fits {family}", "Use" in run("srm", "analyze", f"{table}.csv", f"--family={family}"))
    found = json.loads(run("srm", "experiment", "--paper-row=1", "--repetitions=100", "--json"))
    check("runs an experiment", found["repetitions"] == 100)
    check("names a mistake", "no file" in run("srm", "analyze", "nothing.csv", status=2))

    run("srm-gui", "--self-test", str(FOLDER), "data.csv")
    found = json.loads((FOLDER / "window.json").read_text())
    check(f"the window ({found['platform']}) runs a default analysis", "boosting" in found["families"])
    check("the window runs an experiment", found["repetitions"] == 100)
    check("the window writes a PDF", (FOLDER / "window.pdf").read_bytes().startswith(b"%PDF"))
    openmp = {"win32": "vcomp140.dll", "darwin": "libomp.dylib"}.get(sys.platform, "libgomp.so.1")
    check(f"brings its own {openmp}", any("sklearn" not in file.parts for file in BUNDLE.rglob(openmp)))
    check("holds the notices", all((BUNDLE / "licences" / name).is_dir() for name in ("lightgbm", "pyreadstat")))
    print(f"What it made is in {FOLDER}.")


if __name__ == "__main__":
    main()
