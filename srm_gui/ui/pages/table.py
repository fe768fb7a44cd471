"""The data themselves, with each column's role, summary and histogram."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSplitter

from srm_gui.study.data.table import Table
from srm_gui.study.setup import roles
from srm_gui.study.setup.settings import Settings
from srm_gui.ui import rows
from srm_gui.ui.latest import Latest
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, Label, Message, column, row
from srm_gui.ui.widgets.grid import DataGrid
lazy from srm_gui.report import data_sheets
lazy from srm_gui.report.plots.points import histogram


def _summary(table: Table, name: str) -> str:
    sheet = data_sheets.columns(table, [name])
    return "\n".join(
        f"{f.name}: {text}" for f, text in zip(sheet.fields[1:], sheet.texts()[0][1:], strict=True) if text != "–"
    )


class TablePage(Page):
    title, keys = "Table", "Ctrl+7"

    def build(self) -> None:
        self.grid, self.plot = DataGrid("The data"), Plot(self.services, "Histogram of the selected column")
        self.grid.offer("&Save this table…", self._save)
        self.grid.column_chosen.connect(self._show_column)
        self.grid.rows_chosen.connect(self.workspace.select_rows)
        self.name, self.summary, self.notes = Label(bold=True), Label(), Message()
        self.role = Chooser(
            "Role of the selected column", self._assign, {role: role.capitalize() for role in roles.ROLES}
        )
        self._shown: object = None
        self.summarised = Latest(self.workspace.runner, self.summary.say, self.summary.say)
        about = column(self.name, row(QLabel("Role"), self.role, None), self.summary, None)
        about.setFixedWidth(13 * self.fontMetrics().height())
        halves = QSplitter(Qt.Orientation.Vertical)
        halves.addWidget(self.grid)
        halves.addWidget(row(about, self.plot, stretch=1))
        halves.setSizes([660, 300])
        column(self.notes, halves, into=self, margin=6, stretch=1)

    def _save(self) -> None:
        if self.grid.table:
            self.services.exporter.table(self.grid.table, "data")

    def _data(self) -> tuple[Table | None, Settings]:
        workspace = self.workspace
        fit = rows.own_fit(workspace)
        return rows.analysed(workspace), fit.settings if fit and not workspace.table else workspace.roles

    def refresh(self) -> None:
        table, settled = self._data()
        if self._shown != (table, settled):
            self._shown = table, settled
            self.grid.show_table(table, [roles.role_of(settled, name) for name in table.names] if table else ())
            self.notes.note(" ".join(table.notes[:6]) if table else "")
        self.grid.mark_rows(self.workspace.selected_rows, rows.exclusions(self.workspace.settings))
        self.role.setEnabled(self.workspace.table is not None)
        self._show_column()

    def _show_column(self) -> None:
        table, name = self.grid.table, self.grid.chosen_name
        if table is None or name is None:
            return
        why = self.workspace.left_out.get(name)
        self.name.say(f"{name} ({why})" if why else name)
        self.role.select(roles.role_of(self._data()[1], name))
        self.plot.present(table[name], partial(histogram, table[name]))
        self.summarised.ask(table[name], partial(_summary, table, name))

    def _assign(self, role: str) -> None:
        workspace, name = self.workspace, self.grid.chosen_name
        if name and role != roles.role_of(workspace.roles, name):
            workspace.edit(settings=roles.assign(workspace.settings, workspace.roles, name, role))
