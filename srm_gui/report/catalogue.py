"""Every figure that a project has, by name."""

from collections.abc import Callable
from functools import partial

from srm_gui.report import laboratory, predictions
from srm_gui.report.content import Figure
from srm_gui.report.phrases import run_name
from srm_gui.report.plots import bench, effects, errors, families, model, risks, structure
from srm_gui.study.comparison import contests
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.project import Project


def kept_runs(project: Project) -> Figure:
    """The runs that can be compared with the latest."""
    ranked = [standing.result for standing in contests(project.runs)[0]]
    return families.kept_runs(ranked, [project.name_of(run) or run_name(run) for run in ranked])


def figures(project: Project, k: int | None = None) -> dict[str, Callable[[], Figure | None]]:
    """None is drawn until it is asked for, and one that the data do not call for is then `None`."""
    found: dict[str, Callable[[], Figure | None]] = {}
    if result := project.result:
        at = k or result.used
        found |= {
            "risks": partial(risks.risks, result),
            "families": partial(families.families, result),
            "model": partial(model.model, result, at),
            "residuals": partial(errors.residuals, result, at),
            "roc": partial(errors.roc, result, at),
            "probabilities": partial(errors.probabilities, result, at),
            "importance": partial(effects.importance, result, at),
            "effects": partial(effects.effects, result, at),
            "rules": partial(structure.rules, result),
            "path": partial(structure.coefficient_path, result),
            "holdout": partial(bench.holdout_share, result),
        }
        found |= laboratory.figures(result, at, project.new_rows, project.inverse)
        if project.new_rows and not project.inverse:
            found["predictions"] = partial(predictions.plot, result, at, project.new_rows)
    if project.runs:
        found["comparison"] = partial(kept_runs, project)
    if project.outcomes:
        found |= {name: partial(draw, project.outcomes[-1]) for name, draw in bench.EXPERIMENT_FIGURES.items()}
    if curve := project.current_curve:
        found["learning"] = partial(bench.learning, curve)
    found["planner"] = lambda: bench.approximation(plan_of(project))
    return found


def plan_of(project: Project) -> Plan:
    fit = project.result and project.result.fit
    return project.plan or (Plan(fit.rows, max(fit.folds, 2)) if fit else Plan())
