"""The answer in plain words, in parts that can be taken in at a glance."""

from dataclasses import dataclass

from srm_gui.report import evidence, laboratory, theorems
from srm_gui.report.content import Fact
from srm_gui.report.numbers import number, percent, share
from srm_gui.report.phrases import baseline_name, is_constant, model_name, scheme_name, sizes_of
from srm_gui.report.units import error_scale
from srm_gui.study.contest import faces_latest_level
from srm_gui.study.diagnostics import classes, scored
from srm_gui.study.result import Result


@dataclass(frozen=True)
class Verdict:
    """Of the model in use. A sentence that has nothing to say is empty."""

    headline: str
    aside: str  # the recommendation, if another model is in use; or the best attempt, if none beats the baseline
    facts: list[Fact]  # the error, the baseline's, and how sure the choice is
    laboratory: list[str]  # what the job itself asks for, such as an EC50
    alternatives: str
    evidence: str
    scheme: str
    edge: str  # if a better size may lie beyond an end of the structure
    warnings: list[str]  # what may make the answer wrong
    theorems: list[Fact]


def verdict(result: Result) -> Verdict:
    fit, (headline, aside) = result.fit, _headline(result)
    reason = f", because {fit.scheme_reason}" if fit.scheme_reason else ""
    validated = fit.calibration is not None
    return Verdict(
        headline=headline,
        aside=aside,
        facts=[*_errors(result), *_certainty(result)] if validated else [_bound(result)],
        laboratory=[] if is_constant(result, result.used) else laboratory.summary(result, result.used),
        alternatives=evidence.alternatives(result) if result.beats_baseline is not False else "",
        evidence=" ".join(filter(None, [evidence.size_evidence(result), evidence.family_evidence(result)])),
        scheme=f"Validated by {scheme_name(fit)}{reason}." if validated else theorems.guarantee(result),
        edge=_edge(result),
        warnings=list(fit.warnings),
        theorems=theorems.theorem_facts(result),
    )


def _headline(result: Result) -> tuple[str, str]:
    fit, advised, name = result.fit, result.advised, model_name(result, result.used)
    plain = baseline_name(fit)
    if faces_latest_level(fit):
        plain = f"both {plain} and its own latest level"
    nothing = f"no model predicts {fit.settings.target} clearly better than {plain}"
    if result.overruled:
        aside = f"The program recommends {model_name(advised, advised.recommended)}"
        return f"Chosen by the analyst: {name}.", aside + (
            f", but {nothing}." if advised.beats_baseline is False else "."
        )
    if result.beats_baseline is False and (result.contest or is_constant(result, result.used)):
        aside = f"Use {name}." if is_constant(result, result.used) else f"The best attempt is {name}."
        return f"Nothing beats the baseline: {nothing}.", aside
    if result.beats_baseline is False:
        return f"Nothing beats the baseline in this family: {nothing}.", f"The best attempt is {name}."
    return f"Use {name}.", ""


def _errors(result: Result) -> list[Fact]:
    fit, scale, index = result.fit, error_scale(result.fit), result.used - 1
    risk, interval, baseline = float(fit.cv_risk[index]), result.risk_interval, result.baseline_risk
    detail = f"90%: {scale.span(*interval)}" if interval else "cross-validated"
    if fit.calibration and fit.calibration.method == "exact" and index >= result.recommended - 1:
        detail = "only rounding: the fit is exact"
    facts = [Fact(scale.label, scale.text(risk), detail)]
    if baseline:
        detail, saved = f"for {baseline_name(fit)}", 1 - risk / baseline
        if saved > 0.005 and result.beats_baseline:
            squared = fit.loss.name == "squared"
            detail += f"; R² {_short_of_one(saved)}" if squared else f"; {_saving(saved)} of that risk is saved"
        facts.append(Fact("Baseline", scale.text(baseline), detail))
    if fit.models.target.levels and fit.held_out is not None and not is_constant(result, result.used):
        tested = scored.held_out(fit, index)
        counts = classes.confusion(tested, result.cutoff)
        wrong, guessed = (share(1 - right / counts.sum()) for right in (counts.trace(), counts.sum(axis=1).max()))
        at = "" if result.settings.threshold == 0.5 else f" at a threshold of {percent(result.settings.threshold)}"
        wrong = f"{wrong} misclassified{at}; {guessed} by the commonest class"
        if (area := classes.auc(tested)) is not None:
            facts.append(Fact("AUC", _short_of_one(area), wrong))
    return facts


def _short_of_one(value: float) -> str:
    """Two decimals, or as many as keep it from reading as 1."""
    decimals = next((places for places in range(2, 7) if round(1 - value, places) > 1.5 * 10**-places), 6)
    return "1" if value > 1 - 1e-12 else f"{min(value, 0.999999):.{decimals}f}"


def _saving(saved: float) -> str:
    return "over 99%" if saved >= 0.995 else share(saved)


def _certainty(result: Result) -> list[Fact]:
    fit, calibration, k, facts = result.fit, result.fit.calibration, result.used, []
    assert calibration is not None
    if len(fit.sizes) > 1:
        if result.likely_set == [k]:
            detail = f"chance, among {len(fit.sizes)} sizes"
        else:
            detail = f"chance; 90% for {sizes_of(result, result.likely_set, hull=True)}"
        facts.append(Fact("Best size", percent(calibration.p_best[k - 1]), detail))
    if result.contest and len(result.contest.fits) > 1 and result.advised.beats_baseline:
        detail = f"chance, among {len(result.contest.fits)} families" + (" so far" if result.provisional else "")
        if len(twins := evidence.same_model(result)) > 1:
            detail += f", {len(twins)} of which give this model"
        facts.append(Fact("Best family", percent(sum(twin.p_best_family for twin in twins)), detail))
    return facts


def _bound(result: Result) -> Fact:
    bound = result.conclusions.curves["srm"][result.used - 1]
    return Fact("Vapnik's V_k", number(bound), "a guide for ranking the sizes")


def _edge(result: Result) -> str:
    fit, k = result.fit, result.recommended
    # Rows at set levels can carry no further size, and a sigmoid has none.
    complete = fit.design in ("standards", "surface") or fit.family.name == "sigmoid"
    if len(fit.sizes) < 2 or fit.calibration is None or (complete and result.settings.sizes is None):
        return ""
    risks = fit.cv_risk
    if k == len(risks) and risks[-1] < risks[-2] * (1 - 1e-4) - fit.rounding:
        return "C_k is still falling at the last size tried, so a more complex model may do better."
    simplest = fit.models.path.dimension[0] <= 1.05 * max(1, len(fit.models.target.levels) - 1)
    if k == 1 and not simplest and risks[0] < risks[1] * (1 - 1e-4) and fit.sizes[0] != fit.family.least_size:
        return "The choice is the first size tried, so a simpler model may do better."
    return ""
