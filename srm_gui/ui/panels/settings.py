"""The structure, and the parameters of validation and of the bounds."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.study.analysis.problem import family_of
from srm_gui.study.analysis.schemes import scheme_of
from srm_gui.study.data.systems import Simulation
from srm_gui.study.setup import roles
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import Label, column, tool
from srm_gui.ui.widgets.form import Form


class StructurePanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.workspace = services.workspace
        self.form, self.about = (
            Form(Settings, ["family", "sizes", "basis", "basis_size"], self._choose),
            Label(muted=True),
        )
        column(self.form, self.about, None, into=self, margin=6)
        self.workspace.changed.connect(self.refresh)
        self.refresh()

    def _choose(self, **changes: Any) -> None:
        settings, settled = self.workspace.settings, self.workspace.settled
        if "family" in changes and changes["family"] != (settings.family or (settled and settled.family)):
            changes |= dict.fromkeys(("sizes", "basis", "basis_size", "capacities"))  # they were the old family's
        elif "basis" in changes:
            changes["basis_size"] = None
        if settled and "family" not in changes:  # sizes typed for this family must not pass to another
            changes["family"] = settled.family
        self.workspace.configure(**changes)

    def refresh(self) -> None:
        settings, settled = self.workspace.settings, self.workspace.settled
        if settled is None and self.workspace.running and settings.family is None:
            self.form.show_values(settings)
            return
        family = family_of(settled or settings) if settled or settings.family else None
        self.form.reveal(
            basis=isinstance(family, PenalisedFamily) or bool(settings.basis), basis_size=bool(settings.basis)
        )
        if settled and settled.sizes and family and not family.whole_sizes:
            settled = replace(settled, sizes=tuple(float(f"{size:.3g}") for size in settled.sizes))
        self.form.show_values(settings, settled)
        self.about.say(f"{family.help} A size is the {family.knob}." if family else "")


class ParametersPanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.workspace = services.workspace
        self.form = Form(Settings, ["cv", "group", "time", "folds", "holdout", "delta"], self._choose)
        names = [
            "eta",
            "eta_b",
            "loss_bound",
            "estimate_bound",
            "capacity",
            "capacities",
            "repeats",
            "stratify",
            "clip",
            "seed",
            "srm_only",
        ]
        self.more = Form(Settings, names, self.workspace.configure)
        self.more.hide()
        self.opener = tool("Bounds, repeats and seed")
        self.opener.setCheckable(True)
        self.opener.setArrowType(Qt.ArrowType.RightArrow)
        self.opener.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.opener.toggled.connect(self._unfold)
        column(self.form, self.opener, self.more, None, into=self, margin=6)
        self.workspace.changed.connect(self.refresh)
        self.refresh()

    def _unfold(self, unfolded: bool) -> None:
        self.opener.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
        self.more.setVisible(unfolded)

    def _choose(self, **changes: Any) -> None:
        workspace, ((name, value),) = self.workspace, changes.items()
        if name not in ("group", "time"):
            workspace.configure(**changes)
        elif value is None:
            workspace.edit(settings=roles.release(workspace.settings, name))
        else:
            workspace.edit(settings=roles.assign(workspace.settings, workspace.roles, value, name))

    def refresh(self) -> None:
        workspace, settings, table = self.workspace, self.workspace.settings, self.workspace.table
        settled, source, result = workspace.settled, workspace.project.source, workspace.result
        scheme = scheme_of(
            workspace.roles if table else settings,
            "monte-carlo" if isinstance(source, Simulation) and source.system == "paper" else "k-fold",
        )
        for role in ("group", "time"):
            self.form.offer(role, {name: name for name in table.names} if table else {})
        self.form.reveal(
            group=bool(table and (scheme == "grouped" or settings.group)),
            time=bool(table and (scheme == "forward" or settings.time)),
            folds=scheme not in ("loo", "hold-out"),
            holdout=scheme == "hold-out",
        )
        self.form.show_values(settings, settled or replace(settings, cv=scheme, group=workspace.roles.group))
        classes = bool(result and result.fit.models.target.levels)
        self.more.reveal(
            repeats=scheme in ("k-fold", "monte-carlo", "grouped"),
            stratify=classes,
            clip=not classes or bool(settings.clip),
            eta_b=settings.estimate_bound,
        )
        if settled and result:
            settled = replace(
                settled, clip=settled.clip or (), loss_bound=float(f"{result.conclusions.whole_bound:.4g}")
            )
        self.more.show_values(settings, settled)
