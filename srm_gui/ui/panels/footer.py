"""Under the pages: the model in view, or the selected rows, and what can be done with them."""

from PySide6.QtWidgets import QLineEdit, QStackedWidget

from srm_gui.study.result import Result
from srm_gui.ui import rows, using
from srm_gui.ui.widgets.basics import Chooser, Label, Line, button, named, primary, row
from srm_gui.ui.widgets.buttons import IconButton
from srm_gui.ui.workspace import Workspace
from srm_gui.wording import capitalised, counted, listing


def _positions(result: Result) -> dict[int, str]:
    marks = {result.used: "  (in use)"} | {result.recommended: "  (recommended)"}
    return {k: f"{capitalised(result.phrase(k))}{marks.get(k, '')}" for k in result.positions}


class Footer(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.position = Chooser("Position in view", workspace.show_position)
        self.position.setToolTip("The model that the pages show. A click on the risk plot chooses it too.")
        self.use_button = primary(
            "Use this model",
            lambda: using.use(workspace, workspace.shown),
            "Make it the model that is reported and predicts.",
        )
        title = Label("In view", muted=True)
        title.setWordWrap(False)
        self.model = row(title, self.position, self.use_button, margin=5, stretch=1)

        self.chosen = Line()
        self.reason = named(
            QLineEdit(placeholderText="Reason, for the report", maxLength=200), "Reason to exclude"
        )
        self.reason.setFixedWidth(12 * self.fontMetrics().height())
        self.reason.returnPressed.connect(self.exclude)
        self.exclude_button = primary(
            "Exclude", self.exclude, "Leave the selected rows out. Undo takes them back."
        )
        self.include_button = button("Include again", lambda: workspace.include_rows(workspace.selected_rows))
        clear = IconButton("close", "Clear the selection", lambda: workspace.select_rows(()))
        parts = self.chosen, self.reason, self.exclude_button, self.include_button, clear
        self.selection = row(*parts, margin=5, stretch=0)
        self.addWidget(self.model)
        self.addWidget(self.selection)
        self._listed: Result | None = None
        workspace.changed.connect(self.refresh)
        self.refresh()

    def exclude(self) -> None:
        self.workspace.exclude_rows(self.workspace.selected_rows, self.reason.text().strip())
        self.reason.clear()

    def ask_reason(self) -> None:
        if self.reason.isVisible():
            self.reason.setFocus()

    def refresh(self) -> None:
        workspace, result, selected = self.workspace, self.workspace.result, self.workspace.selected_rows
        if result is not self._listed:
            self._listed = result
            self.position.offer(_positions(result) if result else {})
        self.position.select(workspace.shown)
        in_use = result is not None and workspace.shown == result.used
        self.use_button.setEnabled(using.can_choose(workspace) and not in_use)
        self.setCurrentWidget(self.selection if selected else self.model)
        if not selected:
            return
        if len(selected) == 1 and result and rows.own_fit(workspace):
            self.chosen.say(" · ".join(rows.describe(result, min(selected)).splitlines()))
        else:
            numbers = [f"{own + 1:,}" for own in sorted(selected)[:9]]
            self.chosen.say(counted(len(selected), "row") + (f": {listing(numbers)}" if len(selected) < 9 else ""))
        excluded = rows.exclusions(workspace.settings).keys()
        for part in (self.reason, self.exclude_button):
            part.setVisible(workspace.table is not None and not selected <= excluded)
        self.include_button.setVisible(not selected.isdisjoint(excluded))
