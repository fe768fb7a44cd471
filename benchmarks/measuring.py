import subprocess
import sys
import time

import numpy as np

ALONE = """
import time, numpy as np, srm_gui
from benchmarks.measuring import table
rng = np.random.default_rng({seed})
{setup}
srm_gui.analyze(x[:99], y[:99])
started = time.perf_counter()
srm_gui.analyze(x, y, **{settings})
print(time.perf_counter() - started, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def seconds(work, budget=1.0, most=9):
    """The best of several runs, as many as fit into the budget."""
    times = []
    while not times or (len(times) < most and sum(times) < budget):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def alone(what, setup, seed, **settings):
    """Show the time and the peak memory of one analysis in a process of its own. `setup` makes x and y."""
    program = ALONE.format(seed=seed, setup=setup, settings=settings)
    taken, kilobytes = map(float, subprocess.check_output([sys.executable, "-c", program]).split())
    show(what, f"{taken:.1f} s", f"peak {kilobytes / 1e3:,.0f} MB")


def show(what, figure, detail=""):
    print(f"{what:<66}{figure:>10}  {detail}", flush=True)


def faster(what, ours, theirs):
    show(what, f"{theirs / ours:.1f}×", f"{1e3 * ours:,.0f} ms against {1e3 * theirs:,.0f} ms")


def costs(what, ours, theirs):
    show(what, f"{ours / theirs:.2f}", f"{1e3 * ours:,.0f} ms against {1e3 * theirs:,.0f} ms")


def table(rng, rows, inputs, classes=False):
    """Correlated inputs, and a target that depends on them ever less, and not only linearly."""
    x = rng.standard_normal((rows, inputs)) + 0.5 * rng.standard_normal((rows, 1))
    y = x @ (1 / np.arange(1, inputs + 1)) + np.sin(2 * x[:, 0]) + rng.standard_normal(rows)
    return x, (y > 0) * 1 if classes else y


def gaussians(rng, x, terms):
    centres, widths = rng.random((terms, 2)), rng.uniform(0.05, 0.5, terms) / np.log(np.arange(terms) + 2)
    squares = (x[:, :1] - centres[:, 0]) ** 2 + (x[:, 1:] - centres[:, 1]) ** 2
    return np.exp(-squares / (2 * widths**2))
