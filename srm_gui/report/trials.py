"""The tables of experiments."""

from collections.abc import Sequence

import numpy as np

from srm_gui.files.spreadsheets import Cell
from srm_gui.learning.family import size_text
from srm_gui.learning.loss import LOSSES
from srm_gui.report.content import Field, Sheet
from srm_gui.report.numbers import number, share
from srm_gui.report.sheets import DELTA
from srm_gui.study.analysis.problem import family_of
from srm_gui.study.data.population import Subsample
from srm_gui.study.experiments.bench import LearningCurve
from srm_gui.study.experiments.experiment import DELTAS, Experiment, Outcome
from srm_gui.study.experiments.paper import PAPER_ROWS
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.setup.settings import RULES
from srm_gui.theory.planner import BEST_FOLDS

CLAIM_NAMES = {
    "scenario_1": "I: true minimum near CV's",
    "scenario_2": "II: CV's minimum near SRM's",
    "scenario_3": "III: true minimum near SRM's",
    "calibrated": "Calibrated, around CV's",
    "calibrated_srm": "Calibrated, around SRM's",
}
COMING_ROWS = {
    "forward": "the span of time that follows each sample",
    "blocked": "the block of rows that follows each sample",
    "levels": "the levels between those that were drawn",
}


def conditions(outcome: Outcome) -> str:
    experiment, sizes = outcome.experiment, outcome.sizes
    settings, done = experiment.settings, len(outcome)
    count = f"{done:,}" + (f" of {experiment.repetitions:,}" if done < experiment.repetitions else "")
    scheme = f"n = {settings.folds}" if settings.folds else settings.cv
    return (
        f"{experiment.name}: I = {experiment.source.rows:,}, {scheme}, {family_of(settings).name} "
        f"{size_text(sizes.min())} to {size_text(sizes.max())} in {len(sizes)} positions, {count} repetitions"
    )


def truth(experiment: Experiment) -> str:
    """What the true risks were measured on, and in."""
    settings = experiment.settings
    rows = "the whole system"
    if isinstance(experiment.source, Subsample):
        rows = "the groups that were not drawn" if settings.group else "the rows that were not drawn"
        rows = COMING_ROWS.get(str(settings.cv), rows)
    weighted = "weighted " if settings.weights not in (None, "none") else ""
    loss = settings.loss or ("error" if settings.task == "classification" else "squared")
    return f"True risks: {weighted}{LOSSES[loss].words} on {rows}."


def scores(outcome: Outcome) -> Sheet:
    paper = PAPER_ROWS.get(outcome.experiment.paper_row or 0)
    fields = [
        Field("Scenario"),
        DELTA,
        Field("Stated", "The mean of the probabilities that the analyses gave.", ".3f"),
        Field("Observed", "How often it happened.", ".2f"),
        Field("± s.e.", "The sampling error of that frequency.", ".2f"),
    ]
    if paper:
        fields += [Field("Paper: stated", "Its “min. P”.", ".3f"), Field("Paper: observed", "Its ν.", ".2f")]
    rows = []
    for at, (claim, name) in enumerate(CLAIM_NAMES.items()):
        score = outcome.score(claim)
        for delta in DELTAS.tolist():
            row: list[Cell] = ["" if delta else name, delta, None if score.stated is None else score.stated[delta]]
            row += [score.observed[delta], score.error[delta]]
            if paper:
                row += [paper.stated[at][delta], paper.observed[at][delta]] if at < 2 else [None, None]
            rows.append(row)
    note = (
        f"The calibrated 90% set held the best position in {share(outcome.coverage)} of repetitions, "
        f"and the guarantee (63) held in {share(outcome.bound_held)}. {truth(outcome.experiment)}"
    )
    if "scenario_2" not in outcome.p_best:
        note += " Scenario II states nothing, as α of (65) reaches 1."
    return Sheet("Stated and observed", fields, rows, note=note)


def overview(outcomes: Sequence[Outcome], claim: str = "scenario_1") -> Sheet:
    """An experiment to a row, as in the paper's tables."""
    fields = [Field("Experiment"), Field("I", "Sample size.", ",d"), Field("K", "Positions.", "d")]
    fields.append(Field("Done", "Finished repetitions.", ",d"))
    for delta in DELTAS:
        fields.append(Field(f"P, Δ={delta}", "The stated probability.", ".3f"))
        fields.append(Field(f"ν, Δ={delta}", "The observed frequency.", ".2f"))
    rows = []
    for outcome in outcomes:
        score = outcome.score(claim)
        pairs = zip([None] * 3 if score.stated is None else score.stated, score.observed, strict=True)
        first = outcome.experiment.name, outcome.experiment.source.rows, len(outcome.sizes), len(outcome)
        rows.append([*first, *(figure for pair in pairs for figure in pair)])
    return Sheet(f"Experiments. {CLAIM_NAMES[claim]}", fields, rows)


def costs(outcome: Outcome) -> Sheet:
    rules = [rule for rule in outcome.selected if rule != "true"]
    excesses = np.array([outcome.excess(rule) for rule in rules])
    columns = [
        (Field("Rule"), [RULES[rule] for rule in rules]),
        (Field("Was the best", "How often it chose the true minimum.", ".0%"), (excesses <= 1e-9).mean(axis=1)),
        (Field("Median cost", "True risk above the best position's.", "excess"), np.median(excesses, axis=1)),
        (Field("Mean cost", "True risk above the best position's.", "excess"), excesses.mean(axis=1)),
    ]
    return Sheet.of("What each rule cost", columns)


def repetitions(outcome: Outcome) -> Sheet:
    names = {"recommended": "Recommended", "cv": "CV", "srm": "SRM", "true": "True best"}
    chosen = [
        (Field(name, "The size chosen."), outcome.sizes[outcome.selected[r] - 1]) for r, name in names.items()
    ]
    cost = Field("Cost", "The recommended position's true risk above the best.", "excess")
    return Sheet.of(
        "Repetitions", [(Field("No.", form="d"), outcome.numbers), *chosen, (cost, outcome.excess("recommended"))]
    )


def curve_conditions(curve: LearningCurve) -> str:
    experiment = curve.outcomes[0].experiment
    data = experiment.source.table.name if isinstance(experiment.source, Subsample) else experiment.source.name
    family = family_of(experiment.settings).name
    return f"{data}, {family}: medians of {experiment.repetitions} repetitions. {truth(experiment)}"


def learning(curve: LearningCurve) -> Sheet:
    risks = {"empirical": "R_emp", "cv": "C_k", "true": "True R"}
    sizes = {"recommended": "Recommended size", "true": "Best size"}
    columns = [
        (Field("Rows", form=",d"), curve.rows),
        *((Field(name), curve.risk(risk)) for risk, name in risks.items()),
        *((Field(name), curve.size(rule)) for rule, name in sizes.items()),
    ]
    return Sheet.of("Learning curve", columns, note=curve_conditions(curve))


def advice(plan: Plan) -> str:
    return (
        f"With {plan.rows:,} rows and {plan.folds:,} folds, the normal approximation's error is of order "
        f"{number(plan.approximation_error, 3)}. "
        f"An error of {number(plan.error)} needs {plan.rows_needed:,} rows. "
        f"It is least at n* = {number(BEST_FOLDS, 3)} folds, whatever the sample size."
    )
