"""Starting and ending the program."""

import gc
import logging
import signal
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from srm_gui import processes
from srm_gui.assets import RESOURCES
from srm_gui.ui import profile
from srm_gui.ui.dialogs import asking
from srm_gui.ui.window import Window


def prepare(application: QApplication) -> None:
    application.setApplicationName("srm-gui")
    application.setDesktopFileName("srm-gui")
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    # The window waits this long for the interpreter lock each time that a worker holds it.
    # Windows counts in whole milliseconds, and with none its threads would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
    # Left to itself, the collector would destroy Qt objects on whichever thread it happened to run.
    gc.disable()
    timer = QTimer(application, interval=400)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    young, _, passes = gc.get_count()
    if young > 2_000:
        gc.collect(2 if passes > 60 else 1)


class _FileOpener(QObject):
    """macOS hands over a double-clicked project as an event, not as an argument."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.window.services.opener.open(Path(event.file()))
        return False


def run(file: Path | None) -> int:
    application = QApplication(sys.argv[:1])
    prepare(application)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    _report_bugs(window)
    if sys.platform == "darwin":
        application.installEventFilter(_FileOpener(window))
    window.show()
    window.begin(file)
    gc.freeze()
    try:
        return application.exec()
    finally:
        processes.stop_all()


def _report_bugs(window: Window) -> None:
    log = profile.folder() / "errors.log"
    logger = logging.getLogger("srm_gui")
    logger.addHandler(RotatingFileHandler(log, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True))
    told: set[str] = set()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if repr(error) in told:  # a fault in painting would come again with every dialog
            return
        told.add(repr(error))
        logger.error("Unexpected error", exc_info=(kind, error, trace))
        text = (
            f"srm-gui met a fault of its own, and your work is still here.\n\n{error!r}\n\nDetails are in {log}."
        )
        QTimer.singleShot(0, window, lambda: asking.tell(window, "A fault in srm-gui", text))

    sys.excepthook = report
