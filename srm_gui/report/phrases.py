"""The names of things in a result, as they stand in a sentence."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from srm_gui.report import numbers
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import SPECTRA
from srm_gui.wording import in_sentence, listing


def inputs_of(fit: Fit, most: int = 2) -> str:
    """Up to `most` inputs by name, more by their number, and a spectrum by its range."""
    inputs = list(fit.settings.inputs or ())
    if fit.wavelengths is not None:
        own = fit.wavelengths[~np.isnan(fit.wavelengths)]
        ends = " to ".join(numbers.measured(end) for end in (own.min(), own.max()))
        inputs = [name for name, wavelength in zip(inputs, fit.wavelengths, strict=True) if np.isnan(wavelength)]
        inputs.insert(0, f"{len(own):,} wavelengths ({ends})")
    if len(inputs) > most:
        return f"{len(fit.settings.inputs or ()):,} inputs"
    return " and ".join(filter(None, [", ".join(inputs[:-1]), inputs[-1]]))


def subject(result: Result) -> str:
    return f"{result.fit.settings.target} from {inputs_of(result.fit)}"


def baseline_name(fit: Fit) -> str:
    if not fit.models.target.levels:
        return "the mean"
    return "the commonest class" if fit.loss.name == "error" else "the classes' shares"


def is_constant(result: Result, k: int) -> bool:
    return bool(result.sizes[k - 1] == 0 and not result.fit.family.descending)


def size_name(result: Result, k: int) -> str:
    """“degree 2”, or “the mean alone”."""
    return model_name(result, k) if is_constant(result, k) else result.phrase(k)


def sizes_of(result: Result, positions: Sequence[int], *, hull: bool = False) -> str:
    """“degree 2 to 5”, or “3 or 4 components”."""
    knob, runs = result.fit.family.knob, runs_of(result, positions, hull=hull)
    return f"{runs} {knob.removeprefix('number of ')}" if knob.startswith("number of ") else f"{knob} {runs}"


def model_name(result: Result, k: int) -> str:
    """“a polynomial of degree 2”."""
    fit = result.fit
    if is_constant(result, k):
        return f"{baseline_name(fit)} alone" if fit.settings.intercept else "zero"
    name = fit.family.describe(result.size(k))
    (first, *others), logged = fit.models.encoding.inputs, fit.settings.log_inputs
    single = not (others or first.levels or fit.models.target.levels)
    if single and fit.family.name == "polynomial" and result.sizes[k - 1] == 1:
        if not fit.settings.intercept and not logged and fit.settings.transform != "log":
            return "a straight line through the origin"
        name = "a straight line"
    if logged:
        name += f" in {listing([f'ln {own}' for own in logged], 3)}"
    if fit.settings.basis:
        name += f", on a {fit.settings.basis} basis"
    if treatment := _treatment(fit):
        name += f", after {treatment}"
    if fit.settings.transform == "log":
        name += f", fitted to ln {fit.settings.target}"
    return name if fit.settings.intercept else f"{name}, with no intercept"


def _treatment(fit: Fit) -> str:
    return "" if fit.settings.spectra in (None, "none") else in_sentence(SPECTRA[fit.settings.spectra or ""])


def run_name(result: Result) -> str:
    """“Ridge on a spline basis”."""
    settings, name = result.fit.settings, result.fit.family.label
    if settings.basis:
        name += f" on a {settings.basis} basis"
    if treatment := _treatment(result.fit):
        name += f" after {treatment}"
    if settings.log_inputs:
        name += ", log input"
    if not settings.intercept:
        name += ", no intercept"
    return f"{name}, log target" if settings.transform == "log" else name


def scheme_name(fit: Fit) -> str:
    settings = fit.settings
    name = {
        "k-fold": f"shuffled {fit.folds}-fold cross-validation",
        "monte-carlo": f"{fit.folds} independently drawn splits",
        "loo": "leave-one-out cross-validation",
        "hold-out": f"hold-out validation on {fit.test_rows:,} rows",
        "grouped": f"{fit.folds}-fold cross-validation that keeps each {settings.group or 'group'} whole",
        "forward": f"{fit.folds} forward splits in order of {settings.time or 'the rows'}",
        "blocked": f"{fit.folds} blocks of neighbouring rows",
        "levels": "leaving out whole levels",
        "given": f"{fit.folds} given splits",
    }[fit.scheme]
    return f"{name}, repeated {settings.repeats} times" if len(fit.fold_risks) > fit.folds else name


def runs_of(result: Result, positions: Sequence[int], *, hull: bool = False) -> str:
    """Sizes in rising order, with neighbouring positions joined: “2 to 5, or 8”.

    With `hull`, a scattered set is told as the whole span that holds it.
    """
    runs = [[k for _, k in run] for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0])]
    if hull and len(positions) > 3:
        runs = [list(range(positions[0], positions[-1] + 1))]
    if result.fit.family.descending:
        runs = [run[::-1] for run in runs[::-1]]
    parts: list[str] = []
    for run in runs:
        parts += [f"{result.tick(run[0])} to {result.tick(run[-1])}"] if len(run) > 2 else map(result.tick, run)
    if len(parts) == 1:
        return parts[0]
    conjunction = ", or" if any(len(run) > 2 for run in runs) else " or"
    return f"{listing(parts[:-1], 6)}{conjunction} {parts[-1]}"
