"""Which of the laboratory's jobs a fit is, if any."""

import re
from typing import Literal

from srm_gui.learning.nonlinear.curves import CurvePath
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.laboratory.inverse import invertible

Job = Literal["", "Calibration", "Assay", "Kinetics", "Curve", "Spectra", "Surface"]

TIME = re.compile(
    r"time|zeit|temps|tiempo|czas|^t\b|\b(m?s|sec|seconds?|min|minutes?|h|hrs?|hours?|days?)\W*$", re.I
)
AMOUNT = re.compile(
    r"conc|konz|amount|menge|dose|standard|\bstd|level|ppm|ppb|[mµμunp]?(g|mol)\s*/|\b[mµμunp]M\b", re.I
)


def job_of(fit: Fit) -> Job:
    if fit.design == "spectra" and fit.wavelengths is not None:
        return "Spectra"
    if fit.design == "surface" and not fit.models.target.levels:
        return "Surface"
    if not invertible(fit):
        return ""
    name, nonlinear = fit.models.encoding.inputs[0].name, isinstance(fit.models.path, CurvePath)
    timed = TIME.search(name) and not AMOUNT.search(name)
    if not timed and (fit.design == "standards" or (fit.design == "curve" and AMOUNT.search(name))):
        return "Assay" if fit.family.name == "sigmoid" else "Calibration"
    if nonlinear:
        return "Kinetics" if timed else "Curve"
    return "Curve" if fit.design == "standards" else ""
