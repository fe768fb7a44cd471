"""The sheets of a fitted curve: parameters, fit statistics, recoveries and limits."""

import numpy as np

from srm_gui.report.content import Field, Sheet, SheetColumns
from srm_gui.report.laboratory.sentences import p_equals, p_value, weighting
from srm_gui.report.numbers import number, share
from srm_gui.study.laboratory import statistics
from srm_gui.study.laboratory.jobs import STANDARDS, Job
from srm_gui.study.laboratory.recoveries import Recoveries, recoveries
from srm_gui.study.laboratory.regression import Regression
from srm_gui.wording import listing

MOST_LEVELS = 60


def sheets(regression: Regression, job: Job) -> list[Sheet]:
    found = [parameters(regression), fit_statistics(regression, limits=job in STANDARDS)]
    if job in STANDARDS and regression.x.min() >= 0 and len(np.unique(regression.x)) <= MOST_LEVELS:
        found.append(_recoveries(regression, recoveries(regression)))
    return [sheet for sheet in found if sheet]


def parameters(regression: Regression, *, coded: bool = False) -> Sheet | None:
    estimates, models = statistics.estimates(regression, coded=coded), regression.fit.models
    if not estimates:
        return None
    names, values, errors, lows, highs, chances = zip(*estimates, strict=True)
    target = f"ln({models.target.name})" if regression.transformed else models.target.name
    if regression.curve:
        note = f"{target} = {regression.curve.equation(models.names[0])}."
    elif coded:
        note = (
            "Each factor is taken from −1 at its lowest setting to 1 at its highest, so the terms can be compared."
        )
    else:
        note = f"{target} is the sum of coefficient × term."
    columns: SheetColumns = [
        (Field("Parameter" if regression.curve else "Term"), names),
        (Field("Value" if regression.curve else "Coefficient", form=".6g"), values),
    ]
    if not regression.classical:
        why = (
            "the rows are not independent" if not regression.independent else "there are too few or too many rows"
        )
        return Sheet.of("Parameters", columns, note=f"{note} There are no standard errors, as {why}.")
    columns += [
        (Field("Standard error", form=".3g"), errors),
        (Field("95% low"), lows),
        (Field("95% high"), highs),
    ]
    if not regression.curve:
        columns.append((Field("p", "Of the test that the coefficient is zero."), list(map(p_value, chances))))
    note += " Standard errors take this model as given."
    if loose := [estimate.name for estimate in estimates if np.isnan(estimate.error)]:
        note += f" The data do not determine {listing(loose)}: do not quote {'it' if len(loose) == 1 else 'them'}."
    title = "Parameters" if regression.curve else "Coefficients of the coded factors" if coded else "Coefficients"
    return Sheet.of(title, columns, note=note)


def fit_statistics(regression: Regression, *, limits: bool = False) -> Sheet:
    weighted = regression.fit.weights is not None
    levels = len(np.unique(regression.x, axis=0))
    rows = [("Rows", f"{len(regression.y):,}", f"At {levels:,} levels" if levels < len(regression.y) else "")]
    if weighted:
        rows.append(("Weights", weighting(regression), _noise(regression)))
    rows.append(("R²", _r_squared(statistics.r_squared(regression)), "Weighted" if weighted else ""))
    freedom = f"{number(regression.freedom, 3)} degrees of freedom"
    if not weighted:
        scale = ", of the logarithms" if regression.transformed else ""
        rows.append(("Residual SD", number(np.sqrt(regression.squares / regression.freedom)), freedom + scale))
        rows.append(("Residual sum of squares", number(regression.squares), ""))
    elif regression.fitted.min() > 0 and not regression.transformed:
        relative = np.sqrt(np.sum((regression.residuals / regression.fitted) ** 2) / regression.freedom)
        rows.append(("Relative residual SD", share(relative), freedom))
    if test := statistics.lack_of_fit(regression):
        meaning = "The model misses by more than the replicates scatter"
        if not test.significant:
            meaning = "No sign of lack of fit"
        statistic = f"F({test.freedom}, {test.pure_freedom}) = {number(test.f, 3)}"
        rows.append(("Lack of fit", p_equals(test.p_value), f"{statistic}. {meaning}"))
    note = ""
    if limits and (found := statistics.detection_limits(regression)):
        rows.append(("Limit of detection", number(found.detection, 3), f"{statistics.DETECTION:g} σ / slope"))
        rows.append(
            (
                "Limit of quantification",
                number(found.quantification, 3),
                f"{statistics.QUANTIFICATION:g} σ / slope",
            )
        )
        sigma = "the standard deviation that the fit gives the lowest standard" if weighted else "the residual SD"
        note = f"As in ICH Q2, with slope {number(found.slope)} and σ = {number(found.deviation)}, {sigma}."
        if found.quantification < regression.x[regression.x > 0].min():
            note += " They lie below the lowest standard, so confirm them by measurement."
    return Sheet("Fit statistics", [Field("Statistic"), Field("Value"), Field("Remark")], rows, note=note)


def _noise(regression: Regression) -> str:
    signal = {1: "the root of the signal", 2: "the signal"}.get(regression.noise.power)
    return f"Bands and intervals take the noise to be proportional to {signal}" if signal else ""


def _r_squared(value: float) -> str:
    """With digits enough to show how far it falls short of 1."""
    return number(value, int(np.clip(1 - np.floor(np.log10(max(1 - value, 1e-8))), 4, 8)))


def _recoveries(regression: Regression, found: Recoveries) -> Sheet:
    models, replicated = regression.fit.models, found.replicates.max() > 1
    columns: SheetColumns = [
        (Field(models.encoding.inputs[0].name, form="measured"), found.nominal),
        (Field("Replicates", form="d"), found.replicates if replicated else None),
        (Field(f"Mean {models.target.name}" if replicated else models.target.name), found.signal),
        (Field("Read back", "The amount that the curve gives for the standard's own signal."), found.found),
        (Field("Recovery", "The amount read back, over the nominal one.", ".1%"), found.recovery),
        (Field("CV", "Of the replicates' amounts.", ".1%"), found.variation if replicated else None),
    ]
    note = "Each standard is read back off the curve, as an unknown would be."
    if np.isnan(found.found).any():
        note += " A dash marks a level with a signal that the curve never reaches."
    return Sheet.of("Recovery of the standards", columns, note=note)
