import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import srm_gui
from benchmarks.measuring import costs, seconds, show, table
from srm_gui.files import projects
from srm_gui.report import document, export
from srm_gui.study.project import Project


def written(rng, rows, path):
    x, y = table(rng, rows, 9)
    pd.DataFrame(x, columns=list("abcdefghi")).assign(y=y).to_csv(path, index=False, float_format="%.6f")
    return path


def run(seed):
    rng = np.random.default_rng(seed)
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1_000, 1_000_000):
            one_size(written(rng, rows, Path(folder) / "table.csv"), f"{rows:,} × 10")


def one_size(path, name):
    costs(
        f"{name}: loading, in bare read_csv calls",
        seconds(lambda: srm_gui.read_table(path), 4),
        seconds(lambda: pd.read_csv(path), 4),
    )
    command = [Path(sys.executable).parent / "srm", "analyze", path, "--target", "y"]
    show(
        f"{name}: the whole `srm analyze` process", f"{seconds(lambda: subprocess.check_output(command), 3):.2f} s"
    )
    result = srm_gui.analyze(srm_gui.read_table(path), "y", inputs=["a", "b", "c"])
    project = Project(result.fit.source, result.settings, result)
    for suffix in export.REPORTS:
        sizes = []
        time = seconds(
            lambda s=suffix, sizes=sizes: sizes.append(len(export.report_bytes(document.report(project), s))), 3, 3
        )
        show(f"{name}: a {suffix} report", f"{time:.2f} s", f"{sizes[0] / 1e6:.2f} MB")
    saved = path.with_suffix(".srm")
    show(f"{name}: saving", f"{1e3 * seconds(lambda: projects.save(project, saved)):.0f} ms")
    show(f"{name}: reopening", f"{1e3 * seconds(lambda: projects.load(saved)):.0f} ms")
