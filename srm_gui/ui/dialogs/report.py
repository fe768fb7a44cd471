"""What a report is to say and to hold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from srm_gui.report.export import REPORTS
from srm_gui.study.project import ReportOptions
from srm_gui.study.setup.options import options
from srm_gui.ui import profile
from srm_gui.ui.widgets.basics import Label, button, column, named, primary
from srm_gui.ui.workspace import Workspace
lazy from srm_gui.report import document

FIRST_PAGE = "The first page always holds the verdict, the fitted model and the risk plot."


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, export: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.workspace, self.export, project = workspace, export, workspace.project
        self.setWindowTitle("Report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(36 * self.fontMetrics().height())
        chosen, declared = project.report, options(ReportOptions)
        self.title = QLineEdit(
            chosen.title, placeholderText=document.own_title(project.result) if project.result else ""
        )
        self.analyst = QLineEdit(chosen.analyst or str(profile.preferences().value("analyst", "")))
        self.notes = QPlainTextEdit(chosen.notes, tabChangesFocus=True)
        self.notes.setFixedHeight(6 * self.fontMetrics().height())
        self.sections = {name: QCheckBox(label) for name, label in document.SECTIONS.items()}
        for name, box in self.sections.items():
            box.setChecked(chosen.sections is None or name in chosen.sections)

        words = QWidget()
        form = QFormLayout(words)
        form.setContentsMargins(0, 0, 0, 0)
        ticks = column(*self.sections.values(), Label(FIRST_PAGE, muted=True), spacing=3)
        fields = {"title": self.title, "analyst": self.analyst, "notes": self.notes, "sections": ticks}
        for name, field in fields.items():
            form.addRow(declared[name].label, named(field, declared[name].label, declared[name].help))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.rejected.connect(self.reject)
        self.formats = {
            suffix: (primary if suffix == ".pdf" else button)(f"Save as {label}…", partial(self.write, suffix))
            for suffix, label in {**REPORTS, ".html": "HTML"}.items()
        }
        for own in self.formats.values():
            buttons.addButton(own, QDialogButtonBox.ButtonRole.AcceptRole)
        column(words, buttons, into=self, margin=14, spacing=14)
        self.formats[".pdf"].setDefault(True)

    def write(self, suffix: str) -> None:
        workspace, ticked = (
            self.workspace,
            [name for name, box in self.sections.items() if box.isChecked()],
        )
        chosen = replace(
            workspace.project.report,
            title=self.title.text().strip(),
            analyst=self.analyst.text().strip(),
            notes=self.notes.toPlainText().strip(),
            sections=None if len(ticked) == len(self.sections) else tuple(ticked),
        )
        profile.preferences().setValue("analyst", chosen.analyst)
        workspace.edit(report=chosen)
        self.accept()
        self.export(suffix)
