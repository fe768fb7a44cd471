"""Makes the pictures in docs/images from the real window. Run it on a display, or under xvfb-run."""

import os
import tempfile
import time

from PySide6.QtWidgets import QApplication

from srm_gui import processes
from srm_gui.assets import DOCS
from srm_gui.ui import application
from srm_gui.ui.pages.families import FamiliesPage
from srm_gui.ui.pages.laboratory import LaboratoryPage
from srm_gui.ui.pages.predict import PredictPage
from srm_gui.ui.pages.risks import RisksPage
from srm_gui.ui.window import Window


def settle(window: Window) -> None:
    quiet = time.monotonic()
    while window.workspace.runner.jobs or time.monotonic() - quiet < 0.5:
        QApplication.processEvents()
        quiet = time.monotonic() if window.workspace.runner.jobs else quiet
        time.sleep(0.01)


def take(window: Window, name: str, *, page_only: bool = False) -> None:
    settle(window)
    picture = (window.centralWidget() if page_only else window).grab()
    if not picture.save(str(DOCS / "images" / f"{name}.png"), quality=0):
        raise SystemExit(f"{name}.png could not be written.")


def main() -> None:
    application.prepare(QApplication([]))
    window = Window()
    window.resize(1400, 796)
    window.docks.reset()
    window.show()
    window.menus["A calibration with unknowns (simulated)"].trigger()
    settle(window)
    window.turn_to(LaboratoryPage)
    take(window, "window")
    window.turn_to(RisksPage).toggles["in_units"].setChecked(True)
    take(window, "risks", page_only=True)
    window.turn_to(PredictPage).card.values.fields[0].setText("412 405")
    window.page.card.values.fields[1].setText("River 7")
    take(window, "unknowns", page_only=True)
    window.turn_to(FamiliesPage)
    window.resize(1400, 598)
    take(window, "families", page_only=True)
    window.workspace.runner.close()
    processes.stop_all()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["SRM_GUI_HOME"]:
        main()
