"""Any scikit-learn estimator with a parameter to vary, as a family."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from sklearn.base import clone, is_classifier, is_regressor
lazy from sklearn.pipeline import Pipeline
lazy from sklearn.utils.validation import has_fit_parameter

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.family import ALL, Family, FoldFitter, ModelPath
from srm_gui.learning.loss import LOSSES
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.work import check_cancelled


@dataclass(frozen=True, eq=False)
class Estimators(ModelPath):
    fitted: list[Any]
    classes: int
    dimension: Floats

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        return np.stack([self._outputs(model, x) for model in self.fitted[positions]], axis=1)

    def _outputs(self, model: Any, x: Floats) -> Floats:
        check_cancelled()
        if not self.classes:
            return np.asarray(model.predict(x), float).reshape(-1, 1)
        if not hasattr(model, "predict_proba"):
            return np.asarray(np.eye(self.classes)[model.predict(x)])
        chances = np.zeros((len(x), self.classes))  # a training set may lack a class
        chances[:, model.classes_] = model.predict_proba(x)
        return chances


class Estimator(Family):
    """`estimator` with `parameter` set to each size in turn.

    `descending` says that larger values are simpler; by default the training errors tell. Nothing is
    known of such a model's capacity, so h is taken as the position: give `capacities` if you know better.
    `typed` holds the sizes as the user gave them, since to many estimators 1 is a count and 1.0 a share.
    """

    name = "estimator"
    help = "A scikit-learn estimator."
    capacity = "taken as the position, as the estimator's own is unknown"
    heuristic_capacity = every_level = True
    whole_sizes = False

    def __init__(
        self, estimator: Any, parameter: str, *, descending: bool | None = None, typed: Any = None
    ) -> None:
        estimator = estimator() if isinstance(estimator, type) and hasattr(estimator, "get_params") else estimator
        if not hasattr(estimator, "get_params"):
            raise InputError(f"{estimator!r} is neither the name of a family nor a scikit-learn estimator.")
        if parameter not in estimator.get_params():
            known = ", ".join(estimator.get_params())
            raise InputError(f"Name the parameter to vary: one of {known}, not {parameter!r}.")
        self.estimator, self.knob, self.stated_direction = estimator, parameter, descending
        self.label, self.phrase = type(estimator).__name__, parameter + " = {}"
        self.in_sentence = self.label + " with {}"
        self.takes_gaps, self.weight_keyword = _takes_gaps(estimator), _weight_keyword(estimator)
        self.counted_ones = any(
            isinstance(size, int | np.integer) and size == 1 for size in np.ravel(np.array(typed, object))
        )

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        raise InputError(f"Give the sizes: the values of {self.knob} to try.")

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        if (is_regressor if sample.classes else is_classifier)(self.estimator):
            task = "classification" if sample.classes else "regression"
            raise InputError(f"The task is {task}, which {self.label} does not do. Set the task, or change it.")
        rising = np.sort(super().structure(sizes, sample, train_rows))
        self.counted_ones |= bool(len(rising) > 1 and rising[0] >= 1 and (rising == np.round(rising)).all())
        if self.stated_direction is None:
            outputs = self.fit(sample, rising[[0, -1]]).outputs(sample.x)
            least, greatest = LOSSES["brier" if sample.classes else "squared"](outputs, sample.y).mean(axis=0)
            self.descending = bool(greatest > least)
        else:
            self.descending = self.stated_direction
        return rising[::-1] if self.descending else rising

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        fitter = FoldFitter(self, sample, sizes, splits)
        if sample.weights is not None and not self.weight_keyword:
            fitter.notes.append(f"{self.label} takes no weights: they count in its risks, but not in its fits.")
        return fitter

    def fit(self, sample: Sample, sizes: Floats) -> Estimators:
        fitted = [self._fit_size(sample, size) for size in sizes.tolist()]
        return Estimators(fitted, sample.classes, np.arange(1.0, len(sizes) + 1))

    def _fit_size(self, sample: Sample, size: float) -> Any:
        if size != round(size):
            return self._fit_value(sample, size)
        if size == 1 and not self.counted_ones:
            with suppress(TypeError, ValueError):  # the parameter takes whole numbers alone
                return self._fit_value(sample, 1.0)
        return self._fit_value(sample, round(size))

    def _fit_value(self, sample: Sample, value: float) -> Any:
        check_cancelled()
        weighted = sample.weights is not None and self.weight_keyword
        model = clone(self.estimator).set_params(**{self.knob: value})
        return model.fit(sample.x, sample.y, **({self.weight_keyword: sample.weights} if weighted else {}))


def _weight_keyword(estimator: Any) -> str:
    """The keyword by which `fit` takes row weights, if there is one."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return f"{name}__{keyword}" if (keyword := _weight_keyword(last)) else ""
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else ""


def _takes_gaps(estimator: Any) -> bool:
    """Whether it holds an imputer, or each of its steps accepts NaN."""
    if any("Imputer" in type(part).__name__ for part in estimator.get_params().values()):
        return True
    if isinstance(estimator, Pipeline):
        return all(_takes_gaps(step) for _, step in estimator.steps if hasattr(step, "get_params"))
    return hasattr(estimator, "__sklearn_tags__") and bool(estimator.__sklearn_tags__().input_tags.allow_nan)
