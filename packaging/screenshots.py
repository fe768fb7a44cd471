"""Makes the pictures in docs/images from the real window. Run it on a display, or under xvfb-run."""

import os
import tempfile
import time

from PySide6.QtWidgets import QApplication

from srm_gui import processes
from srm_gui.assets import DOCS, RESOURCES
from srm_gui.ui import application
from srm_gui.ui.pages.experiment import ExperimentPage
from srm_gui.ui.pages.families import FamiliesPage
from srm_gui.ui.pages.model import ModelPage
from srm_gui.ui.window import Window


def take(window: Window, name: str) -> None:
    quiet = time.monotonic()
    while time.monotonic() - quiet < 0.5:
        QApplication.processEvents()
        quiet = time.monotonic() if window.workspace.runner.jobs else quiet
        time.sleep(0.01)
    if not window.grab().save(str(DOCS / "images" / f"{name}.png"), quality=0):
        raise SystemExit(f"{name}.png could not be written.")


def main() -> None:
    application.prepare(QApplication([]))
    window = Window()
    window.resize(1400, 780)
    window.docks.reset()
    window.show()
    window.begin()
    take(window, "window")
    window.services.opener.open(RESOURCES / "absorbance.csv")
    take(window, "risks")
    window.turn_to(ModelPage)
    take(window, "model")
    window.turn_to(FamiliesPage)
    take(window, "compare")
    page = window.turn_to(ExperimentPage)
    page.forms[0].then(subject="1")
    page.start()
    take(window, "experiment")
    processes.stop_all()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SRM_GUI_HOME"]:
        main()
