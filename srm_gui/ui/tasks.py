"""Work that adds to the project: comparisons, experiments and learning curves. One runs at a time."""

from collections.abc import Callable, Sequence
from functools import partial

from srm_gui.study import comparison
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.experiment import Experiment, Outcome
from srm_gui.study.result import Result
from srm_gui.ui.runner import Job
from srm_gui.ui.workspace import Workspace
from srm_gui.work import Progress, part

Say = Callable[[str], None]


def keep(workspace: Workspace, results: Sequence[Result]) -> None:
    """Add runs to the comparison, each in place of an earlier one of the same analysis."""
    new = [(result.fit.source, result.fit.settings) for result in results]
    others = (run for run in workspace.project.runs if (run.fit.source, run.fit.settings) not in new)
    workspace.edit(runs=(*others, *results))


def compare_families(workspace: Workspace, noted: Say, failed: Say) -> None:
    source, settings = workspace.project.source, workspace.settings

    def done(found: tuple[list[Result], list[str]]) -> None:
        keep(workspace, found[0])
        noted(" ".join(found[1]))

    workspace.runner.start(
        "task", Job(lambda progress: comparison.compare(source, settings, progress), done, failed)
    )


def run_experiments(workspace: Workspace, plan: Callable[[], Sequence[Experiment]], failed: Say) -> None:
    so_far: dict[int, Outcome] = {}
    merged: list[Outcome] = []

    def work(progress: Progress) -> None:
        planned = plan()
        for at, experiment in enumerate(planned):
            step = part(progress, at / len(planned), (at + 1) / len(planned), f"{experiment.name}: ")
            bench.run(experiment, step, partial(so_far.__setitem__, at))

    def merge() -> None:
        latest = list(so_far.values())
        if latest != merged:
            outcomes = (*(old for old in workspace.project.outcomes if old not in merged), *latest)
            change, merged[:] = workspace.amend if merged else workspace.edit, latest
            change(outcomes=outcomes)

    workspace.runner.start("task", Job(work, lambda _: None, failed, watch=merge))


def draw_learning_curve(workspace: Workspace, failed: Say) -> None:
    source, settings = workspace.project.source, workspace.settings
    job = Job(
        lambda progress: bench.learning_curve(source, settings, progress=progress),
        lambda curve: workspace.edit(curve=curve),
        failed,
    )
    workspace.runner.start("task", job)
