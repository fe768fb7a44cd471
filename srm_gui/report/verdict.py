"""The answer in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from srm_gui.report.numbers import percent
from srm_gui.report.numbers import share as excess
from srm_gui.study.analysis.problem import listing
from srm_gui.study.data.encoding import DAY
from srm_gui.study.extension import extended_sizes
from srm_gui.study.result import Result

AS_GOOD = 0.02  # likely extra risk, beyond that of the choice, that nobody would notice


@dataclass(frozen=True)
class Verdict:
    headline: str
    certainty: str
    cost: str
    theorems: list[tuple[str, str, str]]  # name, figure, and what it is the probability of
    difference: str
    edge: str  # if the choice is at an end of the structure


def subject(result: Result) -> str:
    inputs = result.fit.settings.inputs or ()
    named = " and ".join(inputs) if len(inputs) <= 2 else f"{len(inputs):,} inputs"
    return f"{result.fit.settings.target} from {named}"


def runs_of(result: Result, positions: Sequence[int], *, hull: bool = False) -> str:
    """Sizes in rising order, with neighbouring positions joined: “2 to 5, or 8”.

    With `hull`, a scattered set is told as the whole span that holds it.
    """
    runs = [[k for _, k in run] for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0])]
    if hull and len(runs) > 2:
        runs = [list(range(positions[0], positions[-1] + 1))]
    if result.fit.family.descending:
        runs = [run[::-1] for run in runs[::-1]]
    parts: list[str] = []
    for run in runs:
        parts += [f"{result.size(run[0])} to {result.size(run[-1])}"] if len(run) > 2 else map(result.size, run)
    comma = "," * any(len(run) > 2 for run in runs)
    return f"{listing(parts[:-1], 6)}{comma} or {parts[-1]}" if len(parts) > 1 else parts[0]


def verdict(result: Result) -> Verdict:
    k, fit = result.recommended, result.fit
    mean_alone = fit.family.whole_sizes and fit.sizes[k - 1] == 0
    constant = "the commonest class" if fit.models.target.levels else "the mean"
    headline = f"Use {constant} alone." if mean_alone else f"Use {result.phrase(k)}."
    edge = "The choice is at an end of the structure, so a better size may lie beyond it."
    return Verdict(headline, *_calibrated(result), *_theorems(result), edge if extended_sizes(result) else "")


def _calibrated(result: Result) -> tuple[str, str]:
    k, fit, calibration = result.recommended, result.fit, result.fit.calibration
    count, knob = len(fit.sizes), fit.family.knob
    if calibration is None:
        bound = result.conclusions.curves["srm"][k - 1]
        return (
            f"For predicting {subject(result)}, it has the lowest Vapnik bound of the {count} sizes tried.",
            f"Its true risk is at most {bound:.4g}, {_confidence(result)}. Nothing was cross-validated.",
        )
    risk = fit.fold_risks[:, k - 1].mean()
    error = f"errors of about {risk**0.5:.3g}"
    if fit.models.target.levels:
        error = f"{risk:.1%} of new rows misclassified"
    elif fit.models.target.kind == "date":
        error = f"errors of about {risk**0.5 / DAY:.3g} days"
    if count == 1:
        return f"It is the only size tried for predicting {subject(result)}.", f"Expect {error}."
    certainty = f"For predicting {subject(result)}, it is the best of the {count} sizes tried with probability "
    certainty += percent(calibration.p_best[k - 1]) + "."
    if result.likely_set != [k]:
        likely = runs_of(result, result.likely_set, hull=True)
        certainty += f" The best {knob} is at least 90% likely to be {likely}."
    own = calibration.excess[k - 1]
    extra = "under 0.1%" if own < 0.001 else f"about {excess(own)}"
    cost = f"Expect {error}. The choice is likely to cost {extra} more risk than the best."
    alike = (np.flatnonzero(calibration.excess <= own + AS_GOOD) + 1).tolist()
    if len(alike) > 2:
        cost += f" Any of {runs_of(result, alike)} will do about as well."
    likeliest = int(calibration.p_best.argmax())
    if calibration.p_best[likeliest] > calibration.p_best[k - 1] + 0.1:
        cost += (
            f" With {result.phrase(likeliest + 1)} you are likelier to hit the very best "
            f"({percent(calibration.p_best[likeliest])}), but stand to lose more if you miss."
        )
    return certainty, cost


def _confidence(result: Result) -> str:
    settings = result.settings
    level = 1 - settings.eta - (settings.eta_b if settings.estimate_bound else 0)
    return f"with probability {percent(level)}" if level > 0 else "though η and η_B leave no confidence in it"


def _theorems(result: Result) -> tuple[list[tuple[str, str, str]], str]:
    delta, lines = result.settings.delta, []
    near = f"within {delta} position{'s' * (delta != 1)} of"
    if (around := result.neighbourhoods(result.selected.get("cv", 1), "theorem")) is not None:
        choice = result.phrase(result.selected["cv"])
        lines.append(
            ("Theorem 1", percent(around[0]), f"that cross-validation's choice, {choice}, is truly the best")
        )
        lines.append(("Theorem 2", percent(around[: delta + 1][-1]), f"that the best is {near} that choice"))
        difference = (
            "The two kinds of figure differ because the theorems allow for worst-case noise, "
            "while the calibrated ones above go by the noise in these data."
        )
        return lines, difference
    if (around := result.neighbourhoods(result.selected["srm"], "scenario_2")) is not None:
        lines.append(("Theorem 3", percent(around[0]), "that cross-validation would choose the same"))
        lines.append(("Within Δ", percent(around[: delta + 1][-1]), f"that it would choose {near} it"))
    return lines, "Turn off “SRM only” for Theorems 1 and 2 and the calibrated probabilities."


def guarantee(result: Result) -> str:
    """Scenario III, for which the paper has a bound but no density."""
    k = result.selected["srm"]
    bound = result.conclusions.curves["srm"][k - 1]
    return f"SRM chooses {result.phrase(k)}, whose true risk is at most {bound:.4g}, {_confidence(result)}."


def approximation(result: Result) -> str:
    order = result.conclusions.approximation_error
    return f"The theorems' normal approximation has an error of order {order:.2g}, by the paper's (79)."
