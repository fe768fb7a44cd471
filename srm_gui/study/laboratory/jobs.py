"""Which of the laboratory's jobs a fit is, if any."""

from typing import Literal

from srm_gui.learning.nonlinear.curves import CurvePath
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.detection.standards import TIME_NAME
from srm_gui.study.laboratory.inverse import invertible

Job = Literal["", "Calibration", "Assay", "Kinetics", "Curve", "Spectra", "Surface"]
STANDARDS = ("Calibration", "Assay")  # the jobs whose curve is made to be read backwards


def job_of(fit: Fit) -> Job:
    if fit.design == "spectra" and fit.wavelengths is not None:
        return "Spectra"
    if fit.design == "surface" and not fit.models.target.levels:
        return "Surface"
    if not invertible(fit):
        return ""
    if fit.design == "standards":
        return "Assay" if fit.family.name == "sigmoid" else "Calibration"
    if isinstance(fit.models.path, CurvePath):
        return "Kinetics" if TIME_NAME.fullmatch(fit.models.encoding.inputs[0].name) else "Curve"
    return "Curve" if fit.design == "curve" else ""
