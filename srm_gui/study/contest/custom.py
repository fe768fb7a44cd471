"""The laboratory's usual models, which are preferred where they are not clearly worse."""

import numpy as np
import scipy

from srm_gui.arrays import Floats, Mask
from srm_gui.learning.nonlinear.curves import CurvePath
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.contest.paired import Paired
from srm_gui.study.detection.standards import AMOUNT_NAME, TIME_NAME
from srm_gui.study.laboratory.regression import regression_of
from srm_gui.study.laboratory.statistics import beyond_the_doses, estimates, undetermined

PRICE_OF_CUSTOM = 0.1

# The most usual first, each with the most parameters at which it is so.
LINE, PARABOLA, CUBIC = (("polynomial", parameters) for parameters in (2, 3, 4))
LOG_LINE, SIGMOID = ("log-input", 2), ("sigmoid", np.inf)
TO_ZERO, EXPONENTIALS = ("to-zero", np.inf), ("exponentials", np.inf)
CUSTOM = {
    "standards": (LINE, LOG_LINE, PARABOLA, SIGMOID, CUBIC),
    "kinetics": (LINE, TO_ZERO, EXPONENTIALS, SIGMOID, CUBIC),
    "curve": (LINE, LOG_LINE, ("to-zero", 2), PARABOLA, EXPONENTIALS, SIGMOID, CUBIC),
    "surface": (("polynomial", np.inf),),
    "spectra": (("pls", np.inf),),
}


def customary(paired: Paired, cost: Floats, loose: Mask) -> int | None:
    """The first of the design's usual models that costs little, or is within chance of the leader."""
    kinds, design = [_kind(fit, paired.fits[0]) for fit in paired.fits], paired.fits[0].design
    close = (cost <= PRICE_OF_CUSTOM) | (paired.gaps <= 1.5 * paired.errors)
    if design == "standards":
        close |= _fits_as_closely(paired, int(paired.gaps.argmin()))
    if "to-zero" in kinds and "exponentials" in kinds and not loose[kinds.index("exponentials")]:
        without, beside = kinds.index("to-zero"), kinds.index("exponentials")
        if paired.dimension[without] < paired.dimension[beside]:  # a plateau must be shown, and then it stays
            close[without] = _fits_as_closely(paired, beside)[without] and close[[without, beside]].any()
        elif close[beside] and _fits_as_closely(paired, without)[beside]:
            # The rows cannot tell a slow term from a plateau, but a concentration is known to vanish.
            close[without] &= bool(AMOUNT_NAME.search(paired.fits[0].models.target.name))
    if design == "curve" and TIME_NAME.fullmatch(paired.fits[0].models.encoding.inputs[0].name):
        design = "kinetics"
    for kind, most in CUSTOM.get(design, ()):
        for at in np.flatnonzero(close & ~loose & (paired.dimension <= most)).tolist():
            if kinds[at] == kind and not _stands_in(paired.fits[at], paired.indices[at]):
                return int(at)
    return None


def loose_curves(paired: Paired) -> Mask:
    """The curves with a rate or a midpoint that the rows do not fix, such as a sigmoid that stands in for a line.

    Standards are only read back, and an assay's need not reach its upper plateau.
    """
    loose = np.zeros(len(paired.fits), bool)
    for at, (fit, index) in enumerate(zip(paired.fits, paired.indices, strict=True)):
        if isinstance(fit.models.path, CurvePath) and fit.design != "standards":
            regression = regression_of(fit, index)
            loose[at] = regression is None or bool(undetermined(regression))
    return loose


def _stands_in(fit: Fit, index: int) -> bool:
    """Whether a curve only stands in for some rise: half a sigmoid, or a sum of exponentials with a growth."""
    curved = isinstance(fit.models.path, CurvePath) and fit.design != "standards"
    if not curved or (regression := regression_of(fit, index)) is None:
        return False
    found = estimates(regression)
    if fit.family.name == "sigmoid":
        return any(beyond_the_doses(regression, own) for own in found)
    return bool(fit.sizes[index] > 1) and any(own.name.startswith("Doubling time") for own in found)


def _kind(fit: Fit, first: Fit) -> str:
    """Its family, unless the contest has varied a setting that the first entrant has as it was asked for."""
    if fit.settings.intercept != first.settings.intercept:
        return "to-zero"
    return "log-input" if fit.settings.log_inputs != first.settings.log_inputs else fit.family.name


def _fits_as_closely(paired: Paired, richer: int) -> Mask:
    """The models with fewer parameters than the `richer` one, where the F test finds no use for its others.

    A few levels held out in turn say little, whereas their replicates make this test sharp.
    """
    dimension = paired.dimension
    fitted = np.array([fit.empirical_risk[at] for fit, at in zip(paired.fits, paired.indices, strict=True)])
    extra, spare = dimension[richer] - dimension, max(paired.fits[0].rows - dimension[richer], 1)
    critical = scipy.special.fdtri(np.maximum(extra, 1), spare, 0.95)
    return np.asarray((extra > 0) & (fitted <= fitted[richer] * (1 + critical * extra / spare)))
