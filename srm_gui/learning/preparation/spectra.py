"""The usual treatments of spectra. Each works within a row, so it learns nothing from a training set."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import factorial

import numpy as np
lazy from scipy.sparse import csr_array

from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.learning.preparation.step import Step
from srm_gui.stored import stored

WINDOW = 11  # points under a Savitzky–Golay filter, in a spectrum that has several times as many
LEAST_WAVELENGTHS = 5


@stored("snv")
@dataclass(frozen=True, eq=False)
class StandardNormalVariate(Step):
    """Each spectrum less its own mean, over its own standard deviation: it removes offset and scatter."""

    columns: Indices

    def inputs(self, x: Floats) -> Floats:
        spectra = x[:, self.columns]
        spectra -= spectra.mean(axis=1, keepdims=True)
        deviations = spectra.std(axis=1, ddof=1, keepdims=True)
        x = x.copy()
        x[:, self.columns] = spectra / np.where(deviations > 0, deviations, 1)
        return x

    def names(self, names: list[str]) -> list[str]:
        return _wrapped(names, self.columns, "SNV")


@stored("savitzky-golay")
@dataclass(frozen=True, eq=False)
class Derivative(Step):
    """The derivative of a parabola fitted around each wavelength (Savitzky and Golay).

    The parabolas are fitted in the wavelengths themselves, so these need not be evenly spaced.
    """

    columns: Indices  # by rising wavelength
    wavelengths: Floats
    order: int
    window: int

    def inputs(self, x: Floats) -> Floats:
        count = len(self.columns)
        firsts = np.clip(np.arange(count) - self.window // 2, 0, count - self.window)
        neighbours = firsts[:, None] + np.arange(self.window)
        offsets = self.wavelengths[neighbours] - self.wavelengths[:, None]
        widths = np.abs(offsets).max(axis=1, keepdims=True)
        fits = np.linalg.pinv((offsets / widths)[..., None] ** np.arange(3))
        taps = fits[:, self.order] * factorial(self.order) / widths**self.order
        filters = csr_array((taps.ravel(), neighbours.ravel(), np.arange(count + 1) * self.window))
        x = x.copy()
        x[:, self.columns] = x[:, self.columns] @ filters.T
        return x

    def names(self, names: list[str]) -> list[str]:
        return _wrapped(names, self.columns, f"derivative{self.order}")


def _wrapped(names: list[str], columns: Indices, function: str) -> list[str]:
    treated = set(columns.tolist())
    return [f"{function}({name})" if at in treated else name for at, name in enumerate(names)]


def spectral_steps(names: Sequence[str], wavelengths: Floats | None) -> list[Step]:
    """The steps of the setting `spectra`, SNV first. `wavelengths` is NaN for a column that is not one."""
    if not names:
        return []
    if wavelengths is None or len(np.unique(wavelengths[~np.isnan(wavelengths)])) < LEAST_WAVELENGTHS:
        raise InputError(
            f"Treating spectra needs at least {LEAST_WAVELENGTHS} inputs that are named by their wavelengths, "
            "such as “900 nm”. Widen the range, or set the treatment to none."
        )
    orders = [order for order in (1, 2) if f"derivative-{order}" in names]
    if len(orders) > 1:
        raise InputError("Choose the first derivative of the spectra or the second, not both.")
    columns = np.argsort(wavelengths, kind="stable")[: np.count_nonzero(~np.isnan(wavelengths))]
    window = min(WINDOW, max(LEAST_WAVELENGTHS, len(columns) // 4 | 1))
    steps: list[Step] = [StandardNormalVariate(columns)] if "snv" in names else []
    return steps + [Derivative(columns, wavelengths[columns], order, window) for order in orders]
