"""Which family is recommended: the one that likely costs least, unless a plainer one does about as well."""

from dataclasses import replace

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.contest.baseline import FEW, beats_baseline
from srm_gui.study.contest.custom import customary, loose_curves
from srm_gui.study.contest.paired import Paired

PRICE_OF_A_FORMULA = 0.02  # of the risk, which is 1% of the error
PRICE_OF_LOOSENESS = 0.2  # of a curve whose parameters the rows do not fix
PRICE_OF_DANGER = np.log(2)  # a model that may run wild must halve the risk
MOST_TERMS = 20
LONG_TAIL = 4  # standard deviations, among a thousand rows
ALIKE = 2e-3  # the mean squared difference of two models, as a share of their squared error
LUCK = "the difference may well be luck, and it is the safer choice"


def choose(paired: Paired, excess: Floats) -> tuple[int, str]:
    """An index into the fits, and a clause on why, if it is not that of the least C_k."""
    risks = paired.fold_risks.mean(axis=0)
    wild, loose, leader = _may_run_wild(paired), loose_curves(paired), int(risks.argmin())
    cost = np.log1p(excess) + np.where(wild, PRICE_OF_DANGER, 0) + np.where(loose, PRICE_OF_LOOSENESS, 0)
    best, cost = int(cost.argmin()), cost - cost.min()
    formulas = np.array([fit.family.readable for fit in paired.fits]) & ~loose
    cheap = cost <= PRICE_OF_A_FORMULA
    if paired.fits[0].design == "series":  # a few spans are too little to prefer a black box that lost on them
        cheap |= (risks == risks.min()) & ~wild
    readable = np.flatnonzero(formulas & cheap).tolist()
    simplest = int(paired.dimension.argmin())
    if (cost[simplest] <= PRICE_OF_A_FORMULA or _luck_rules(paired)) and not _finds_something(paired, best):
        chosen, reason = simplest, "nothing clearly beats the baseline, and it is the simplest"
        if _finds_something(paired, simplest):
            reason = LUCK
    elif (usual := customary(paired, cost, loose)) is not None:
        chosen, reason = usual, "it is the usual model for such data, and is not clearly worse"
    elif readable and best not in readable:
        chosen = min(readable, key=lambda at: cost[at])
        reason = LUCK if paired.fits[leader].family.readable else "it has a formula, and does about as well"
    elif wild[leader]:
        chosen, reason = best, "so long a polynomial can go far astray on an unusual row"
    else:
        chosen, reason = best, LUCK
    if loose[leader] and not loose[chosen]:
        reason = "the data do not determine that curve's parameters"
    if (first := _first_alike(paired, chosen, formulas)) != chosen and chosen == leader:
        reason = "the two predict all but the same, and it is the plainer"
    return first, "" if risks[first] <= risks.min() * (1 + 1e-9) else reason


def fall_back(paired: Paired, excess: Floats) -> list[Fit] | None:
    """The fits with the mean alone among their recommendations, if a few spans or groups show nothing better."""
    if not _luck_rules(paired) or _finds_something(paired, int(excess.argmin())):
        return None
    fits = list(paired.fits)
    for at, fit in enumerate(fits):
        assert fit.calibration is not None and fit.baseline_risks is not None
        if np.allclose(fit.fold_risks[:, 0], fit.baseline_risks, atol=0) and 0 not in fit.calibration.ruled_out:
            if fit.calibration.recommended:
                moved = replace(fit.calibration, recommended=0, reason="baseline", as_good=(0,))
                fits[at] = replace(fit, calibration=moved)
            return fits
    return None


def _may_run_wild(paired: Paired) -> Mask:
    """Long polynomials in several inputs, where one has a long tail. No held-out row need show the danger."""
    long = np.array([fit.family.name == "polynomial" for fit in paired.fits]) & (paired.dimension > MOST_TERMS)
    if not long.any() or paired.fits[0].design:
        return np.zeros(len(long), bool)
    sample = paired.fits[0].sample(slice(None, None, 1 + paired.fits[0].rows // 1_000))
    x = np.ma.masked_invalid(sample.x[:, sample.numeric])
    tailed = (np.abs(x - x.mean(axis=0)) > LONG_TAIL * x.std(axis=0)).any()
    return np.asarray(long & bool(x.shape[1] > 1 and tailed))


def _luck_rules(paired: Paired) -> bool:
    """Whether a large gain that fails its test is likely none. A series' own past is no such lucky input."""
    settings = paired.fits[0].settings
    return paired.count < FEW and settings.time not in (settings.inputs or ())


def _finds_something(paired: Paired, at: int) -> bool:
    return beats_baseline(paired.fits[at], paired.indices[at], len(paired.fits))


def _first_alike(paired: Paired, chosen: int, readable: Mask) -> int:
    """The earliest entrant, which is the plainest, with the same model: a spline of one piece is a line."""
    with np.errstate(over="ignore"):
        apart = np.square(paired.outputs - paired.outputs[:, [chosen]]).sum(axis=(0, 2))
        noise = (np.square(paired.outputs[:, chosen] - paired.targets) + paired.fits[0].rounding).sum()
    alike = np.flatnonzero((apart <= ALIKE * noise) & readable & (paired.gaps <= paired.gaps[chosen] + 0.01))
    return int(alike.min(initial=chosen))
