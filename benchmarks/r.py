"""R's packages as peers. One R process serves all cases, and times itself, so that starting it costs nothing."""

import atexit
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

TIMER = """
best <- function(work) {
  times <- c()
  while (length(times) < 5 && sum(times) < 0.6) {
    started <- Sys.time()
    suppressWarnings(work())
    times <- c(times, as.numeric(Sys.time() - started, units = "secs"))
  }
  min(times)
}
"""


@cache
def _process():
    process = subprocess.Popen(
        ["R", "--no-echo", "--vanilla"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    atexit.register(process.communicate)
    process.stdin.write(TIMER)
    return process


def _ask(code):
    process = _process()
    process.stdin.write(f'cat({{{code}}}, "\\n"); flush(stdout())\n')
    process.stdin.flush()
    return process.stdout.readline().strip()


@cache
def installed(package):
    return bool(shutil.which("R")) and _ask(f"suppressMessages(require({package}))") == "TRUE"


def seconds(package, call, setup="", **arrays):
    """The time of `call`, with the arrays under their names. `None` if the package is not installed."""
    if not installed(package):
        return None
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for name, values in arrays.items():
            path = Path(folder, name)
            np.asarray(values, float).T.tofile(path)
            read = f'readBin("{path.as_posix()}", "double", {np.size(values)})'
            lines.append(f"{name} <- " + (f"matrix({read}, {len(values)})" if np.ndim(values) == 2 else read))
        return float(_ask("\n".join([*lines, setup, f"best(function() {call})"])))
