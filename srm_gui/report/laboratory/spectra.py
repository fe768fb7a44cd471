"""Spectra, scores, coefficients against wavelength, and the errors that chemometrics quotes."""

import re

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.report.content import SYMBOLS, Axis, Field, Figure, Panel, Series, Sheet, SheetColumns, style_of
from srm_gui.report.numbers import number
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Table
from srm_gui.study.laboratory import spectra
from srm_gui.study.laboratory.spectra import Agreement

MOST_SPECTRA = 60
MOST_SCORES = 1_000
MOST_GROUPS = 8
UNITS = {
    r"nm\W*$": "Wavelength (nm)",
    r"cm": "Wavenumber (cm⁻¹)",
    r"[µμu]m\W*$": "Wavelength (µm)",
    r"ppm": "Shift (ppm)",
}
TREATMENTS = {"snv": "SNV", "derivative-1": "first derivative", "derivative-2": "second derivative"}


def summary(fit: Fit, index: int) -> list[str]:
    held_out = None if fit.models.target.levels else spectra.cross_validation(fit, index)
    if held_out is None:
        return []
    return [f"RMSECV {number(held_out.rmse, 3)}, from {_range(fit)}."]


def _range(fit: Fit) -> str:
    assert fit.wavelengths is not None
    own = fit.wavelengths[~np.isnan(fit.wavelengths)]
    text = f"{len(own):,} wavelengths between {own.min():g} and {own.max():g}"
    return f"{text}, after {_treatment(fit)}" if _treatment(fit) else text


def _treatment(fit: Fit) -> str:
    return " and ".join(label for name, label in TREATMENTS.items() if name in (fit.settings.spectra or ""))


def _test_set(fit: Fit, index: int, table: Table | None) -> Agreement | None:
    try:
        return spectra.prediction(fit, index, table) if table else None
    except InputError:  # it was given for an earlier model, of other columns
        return None


def sheets(fit: Fit, index: int, test_set: Table | None) -> list[Sheet]:
    if fit.models.target.levels:
        return []
    sets = {
        "Calibration (RMSEC)": spectra.calibration(fit, index),
        "Cross-validation (RMSECV)": spectra.cross_validation(fit, index),
        "Test set (RMSEP)": _test_set(fit, index, test_set),
    }
    found = {name: own for name, own in sets.items() if own}
    columns: SheetColumns = [
        (Field("Rows of"), list(found)),
        (Field("Spectra", form=",d"), [len(own.rows) for own in found.values()]),
        (Field("RMSE", "The root of the mean squared error."), [own.rmse for own in found.values()]),
        (Field("Bias", "The mean of predicted − reference.", ".3g"), [_bias(own) for own in found.values()]),
        (Field("SE", "The error without the bias: SECV or SEP."), [own.standard_error for own in found.values()]),
        (Field("R²", form=".4f"), [own.r_squared for own in found.values()]),
        (Field("RPD", "The reference values' SD over SE.", ".1f"), [own.rpd for own in found.values()]),
    ]
    note = f"From {_range(fit)}. Bias is predicted − reference, and SE is the error without it."
    if windows := [step.window for step in fit.models.steps if hasattr(step, "window")]:
        note += f" The derivative is Savitzky–Golay's, of parabolas through {windows[0]} points."
    return [Sheet.of(f"Errors in {fit.models.target.name}", columns, note=note)]


def _bias(agreement: Agreement) -> float:
    return agreement.bias if abs(agreement.bias) > 1e-6 * agreement.rmse else 0.0


def _axis(fit: Fit) -> Axis:
    assert fit.wavelengths is not None
    name = fit.models.encoding.inputs[int(np.nanargmin(fit.wavelengths))].name
    return Axis(next((label for unit, label in UNITS.items() if re.search(unit, name)), "Wavelength"))


def _some(fit: Fit, most: int) -> Indices:
    """Rows spread evenly over the target's values."""
    return np.sort(np.argsort(fit.targets)[np.linspace(0, fit.rows - 1, min(most, fit.rows)).round().astype(int)])


def _groups(fit: Fit, rows: Indices) -> list[tuple[str, Indices]]:
    """Places in `rows`: by class, or by the target's thirds."""
    target, y = fit.models.target, fit.targets[rows]
    if len(target.levels) > MOST_GROUPS:
        return [("Spectra", np.arange(len(rows)))]
    if target.levels:
        return [(level, np.flatnonzero(y == at)) for at, level in enumerate(target.levels)]
    third = np.searchsorted(np.quantile(y, [1 / 3, 2 / 3]), y)
    groups = [np.flatnonzero(third == at) for at in np.unique(third)]
    return [(f"{target.name} {number(y[own].min(), 3)} to {number(y[own].max(), 3)}", own) for own in groups]


