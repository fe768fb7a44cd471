"""The tables of a result."""

from collections.abc import Sequence

import numpy as np

from srm_gui.report import verdict
from srm_gui.report.content import Field, Sheet, SheetColumns, percent
from srm_gui.report.plots.model import confusion_counts
from srm_gui.study.analysis.conclusions import RULES
from srm_gui.study.analysis.problem import listing
from srm_gui.study.comparison import contests
from srm_gui.study.data.table import Column, Table
from srm_gui.study.result import Result
from srm_gui.theory import bounds

K = Field("k", "The position in the structure, from simple to complex.", "d")
DELTA = Field("Δ", "How many positions on each side count as near.", "d")
CV = Field("C_k", "Cross-validation (13): the mean error on rows that the fit did not see.", "#.7g")
CALIBRATED = Field("Calibrated", "The probability, meant to come true as often as it says.", "chance")
COST = Field("Likely cost", "How much more true risk this position is likely to have than the best.", "excess")
TRUE = Field("True R", "The true risk of the model fitted to all rows.")


def _size(result: Result) -> Field:
    knob = result.fit.family.knob.removeprefix("number of ").removeprefix("basis ")
    form = ".0f" if result.fit.family.whole_sizes else ".3g"
    return Field(knob[0].upper() + knob[1:], f"The {result.fit.family.knob} at this position.", form)


def positions(result: Result) -> Sheet:
    fit, one = result.fit, result.conclusions.one
    columns: SheetColumns = [
        (K, result.positions),
        (_size(result), fit.sizes),
        (CV, one.cv_risk if one else None),
        (
            Field("P(best)", "The calibrated probability that this position is the best.", "chance"),
            result.p_best["calibrated"],
        ),
        (Field("Theorem 1", "The conservative probability (24) of the same.", "chance"), result.p_best["theorem"]),
        (Field("R_emp", "The empirical risk (6): the error on the fitted rows."), fit.empirical_risk),
        (Field("V_k", "Vapnik's bound (16) on the true risk."), result.conclusions.curves["srm"]),
        (TRUE, fit.true_risk),
        (COST, fit.calibration.excess if fit.calibration else None),
    ]
    return Sheet.of("Positions", columns, result.recommended - 1)


def constants(result: Result) -> Sheet:
    found, one, two = result.conclusions, result.conclusions.one, result.conclusions.two
    columns: SheetColumns = [
        (K, result.positions),
        (Field("h", f"The dimension: {result.fit.family.capacity}."), found.dimension),
        (Field("ln N", "The capacity of this position's set of functions."), found.log_capacity),
        (Field("B_k", "The bound on the loss that the formulas used."), found.loss_bound),
        (Field("σ (25)", "The deviation of the true risk about C_k."), one.sigma if one else None),
        (Field("± (53)", "The true risk is this near C_k with probability 1 − η."), one.interval if one else None),
        (Field("ε (66)", "Theorem 3: C_k is this near V_k with probability 1 − α."), two.epsilon),
        (Field("σ (68)", "The deviation of C_k about V_k."), two.sigma),
        (Field("P (II)", "Scenario II: that C_k has its minimum here.", "chance"), two.p_best),
        (
            Field("Band", "Every true risk is this near its hold-out risk, with probability 1 − η."),
            found.holdout_band,
        ),
        (Field("γ", "The norm of the standardised coefficients that this penalty gives."), found.norm),
        (Field("Norm bound", "The Rademacher bound on the true risk of ‖w‖ ≤ γ."), found.norm_bound),
    ]
    note = f"B = {found.whole_bound:.4g}, α (65) = {two.alpha:.3g}. {verdict.approximation(result)}"
    return Sheet.of("Bounds and deviations", columns, result.recommended - 1, note)


def neighbourhoods(result: Result, rule: str = "cv", k: int | None = None) -> Sheet:
    """Around a rule's choice, or around position k."""
    k = k or result.selected[rule]
    count, one = len(result.positions), result.conclusions.one
    deltas = range(max(k, count - k + 1))
    spans = [verdict.runs_of(result, range(max(1, k - d), min(count, k + d) + 1)) for d in deltas]
    columns: SheetColumns = [
        (DELTA, deltas),
        (Field(_size(result).name, "The sizes in the neighbourhood U(k, Δ)."), spans),
        (CALIBRATED, result.neighbourhoods(k)),
    ]
    note = f"The probability that the best position is within Δ of {result.phrase(k)}"
    if rule == "srm":
        tip = "The probability, by (68), that cross-validation's minimum is in the neighbourhood."
        columns.append((Field("Scenario II", tip, "chance"), result.neighbourhoods(k, "scenario_2")))
        title, note = "Around SRM's choice", verdict.guarantee(result)
    else:
        tip = "The conservative probability (27) that the best position is in the neighbourhood."
        columns.append((Field("Theorem 2", tip, "chance"), result.neighbourhoods(k, "theorem")))
        title, note = "Neighbourhoods", note + (", cross-validation's choice." if rule == "cv" else ".")
    if rule == "cv" and one:
        tip = "The probability (59) that the choice is the best within its own neighbourhood."
        columns.append((Field("Local", tip, "chance"), one.local))
    return Sheet.of(title, columns, min(result.settings.delta, deltas[-1]), note)


