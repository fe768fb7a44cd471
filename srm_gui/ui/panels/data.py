"""Where the data come from, and which columns are used."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QTabBar, QToolButton, QWidget

from srm_gui.study.analysis.fit import DataSource
from srm_gui.study.data.systems import Simulation
from srm_gui.study.setup import roles
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import Label, button, column, named, outlined, row, tip, tool
from srm_gui.ui.widgets.form import Form

NAME = Qt.ItemDataRole.UserRole


class InputList(QListWidget):
    """The columns that may be inputs: ticked if they are, in the order in which they enter."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        outlined(named(self, "Inputs"))
        self.setUniformItemSizes(True)
        self.workspace = services.workspace
        self.setToolTip(tip("Tick the inputs. Double-click one to use it alone; drag to change their order."))
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(4 * self.fontMetrics().height())
        self.itemChanged.connect(self._take)
        self.model().rowsMoved.connect(self._take)
        self.itemActivated.connect(lambda item: self.choose([item.data(NAME)]))
        self._shown: object = None

    def _items(self) -> list[QListWidgetItem]:
        return [self.item(at) for at in range(self.count())]

    def _take(self) -> None:
        self.choose([item.data(NAME) for item in self._items() if item.checkState() == Qt.CheckState.Checked])

    def choose(self, names: list[str] | None) -> None:
        self.workspace.configure(target=self.workspace.roles.target, inputs=names)

    def move_current(self, step: int) -> None:
        at = self.currentRow()
        if at >= 0 and 0 <= at + step < self.count():
            self.insertItem(at + step, self.takeItem(at))
            self.setCurrentRow(at + step)
            self._take()

    def refresh(self) -> None:
        table, settled, reasons = self.workspace.table, self.workspace.roles, self.workspace.left_out
        if table is None or self._shown == (table, settled, reasons):
            return
        self._shown = table, settled, reasons
        free = [name for name in table.names if name not in (settled.target, settled.group)]
        inputs, order = dict.fromkeys(settled.inputs or ()), [item.data(NAME) for item in self._items()]
        self.blockSignals(True)
        # A tick must not move the list under the user's hand, so it is laid out anew only if it has to be.
        if set(order) != set(free) or [name for name in order if name in inputs] != list(inputs):
            in_order = [name for name in free if name in inputs] == list(inputs)
            self.clear()
            for name in free if in_order else dict.fromkeys([*inputs, *free]):
                QListWidgetItem(name, self).setData(NAME, name)
        for item in self._items():
            name = item.data(NAME)
            item.setText(f"{name}  ({reasons[name]})" if name in reasons else name)
            item.setCheckState(Qt.CheckState.Checked if name in inputs else Qt.CheckState.Unchecked)
        self.blockSignals(False)


class DataPanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.workspace, self.opener = services.workspace, services.opener
        self._put_by: dict[bool, tuple[DataSource, Settings]] = {}  # to come back to, by whether it is simulated
        self._project: object = None
        self.kind = named(QTabBar(drawBase=False), "Source of the data")
        self.kind.addTab("Table")
        self.kind.addTab("Simulate")
        self.kind.currentChanged.connect(self._switch)

        self.about, self.form = Label(), Form(Settings, ["target", "task"], self._choose)
        self.inputs = InputList(services)
        self.options_button = button(
            "Import options…",
            partial(self.opener.reread, preview=True),
            "See how the file was read, and change it.",
        )
        tools = [
            self._tool("Auto", "Use every column that is fit to be an input.", partial(self.inputs.choose, None)),
            self._tool("None", "Untick all inputs.", partial(self.inputs.choose, [])),
            self._tool(
                "↑", "Move the selected input up (Alt+Up).", partial(self.inputs.move_current, -1), "Alt+Up"
            ),
            self._tool(
                "↓", "Move the selected input down (Alt+Down).", partial(self.inputs.move_current, 1), "Alt+Down"
            ),
        ]
        self.columns = column(self.form, row(Label("Inputs"), None, *tools), self.inputs, stretch=2)
        buttons = row(button("Open…", self.opener.choose, "Open a table or a project."), self.options_button)
        self.table = column(self.about, buttons, self.columns, stretch=2)
        self.simulation = Form(Simulation, list(options(Simulation)), self._simulate)
        self.filler = QWidget()
        column(self.kind, self.table, self.simulation, self.filler, into=self, margin=6, stretch=1)
        self.filler.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.workspace.changed.connect(self.refresh)
        self.refresh()

    def _tool(self, text: str, help: str, then: Any, keys: str = "") -> QToolButton:
        made = tool(text, help)
        made.setShortcut(QKeySequence(keys))
        made.clicked.connect(lambda: then())
        return made

    def _switch(self, tab: int) -> None:
        simulate, project = tab == 1, self.workspace.project
        if simulate == isinstance(project.source, Simulation):
            self.refresh()
        elif simulate or False in self._put_by:
            self._put_by[not simulate] = project.source, project.settings
            self.workspace.adopt(*self._put_by.get(simulate, (Simulation(), Settings())))
        else:
            self._show(simulated=False)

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

    def _show(self, *, simulated: bool) -> None:
        table = self.workspace.table
        self.table.setVisible(not simulated)
        self.simulation.setVisible(simulated)
        self.filler.setVisible(simulated or table is None)
        self.columns.setVisible(table is not None)
        self.options_button.setEnabled(self.opener.rereadable is not None)
        if table is None:
            self.about.say("Open a table, drop a file on the window, or paste a range of cells.")

    def refresh(self) -> None:
        workspace, source, table = self.workspace, self.workspace.project.source, self.workspace.table
        if self._project is not workspace.past:  # another project has been opened
            self._project, self._put_by = workspace.past, {}
        self.kind.blockSignals(True)
        self.kind.setCurrentIndex(table is None)
        self.kind.blockSignals(False)
        self._show(simulated=table is None)
        if isinstance(source, Simulation):
            self.simulation.reveal(terms=source.system == "paper")
            self.simulation.show_values(source)
        elif table:
            self.about.say(f"{source.name}: {table.rows:,} rows, {len(table.columns):,} columns")
            self.form.offer("target", {name: name for name in table.names})
            self.form.show_values(workspace.settings, workspace.settled or workspace.roles)
            self.inputs.refresh()
