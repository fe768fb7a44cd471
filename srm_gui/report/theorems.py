"""What the paper's theorems and bounds say of a result."""

from srm_gui.report.content import Fact
from srm_gui.report.numbers import number, percent
from srm_gui.study.analysis.conclusions import loss_range
from srm_gui.study.result import Result
from srm_gui.wording import counted

DIFFERENCE = (
    "The theorems allow for worst-case noise, so their figures differ from the calibrated ones, "
    "which go by the noise in these data."
)


def theorem_facts(result: Result) -> list[Fact]:
    delta = result.settings.delta
    near = f"within {counted(delta, 'position')} of"
    if (around := result.neighbourhoods(result.selected.get("cv", 1), "theorem")) is not None:
        choice = result.phrase(result.selected["cv"])
        return [
            Fact("Theorem 1", percent(around[0]), f"that cross-validation's choice, {choice}, is truly the best"),
            Fact("Theorem 2", percent(around[: delta + 1][-1]), f"that the best is {near} that choice"),
        ]
    if (around := result.neighbourhoods(result.selected["srm"], "scenario_2")) is not None:
        return [
            Fact("Theorem 3", percent(around[0]), "that cross-validation would choose the same"),
            Fact("Within Δ", percent(around[: delta + 1][-1]), f"that it would choose {near} it"),
        ]
    return []


def guarantee(result: Result) -> str:
    """Scenario III, for which the paper has a bound but no density.

    It is stated with the whole B. V_k takes B_k from (17), which bounds the mean loss and not the loss itself.
    """
    fit, settings, k = result.fit, result.settings, result.selected["srm"]
    choice = f"SRM chooses {result.phrase(k)}"
    if settings.loss_bound is None and loss_range(fit) is None:
        return f"{choice}. Nothing is guaranteed of its true risk, as {fit.loss.words} has no bound."
    if fit.units is not None or fit.order is not None or fit.design not in ("", "spectra"):
        return f"{choice}. Nothing is guaranteed of its true risk, as the rows are not independent draws."
    conditions = []
    if not fit.models.target.levels or settings.loss_bound is not None:
        conditions.append(f"no loss exceeds B = {number(result.conclusions.whole_bound)}")
    if fit.family.heuristic_capacity and settings.capacities is None:
        conditions.append("the heuristic capacity is right")
    bound = f"at most {number(result.guaranteed_risk(k))} with probability {percent(1 - settings.eta)}"
    return f"{choice}, whose true risk is {bound}" + (f", if {' and '.join(conditions)}." if conditions else ".")


def approximation(result: Result) -> str:
    order = number(result.conclusions.approximation_error, 2)
    return f"The theorems' normal approximation has an error of order {order}, by the paper's (79)."
