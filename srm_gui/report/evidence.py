"""Sentences that defend a choice: what decided it, and what else would do. Each figure is in the tables."""

import numpy as np

from srm_gui.learning.calibration import REASONS
from srm_gui.learning.calibration.choice import AS_GOOD
from srm_gui.report.numbers import number, percent, share
from srm_gui.report.phrases import model_name, run_name, size_name, sizes_of
from srm_gui.study.result import Result
from srm_gui.wording import capitalised, in_sentence, listing


def size_evidence(result: Result) -> str:
    """Why the recommended size of this family."""
    fit, calibration, k = result.fit, result.fit.calibration, result.recommended
    if calibration is None:
        return f"{capitalised(size_name(result, k))} has the least Vapnik bound V_k. Nothing was cross-validated."
    if len(fit.sizes) == 1:
        return "Only one size was tried."
    least, risks = result.selected["cv"], fit.cv_risk
    if calibration.method == "exact":
        return f"{capitalised(size_name(result, k))} is the simplest size that predicts the held-out rows exactly."
    if k == least:
        text = f"Of the {len(risks)} sizes, C_k is least with {size_name(result, k)}, at {number(risks[k - 1])}"
        rival = k - 1 if k > 1 else 2
        text += f"; with {size_name(result, rival)} it is {number(risks[rival - 1])}{_behind(result, rival)}."
    else:
        text = (
            f"C_k is least with {size_name(result, least)} ({number(risks[least - 1])}), "
            f"but {size_name(result, k)} ({number(risks[k - 1])}{_behind(result, k)}) is recommended"
        )
        reason = REASONS.get(calibration.reason, "its likely cost is lower")
        text += f", because {reason.format(cv='the former')}."
    likeliest = int(calibration.p_best.argmax()) + 1
    if percent(calibration.p_best[likeliest - 1]) != percent(calibration.p_best[k - 1]):
        if calibration.excess[likeliest - 1] > calibration.excess[k - 1]:
            drawback = "stands to lose more if it is not"
        elif calibration.excess[k - 1] - calibration.excess[likeliest - 1] <= AS_GOOD:
            drawback = "would gain next to nothing"
        elif risks[likeliest - 1] > 2 * risks[k - 1]:
            drawback = f"its C_k of {number(risks[likeliest - 1])} is too high to rely on it"
        else:
            drawback = "the held-out errors do not show it to be clearly better"
        chance = percent(calibration.p_best[likeliest - 1])
        name = capitalised(size_name(result, likeliest))
        text += f" {name} is likelier to be the very best ({chance}), but {drawback}."
    return text


def _behind(result: Result, k: int) -> str:
    calibration = result.fit.calibration
    if calibration is None or calibration.behind is None or not 0 < calibration.behind[k - 1] < 100:
        return ""
    return f", {calibration.behind[k - 1]:.1f} standard errors behind"


def family_evidence(result: Result) -> str:
    """Why this family, where another has a lower C_k, and what that one would gain."""
    contest = result.contest
    if contest is None or len(contest.fits) < 2 or result.fit is not contest.fits[contest.recommended]:
        return ""
    risks = {rival: float(rival.fit.cv_risk[rival.recommended - 1]) for rival in result.rivals}
    leader = min(risks, key=lambda rival: risks[rival])
    if risks[leader] >= risks[result] * (1 - 5e-4) - result.fit.rounding:
        return ""
    gain = share(1 - risks[leader] / risks[result])
    reason = contest.reason or "so small a lead is often luck"
    name = model_name(leader, leader.recommended) + _with_intercept(leader, result)
    return f"This family is preferred because {reason}, although {name} has {gain} less C_k."


def _with_intercept(rival: Result, result: Result) -> str:
    return " with an intercept" if rival.fit.settings.intercept and not result.fit.settings.intercept else ""


def same_model(result: Result) -> list[Result]:
    """The families, this one among them, that recommend the same model: a spline of one piece is a line."""
    own = result.fit.fold_risks[:, result.recommended - 1]
    return [
        r for r in result.rivals if np.allclose(r.fit.fold_risks[:, r.recommended - 1], own, rtol=1e-7, atol=0)
    ]


def alternatives(result: Result) -> str:
    """The other sizes and families that would do about as well as the recommended model."""
    calibration, contest, parts = result.fit.calibration, result.contest, []
    if calibration and calibration.method == "exact":
        return ""
    if calibration and len(others := [index + 1 for index in calibration.as_good]) > 1:
        parts.append(sizes_of(result, sorted(others)))
    if contest:
        excess = dict(zip(contest.fits, contest.excess.tolist(), strict=True))
        own = excess[result.fit]
        twins = same_model(result)
        close = [r for r in result.rivals if r not in twins and excess[r.fit] <= own + AS_GOOD * (1 + own)]
        if close and result.fit is contest.fits[contest.recommended]:
            parts.append(listing([in_sentence(run_name(r)) + _with_intercept(r, result) for r in close], 3))
    return f"About as good: {'; or '.join(parts)}." if parts else ""
