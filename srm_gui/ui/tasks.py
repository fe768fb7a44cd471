"""Work that adds to the project: comparisons, experiments and learning curves. One runs at a time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from srm_gui.study import comparison
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.experiment import Experiment, Outcome
from srm_gui.study.project import Project
from srm_gui.study.result import Result
from srm_gui.ui.runner import Job
from srm_gui.ui.workspace import Workspace
from srm_gui.work import Progress, part

Say = Callable[[str], None]


def compare_families(workspace: Workspace, noted: Say, failed: Say) -> None:
    source, settings = workspace.project.source, workspace.settings

    def done(found: tuple[list[Result], list[str]]) -> None:
        workspace.keep(found[0])
        noted(" ".join(found[1]))

    workspace.runner.start(
        "task", Job(lambda progress: comparison.compare(source, settings, progress), done, failed)
    )


def run_experiments(workspace: Workspace, plan: Callable[[], Sequence[Experiment]], failed: Say) -> None:
    so_far: dict[int, Outcome] = {}
    merged: dict[int, Outcome] = {}

    def work(progress: Progress) -> None:
        planned = plan()
        for at, experiment in enumerate(planned):
            step = part(progress, at / len(planned), (at + 1) / len(planned), f"{experiment.name}: ")
            bench.run(experiment, step, partial(so_far.__setitem__, at))

    def merge() -> None:
        """Each experiment is one step to undo, and grows wherever the history holds it."""
        latest = dict(so_far)
        grown = {old: latest[at] for at, old in merged.items() if old is not latest[at]}
        fresh = [outcome for at, outcome in latest.items() if at not in merged]
        undone = any(outcome not in workspace.project.outcomes for outcome in merged.values())
        merged.update(latest)
        if grown:
            workspace.amend(partial(_with_outcomes, grown))
        if undone and workspace.runner.jobs.get("task") is job:
            workspace.runner.cancel("task")
        elif fresh and not undone:
            workspace.edit(outcomes=(*workspace.project.outcomes, *fresh))

    job = Job(work, lambda _: None, failed, watch=merge)
    workspace.runner.start("task", job)


def _with_outcomes(grown: dict[Outcome, Outcome], project: Project) -> Project:
    outcomes = tuple(grown.get(outcome, outcome) for outcome in project.outcomes)
    return project if outcomes == project.outcomes else replace(project, outcomes=outcomes)


def draw_learning_curve(workspace: Workspace, failed: Say) -> None:
    source, settings, earlier = workspace.project.source, workspace.settings, workspace.result
    job = Job(
        lambda progress: bench.learning_curve(source, settings, progress=progress, earlier=earlier),
        lambda curve: workspace.edit(curve=curve),
        failed,
    )
    workspace.runner.start("task", job)
