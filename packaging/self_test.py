"""`srm-gui --self-test FOLDER TABLE`: works the bundle's own window, and leaves what it made in FOLDER."""

import json
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication

from srm_gui import processes
from srm_gui.study.experiments.experiment import Experiment
from srm_gui.ui import application, tasks
from srm_gui.ui.dialogs import asking
from srm_gui.ui.window import Window

PATIENCE = 900  # seconds for each step


def main() -> int:
    folder, table = map(Path, sys.argv[2:4])
    faults: list[str] = []
    sys.excepthook = lambda *error: faults.append("".join(traceback.format_exception(*error)))
    asking.tell = lambda parent, title, text: faults.append(f"{title}: {text}")
    asking.file_to_save = lambda *_: folder / "window.pdf"
    try:
        found = work_the_window(folder, table, faults)
    except Exception:
        found = {"faults": [*faults, traceback.format_exc()]}
    (folder / "window.json").write_text(json.dumps(found))  # a windowed program has no console to print on
    processes.stop_all()
    return 1 if found["faults"] else 0


def work_the_window(folder: Path, table: Path, faults: list[str]) -> dict[str, object]:
    qt = QApplication(sys.argv[:1])
    application.prepare(qt)
    window = Window()
    workspace = window.workspace

    def wait_for(condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while workspace.runner.jobs or not condition():
            if faults or workspace.problem or time.monotonic() > deadline:
                raise RuntimeError(workspace.problem or "The window did not get there.")
            qt.processEvents()
            time.sleep(0.005)

    window.show()
    window.begin(table)
    wait_for(lambda: workspace.table and workspace.project.current)
    window.grab().save(str(folder / "window.png"))
    for page in window.pages:
        window.turn_to(type(page))
        wait_for(lambda: True)
    tasks.run_experiments(workspace, lambda: [Experiment.of_paper(1, 100)], faults.append)
    wait_for(lambda: workspace.project.outcomes)
    window.menus["Report as PDF"].trigger()
    wait_for((folder / "window.pdf").exists)
    workspace.runner.close()
    window.services.opener.recovery.close()
    return {
        "platform": qt.platformName(),
        "families": [rival.fit.family.name for rival in workspace.result.rivals],
        "repetitions": len(workspace.project.outcomes[0]),
        "faults": faults,
    }
