"""A finished analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy import pandas as pd

from srm_gui.arrays import Floats, Mask
from srm_gui.errors import InputError
from srm_gui.learning.family import size_text
from srm_gui.learning.walk import FAILED
from srm_gui.stored import stored
from srm_gui.study import intervals
from srm_gui.study.analysis.conclusions import Conclusions, conclude
from srm_gui.study.analysis.extrapolation import extrapolated
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.analysis.models import Predictions
from srm_gui.study.analysis.new_inputs import new_inputs
from srm_gui.study.contest import Contest, beats_baseline
from srm_gui.study.data.frames import to_column
from srm_gui.study.laboratory.inverse import inverse
from srm_gui.study.result_json import as_json
from srm_gui.study.setup.settings import Settings
from srm_gui.theory import bounds, minimum

type Rows = pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike
LIKELY = 0.9


@stored("result")
@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `analyze` returns: one family's structure of models, and what follows from it.

    Positions `k` count from 1, from simple to complex. Arrays have one entry for each position.

    Examples
    --------
    >>> result = srm_gui.analyze(srm_gui.Simulation("cubic", rows=100), sizes=range(8))
    >>> result.recommended, result.size(result.recommended), len(result.p_best["calibrated"])
    (4, '3', 8)
    """

    settings: Settings  # as they were asked for; `fit.settings` has the open choices made
    fit: Fit
    conclusions: Conclusions
    contest: Contest | None = None  # the families that were tried, if none was named

    @classmethod
    def of(cls, settings: Settings, fitted: Fit | Contest) -> Result:
        """The conclusions from finished fits, for the family in use."""
        contest = fitted if isinstance(fitted, Contest) else None
        fits = fitted.fits if isinstance(fitted, Contest) else (fitted,)
        fit = fits[contest.recommended if contest else 0]
        if wanted := settings.use_family:
            named = [own for own in fits if own.name == wanted] or [
                own for own in fits if own.family.name == wanted
            ]
            if not named:
                tried = ", ".join(own.name for own in fits)
                raise InputError(f"The family “{wanted}” was not among those tried: {tried}.")
            fit = named[0]
        result = cls(settings, fit, conclude(fit, settings), contest)
        if fit.cv_risk[fit.models.index(result.used)] >= FAILED / 2:
            raise InputError(f"The fit failed with {result.phrase(result.used)}, so it cannot be used.")
        return result

    def __repr__(self) -> str:
        family = self.fit.family.label.lower()
        return f"<Result for {self.fit.settings.target}: {family}, {self.phrase(self.used)}>"

    @property
    def selected(self) -> dict[str, int]:
        """The position that each rule chooses: `recommended`, `cv`, `one_se`, `aicc`, `bic`, `srm` and others."""
        return self.conclusions.selected

    @property
    def recommended(self) -> int:
        """The position that the program recommends."""
        return self.selected["recommended"]

    @property
    def used(self) -> int:
        """The position that is reported and predicts: the recommended one, unless `use` names another."""
        use = self.settings.use or "recommended"
        if isinstance(use, str) and use not in self.selected:
            raise InputError(f"The rule “{use}” makes no choice here. Use one of {', '.join(self.selected)}.")
        return self.selected[use] if isinstance(use, str) else use

    # Neither `advised` nor `rivals` is cached itself: a result that held itself would outlive its last use.
    @property
    def advised(self) -> Result:
        """The result as it is without `use` and `use_family`: the program's own recommendation."""
        return self if self.settings.use is None and self.settings.use_family is None else self._without_use

    @cached_property
    def _without_use(self) -> Result:
        return Result.of(replace(self.settings, use=None, use_family=None), self.contest or self.fit)

    @property
    def overruled(self) -> bool:
        """Whether the model in use is another than the recommended one."""
        return self.fit is not self.advised.fit or self.used != self.recommended

    @cached_property
    def beats_baseline(self) -> bool | None:
        """Whether the model in use is clearly better than the mean, or than the classes' shares."""
        if self.fit.calibration is None or self.fit.baseline_risks is None:
            return None
        return beats_baseline(self.fit, self.used - 1, len(self.contest.fits) if self.contest else 1)

    def guaranteed_risk(self, k: int) -> float:
        """(16) with the whole loss bound B, which holds with probability 1 − η. V_k is tighter, and need not."""
        found, risks = self.conclusions, self.fit.empirical_risk
        whole = np.full(len(risks), found.whole_bound)
        return float(
            bounds.vapnik_bound(risks, whole, found.log_capacity, self.fit.rows, self.settings.eta)[k - 1]
        )

    @property
    def cutoff(self) -> float:
        """The probability of the second of two classes above which it is predicted."""
        return self.fit.cutoff(self.settings.threshold)

    @property
    def provisional(self) -> bool:
        """Whether more families are still to be tried."""
        return bool(self.contest and self.contest.pending)

    @property
    def rivals(self) -> list[Result]:
        """A result for each family that was tried: this one first, then from the likely best to the worst."""
        return [self, *self._others]

    @cached_property
    def _others(self) -> list[Result]:
        if self.contest is None:
            return []
        fits = (self.contest.fits[at] for at in np.argsort(self.contest.excess, kind="stable"))
        return [
            Result.of(replace(self.settings, use=None, use_family=fit.name), self.contest)
            for fit in fits
            if fit is not self.fit
        ]

    @property
    def p_best_family(self) -> float:
        """The probability that this family's recommended model has the least true risk of all that were tried."""
        return float(self.contest.p_best[self.contest.fits.index(self.fit)]) if self.contest else 1.0

    @property
    def sizes(self) -> Floats:
        """The family's knob at each position, such as the degree."""
        return self.fit.sizes

    @property
    def baseline_risk(self) -> float | None:
        """The cross-validated risk of the mean, or of the classes' shares."""
        return None if self.fit.baseline_risks is None else float(self.fit.baseline_risks.mean())

    @cached_property
    def risk_interval(self) -> tuple[float, float] | None:
        """Low and high: holds the true risk of the model in use with 90%."""
        if self.fit.calibration is None or self.fit.held_out is None:
            return None
        return intervals.risk_interval(self.fit, self.used - 1, len(self.contest.fits) if self.contest else 1)

    @property
    def positions(self) -> range:
        """From 1 to the number of sizes."""
        return range(1, len(self.fit.sizes) + 1)

    @property
    def notes(self) -> list[str]:
        """Sentences on what may make the answer wrong, on what was left out, and on the method."""
        return [*self.fit.warnings, *self.fit.data_notes, *self.fit.method_notes, *self.conclusions.notes]

    @property
    def p_best(self) -> dict[str, Floats | None]:
        """For each position, the probability that it is the best: `calibrated`, `theorem` and `scenario_2`."""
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
        """The size at position k, as text."""
        return size_text(self.fit.sizes[k - 1])

    def tick(self, k: int) -> str:
        """The same, with a short name for a step between two degrees, such as “1+int”."""
        return self.fit.family.tick(self.fit.sizes[k - 1])

    def phrase(self, k: int) -> str:
        """Position k in words, such as “degree 5”."""
        return self.fit.family.say(self.size(k))

    def predict(self, X: Rows, k: int | None = None) -> NDArray[Any]:
        """Predict the target of new rows.

        Parameters
        ----------
        X : DataFrame or array
            A DataFrame's columns are matched by name, and an array's by order.
        k : int, optional
            The position to predict with. By default, the one in use.

        Returns
        -------
        ndarray
            Numbers, dates or class labels. A row without any input gets NaN or None.

        Examples
        --------
        >>> srm_gui.analyze([1, 2, 3, 4, 5], [2, 4, 6, 8, 10], sizes=[0, 1]).predict([7]).round(6)
        array([14.])
        """
        column = self.fit.models.column(self.predictions(self._inputs(X), k))
        if column.labelled:
            labels = np.array([*column.labels, None], dtype=object)
            return np.asarray(labels[np.nan_to_num(column.values, nan=-1).astype(int)])
        return self._in_target_terms(column.values)

    def predict_proba(self, X: Rows, k: int | None = None) -> pd.DataFrame:
        """The probability of each class, one column for each. `X` and `k` are as for `predict`."""
        target = self.fit.models.target
        if not target.levels:
            raise InputError(f"“{target.name}” is a number, and has no classes. Use predict or predict_interval.")
        classes = np.array(target.levels, float if target.kind == "number" else object)
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(self.predictions(self._inputs(X), k).outputs, index=index, columns=classes)

    def predict_interval(
        self, X: Rows, level: float = 0.9, k: int | None = None
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """Low and high for each new row: its target lies between them with probability `level`.

        The widths come from held-out errors. `X` and `k` are as for `predict`.
        """
        if self.fit.models.target.levels:
            raise InputError("Classes have no intervals. Use predict_proba.")
        if self.fit.held_out is None:
            raise InputError(
                "This result keeps no held-out errors to take intervals from. Run the analysis again."
            )
        index = self.fit.models.index(self.used if k is None else k)
        low, high = intervals.prediction_interval(self.fit, index, self._inputs(X), _checked(level))
        return self._in_target_terms(low), self._in_target_terms(high)

    def inverse(self, y: ArrayLike, k: int | None = None, level: float = 0.95) -> pd.DataFrame:
        """For a model of one input: the input that gives each measured `y`, such as an unknown's amount.

        Returns
        -------
        DataFrame
            `estimate`, `low` and `high`, one row for each `y`. A signal outside the curve, or one with two
            solutions, gets NaN; `attrs["notes"]` has a remark for each row.

        Examples
        --------
        >>> result = srm_gui.analyze([1, 2, 3, 4, 5], [2.1, 3.9, 6.0, 8.1, 9.9], sizes=[1])
        >>> result.inverse([6.0]).estimate.round(2).tolist()
        [3.0]
        """
        signals = to_column("y", y)
        if signals.kind != "number":
            raise InputError("The signals y must be numbers.")
        index = self.fit.models.index(self.used if k is None else k)
        found = inverse(self.fit, index, signals.values, _checked(level))
        frame = pd.DataFrame({"estimate": found.estimate, "low": found.low, "high": found.high})
        frame.attrs["notes"] = list(found.notes)
        return frame

    def extrapolated(self, X: Rows) -> Mask:
        """The rows that lie outside the fitted data, or have a level that never occurred."""
        return extrapolated(self.fit, self._inputs(X))

    def predictions(self, values: Sequence[Floats], k: int | None = None) -> Predictions:
        """For inputs as `fit.models.read` gives them."""
        return self.fit.models.predict(values, self.used if k is None else k, self.cutoff)

    def _in_target_terms(self, values: Floats) -> NDArray[Any]:
        return (values * 1e6).astype("datetime64[us]") if self.fit.models.target.kind == "date" else values

    def _inputs(self, X: Rows) -> list[Floats]:
        return new_inputs(self.fit, X)

    def to_dict(self) -> dict[str, Any]:
        """What `srm analyze --json` prints: plain lists and numbers, with `None` for what is undefined."""
        return as_json(self)


def _checked(level: float) -> float:
    if not 0 < level < 1:
        raise InputError(f"The level must lie between 0 and 1, such as 0.9, not {level}.")
    return level
