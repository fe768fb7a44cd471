"""Which family is recommended: the one that likely costs least, unless a plainer one does about as well."""

import numpy as np
import scipy

from srm_gui.arrays import Floats, Mask
from srm_gui.study.contest.baseline import beats_baseline
from srm_gui.study.contest.paired import Paired

PRICE_OF_A_FORMULA = 0.02  # of the risk, which is 1% of the error
PRICE_OF_CUSTOM = 0.1
FEW = 30  # independent rows, groups or spans

# The laboratory's usual models, the most usual first, each with the most parameters at which it is so.
CURVE = (("polynomial", 2), ("exponentials", np.inf), ("sigmoid", np.inf), ("polynomial", 4))
CUSTOM = {
    "standards": (("polynomial", 3), ("sigmoid", np.inf), ("polynomial", 4)),
    "curve": CURVE,
    "surface": (("polynomial", np.inf),),
    "spectra": (("pls", np.inf),),
}


def choose(paired: Paired, excess: Floats) -> tuple[int, str]:
    """An index into the fits, and a clause on why, if it is not that of the least C_k."""
    cost = np.log1p(excess) - np.log1p(excess.min())
    readable = [at for at, fit in enumerate(paired.fits) if fit.family.readable and cost[at] <= PRICE_OF_A_FORMULA]
    best = int(cost.argmin())
    if paired.count < FEW and not beats_baseline(paired.fits[best], paired.indices[best], len(cost)):
        chosen, reason = (
            int(paired.dimension.argmin()),
            "nothing clearly beats the baseline, and it is the simplest",
        )
    elif (usual := _customary(paired, cost)) is not None:
        chosen, reason = usual, "it is the usual model for such data, and is not clearly worse"
    elif readable and not paired.fits[best].family.readable:
        chosen, reason = min(readable, key=lambda at: cost[at]), "it has a formula, and does about as well"
    else:
        chosen, reason = best, "the difference may well be luck, and it is the safer choice"
    risks = paired.fold_risks.mean(axis=0)
    return chosen, "" if risks[chosen] <= risks.min() * (1 + 1e-9) else reason


def _customary(paired: Paired, cost: Floats) -> int | None:
    """The first of the design's usual models that costs little, or is within chance of the leader."""
    names, design = [fit.family.name for fit in paired.fits], paired.fits[0].design
    close = (cost <= PRICE_OF_CUSTOM) | (paired.gaps <= 1.5 * paired.errors)
    if design == "standards":
        close |= _fits_as_closely(paired)
    for name, most in CUSTOM.get(design, ()):
        for at in np.flatnonzero(close & (paired.dimension <= most)):
            if names[at] == name:
                return int(at)
    return None


def _fits_as_closely(paired: Paired) -> Mask:
    """The models with fewer parameters than the leader's, where the F test finds no use for its others.

    A few levels held out in turn say little, whereas their replicates make this test sharp.
    """
    leader, dimension = paired.gaps.argmin(), paired.dimension
    fitted = np.array([fit.empirical_risk[at] for fit, at in zip(paired.fits, paired.indices, strict=True)])
    extra, spare = dimension[leader] - dimension, max(paired.fits[0].rows - dimension[leader], 1)
    critical = scipy.special.fdtri(np.maximum(extra, 1), spare, 0.95)
    return np.asarray((extra > 0) & (fitted <= fitted[leader] * (1 + critical * extra / spare)))
