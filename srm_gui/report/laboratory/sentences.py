"""A fitted curve in the verdict: what it was fitted for, and how well its standards read back."""

import re

from srm_gui.learning.linear.basis import INTERCEPT
from srm_gui.report.numbers import number, share, span
from srm_gui.study.laboratory import statistics
from srm_gui.study.laboratory.jobs import STANDARDS, Job
from srm_gui.study.laboratory.recoveries import TOLERANCE, recoveries
from srm_gui.study.laboratory.regression import Regression, regression_of
from srm_gui.study.laboratory.statistics import DOSES, Estimate
from srm_gui.wording import capitalised

MOST_TERMS = 3  # of an equation that is written out
TIMES = ("Half-life", "Doubling time")


def summary(regression: Regression, job: Job) -> list[str]:
    first = _key_parameters(regression, job) if regression.curve else _equation(regression)
    if regression.fit.weights is not None:
        first = (
            f"{first}, weighted by {weighting(regression)}" if first else f"Weighted by {weighting(regression)}"
        )
    lines = [first, _standards(regression) if job in STANDARDS else ""]
    return [f"{line}." for line in lines if line]


def weighting(regression: Regression) -> str:
    rule = regression.fit.settings.weights or ""
    return {"1/x2": "1/x²", "1/y2": "1/y²"}.get(rule, rule)


def p_value(chance: float) -> str:
    return "<0.0001" if chance < 1e-4 else number(chance, 2)


def p_equals(chance: float) -> str:
    return "p < 0.0001" if chance < 1e-4 else f"p = {p_value(chance)}"


def _amount(regression: Regression, value: float, digits: int = 3) -> str:
    """With the input's unit, from its cells or from brackets after its name."""
    variable = regression.fit.models.encoding.inputs[0]
    bracketed = re.search(r"\s[(\[]([^()\[\]]{1,12})[)\]]$", variable.name)
    unit = variable.unit or (bracketed[1] if bracketed else "")
    plain = regression.fit.models.names == [variable.name] and not re.search("log|ln|:", variable.name + unit)
    return f"{number(value, digits)} {unit}" if unit and plain else number(value, digits)


def _equation(regression: Regression) -> str:
    """“y = 5.281 + 2.965·x”."""
    models = regression.fit.models
    formula = models.formula(regression.index + 1) if regression.fit.family.name == "polynomial" else None
    if formula is None or len(formula.terms) > MOST_TERMS:
        return ""
    text = "ln y =" if regression.transformed else "y ="
    for at, (term, value) in enumerate(zip(formula.terms, formula.values[:, 0].tolist(), strict=True)):
        text += f" {'−' if value < 0 else '+'} {number(abs(value))}" if at else f" {number(value)}"
        if term != INTERCEPT:
            text += "·" + term.replace(models.encoding.inputs[0].name, "x", 1)
    return text


def _key_parameters(regression: Regression, job: Job) -> str:
    """A saturating calibration may be an exponential, but it has no half-life."""
    wanted = DOSES if job in STANDARDS else DOSES + TIMES
    found = statistics.estimates(regression)
    phrases = [_phrase(regression, own, job) for own in found if own.name.startswith(wanted)]
    if phrases and found[-1].name == "Plateau" and not regression.transformed:
        phrases.append(f"plateau {number(found[-1].value, 3)}")
    return capitalised("; ".join(phrases))


def _phrase(regression: Regression, estimate: Estimate, job: Job) -> str:
    name = estimate.name if estimate.name == "EC50" else estimate.name.lower()
    if job == "Kinetics" and name == "EC50":
        name = "halfway time (EC50)"
    text = f"{name} {_amount(regression, estimate.value)}"
    if estimate.name in statistics.undetermined(regression):
        return f"{name} is not determined by these data"
    if regression.classical:
        text += f" (95%: {span(estimate.low, estimate.high)})"
    if statistics.beyond_the_doses(regression, estimate):
        text += ", which lies outside the measured range"
    return text


def _read_back(regression: Regression) -> str:
    found = recoveries(regression)
    recovery, working = found.recovery[found.nominal > 0], found.working_range
    if len(working) == len(recovery) > 0:
        ends = " to ".join(dict.fromkeys([share(recovery.min()), share(recovery.max())]))
        return f"the standards' means read back at {ends}"
    if len(working) < 2:
        return f"the standards do not read back within {share(TOLERANCE)}"
    ends = f"{number(working[0], 3)} to {_amount(regression, working[-1])}"
    return f"the standards read back within {share(TOLERANCE)} only from {ends}"


def _remedy(regression: Regression) -> str:
    """What the larger sizes do about a lack of fit."""
    fit, tested = regression.fit, False
    for index in range(regression.index + 1, len(fit.sizes)):
        larger = regression_of(fit, index)
        test = statistics.lack_of_fit(larger) if larger else None
        if test and not test.significant:
            return f", but none with {fit.family.say(f'{fit.sizes[index]:g}')}"
        tested = tested or test is not None
    return ", which no larger size removes" if tested else ""


def _standards(regression: Regression) -> str:
    phrases = [_read_back(regression)] if regression.x.min() >= 0 else []
    test = statistics.lack_of_fit(regression)
    if test and test.significant:
        phrases.append(f"there is lack of fit ({p_equals(test.p_value)}){_remedy(regression)}")
    elif limits := statistics.detection_limits(regression):
        phrases.append(
            f"LOD {_amount(regression, limits.detection, 2)}, LOQ {_amount(regression, limits.quantification, 2)}"
        )
    return capitalised("; ".join(phrases))
