"""A finished analysis."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.stored import stored
from srm_gui.study.analysis.conclusions import Conclusions, conclude
from srm_gui.study.analysis.fit import DataSource, Fit, fit_structure
from srm_gui.study.data.frames import named, to_columns
from srm_gui.study.data.table import Table
from srm_gui.study.setup.settings import Settings
from srm_gui.theory import minimum
from srm_gui.work import Progress, silent

LIKELY = 0.9


@stored("result")
@dataclass(frozen=True, eq=False, repr=False)
class Result:
    settings: Settings  # as they were asked for; `fit.settings` has the open choices made
    fit: Fit
    conclusions: Conclusions

    def __repr__(self) -> str:
        return f"<Result for {self.fit.settings.target}: {self.phrase(self.recommended)}>"

    @property
    def selected(self) -> dict[str, int]:
        return self.conclusions.selected

    @property
    def recommended(self) -> int:
        return self.selected["recommended"]

    @property
    def positions(self) -> range:
        return range(1, len(self.fit.sizes) + 1)

    @property
    def notes(self) -> list[str]:
        return [*self.fit.data_notes, *self.fit.method_notes, *self.conclusions.notes]

    @property
    def p_best(self) -> dict[str, Floats | None]:
        one, calibration = self.conclusions.one, self.fit.calibration
        return {
            "theorem": one.p_best if one else None,
            "scenario_2": self.conclusions.two.p_best,
            "calibrated": calibration.p_best if calibration else None,
        }

    @property
    def likely_set(self) -> list[int]:
        """The fewest positions that hold the best one with a calibrated probability of 90%."""
        calibration = self.fit.calibration
        return (minimum.smallest_set(calibration.p_best, LIKELY) + 1).tolist() if calibration else []

    def neighbourhoods(self, k: int, method: str = "calibrated") -> Floats | None:
        """For Δ = 0, 1, …: the probability that the best position lies within Δ of position k."""
        chances = self.p_best[method]
        return None if chances is None else minimum.neighbourhood_probabilities(chances, k - 1)

    def size(self, k: int) -> str:
        return size_text(self.fit.sizes[k - 1])

    def phrase(self, k: int) -> str:
        """Position k in words, such as “degree 5”."""
        return self.fit.family.say(self.size(k))

    def predict(self, X: Any, k: int | None = None) -> Any:
        """The predictions of the model at position k, by default the recommended one.

        A DataFrame's columns are matched by name, and an array's by order.
        """
        models = self.fit.models
        column = models.column(models.predict(self._inputs(X), self.recommended if k is None else k))
        if column.labelled:
            return np.array([*column.labels, None], dtype=object)[np.nan_to_num(column.values, nan=-1).astype(int)]
        return (column.values * 1e6).astype("datetime64[us]") if column.kind == "date" else column.values

    def extrapolated(self, X: Any) -> Mask:
        """The rows with an input outside its fitted range, or with a level that never occurred."""
        return self.fit.models.encoding.outside(self._inputs(X))

    def _inputs(self, X: Any) -> list[Floats]:
        models = self.fit.models
        names = [variable.name for variable in models.encoding.inputs]
        if hasattr(X, "to_dict") and not named(X) and set(names) <= set(map(str, X.index)):
            X = X.to_dict()  # one row of a DataFrame
        if named(X):
            columns = to_columns(X)
            nameless = names == [f"x{at + 1}" for at in range(len(columns))]  # it was fitted to an array
            if nameless and not {column.name.casefold() for column in columns} & set(names):
                return models.encoding.read(columns)
        else:
            if np.ndim(X) == 2 and np.shape(X)[1] != len(names):  # laid out as the data were
                names = [name for name in self.fit.table.names if name != models.target.name]
            columns = to_columns(X, names)
        return models.read(Table("X", tuple(columns)))

    def to_dict(self) -> dict[str, Any]:
        """What `srm analyze --json` prints."""
        fit, found, one = self.fit, self.conclusions, self.conclusions.one
        whole = (fit.sizes == np.round(fit.sizes)).all() and fit.sizes.max() < 1e15
        content = {
            "rows": fit.rows,
            "folds": fit.folds,
            "target": fit.settings.target,
            "inputs": fit.settings.inputs,
            "task": fit.settings.task,
            "family": fit.family.name,
            "cv": fit.scheme,
            "sizes": fit.sizes.astype(int) if whole else fit.sizes,
            "empirical_risk": fit.empirical_risk,
            "cv_risk": one and one.cv_risk,
            "vapnik_bound": found.curves["srm"],
            "fold_risks": fit.fold_risks,
            "true_risk": fit.true_risk,
            "loss_bound": found.loss_bound,
            "dimension": found.dimension,
            "log_capacity": found.log_capacity,
            "sigma": one and one.sigma,
            "interval": one and one.interval,
            "criteria": {rule: curve for rule, curve in found.curves.items() if rule != "srm"},
            "selected": {"cv": None} | self.selected,
            "p_best": self.p_best,
            "likely_set": self.likely_set,
            "expected_excess": fit.calibration and fit.calibration.excess,
            "neighbourhoods": self._around("cv", "theorem", local=one.local) if one else [],
            "srm_neighbourhoods": self._around("srm", "scenario_2"),
            "scenario_2": {"alpha": found.two.alpha, "epsilon": found.two.epsilon, "sigma": found.two.sigma},
            "norm": found.norm,
            "norm_bound": found.norm_bound,
            "holdout_band": found.holdout_band,
            "approximation_error": found.approximation_error,
            "notes": self.notes,
        }
        return dict(plain(content))

    def _around(self, rule: str, method: str, **more: Floats) -> list[dict[str, Any]]:
        k = self.selected[rule]
        columns = {method: self.neighbourhoods(k, method), **more, "calibrated": self.neighbourhoods(k)}
        return [
            {"delta": delta} | {name: None if p is None else p[delta] for name, p in columns.items()}
            for delta in range(max(k, len(self.positions) - k + 1))
        ]


def size_text(size: float) -> str:
    return f"{size:.0f}" if size == round(size) and size < 1e7 else f"{size:.3g}"


def plain(value: Any) -> Any:
    """As strict JSON has it: lists, and null for what is not finite."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if np.isfinite(value).all() else plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value


def same_fit(result: Result, source: DataSource, settings: Settings) -> bool:
    return result.fit.source == source and result.settings.for_fitting() == settings.for_fitting()


def analyse(
    source: DataSource, settings: Settings, progress: Progress = silent, earlier: Result | None = None
) -> Result:
    """The one analysis behind the window, the command line and Python. It refits only if it must."""
    reusable = earlier is not None and same_fit(earlier, source, settings)
    fitted = earlier.fit if earlier and reusable else fit_structure(source, settings, progress)
    return Result(settings, fitted, conclude(fitted, settings))
