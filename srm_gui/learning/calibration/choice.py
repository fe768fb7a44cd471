"""Which position is recommended, and why it is not the one with the least C_k."""

import numpy as np
lazy from scipy.special import fdtri

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.comparison import Comparison
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.nonlinear.curves import CurvePath
from srm_gui.theory import criteria

AS_GOOD = 0.02  # likely extra risk, beyond that of the choice, that nobody would notice
LEANING = 0.3  # of the networks' choice towards the likelier position, where two would cost about the same
NEXT_TO_NOTHING = 0.05  # of the least cost, with that leaning
BLUR = 0.1  # of the least regret, which continuations and folds tell no more finely
PRICE_OF_AICC = 0.2  # the most regret that is paid for following it


def choose(
    evidence: Evidence, method: str, comparison: Comparison, weighed: Indices, *, chances: Floats, regret: Floats
) -> tuple[int, str]:
    """An index, and a key of REASONS. `chances` and `regret` are of the `weighed` positions."""
    usual, allowed = int(evidence.cv_risk.argmin()), comparison.eligible[weighed]
    if not allowed.any():
        return usual, ""
    usual_regret = np.interp(usual, weighed, regret)
    positions, chances, regret = weighed[allowed], chances[allowed], regret[allowed]
    cost = regret / np.maximum(chances, 1e-12) ** (LEANING if method == "network" else 0)
    least = regret[cost.argmin()]
    if customary := _by_custom(evidence, comparison, positions, regret - least):
        return customary

    if method == "network":
        near = (cost <= (1 + NEXT_TO_NOTHING) * cost.min()) & (regret <= least + AS_GOOD / 2)
        near[chances.argmax()] |= regret[chances.argmax()] <= least + AS_GOOD / 2
    else:
        near = regret <= least + (AS_GOOD if method == "curves" else BLUR * least)
    simplest = int(near.argmax())
    index = int(positions[simplest])
    if method == "network":
        return index, "simpler" if index < usual else "richer"
    if index < usual and usual_regret < regret[simplest] + AS_GOOD:
        return index, "plainer"
    return index, {"series": "continuations", "curves": "between", "folds": "steadier"}[method]


def _by_custom(
    evidence: Evidence, comparison: Comparison, positions: Indices, price: Floats
) -> tuple[int, str] | None:
    """The choice by the rule of the data's own field, if it has one."""
    walk, rows = evidence.walk, evidence.sample.rows
    if evidence.design == "spectra" and comparison.behind is not None:
        # Further components gain little here, and carry over badly to the next batch.
        close = positions[comparison.behind[positions] <= 1]
        return (int(close[0]), "one_se") if len(close) else None
    independent = evidence.scheme == "levels" or (evidence.units is None and evidence.sequence is None)
    if isinstance(walk.models.path, CurvePath) and independent:
        # A term too many hardly changes such a curve, but leaves its parameters undetermined.
        deviance = criteria.gaussian_deviance(walk.loss.in_units(walk.empirical_risk + evidence.resolution), rows)
        best = int(criteria.aicc(deviance, walk.path.dimension + 1, rows).argmin())
        # With about two rows for each parameter, AICc is nearly all penalty; with fewer, none is fixed.
        parameters = walk.path.dimension[positions]
        if rows >= 2 * (parameters[price.argmin()] + 1):
            # Shrinking towards a simpler curve is safe, whatever a few held-out levels make it cost.
            cheap = (price <= PRICE_OF_AICC) | (positions < positions[price.argmin()])
            return (best, "aicc") if best in positions[cheap] else None
        fixed = 2 * parameters < rows
        if fixed.any() and not fixed[price.argmin()]:
            return int(positions[fixed][price[fixed].argmin()]), "few_rows"
        if best in positions[: price.argmin()] and not _gains_clearly(evidence, best, positions[price.argmin()]):
            return best, "aicc"
    return None


def _gains_clearly(evidence: Evidence, simpler: int, richer: int) -> bool:
    """The F test of the further parameters, at 1%."""
    walk = evidence.walk
    risks, (few, many) = walk.empirical_risk[[simpler, richer]], walk.path.dimension[[simpler, richer]]
    extra, spare = many - few, max(evidence.sample.rows - many, 1)
    return bool(risks[0] > risks[1] * (1 + fdtri(extra, spare, 0.99) * extra / spare))
