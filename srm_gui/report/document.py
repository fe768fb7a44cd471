"""The one description of a report, from which every format is made."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from srm_gui.errors import InputError
from srm_gui.report import methods, sheets, trials
from srm_gui.report.content import Block, Figure, Sheet, Text
from srm_gui.report.plots import bench, model, risks
from srm_gui.report.verdict import subject, verdict
from srm_gui.study.comparison import contests
from srm_gui.study.experiments.experiment import Outcome
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.project import Project
from srm_gui.study.result import Result


def answer(result: Result) -> list[Text]:
    said = verdict(result)
    return [Text(said.headline, "lead"), Text(" ".join(filter(None, [said.certainty, said.cost, said.edge])))]


def theorems(result: Result) -> list[Text]:
    said = verdict(result)
    lines = [Text(f"{name}: {figure} {what}.", "bullet") for name, figure, what in said.theorems]
    return [*lines, Text(said.difference, "note")]


def overlay(runs: Sequence[Result]) -> Figure:
    ranked = [standing.result for standing in contests(runs)[0]]
    return risks.overlay(ranked, [f"{place}. {sheets.run_name(run)}" for place, run in enumerate(ranked, 1)])


def figures(project: Project, k: int | None = None) -> dict[str, Callable[[], Figure | None]]:
    """Every figure that the project has, by name. None is drawn until it is asked for."""
    found: dict[str, Callable[[], Figure | None]] = {}
    if result := project.result:
        at = k or result.recommended
        found |= {
            "risks": lambda: risks.risks(result),
            "model": lambda: model.model(result, at),
            "residuals": lambda: model.residuals(result, at),
            "effects": lambda: model.effects(result, at),
            "rules": lambda: risks.rules(result),
            "path": lambda: risks.coefficient_path(result),
            "holdout": lambda: bench.holdout_share(result),
        }
    if project.runs:
        found["comparison"] = lambda: overlay(project.runs)
    if project.outcomes:
        found |= {name: partial(draw, project.outcomes[-1]) for name, draw in bench.EXPERIMENT_FIGURES.items()}
    if curve := project.curve:
        found["learning"] = lambda: bench.learning(curve)
    found["planner"] = lambda: bench.approximation(plan_of(project))
    return found


def plan_of(project: Project) -> Plan:
    fit = project.result and project.result.fit
    return project.plan or (Plan(fit.rows, max(fit.folds, 2)) if fit else Plan())


def report(project: Project, *, whole: bool = False) -> list[Block]:
    """`whole` keeps every row of long tables, and leaves out the figures: for a workbook."""
    if project.result is None:
        raise InputError("There is no result to report yet. Run the analysis first.")
    blocks: list[Block] = []
    for part in _parts(project, project.result):
        if isinstance(part, Sheet) and not whole:
            blocks.append(shortened(part))
        elif isinstance(part, Text | Sheet):
            blocks.append(part)
        elif not whole and (figure := part()):
            blocks.append(figure.captioned(project.captions.get(figure.signature)))
    return blocks + [trials.repetitions(outcome) for outcome in project.outcomes if whole]


def shortened(sheet: Sheet) -> Sheet:
    most = 8 if sheet.fields[0] is sheets.DELTA else 40 if sheet.title in ("Formula", "Columns") else 120
    if len(sheet.rows) <= most + 2:
        return sheet
    note = f"{sheet.note} The first {most} of {len(sheet.rows):,} rows; the workbook of tables has all.".strip()
    return replace(sheet, rows=sheet.rows[:most], note=note)


Part = Text | Sheet | Callable[[], Figure | None]


def _parts(project: Project, result: Result) -> Iterator[Part]:
    fit, k, drawn = result.fit, result.recommended, figures(project)
    yield Text(f"Model complexity for {subject(result)}", "title")
    yield Text(f"{fit.table.name} · {fit.rows:,} rows · {sheets.run_name(result)}", "note")
    yield from answer(result)
    yield drawn["risks"]

    yield Text("How sure the choice is", "heading")
    yield from theorems(result)
    yield from [sheets.neighbourhoods(result)] if result.conclusions.one else []
    yield from (sheets.neighbourhoods(result, "srm"), sheets.positions(result), sheets.rules(result))
    yield sheets.constants(result)

    yield Text("The chosen model", "heading")
    yield from (drawn["model"], drawn["residuals"], drawn["path"])
    yield from [drawn["effects"]] if len(fit.models.encoding.inputs) > 1 else []
    yield from [sheets.confusion(result, k)] if 0 < len(fit.models.target.levels) <= 6 else []
    yield from [formula] if (formula := sheets.coefficients(result, k)).rows else []

    yield Text("The data", "heading")
    yield Text(f"{fit.rows:,} of the {fit.table.rows:,} rows of {fit.table.name} were used.")
    yield from (Text(note, "bullet") for note in result.notes)
    roles = fit.settings.target, *(fit.settings.inputs or ()), fit.settings.group, fit.settings.time
    yield sheets.columns(fit.table, list(filter(None, roles)))

    if project.runs:
        yield from (Text("Comparison", "heading"), sheets.comparison(project.runs), drawn["comparison"])
    for outcome in project.outcomes:
        yield from _experiment(outcome)
    if project.curve:
        yield from (Text("Learning curve", "heading"), drawn["learning"], trials.learning(project.curve))

    yield Text("Methods", "heading")
    yield Text(methods.paragraph(result))
    yield from (Text(reference, "note") for reference in methods.REFERENCES)
    yield Text("To reproduce this", "heading")
    yield from (Text(methods.command(result), "code"), methods.provenance(result))


def _experiment(outcome: Outcome) -> Iterator[Part]:
    yield from (Text(f"Experiment: {outcome.experiment.name}", "heading"), Text(trials.conditions(outcome) + "."))
    yield trials.scores(outcome)
    yield from (partial(draw, outcome) for draw in bench.EXPERIMENT_FIGURES.values())
    yield trials.costs(outcome)
