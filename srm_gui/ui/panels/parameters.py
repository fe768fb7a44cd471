"""Every setting but the data's own, in the sections that their declarations name."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from srm_gui.learning.loss import LOSSES
from srm_gui.study.setup import roles
from srm_gui.study.setup.settings import Settings
from srm_gui.ui import rows, using
from srm_gui.ui.panels import relevance
from srm_gui.ui.widgets.basics import column
from srm_gui.ui.widgets.form import Form
from srm_gui.ui.workspace import Workspace

SECTIONS = {"model": "Model", "preparation": "Preparation", "validation": "Validation"}
WEIGHTS = {"none": "None", "1/x": "1/x", "1/x2": "1/x²", "1/y": "1/y", "1/y2": "1/y²"}
OF_A_FAMILY = ("sizes", "basis", "basis_size")


def choose(workspace: Workspace, **changes: Any) -> None:
    """One setting, and whatever must change with it."""
    ((name, value),) = changes.items()
    settings, result = workspace.settings, workspace.result if workspace.settled else None
    if name in ("group", "time"):
        held = roles.assign(settings, workspace.roles, value, name) if value else roles.release(settings, name)
        workspace.edit(settings=held)
        return
    if name == "family":
        same = result is not None and value == result.fit.settings.family
        changes |= using.family_named(result) if result and same else {"capacities": None}
    elif name in OF_A_FAMILY:  # sizes typed for this family must not pass to another
        changes = (using.family_named(result) if result and value else {}) | changes
        changes |= {"basis_size": None} if name == "basis" else {}
    elif name == "loss":  # a bound is in the loss's own units
        changes["loss_bound"] = None
    workspace.configure(**changes)


class ParametersPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.form = Form(Settings, [], lambda **changes: choose(workspace, **changes), ticked=["log_inputs"])
        for section, title in SECTIONS.items():
            self.form.add_section(title, section)
        self.bounds = self.form.add_section("Bounds, repeats and seed", "bounds", unfolded=False)
        column(self.form, into=self)
        self._shown: object = None
        self._source: object = None
        workspace.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        workspace, form = self.workspace, self.form
        state = workspace.settings, workspace.choices, workspace.result, workspace.project.source
        if state == self._shown:
            return
        if self._source is not workspace.project.source:
            form.forget_typing()
        self._shown, self._source = state, workspace.project.source
        table, fit = rows.analysed(workspace) if workspace.table else None, rows.own_fit(workspace)
        classes = bool(fit and fit.models.target.levels)
        numbers = [own.name for own in table.columns if own.kind == "number"] if table else []
        form.columns = table.names if table else ()
        form.offer("weights", WEIGHTS if not classes else {"none": WEIGHTS["none"]})
        form.offer("loss", {name: loss.label for name, loss in LOSSES.items() if loss.classifies == classes})
        form.offer("log_inputs", {name: name for name in relevance.positive_inputs(fit) if name in numbers})
        form.reveal(**relevance.relevant(workspace))
        form.show_values(workspace.settings, self._settled())
        form.explain(relevance.reasons(workspace))

    def _settled(self) -> Settings:
        """What the automatic settings came to, in as few digits as are worth reading."""
        settled, result = self.workspace.settled, self.workspace.result
        if settled is None or result is None:
            return self.workspace.roles
        sizes = (
            settled.sizes
            if result.fit.family.whole_sizes
            else tuple(float(f"{size:.3g}") for size in result.sizes)
        )
        bound = float(f"{result.conclusions.whole_bound:.4g}")
        return replace(
            settled,
            sizes=sizes,
            transform=settled.transform or "none",
            clip=settled.clip or (),
            loss_bound=bound if 0 < bound < 1e300 else None,
        )
