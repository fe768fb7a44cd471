"""On the display if there is one, else offscreen."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.files import written
from benchmarks.measuring import costs, seconds, show
from srm_gui import processes
from srm_gui.study.data.systems import Simulation
from srm_gui.study.experiments.experiment import Experiment
from srm_gui.ui import application, tasks
from srm_gui.ui.dialogs import asking
from srm_gui.ui.pages.experiment import ExperimentPage
from srm_gui.ui.pages.model import ModelPage
from srm_gui.ui.pages.residuals import ResidualsPage
from srm_gui.ui.pages.risks import RisksPage
from srm_gui.ui.pages.table import TablePage
from srm_gui.ui.window import Window

# Each program ends as soon as its plot area has been painted.
PAINTED = """
import os, sys, pyqtgraph as pg
paint = pg.GraphicsView.paintEvent
pg.GraphicsView.paintEvent = lambda view, event: (paint(view, event), {condition} and os._exit(0))
"""
BARE = PAINTED.format(condition=True) + "pg.plot([1, 2]); pg.exec()"
START = "from srm_gui.__main__ import main; main()"


def run(seed):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SRM_GUI_HOME"] = folder
        if sys.platform == "linux" and "DISPLAY" not in os.environ:
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        programs = BARE, PAINTED.format(condition=True) + START, PAINTED.format(condition="view.figure") + START
        bare, ours, analysed = (
            seconds(lambda c=code: subprocess.check_call([sys.executable, "-c", c]), 4) for code in programs
        )
        costs("first window, in bare pyqtgraph windows", ours, bare)
        costs("    with the example analysed and drawn", analysed, bare)

        application.prepare(QApplication.instance() or QApplication([]))
        window = Window()
        window.show()
        edits(window, seed)
        stalls(window, Path(folder), np.random.default_rng(seed))
        window.workspace.runner.close()
        processes.stop_all()


def until(condition):
    """Run the event loop; return the time taken, and the longest that the loop stood still."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=1), [time.perf_counter()]
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), condition() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], np.diff(ticks).max()


def act(window, action):
    done = []
    QTimer.singleShot(0, lambda: (action(), done.append(True)))
    return until(lambda: done and not window.workspace.runner.jobs and (window.repaint() or True))


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def edits(window, seed):
    workspace = window.workspace
    act(window, workspace.run)
    times, memory = [], []
    for number in range(1, 551):
        times.append(act(window, lambda n=number: workspace.edit(source=Simulation(seed=seed, sample=n)))[0])
        memory.append(resident() if sys.platform == "linux" else 0)
    show(
        "the paper's example: from an edit to its plot, median",
        f"{1e3 * np.median(times):.0f} ms",
        f"95%: {1e3 * np.quantile(times, 0.95):.0f} ms",
    )
    show("growth of memory over 500 runs", f"{memory[-1] - memory[49]:.1f} MB", f"from {memory[49]:.0f} MB")
    times = [act(window, lambda e=eta: workspace.configure(eta=e))[0] for eta in np.linspace(0.01, 0.04, 20)]
    show("from a new η to its plot, median", f"{1e3 * np.median(times):.0f} ms")


def stalls(window, folder, rng):
    workspace, opener, path = (
        window.workspace,
        window.services.opener,
        written(rng, 1_000_000, folder / "large.csv"),
    )
    asking.file_to_save = lambda *given: folder / f"out{next(iter(given[3]))}"
    workspace.saved_stamp = workspace.stamp
    row = [Experiment.of_paper(1)]
    steps = {
        "opening and analysing 1,000,000 × 10": lambda: opener.open(path),
        "its model": lambda: window.turn_to(ModelPage),
        "its residuals": lambda: window.turn_to(ResidualsPage),
        "its table": lambda: window.turn_to(TablePage),
        "scrolling to the last row": lambda: window.page.grid.scrollToBottom(),
        "its PDF report": lambda: (window.turn_to(RisksPage), window.services.exporter.report(".pdf")),
        "saving it": opener.save,
        "an experiment": lambda: (
            window.turn_to(ExperimentPage),
            tasks.run_experiments(workspace, lambda: row, print),
        ),
    }
    for name, action in steps.items():
        taken, longest = act(window, action)
        show(f"longest stall during {name}", f"{1e3 * longest:.0f} ms", f"of {taken:.2f} s")
    for family in ("polynomial", "knn", "lasso", "tree"):
        workspace.configure(family=family)
        workspace.run()
        job = workspace.runner.jobs["analysis"]
        _, longest = until(lambda job=job: job.seconds > 1.5 or job.share > 0.5)
        taken = seconds(workspace.runner.cancel_visible, most=1)
        ended, _ = until(lambda job=job: job.finished)
        detail = f"its thread ends after {1e3 * ended:.0f} ms; longest stall {1e3 * longest:.0f} ms"
        show(f"Cancel of {family} on a million rows frees the window in", f"{1e3 * taken:.0f} ms", detail)
