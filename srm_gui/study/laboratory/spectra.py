"""A spectral calibration in the terms of chemometrics: its errors, scores and coefficients."""

from typing import NamedTuple

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear.basis import Columns, LinearPath
from srm_gui.learning.preparation.step import prepare_inputs
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Table


class Agreement(NamedTuple):
    """Of predictions with reference values. Every row counts alike."""

    reference: Floats
    predicted: Floats
    rows: Indices  # of their table

    @property
    def rmse(self) -> float:
        return float(np.sqrt(np.mean((self.predicted - self.reference) ** 2)))

    @property
    def bias(self) -> float:
        return float(np.mean(self.predicted - self.reference))

    @property
    def standard_error(self) -> float:
        """With the bias taken out: SEP, or SECV."""
        return float(np.std(self.predicted - self.reference, ddof=1)) if len(self.rows) > 1 else np.nan

    @property
    def r_squared(self) -> float:
        return 1 - self.rmse**2 / float(self.reference.var()) if np.ptp(self.reference) else np.nan

    @property
    def rpd(self) -> float:
        """The reference values' standard deviation over the standard error."""
        return float(self.reference.std(ddof=1)) / self.standard_error if self.standard_error > 0 else np.nan


def calibration(fit: Fit, index: int) -> Agreement:
    predicted = fit.models.predict(fit.inputs(), index + 1).values
    return Agreement(fit.targets, predicted, np.flatnonzero(fit.used))


def cross_validation(fit: Fit, index: int) -> Agreement | None:
    if fit.held_out is None:
        return None
    rows = np.flatnonzero(fit.used)[fit.held_out.rows]
    return Agreement(fit.held_out_targets, fit.held_out.outputs[:, index, 0], rows)


def prediction(fit: Fit, index: int, table: Table) -> Agreement | None:
    """For a test set: None unless it holds reference values."""
    target = fit.models.target
    if target.name.casefold() not in map(str.casefold, table.names):
        return None
    reference, predicted = (
        target.read(table[target.name]),
        fit.models.predict(fit.models.read(table), index + 1).values,
    )
    rows = np.flatnonzero(~np.isnan(reference + predicted))
    return Agreement(reference[rows], predicted[rows], rows) if len(rows) else None


class Spectra(NamedTuple):
    wavelengths: Floats  # rising
    columns: Indices  # of the model's matrix, in that order
    x: Floats  # that matrix, as the model sees it


def treated(fit: Fit, rows: Indices) -> Spectra:
    """Some of the used rows, after SNV or a derivative if those were chosen."""
    assert fit.wavelengths is not None
    encoding = fit.models.encoding
    wavelengths = np.where(encoding.indicator, np.nan, fit.wavelengths[encoding.source])
    columns = np.argsort(wavelengths)[: np.count_nonzero(~np.isnan(wavelengths))]
    return Spectra(
        wavelengths[columns], columns, prepare_inputs(fit.models.steps, encoding.matrix(fit.inputs(rows)))
    )


def coefficients(fit: Fit, index: int, spectra: Spectra) -> Floats | None:
    """Wavelengths × outputs, of a model that is linear in the spectrum."""
    path = fit.models.path
    if not isinstance(path, LinearPath) or not isinstance(path.basis, Columns):
        return None
    slopes = np.zeros((spectra.x.shape[1], path.weights.shape[2]))
    slopes[: len(path.slopes)] = path.slopes[:, index]
    return np.asarray(slopes[spectra.columns])


def scores(fit: Fit, spectra: Spectra) -> tuple[str, Floats]:
    """The kind of component, and rows × 2 scores of variance 1: the model's own, or else principal components."""
    path = fit.models.path
    if isinstance(path, LinearPath) and path.projection is not None and path.projection.shape[1] >= 2:
        return "PLS component" if fit.family.name == "pls" else "Principal component", path.scores(spectra.x)[
            :, :2
        ]
    centred = spectra.x[:, spectra.columns] - spectra.x[:, spectra.columns].mean(axis=0)
    vectors = np.linalg.eigh(centred @ centred.T)[1][:, :-3:-1]
    return "Principal component", vectors * np.sqrt(len(centred))