def _lines(wavelengths: Floats, values: Floats, name: str, ink: int) -> Series:
    """Many spectra as one line, with the pen lifted between them."""
    x = np.tile(np.append(wavelengths, np.nan), len(values))
    return Series("line", x, np.pad(values, ((0, 0), (0, 1)), constant_values=np.nan).ravel(), name, ink, size=1)


def spectra_figure(fit: Fit) -> Figure:
    rows = _some(fit, MOST_SPECTRA)
    treated = spectra.treated(fit, rows)
    views = {"As measured": fit.models.encoding.matrix(fit.inputs(rows))}
    if _treatment(fit):
        views["As treated"] = treated.x
    panels: list[Panel] = []
    for label, x in views.items():
        series = [
            _lines(treated.wavelengths, x[own][:, treated.columns], "" if panels else name, ink)
            for ink, (name, own) in enumerate(_groups(fit, rows))
        ]
        panels.append(Panel(_axis(fit), Axis(label), series))
    title = "The spectra" if len(rows) == fit.rows else f"{len(rows)} of the {fit.rows:,} spectra"
    if _treatment(fit):
        title += f", before and after {_treatment(fit)}"
    return Figure("spectra", title, panels, shared_x=True, shape=0.42 if len(panels) == 1 else 0.62)


def scores_figure(fit: Fit, index: int, test_set: Table | None) -> Figure:
    rows = _some(fit, MOST_SCORES)
    kind, scores = spectra.scores(fit, spectra.treated(fit, rows))
    table_rows, angles = np.flatnonzero(fit.used)[rows], np.linspace(0, 2 * np.pi, 100)
    radius = np.sqrt(-2 * np.log(0.05))  # holds 95% of two independent normal scores
    series = [Series("line", radius * np.cos(angles), radius * np.sin(angles), ink="muted", style="dash")]
    series += [
        Series("points", scores[own, 0], scores[own, 1], name, ink, symbol=SYMBOLS[ink % 5], rows=table_rows[own])
        for ink, (name, own) in enumerate(_groups(fit, rows))
    ]
    panels = [Panel(Axis(f"{kind} 1"), Axis(f"{kind} 2"), series, "Scores, with the 95% ellipse")]
    held_out = None if fit.models.target.levels else spectra.cross_validation(fit, index)
    if held_out:
        panels.append(_agreement_panel(fit, held_out, _test_set(fit, index, test_set)))
    return Figure("scores", "Scores and predictions" if held_out else "Scores", panels, len(panels), shape=0.52)


def _agreement_panel(fit: Fit, held_out: Agreement, tested: Agreement | None) -> Panel:
    name, ends = fit.models.target.name, np.array([held_out.reference.min(), held_out.reference.max()])
    reference, predicted, rows = (own[:: 1 + len(held_out.rows) // (2 * MOST_SCORES)] for own in held_out)
    series = [
        Series("line", ends, ends, ink="muted", style="dash"),
        Series("points", reference, predicted, "Held out", "text", symbol="o", hollow=True, rows=rows),
    ]
    if tested:
        series.append(Series("points", tested.reference, tested.predicted, "Test set", 3, symbol="d", size=9))
    return Panel(Axis(f"Reference {name}"), Axis(f"Predicted {name}"), series, "Predicted against reference")


def coefficients_figure(fit: Fit, index: int) -> Figure | None:
    treated = spectra.treated(fit, np.arange(1))
    slopes, target = spectra.coefficients(fit, index, treated), fit.models.target
    if slopes is None or not slopes.any():
        return None
    names = [f"{level} against {target.levels[0]}" for level in target.levels[1:]] or [target.name]
    series = [Series("line", treated.wavelengths[[0, -1]], np.zeros(2), ink="muted", style="dash")]
    series += [
        Series("line", treated.wavelengths, slopes[:, at], name, at, style_of(at), in_legend=bool(target.levels))
        for at, name in enumerate(names[:MOST_GROUPS])
    ]
    panel = Panel(_axis(fit), Axis("Coefficient"), series)
    return Figure("coefficients", "Coefficients against wavelength", [panel], shape=0.38)