def rules(result: Result) -> Sheet:
    fit, one, chosen = result.fit, result.conclusions.one, np.array(list(result.selected.values())) - 1
    columns = [
        (Field("Rule", "A way to choose a position."), [RULES[rule] for rule in result.selected]),
        (_size(result), fit.sizes[chosen]),
        (Field(CV.name, CV.tip), one.cv_risk[chosen] if one else None),
        (COST, fit.calibration.excess[chosen] if fit.calibration else None),
        (TRUE, None if fit.true_risk is None else fit.true_risk[chosen]),
    ]
    note = ""
    if one and fit.folds == 1:
        later, eta = max(result.selected["cv"], result.selected["rademacher"]), result.settings.eta
        gap = bounds.holdout_against_srm(later, fit.test_rows, result.conclusions.whole_bound, eta)
        note = f"With probability {percent(1 - eta)}, hold-out's choice risks at most {gap:.3g} more than SRM's."
    return Sheet.of("Rules", columns, 0, note)


def coefficients(result: Result, k: int) -> Sheet:
    formula, target = result.fit.models.formula(k), result.fit.models.target
    if formula is None:
        note = f"{result.fit.family.label} has no formula: see the effects, or predict new rows."
        return Sheet("Formula", [Field("Term")], [], note=note)
    if formula.kind == "leaves":
        names = [f"P({level})" for level in target.levels] or [target.name]
        first, form, note = Field("Leaf"), ".6g", "Each row of data falls into one leaf."
    elif target.levels:
        names = [f"{level} against {target.levels[0]}" for level in target.levels[1:]]
        first, form, note = Field("Term"), ".10g", "The log-odds are the sum of coefficient × term."
    else:
        names = ["Coefficient"]
        first, form, note = Field("Term"), ".12g", f"{target.name} is the sum of coefficient × term."
    if clip := result.fit.models.clip:
        note += f" It is then clipped to {clip[0]:g} … {clip[1]:g}."
    columns = [(Field(name, form=form), values) for name, values in zip(names, formula.values.T, strict=True)]
    return Sheet.of("Formula", [(first, formula.terms), *columns], note=f"{note} {formula.note}".strip())


def confusion(result: Result, k: int) -> Sheet:
    counts, levels = confusion_counts(result, k), result.fit.models.target.levels
    columns = [(Field(f"Predicted {level}", form=",d"), own) for level, own in zip(levels, counts.T, strict=True)]
    note = f"On {counts.sum():,} of the fitted rows, so new rows will do somewhat worse."
    return Sheet.of("Confusion matrix", [(Field("Observed"), levels), *columns], note=note)


def run_name(result: Result) -> str:
    settings = result.fit.settings
    return result.fit.family.label + (f" on {settings.basis} {settings.basis_size}" if settings.basis else "")


def comparison(runs: Sequence[Result]) -> Sheet:
    fields = [
        Field("Run", "The family, and its recommended size."),
        Field(CV.name, "Cross-validation at the recommended size.", ".5g"),
        Field("Behind", "How much higher C_k is than the leader's, on the same splits.", ".3g"),
        Field("± s.e.", "The standard error of that difference, over the folds.", ".2g"),
        Field("Data", "The target, the inputs and the scheme."),
    ]
    rows = [
        (
            f"{place}. {run_name(s.result)}: {s.result.phrase(s.result.recommended)}",
            *(s.risk, s.behind, s.error),
            f"{verdict.subject(s.result)}, {s.result.fit.scheme}",
        )
        for standings in contests(runs)
        for place, s in enumerate(standings, 1)
    ]
    note = "A run that is behind by less than two standard errors may be as good as the leader."
    return Sheet("Comparison", fields, rows, 0, note if len(rows) > 1 else "")


def summary(
    column: Column,
) -> tuple[str, str, int, float | str | None, float | str | None, float | None, float | None]:
    values = column.present
    if column.labelled or not len(values):
        kind = f"{column.kind} ({len(column.labels):,})" if column.labels else column.kind
        return column.name, kind, column.missing, None, None, None, None
    low, high = float(values.min()), float(values.max())
    if column.kind == "date":
        return column.name, column.kind, column.missing, column.text(low), column.text(high), None, None
    scale = max(-low, high) or 1  # so that huge values can be squared
    scaled = values / scale
    return column.name, column.kind, column.missing, low, high, scale * scaled.mean(), scale * scaled.std()


def columns(table: Table, names: Sequence[str] | None = None) -> Sheet:
    fields = [Field("Column"), Field("Kind"), Field("Missing", form=",d")]
    fields += [Field(name, form=".6g") for name in ("Least", "Greatest", "Mean", "Deviation")]
    return Sheet("Columns", fields, [summary(table[name]) for name in dict.fromkeys(names or table.names)])


def predictions(result: Result, k: int, table: Table) -> Table:
    """The new table, with a prediction for each row, and a mark where the model is extrapolating."""
    models = result.fit.models
    found = models.predict(values := models.read(table), k)
    marks = np.where(np.isnan(found.values), np.nan, found.extrapolated)
    added = [models.column(found), Column("extrapolated", "category", marks, ("no", "yes"))]
    added += [
        Column(f"P({level})", "number", found.outputs[:, at]) for at, level in enumerate(models.target.levels)
    ]
    taken = {column.name for column in added}
    given = (Column(c.name + " (given)" * (c.name in taken), c.kind, c.values, c.labels) for c in table.columns)
    counts = {"lie outside the fitted data": int(np.nansum(marks)), "lack an input": int(np.isnan(marks).sum())}
    notes = [f"{count:,} of {table.rows:,} rows {what}." for what, count in counts.items() if count]
    for variable, own in zip(models.encoding.inputs, values, strict=True):
        if variable.levels and (own < 0).any():
            column = table[variable.name]
            unseen = listing([f"“{column.text(value)}”" for value in np.unique(column.values[own < 0])], 3)
            notes.append(f"The model never saw {unseen} in “{variable.name}”, so it can only guess at such rows.")
    return Table(f"Predictions for {table.name}", (*given, *added), (*table.notes, *notes))
