"""Which of the laboratory's jobs a fit is, if any."""

import re
from typing import Literal

from srm_gui.learning.nonlinear.curves import CurvePath
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.detection.standards import TIME_NAME
from srm_gui.study.laboratory.inverse import invertible

Job = Literal["", "Calibration", "Assay", "Dose response", "Kinetics", "Curve", "Spectra", "Surface"]
STANDARDS = ("Calibration", "Assay")  # the jobs whose curve is made to be read backwards
# A sigmoid of such columns is fitted for its EC50, and its plateaus are not meant to be read back.
EFFECT = re.compile(
    r"dos[ei]|inhib|agonist|drug|compound|substrate|ligand|^log|activity|viab|surviv|respon|effect|growth|rate\b|"
    r"velocity|mortal",
    re.IGNORECASE,
)


def job_of(fit: Fit) -> Job:
    if fit.design == "spectra" and fit.wavelengths is not None:
        return "Spectra"
    if fit.design == "surface" and not fit.models.target.levels:
        return "Surface"
    if not invertible(fit):
        return ""
    (variable,), sigmoid = fit.models.encoding.inputs, fit.family.name == "sigmoid"
    timed = TIME_NAME.fullmatch(variable.name)
    if (
        sigmoid
        and not timed
        and (variable.low < 0 or any(map(EFFECT.search, (variable.name, fit.models.target.name))))
    ):
        return "Dose response"
    if fit.design == "standards":
        return "Assay" if sigmoid else "Calibration"
    if isinstance(fit.models.path, CurvePath):
        return "Kinetics" if timed else "Curve"
    return "Curve" if fit.design == "curve" else ""
