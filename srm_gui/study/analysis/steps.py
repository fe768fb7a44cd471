"""The steps of preparation that the settings and the data call for."""

import numpy as np

from srm_gui.errors import InputError
from srm_gui.learning.preparation.gaps import FillGaps
from srm_gui.learning.preparation.logarithms import LogInputs, LogTarget
from srm_gui.learning.preparation.spectra import spectral_steps
from srm_gui.learning.preparation.step import Step
from srm_gui.study.analysis.problem import Problem, family_of


def steps_for(problem: Problem) -> list[Step]:
    settings, steps = problem.settings, list[Step]()
    if has_gaps(problem) and not family_of(settings).takes_gaps:
        steps.append(FillGaps())
    if settings.log_inputs:
        steps.append(LogInputs(np.unique([_positive_input(problem, name) for name in settings.log_inputs])))
    if settings.spectra and settings.spectra != "none":
        steps += spectral_steps(tuple(settings.spectra.split(",")), problem.sample.wavelengths)
    if settings.transform == "log":
        target = problem.target
        if target.levels or target.low <= 0:
            raise InputError(f"The logarithm of “{target.name}” needs numbers above zero. Use no transform.")
        steps.append(LogTarget())
    return steps


def has_gaps(problem: Problem) -> bool:
    """Whether the sample's matrix holds NaN."""
    gappy = problem.table.gappy
    names = [
        variable.name for variable in problem.encoding.inputs if variable.name in gappy and not variable.levels
    ]
    return any(np.isnan(column.values[problem.used]).any() for column in problem.table.select(names))


def _positive_input(problem: Problem, name: str) -> int:
    """Its column in the sample's matrix."""
    name, inputs = problem.table[name].name, problem.encoding.inputs
    names = [variable.name for variable in inputs]
    if name not in names:
        raise InputError(f"“{name}” is not an input, so its logarithm cannot be one.")
    variable = inputs[names.index(name)]
    if variable.kind != "number" or variable.low <= 0:
        raise InputError(f"The logarithm of “{name}” needs numbers above zero. Take it off that list.")
    return int(np.searchsorted(problem.encoding.source, names.index(name)))
