"""Every figure that a project has, by name."""

from collections.abc import Callable, Sequence
from functools import partial

from srm_gui.report import laboratory, predictions
from srm_gui.report.content import Figure
from srm_gui.report.phrases import run_name
from srm_gui.report.plots import bench, effects, errors, model, risks
from srm_gui.study.comparison import contests
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.project import Project
from srm_gui.study.result import Result


def overlay(runs: Sequence[Result]) -> Figure:
    ranked = [standing.result for standing in contests(runs)[0]]
    return risks.overlay(ranked, [f"{place}. {run_name(run)}" for place, run in enumerate(ranked, 1)])


def figures(project: Project, k: int | None = None) -> dict[str, Callable[[], Figure | None]]:
    """None is drawn until it is asked for, and one that the data do not call for is then `None`."""
    found: dict[str, Callable[[], Figure | None]] = {}
    if result := project.result:
        at = k or result.used
        found |= {
            "risks": partial(risks.risks, result),
            "model": partial(model.model, result, at),
            "residuals": partial(errors.residuals, result, at),
            "roc": partial(errors.roc, result, at),
            "probabilities": partial(errors.probabilities, result, at),
            "importance": partial(effects.importance, result, at),
            "effects": partial(effects.effects, result, at),
            "rules": partial(risks.rules, result),
            "path": partial(risks.coefficient_path, result),
            "holdout": partial(bench.holdout_share, result),
        }
        found |= laboratory.figures(result, at, project.new_rows, project.inverse)
        if project.new_rows and not project.inverse:
            found["predictions"] = partial(predictions.plot, result, at, project.new_rows)
    if project.runs:
        found["comparison"] = partial(overlay, project.runs)
    if project.outcomes:
        found |= {name: partial(draw, project.outcomes[-1]) for name, draw in bench.EXPERIMENT_FIGURES.items()}
    if curve := project.current_curve:
        found["learning"] = partial(bench.learning, curve)
    found["planner"] = lambda: bench.approximation(plan_of(project))
    return found


def plan_of(project: Project) -> Plan:
    fit = project.result and project.result.fit
    return project.plan or (Plan(fit.rows, max(fit.folds, 2)) if fit else Plan())
