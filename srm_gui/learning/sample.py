"""The numbers that models are fitted to."""

from dataclasses import dataclass, replace

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask


@dataclass(frozen=True, eq=False)
class Sample:
    x: Floats  # rows × columns; a category has become 0/1 columns
    y: Floats  # numbers, or class indices
    classes: int  # 0 for regression
    source: Indices  # for each column, the input that it came from
    indicator: Mask  # for each column, whether it marks a category
    unit_cube: bool = False  # the inputs are known to fill [0, 1], so their range need not be learned
    seed: int = 0
    weights: Floats | None = None  # of the rows, above zero; only their ratios matter
    intercept: bool = True  # if not, a model must pass through the origin
    wavelengths: Floats | None = None  # for each column, if the inputs hold a spectrum; NaN for the other inputs

    @classmethod
    def of(cls, x: Floats, y: Floats, classes: int = 0) -> Sample:
        """A sample in which each column is a numeric input."""
        return cls(x, y, classes, np.arange(x.shape[1]), np.zeros(x.shape[1], bool))

    @property
    def rows(self) -> int:
        return len(self.y)

    @property
    def numeric(self) -> Indices:
        return np.flatnonzero(~self.indicator)

    @property
    def targets(self) -> Floats:
        """What a model's outputs aim at: y as one column, or one 0/1 column for each class."""
        return np.eye(self.classes)[self.y] if self.classes else self.y[:, None]

    def take(self, rows: Indices | slice) -> Sample:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, x=take(self.x, rows), y=self.y[rows], weights=weights)


def take(x: Floats, rows: Indices | slice) -> Floats:
    """`x[rows]`, by the call that is quickest on narrow arrays."""
    return x[rows] if isinstance(rows, slice) else x.take(rows, axis=0)


def decide(outputs: Floats, threshold: float = 0.5) -> Floats:
    """Predictions from outputs: the value itself, or the likeliest class (the first, in a tie).

    Of two classes, the second is predicted where it is likelier than `threshold`.
    """
    if outputs.shape[-1] == 1:
        return outputs[..., 0]
    if outputs.shape[-1] == 2:
        return (outputs[..., 1] > threshold + 1e-9).astype(np.intp)
    return np.asarray(np.round(outputs, 9).argmax(axis=-1))


def standardisation(x: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and deviation. A constant column's is infinite, which silences it."""
    centre = x.mean(axis=0)
    centred = x - centre
    scale = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(x))
    return centre, np.where((x != x[0]).any(axis=0), scale, np.inf)
