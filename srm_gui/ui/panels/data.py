"""Where the data come from, and which columns are used."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTabBar, QWidget

from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.data.systems import Simulation
from srm_gui.study.setup import roles
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import Settings
from srm_gui.ui import rows
from srm_gui.ui.panels import relevance
from srm_gui.ui.panels.inputs import InputList
from srm_gui.ui.widgets.basics import Label, Line, column, link, named, primary, row
from srm_gui.ui.widgets.buttons import IconButton
from srm_gui.ui.widgets.form import Form
from srm_gui.ui.workspace import Workspace
from srm_gui.wording import counted


class DataPanel(QWidget):
    open_wanted = Signal()
    import_options_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._put_by: dict[bool, tuple[DataSource, Settings]] = {}  # to come back to, by whether it is simulated
        self._project: object = None
        self.kind = named(QTabBar(drawBase=False), "Source of the data")
        self.kind.addTab("Table")
        self.kind.addTab("Simulate")
        self.kind.currentChanged.connect(self._switch)

        self.name, self.extent, self.count = Line(bold=True), Label(muted=True), Label()
        self.options_button = IconButton(
            "options", "Import options: how the file was read", self.import_options_wanted.emit
        )
        names = [name for name, declared in options(Settings).items() if declared.section == "data"]
        self.form, self.inputs = Form(Settings, names, self._choose), InputList(workspace)
        up = IconButton("up", "Move the selected input up (Alt+Up)", partial(self.inputs.move_current, -1))
        down = IconButton("down", "Move the selected input down (Alt+Down)", partial(self.inputs.move_current, 1))
        up.setShortcut(QKeySequence("Alt+Up"))
        down.setShortcut(QKeySequence("Alt+Down"))
        self.count.setWordWrap(False)
        tools = row(
            self.count,
            link("Auto", partial(self.inputs.choose, None), "Use every column that is fit to be an input."),
            link("None", partial(self.inputs.choose, []), "Untick all inputs."),
            up,
            down,
            stretch=0,
            spacing=2,
        )
        about = row(column(self.name, self.extent, spacing=0), self.options_button, stretch=0)
        self.excluded = Label()
        self.exclusions = row(
            self.excluded,
            link("Select", lambda: workspace.select_rows(rows.exclusions(workspace.settings)), "Mark these rows."),
            link("Include", lambda: workspace.include_rows(rows.exclusions(workspace.settings)), "Take all back."),
            stretch=0,
        )
        self.table = column(about, self.exclusions, self.form, tools, self.inputs, spacing=4)
        self.no_table = column(
            Label("Open a table, drop a file on the window, or paste a range of cells.", muted=True),
            primary("Open your table…", self.open_wanted.emit),
        )
        self.simulation = Form(Simulation, list(options(Simulation)), self._simulate)
        column(self.kind, self.table, self.no_table, self.simulation, into=self)
        self.workspace.changed.connect(self.refresh)
        self.refresh()

    def _switch(self, tab: int) -> None:
        simulate, project = tab == 1, self.workspace.project
        if simulate == isinstance(project.source, Simulation):
            self.refresh()
        elif simulate or False in self._put_by:
            self._put_by[not simulate] = project.source, project.settings
            self.workspace.adopt(*self._put_by.get(simulate, (Simulation(), Settings())))
        else:
            self._show(self.no_table)

    def _simulate(self, **changes: Any) -> None:
        source = self.workspace.project.source
        if isinstance(source, Simulation):
            # Another system has other inputs and another scale, so its analysis starts afresh.
            afresh = changes.get("system", source.system) != source.system
            self.workspace.edit(
                source=replace(source, **changes), settings=Settings() if afresh else self.workspace.settings
            )

    def _choose(self, **changes: Any) -> None:
        workspace = self.workspace
        if changes.get("target") not in (None, workspace.roles.target):
            workspace.edit(settings=roles.assign(workspace.settings, workspace.roles, changes["target"], "target"))
        else:
            workspace.configure(**changes)

    def _show(self, shown: QWidget) -> None:
        for part in (self.table, self.no_table, self.simulation):
            part.setVisible(part is shown)

    def refresh(self) -> None:
        workspace, source, table = self.workspace, self.workspace.project.source, self.workspace.table
        if self._project is not workspace.past:  # another project has been opened
            self._project, self._put_by = workspace.past, {}
        self.kind.blockSignals(True)
        self.kind.setCurrentIndex(1 if table is None else 0)
        self.kind.blockSignals(False)
        self._show(self.simulation if table is None else self.table)
        if isinstance(source, Simulation):
            self.simulation.reveal(terms=source.system == "paper")
            self.simulation.show_values(source)
        elif table and (analysed := rows.analysed(workspace)):
            self.name.say(source.name)
            self.extent.say(f"{table.rows:,} rows, {len(table.columns):,} columns")
            self.excluded.say(f"{counted(len(workspace.settings.exclude), 'row')} excluded")
            self.exclusions.setVisible(bool(workspace.settings.exclude))
            if workspace.choices and workspace.roles.inputs is None and "choices" in workspace.runner.jobs:
                return  # they are being settled anew, and would flicker
            self.count.say(f"Inputs: {len(workspace.roles.inputs or ()):,}")
            self.form.columns = list(dict.fromkeys([*analysed.names, *table.names]))
            self.form.show_values(workspace.settings, workspace.settled or workspace.roles)
            self.form.explain(relevance.reasons(workspace))
            self.inputs.refresh()
