"""Any scikit-learn estimator with a parameter to vary, as a family."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.family import ALL, Family, ModelPath
from srm_gui.learning.sample import Sample, losses
from srm_gui.work import check_cancelled


@dataclass(frozen=True, eq=False)
class Estimators(ModelPath):
    fitted: list[Any]
    classes: int
    dimension: Floats

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        predicted = np.column_stack([model.predict(x) for model in self.fitted[positions]])
        return np.eye(self.classes)[predicted] if self.classes else predicted[:, :, None].astype(float)


class Estimator(Family):
    """`estimator` with `parameter` set to each size in turn.

    `descending` says that larger values are simpler; by default the training errors tell. Nothing is
    known of such a model's capacity, so h is taken as the position: give `capacities` if you know better.
    """

    name = "estimator"
    help = "A scikit-learn estimator."
    capacity = "taken as the position, as the estimator's own is unknown"
    heuristic_capacity = every_level = True
    whole_sizes = False

    def __init__(self, estimator: Any, parameter: str, *, descending: bool | None = None) -> None:
        estimator = estimator() if isinstance(estimator, type) and hasattr(estimator, "get_params") else estimator
        if not hasattr(estimator, "get_params"):
            raise InputError(f"{estimator!r} is neither the name of a family nor a scikit-learn estimator.")
        if parameter not in estimator.get_params():
            known = ", ".join(estimator.get_params())
            raise InputError(f"Name the parameter to vary: one of {known}, not {parameter!r}.")
        self.estimator, self.knob, self.stated_direction = estimator, parameter, descending
        self.label, self.phrase = type(estimator).__name__, parameter + " = {}"

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        raise InputError(f"Give the sizes: the values of {self.knob} to try.")

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        from sklearn.base import is_classifier, is_regressor

        if (is_regressor if sample.classes else is_classifier)(self.estimator):
            task = "classification" if sample.classes else "regression"
            raise InputError(f"The task is {task}, which {self.label} does not do. Set the task, or change it.")
        rising = np.sort(super().structure(sizes, sample, train_rows))
        if self.stated_direction is None:
            least, greatest = losses(self.fit(sample, rising[[0, -1]]).outputs(sample.x), sample.y).mean(axis=0)
            self.descending = bool(greatest > least)
        else:
            self.descending = self.stated_direction
        return rising[::-1] if self.descending else rising

    def fit(self, sample: Sample, sizes: Floats) -> Estimators:
        from sklearn.base import clone

        fitted = []
        for size in sizes.astype(int) if (sizes == np.round(sizes)).all() else sizes:
            check_cancelled()
            fitted.append(clone(self.estimator).set_params(**{self.knob: size.item()}).fit(sample.x, sample.y))
        return Estimators(fitted, sample.classes, np.arange(1.0, len(sizes) + 1))
