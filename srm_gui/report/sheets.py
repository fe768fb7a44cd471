"""The tables of a result."""

from collections.abc import Callable, Sequence

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.files.spreadsheets import Cell
from srm_gui.learning.walk import FAILED
from srm_gui.report import theorems
from srm_gui.report.content import Field, Sheet, SheetColumns
from srm_gui.report.numbers import number, percent
from srm_gui.report.phrases import run_name, runs_of, subject
from srm_gui.report.plots.families import ranked
from srm_gui.report.units import error_scale
from srm_gui.study.comparison import contests
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import RULES
from srm_gui.theory import bounds

K = Field("k", "The position in the structure, from simple to complex.", "d")
DELTA = Field("Δ", "How many positions on each side count as near.", "d")
CV = Field("C_k", "Cross-validation (13): the mean error on rows that the fit did not see.", ".5g")
CALIBRATED = Field("Calibrated", "The probability, meant to come true as often as it says.", "chance")
COST = Field("Likely cost", "How much more true risk this position is likely to have than the best.", "excess")
BEHIND = Field("Behind", "How far C_k is above the least, in standard errors of that difference.", ".2g")
STEPS = (
    "Steps between the degrees: +int adds the interactions, +cat a slope for each category, "
    "+cat² a parabola for each, and +x³ the cube of each input."
)
FAMILY_COST = Field("Cost of family", "Its likely extra true risk over the best family's model.", "excess")
TRUE = Field("True R", "The true risk of the model fitted to all rows.")


def _size(result: Result) -> Field:
    knob = result.fit.family.knob.removeprefix("number of ").removeprefix("basis ")
    form = ".3g" if result.fit.family.descending and not result.fit.family.whole_sizes else "measured"
    return Field(knob[0].upper() + knob[1:], f"The {result.fit.family.knob} at this position.", form)


def _sizes(result: Result) -> Floats | list[Cell]:
    """Steps between the degrees have names."""
    if result.fit.family.descending or not (result.sizes % 1).any():
        return result.sizes
    return [result.tick(k) for k in result.positions]


def _unless_failed(risks: Floats) -> list[Cell]:
    return ["failed" if risk >= FAILED / 2 else risk for risk in risks.tolist()]


def positions(result: Result) -> Sheet:
    fit, one = result.fit, result.conclusions.one
    columns: SheetColumns = [
        (K, result.positions),
        (_size(result), _sizes(result)),
        (CV, _unless_failed(one.cv_risk) if one else None),
        (BEHIND, fit.calibration.behind if fit.calibration else None),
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
    steps = not fit.family.descending and (fit.sizes % 1).any()
    return Sheet.of("Positions", columns, result.used - 1, STEPS if steps else "")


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
    note = f"B = {number(found.whole_bound)}, α (65) = {number(two.alpha, 3)}. {theorems.approximation(result)}"
    return Sheet.of("Bounds and deviations", columns, result.used - 1, note)


def neighbourhoods(result: Result, rule: str = "cv", k: int | None = None) -> Sheet:
    """Around a rule's choice, or around position k."""
    k = k or result.selected[rule]
    count, one = len(result.positions), result.conclusions.one
    deltas = range(max(k, count - k + 1))
    spans = [runs_of(result, range(max(1, k - d), min(count, k + d) + 1)) for d in deltas]
    columns: SheetColumns = [
        (DELTA, deltas),
        (Field(_size(result).name, "The sizes in the neighbourhood U(k, Δ)."), spans),
        (CALIBRATED, result.neighbourhoods(k)),
    ]
    note = f"The probability that the best position is within Δ of {result.phrase(k)}"
    if rule == "srm":
        tip = "The probability, by (68), that cross-validation's minimum is in the neighbourhood."
        columns.append((Field("Scenario II", tip, "chance"), result.neighbourhoods(k, "scenario_2")))
        title, note = "Around SRM's choice", theorems.guarantee(result)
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
    columns: SheetColumns = [
        (Field("Rule", "A way to choose a position."), [RULES[rule] for rule in result.selected]),
        (_size(result), np.array(_sizes(result), object)[chosen]),
        (Field(CV.name, CV.tip), one.cv_risk[chosen] if one else None),
        (COST, fit.calibration.excess[chosen] if fit.calibration else None),
        (TRUE, None if fit.true_risk is None else fit.true_risk[chosen]),
    ]
    marked, note = next((at for at, index in enumerate(chosen) if index == result.used - 1), None), ""
    if one and fit.folds == 1:
        later, eta = max(result.selected["cv"], result.selected["rademacher"]), result.settings.eta
        gap = bounds.holdout_against_srm(later, fit.test_rows, result.conclusions.whole_bound, eta)
        more = number(float(gap), 3)
        note = f"With probability {percent(1 - eta)}, hold-out's choice risks at most {more} more than SRM's."
    return Sheet.of("Rules", columns, marked, note)


def families(result: Result) -> Sheet:
    """The recommended model of each family that was tried."""
    contest, scale = result.contest, error_scale(result.fit)
    assert contest is not None
    rivals = ranked(result)
    risks = [float(rival.fit.cv_risk[rival.recommended - 1]) for rival in rivals]
    error = Field(scale.label, "The same in the target's units.", "excess" if scale.in_percent else ".3g")
    columns: SheetColumns = [
        (Field("Family"), [run_name(rival) for rival in rivals]),
        (Field("Recommended size"), [rival.phrase(rival.recommended) for rival in rivals]),
        (CV, risks),
        (error, None if result.fit.models.target.levels else scale(np.array(risks))),
        (Field("P(best)", "That it has the least true risk of all.", "chance"), [r.p_best_family for r in rivals]),
        (FAMILY_COST, [contest.excess[contest.fits.index(rival.fit)] for rival in rivals]),
    ]
    return Sheet.of("Families", columns, [rival.fit for rival in rivals].index(result.fit))


def comparison(runs: Sequence[Result], name_of: Callable[[Result], str] = lambda run: "") -> Sheet:
    fields = [
        Field("Run", "The family, and its recommended size."),
        Field(CV.name, "Cross-validation at the recommended size.", ".5g"),
        Field("Behind", "How much higher C_k is than the leader's, on the same splits.", ".3g"),
        Field("± s.e.", "The standard error of that difference, over the folds.", ".2g"),
        Field("Data", "The target, the inputs and the scheme."),
    ]
    rows = [
        (
            f"{place}. {name_of(s.result) or run_name(s.result)}: {s.result.phrase(s.result.recommended)}",
            *(s.risk, s.behind, s.error),
            f"{subject(s.result)}, {s.result.fit.scheme}",
        )
        for standings in contests(runs)
        for place, s in enumerate(standings, 1)
    ]
    note = "A run that is behind by less than two standard errors may be as good as the leader."
    if len(contests(runs)) > 1:
        note += " Each ranking starts at 1; runs of different rankings measure different things."
    return Sheet("Comparison", fields, rows, 0, note if len(rows) > 1 else "")
