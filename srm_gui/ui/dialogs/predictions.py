"""Predictions for a new table."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from srm_gui.files.new_rows import choices_for
from srm_gui.report import sheets
from srm_gui.study.data.table import ReadOptions, Table
from srm_gui.ui.dialogs import asking
from srm_gui.ui.opening import TABLES
from srm_gui.ui.runner import Job
from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import Label, Message, column
from srm_gui.ui.widgets.grid import DataGrid


def predict(parent: QWidget, services: Services) -> None:
    """With the model in view."""
    workspace = services.workspace
    result, k = workspace.result, workspace.shown
    if result is None or not (path := asking.file_to_open(parent, "Predict for a table", f"Tables ({TABLES})")):
        return
    heading = f"{result.fit.settings.target}, predicted with {result.phrase(k)}."
    failed = partial(asking.tell, parent, "No predictions")

    def show(table: Table) -> None:
        dialog = PredictionsDialog(parent, table, heading)
        dialog.save.clicked.connect(lambda: services.exporter.table(table, "predictions", [str(path)]))
        dialog.open()

    def compute(table: Table, _: ReadOptions) -> None:
        workspace.runner.start("predict", Job(lambda _: sheets.predictions(result, k, table), show, failed))

    read = partial(services.opener.importer.read, path, then=compute)
    workspace.runner.start("predict", Job(partial(choices_for, result, path, ReadOptions()), read, failed))


class PredictionsDialog(QDialog):
    def __init__(self, parent: QWidget, table: Table, heading: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(table.name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(820, 520)
        self.grid, message = DataGrid("Predictions"), Message()
        added = table.names.index("prediction")  # what the user came for goes first
        self.grid.show_table(Table(table.name, table.columns[added:] + table.columns[:added]))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.save = buttons.addButton("&Save as CSV…", QDialogButtonBox.ButtonRole.ActionRole)
        buttons.rejected.connect(self.reject)
        column(Label(heading), self.grid, message, buttons, into=self, margin=10)
        message.note(" ".join(table.notes))
        self.save.setDefault(True)
