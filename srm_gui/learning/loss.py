"""What a wrong prediction costs. A loss judges models; it does not change how they are fitted."""

from abc import ABC, abstractmethod

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.sample import decide


class Loss(ABC):
    name: str  # in settings
    label: str  # of its mean, on an axis
    words: str  # in a sentence
    classifies = False

    @abstractmethod
    def __call__(self, outputs: Floats, y: Floats) -> Floats:
        """Rows × positions, from outputs of rows × positions × outputs."""

    @abstractmethod
    def bound(self, width: float, classes: int) -> float | None:
        """B: the largest loss, for a target whose range is `width` wide. `None` if there is no largest."""

    def in_units(self, risk: float | Floats) -> float | Floats:
        """A risk as an analyst reads it: for numbers, an error in the target's own units."""
        return risk


class Squared(Loss):
    """The paper's (2)."""

    name, label, words = "squared", "Mean squared error", "squared error"

    def __call__(self, outputs: Floats, y: Floats) -> Floats:
        errors = outputs[..., 0] - y[:, None]
        return np.asarray(np.square(errors, out=errors))

    def bound(self, width: float, classes: int) -> float:
        return min(width, 1e150) ** 2

    def in_units(self, risk: float | Floats) -> float | Floats:
        return risk**0.5


class Absolute(Loss):
    name, label, words = "absolute", "Mean absolute error", "absolute error"

    def __call__(self, outputs: Floats, y: Floats) -> Floats:
        return np.asarray(np.abs(outputs[..., 0] - y[:, None]))

    def bound(self, width: float, classes: int) -> float:
        return width


class Brier(Loss):
    """As scikit-learn scales it: (p − y)² for two classes, and the sum over the classes for more."""

    name, label, words = "brier", "Brier's score", "Brier's score"
    classifies = True

    def __call__(self, outputs: Floats, y: Floats) -> Floats:
        if outputs.shape[-1] == 2:
            return np.asarray(np.square(outputs[..., 1] - y[:, None]))
        errors = outputs - (y[:, None] == np.arange(outputs.shape[-1]))[:, None]
        return np.asarray(np.einsum("ikc,ikc->ik", errors, errors))

    def bound(self, width: float, classes: int) -> float:
        return 1.0 if classes == 2 else 2.0


class Logarithmic(Loss):
    name, label, words = "log", "Log loss", "log loss"
    classifies = True

    def __call__(self, outputs: Floats, y: Floats) -> Floats:
        observed = np.where(y[:, None] < 0, 0, outputs[np.arange(len(y)), :, y.astype(np.intp)])
        return np.asarray(-np.log(np.maximum(observed, np.finfo(float).eps)))

    def bound(self, width: float, classes: int) -> None:
        return None


class ZeroOne(Loss):
    """The paper's (3)."""

    name, label, words = "error", "Share misclassified", "0/1 loss"
    classifies = True

    def __call__(self, outputs: Floats, y: Floats) -> Floats:
        return np.asarray(decide(outputs) != y[:, None], dtype=float)

    def bound(self, width: float, classes: int) -> float:
        return 1.0


LOSSES: dict[str, Loss] = {loss.name: loss for loss in (Squared(), Absolute(), Brier(), Logarithmic(), ZeroOne())}
