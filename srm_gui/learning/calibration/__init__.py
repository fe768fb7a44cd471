"""The calibrated probability that each position has the lowest true risk. See docs/calibration.md."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.learning.calibration import curves, network, positions, scenarios, series
from srm_gui.learning.calibration.choice import AS_GOOD, choose
from srm_gui.learning.calibration.comparison import INDEFENSIBLE, Comparison, compare
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.calibration.scenarios import WORST
from srm_gui.learning.calibration.wording import METHODS, REASONS
from srm_gui.stored import stored

__all__ = ["METHODS", "REASONS", "Calibration", "Evidence", "calibrate"]

RULED_OUT_CHANCE = 0.002  # at most, for all such positions together

WEIGHERS = {
    "network": network.weigh,
    "series": series.weigh,
    "curves": curves.weigh,
    "folds": scenarios.weigh_folds,
}


@stored("calibration")
@dataclass(frozen=True, eq=False)
class Calibration:
    p_best: Floats
    excess: Floats  # each position's likely true risk above the best one's, as a share of the best
    recommended: int  # an index, as are those below
    method: str = "network"  # a key of METHODS
    reason: str = ""  # a key of REASONS, unless cross-validation makes the same choice
    ruled_out: tuple[int, ...] = ()  # by the held-out losses
    as_good: tuple[int, ...] = ()  # the recommended position, and those that will do about as well
    behind: Floats | None = None  # each C_k above the least, in standard errors of that difference


def calibrate(evidence: Evidence) -> Calibration:
    if (exact := evidence.exact).any():
        best = int(exact.argmax())
        return Calibration(
            p_best=np.where(np.arange(len(exact)) == best, 1.0, 0.0),
            excess=np.where(exact, 0, np.expm1(WORST)),
            recommended=best,
            method="exact",
            ruled_out=_indices(~exact),
            as_good=_indices(exact),
        )
    method, original = method_for(evidence), positions.originals(evidence)
    chosen = weighed_positions(evidence, original)
    chances, regret = (np.ones(1), np.zeros(1)) if len(chosen) == 1 else WEIGHERS[method](evidence, chosen)
    return conclude(evidence, method, original, chosen, chances=chances, regret=regret)


def method_for(evidence: Evidence) -> str:
    """The network where the problem is like those that it was fitted to, and a plain method elsewhere."""
    if evidence.scheme == "forward":
        return "series"
    if (evidence.design in ("standards", "surface") or evidence.scheme == "levels") and curves.applies(evidence):
        return "curves"
    return "folds" if evidence.scheme == "levels" else "network"


def weighed_positions(evidence: Evidence, original: Indices) -> Indices:
    """One of each set of identical models, none that failed, and not too many."""
    return positions.representatives(np.unique(original[~evidence.walk.failed]), positions.plausibility(evidence))


def conclude(
    evidence: Evidence, method: str, original: Indices, chosen: Indices, *, chances: Floats, regret: Floats
) -> Calibration:
    """From a method's answer at the `chosen` positions to all positions, within what the held-out losses allow."""
    comparison = compare(evidence)
    recommended, reason = choose(evidence, method, comparison, chosen, chances=chances, regret=regret)
    out, eligible, usual = comparison.ruled_out, comparison.eligible, original[evidence.cv_risk.argmin()]
    p_best, regret = positions.spread(evidence, original, chosen, chances=chances, regret=regret)
    p_best[evidence.walk.failed] = 0
    if method == "series":
        # A curve that went wild on past spans may be lucky on the next, but must not pass for the likeliest.
        wild = comparison.ratio > INDEFENSIBLE
        p_best[wild] = np.minimum(p_best[wild], p_best[~wild].max() / 3)
        p_best /= p_best.sum()
    if (doubted := p_best[out].sum()) > RULED_OUT_CHANCE:
        rest = p_best[~out] + 1e-12
        p_best[out] *= RULED_OUT_CHANCE / doubted
        p_best[~out] = (1 - RULED_OUT_CHANCE) * rest / rest.sum()
    regret = np.minimum(_bounded_regret(regret, comparison, recommended), WORST)
    excess = np.expm1(regret)
    return Calibration(
        p_best=p_best / p_best.sum(),
        excess=excess,
        recommended=recommended,
        method=method,
        reason="" if original[recommended] == usual else reason,
        ruled_out=_indices(out),
        as_good=_indices(eligible & (regret <= regret[recommended] + AS_GOOD)),
        behind=comparison.behind,
    )


def _bounded_regret(regret: Floats, comparison: Comparison, recommended: int) -> Floats:
    """One that is ruled out costs more than the recommended one, by at least half of what the folds show."""
    shown = np.log(comparison.typical_ratio / comparison.typical_ratio[recommended])
    least = regret[recommended] + np.maximum(shown / 2, 2 * AS_GOOD)
    return np.where(comparison.ruled_out, np.maximum(regret, least), regret)


def _indices(mask: Mask) -> tuple[int, ...]:
    return tuple(np.flatnonzero(mask).tolist())
