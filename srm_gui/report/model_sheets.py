"""The tables of one position's model."""

import numpy as np

from srm_gui.report.content import Field, Sheet, SheetColumns
from srm_gui.report.numbers import chance, measured, percent
from srm_gui.report.plots.errors import which_rows
from srm_gui.study.diagnostics import classes, scored
from srm_gui.study.diagnostics import importance as measuring
from srm_gui.study.result import Result
from srm_gui.wording import listing


def coefficients(result: Result, k: int) -> Sheet:
    models = result.fit.models
    formula, target = models.formula(k), models.target
    if formula is None:
        note = "This model has no formula to write down. It is known by its plots and its predictions."
        return Sheet("Formula", [Field("Term")], [], note=note)
    fitted = f"ln({target.name})" if result.fit.settings.transform == "log" else target.name
    if formula.kind == "leaves":
        names = [f"P({level})" for level in target.levels] or [fitted]
        first, note = Field("Rule", form="term"), "Each row of data meets one rule."
    elif target.levels:
        names = [f"{level} against {target.levels[0]}" for level in target.levels[1:]]
        first, note = Field("Term", form="term"), "The log-odds are the sum of coefficient × term."
    elif formula.kind == "sum":
        names, first, note = (
            ["Coefficient"],
            Field("Term", form="term"),
            f"{fitted} is the sum of coefficient × term.",
        )
    else:
        names, first, note = ["Value"], Field("Parameter"), ""
    if models.clip:
        note += f" It is then clipped to {measured(models.clip[0])} … {measured(models.clip[1])}."
    inputs = models.encoding.inputs
    if models.fills is not None and (gappy := [at for at, v in enumerate(inputs) if v.gappy and not v.levels]):
        fills = models.fills[np.searchsorted(models.encoding.source, gappy)]
        filled = [f"{inputs[at].name} = {measured(fill)}" for at, fill in zip(gappy, fills, strict=True)]
        note += f" Where a value is missing, take {listing(filled, 12)}."
    columns: SheetColumns = [(first, formula.terms)]
    columns += [(Field(name, form=".5g"), values) for name, values in zip(names, formula.values.T, strict=True)]
    columns.append((Field("Rows", "The fitted rows that meet the rule.", ",d"), formula.rows))
    rounded = "The figures are rounded: for reuse, copy or export them."
    return Sheet.of("Formula", columns, note=" ".join(filter(None, [note.strip(), formula.note, rounded])))


def confusion(result: Result, k: int) -> Sheet:
    tested, levels = scored.held_out(result.fit, k - 1), result.fit.models.target.levels
    counts = classes.confusion(tested, result.cutoff)
    columns = [(Field(f"Predicted {level}", form=",d"), own) for level, own in zip(levels, counts.T, strict=True)]
    note = f"On {counts.sum():,} {which_rows(tested)}."
    return Sheet.of("Confusion matrix", [(Field("Observed"), levels), *columns], note=note)


def at_threshold(result: Result, k: int, threshold: float | None = None) -> Sheet:
    """For two classes: what comes of predicting the positive one wherever it is likelier than the threshold."""
    fit, threshold = result.fit, result.settings.threshold if threshold is None else threshold
    tested, levels = scored.held_out(fit, k - 1), fit.models.target.levels
    positive, negative = levels[fit.positive], levels[1 - fit.positive]
    right, false, missed, hit = classes.outcomes(tested, fit.cutoff(threshold), fit.positive)
    measures = [
        ("Sensitivity", hit, hit + missed, f"“{positive}” rows are found"),
        ("Specificity", right, right + false, f"“{negative}” rows are predicted as that"),
        ("Precision", hit, hit + false, f"rows predicted as “{positive}” are right"),
        ("Accuracy", hit + right, len(tested.rows), "rows are predicted rightly"),
    ]
    rows = [(name, _rate(part, of), f"{part:,} of {of:,} {what}") for name, part, of, what in measures]
    fields = [Field("Measure"), Field("Value"), Field(f"On {which_rows(tested)}")]
    return Sheet(f"Predicting “{positive}” where its probability is above {percent(threshold)}", fields, rows)


def _rate(part: int, of: int) -> str:
    if not of:
        return "–"
    return chance(part / of) if part else "0%"


def importance(result: Result, k: int) -> Sheet | None:
    found, inputs = measuring.importance(result.fit, k - 1), result.fit.models.encoding.inputs
    if found is None:
        return None
    columns: SheetColumns = [
        (Field("Input"), [inputs[at].name for at in found.order]),
        (
            Field("Importance", "How far the held-out risk rises when it is shuffled.", "excess"),
            found.rise[found.order],
        ),
        (Field("± s.e.", "Over the folds.", "excess"), found.error[found.order]),
    ]
    return Sheet.of("Importance", columns)


def rows(result: Result, k: int) -> Sheet:
    """Each row with its held-out prediction, for the workbook."""
    fit, tested = result.fit, scored.held_out(result.fit, k - 1)
    levels, said = fit.models.target.levels, "Held-out" if tested.unseen else "Fitted"
    columns: SheetColumns = [(Field("Row", "As the table shows it.", ",d"), tested.rows + 1)]
    if levels:
        decided = classes.decisions(tested, result.cutoff)
        columns += [(Field("Observed"), np.array(levels)[tested.observed])]
        columns += [(Field(f"{said} prediction"), np.array(levels)[decided])]
        columns += [(Field(f"P({level})"), tested.outputs[:, at]) for at, level in enumerate(levels)]
    else:
        columns += [(Field("Observed"), tested.observed), (Field(f"{said} prediction"), tested.outputs[:, 0])]
        columns += [(Field("Residual"), tested.residuals)]
    columns.append((Field("Weight"), None if fit.weights is None else tested.weights))
    columns.append((Field("Fold", form=",d"), None if fit.held_out is None else fit.held_out.folds + 1))
    return Sheet.of("Rows", columns)
