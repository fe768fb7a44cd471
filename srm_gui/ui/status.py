"""What is going on: the banner over the pages, and the progress in the status bar."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QStatusBar, QWidget

from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import Message, button, named, row
from srm_gui.ui.workspace import Workspace

PATIENCE = 0.25  # seconds; quicker work is not worth a flicker


class Banner(QWidget):
    """Says so whenever the result on screen does not answer the settings as they stand."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.workspace = services.workspace
        self.message = Message()
        self.run_button, self.reload_button = (
            button("Run", self.workspace.run),
            button("Reload", services.opener.reread),
        )
        row(self.message, self.run_button, self.reload_button, into=self, stretch=0)
        self._timer = QTimer(self, singleShot=True, interval=int(1000 * PATIENCE) + 20)
        self._timer.timeout.connect(self.refresh)
        self.workspace.changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        workspace, job = self.workspace, self.workspace.runner.jobs.get("analysis")
        if job and job.seconds < PATIENCE and self.isHidden():
            self._timer.start()
            return
        stale = not workspace.project.current
        old = " The result shown is the last good one." if workspace.result else ""
        if workspace.problem:
            self.message.problem(workspace.problem + old)
        elif workspace.autosave_problem:
            self.message.caution(
                workspace.autosave_problem + (" The result shown is out of date." if stale else "")
            )
        elif workspace.provisional and job:
            # The verdict says that it is provisional, but not that a choice could not yet be applied to it.
            applied = workspace.result and workspace.result.settings == workspace.settings
            self.message.note("" if applied else "Working… Your last change is not in the result shown yet.")
        elif workspace.provisional:
            self.message.caution("This answer is provisional: it was stopped before all families were tried.")
        elif stale and job:
            self.message.note("Working… The result shown is out of date." if workspace.result else "Working…")
        elif stale:
            self.message.caution(
                "The result shown is out of date." if workspace.result else "There is no result yet."
            )
        else:
            self.message.caution("The table has changed on disk." if workspace.table_changed_on_disk else "")
        self.run_button.setVisible(stale and not job and not workspace.problem)
        self.reload_button.setVisible(not stale and workspace.table_changed_on_disk)
        self.setVisible(bool(self.message.words))


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.runner = workspace.runner
        self.doing, self.left = QLabel(textFormat=Qt.TextFormat.PlainText), QLabel()
        self.bar = named(QProgressBar(maximum=1000, textVisible=False), "Progress")
        self.bar.setFixedSize(180, 12)
        self.cancel_button = button("Cancel", self.runner.cancel_visible, "Stop the work (Esc).")
        self.progress = row(None, self.doing, self.bar, self.left, self.cancel_button)
        self.addPermanentWidget(self.progress)
        self.setMinimumHeight(self.sizeHint().height())
        self.progress.hide()
        self.runner.moved.connect(self.refresh)
        workspace.announced.connect(lambda text: self.showMessage(text, 10_000))

    def refresh(self) -> None:
        job = self.runner.foremost
        self.progress.setVisible(job is not None and job.seconds > PATIENCE)
        if job and self.progress.isVisible():
            self.doing.setText(job.text[:90])
            self.bar.setValue(int(1000 * job.share))
            left = job.seconds * (1 - job.share) / job.share if job.share > 0.05 else 0
            self.left.setText(
                "" if left < 1 else f"{left:.0f} s left" if left < 120 else f"{left / 60:.0f} min left"
            )
