"""The analyst's last word on the model."""

from typing import Any

from srm_gui.study.extension import extended_sizes
from srm_gui.study.result import Result
from srm_gui.ui.workspace import Workspace

OF_A_CONTESTANT = ("family", "basis", "basis_size", "transform", "spectra", "intercept")


def can_choose(workspace: Workspace) -> bool:
    """Whether the models on screen are those that the settings give."""
    return bool(workspace.result and workspace.project.current and not workspace.result.provisional)


def use(workspace: Workspace, choice: int | str) -> None:
    """A position, or a rule's name, in the family on screen."""
    if (result := workspace.result) is None or not can_choose(workspace):
        return
    if choice in ("recommended", result.recommended):
        use_family(workspace, result)
    else:
        workspace.use_model(choice)


def use_family(workspace: Workspace, rival: Result) -> None:
    contest = rival.contest
    advised = contest is None or contest.fits[contest.recommended] is rival.fit
    workspace.use_model(family=None if advised else rival.fit.name)


def family_named(result: Result) -> dict[str, Any]:
    """The settings that name the family on screen, which may have been chosen from many."""
    settled = result.fit.settings
    names = OF_A_CONTESTANT if result.contest else ("family",)
    return {name: getattr(settled, name) for name in names}


def extend(workspace: Workspace) -> None:
    if (result := workspace.result) and can_choose(workspace) and (sizes := extended_sizes(result)):
        workspace.configure(**family_named(result), sizes=sizes, capacities=None)
