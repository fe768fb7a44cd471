"""How a model errs on rows that it did not see."""

from dataclasses import replace

import numpy as np

from srm_gui.report.content import SYMBOLS, Axis, Figure, Panel, Series, style_of
from srm_gui.report.numbers import percent
from srm_gui.report.plots.points import axis_of, bars, scatter, wants_log
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.encoding import Variable
from srm_gui.study.diagnostics import classes, scored
from srm_gui.study.diagnostics.scored import Scored
from srm_gui.study.result import Result

SHARE = (-0.02, 1.02)
MOST_CURVES = 8


def which_rows(tested: Scored) -> str:
    return "held-out rows" if tested.unseen else "fitted rows"


def agreement(tested: Scored, fit: Fit, rows: str = "") -> Panel:
    """Predictions against what was observed."""
    target = fit.models.target
    name = (rows or which_rows(tested)).capitalize()
    if len(target.levels) == 2:
        return _separation(tested, target, fit.positive, name)
    if target.levels:
        given = np.where(tested.observed < 0, 0, tested.outputs[np.arange(len(tested.rows)), tested.observed])
        across = Axis("Probability given to the observed class", (0, 1), form="percent")
        return Panel(across, Axis(name), [bars(given, (0, 1))])
    y, predicted = tested.observed, tested.outputs[:, 0]
    log = wants_log(target, y) and min(y.min(), predicted.min()) > 0
    ends = np.array([y.min(), y.max()])
    series = [
        scatter(y, predicted, tested.rows, name, 0),
        Series("line", ends, ends, "Perfect prediction", style="dash"),
    ]
    across, up = (
        replace(axis_of(target, log=log), label=f"{side} {target.name}") for side in ("Observed", "Predicted")
    )
    return Panel(across, up, series)


def _separation(tested: Scored, target: Variable, positive: int, name: str) -> Panel:
    """Each class's own spread of probabilities, so that a rare one can be seen."""
    top = min(1.0, float(np.ceil(tested.outputs[:, positive].max() * 10 + 1e-9)) / 10)
    series = []
    for at, level in enumerate(target.levels):
        counts, edges = np.histogram(tested.outputs[tested.observed == at, positive].clip(0, top), 15, (0, top))
        middles, width = (edges[1:] + edges[:-1]) / 2, edges[1] * 0.44
        label = f"{name} that are {level} ({counts.sum():,})"
        shares = counts / max(int(counts.sum()), 1)
        series.append(Series("bars", middles + (at - 0.5) * width, shares, label, at, size=width, hollow=not at))
    across = Axis(
        f"Predicted probability that {target.name} is {target.levels[positive]}", (0, top), form="percent"
    )
    return Panel(across, Axis("Share of the class", form="percent"), series)


def residuals(result: Result, k: int) -> Figure:
    target, tested = result.fit.models.target, scored.held_out(result.fit, k - 1)
    if target.levels:
        title = f"Confusion on {which_rows(tested)}, with {result.phrase(k)}"
        return Figure("residuals", title, [_confusion(tested, target, result.cutoff)], shape=0.5)
    predicted, errors, label, form = tested.outputs[:, 0], tested.residuals, "Observed − predicted", Axis()
    if result.fit.settings.weights in ("1/x2", "1/y2") and (predicted > 0).all():
        errors, label, form = errors / predicted, "Observed ÷ predicted − 1", Axis(form="percent")
    elif result.fit.weights is not None:
        errors, label = errors * np.sqrt(tested.weights), "(Observed − predicted) × √weight"
    zero = Series("line", np.array([predicted.min(), predicted.max()]), np.zeros(2), style="dash")
    along = axis_of(target, log=wants_log(target, tested.observed) and predicted.min() > 0)
    points = replace(scatter(predicted, errors, tested.rows, ink=0), in_legend=False)
    panels = [
        Panel(replace(along, label=f"Predicted {target.name}"), replace(form, label=label), [points, zero]),
        Panel(replace(form, label=label), Axis("Rows"), [bars(errors)]),
    ]
    if result.fit.order is not None:  # a drift matters more than the shape of the errors
        time = result.fit.settings.time
        column = result.fit.table[time] if time else None
        when = tested.rows + 1.0 if column is None else column.values[tested.rows]
        along = Axis(time or "Row", form="date" if column and column.kind == "date" else "number")
        zero = replace(zero, x=np.array([when.min(), when.max()]))
        points = replace(scatter(when, errors, tested.rows, ink=0), in_legend=False)
        panels[1] = Panel(along, panels[0].y, [points, zero])
    title = f"Residuals of {which_rows(tested)}, with {result.phrase(k)}"
    return Figure("residuals", title, panels, columns=2, shape=0.42)


def _confusion(tested: Scored, target: Variable, threshold: float) -> Panel:
    counts, ends = classes.confusion(tested, threshold).T[:, ::-1], np.array([0.5, len(target.levels) + 0.5])
    series = [Series("image", ends, ends, grid=counts, levels=(0, 1.6 * counts.max()), ink=0)]
    if len(counts) <= 12:
        x, y = np.indices(counts.shape).reshape(2, -1) + 1.0
        series.append(Series("labels", x, y, texts=[f"{count:,}" for count in counts.ravel()], size=0))
    across, up = (replace(axis_of(target), label=f"{side} {target.name}") for side in ("Predicted", "Observed"))
    return Panel(
        across, replace(up, ticks=target.levels[::-1]), series
    )  # the first class at the top, as in a table


def roc(result: Result, k: int) -> Figure | None:
    """The ROC and precision-recall curves."""
    levels, tested = result.fit.models.target.levels, scored.held_out(result.fit, k - 1)
    if not levels or not (rankings := classes.rankings(tested, result.fit.positive)):
        return None
    ranks = [Series("line", np.array([0, 1.0]), np.array([0, 1.0]), "Guessing", "muted", "dot")]
    precisions = []
    for ink, (positive, ranking) in enumerate(list(rankings.items())[:MOST_CURVES]):
        shown = np.unique(np.linspace(0, len(ranking.sensitivity) - 1, 600).astype(int))
        found, alarms, precision = (
            ranking.sensitivity[shown],
            ranking.false_alarms[shown],
            ranking.precision[shown],
        )
        name = f"{levels[positive]}: AUC {ranking.auc:.2f}, average precision {ranking.average_precision:.2f}"
        ranks.append(Series("line", alarms, found, name, ink, style_of(ink)))
        precisions.append(Series("line", found, precision, name, ink, style_of(ink), in_legend=False))
    if len(levels) == 2:
        right, false, missed, hit = classes.outcomes(tested, result.cutoff, result.fit.positive)
        mark = Series(
            "points", np.empty(0), name=f"Threshold {percent(result.settings.threshold)}", ink=3, size=10
        )
        found = np.array([hit / (hit + missed)])
        ranks.append(replace(mark, x=np.array([false / (false + right)]), y=found))
        if hit + false:
            precisions.append(replace(mark, x=found, y=np.array([hit / (hit + false)]), in_legend=False))
        precisions.append(
            Series(
                "line",
                np.array([0, 1.0]),
                np.full(2, rankings[result.fit.positive].precision[-1]),
                "",
                "muted",
                "dot",
            )
        )
    panels = [
        Panel(_share("1 − specificity"), _share("Sensitivity"), ranks, "ROC"),
        Panel(_share("Sensitivity (recall)"), _share("Precision"), precisions, "Precision and recall"),
    ]
    return Figure(
        "roc", f"Ranking of {which_rows(tested)}, with {result.phrase(k)}", panels, columns=2, shape=0.52
    )


def probabilities(result: Result, k: int) -> Figure | None:
    """The reliability plot."""
    levels = result.fit.models.target.levels
    if not levels:
        return None
    tested = scored.held_out(result.fit, k - 1)
    stated, observed, counts = classes.reliability(tested, result.fit.positive)
    error = np.sqrt(observed * (1 - observed) / counts)
    top = min(1.0, 1.15 * max(stated.max(), (observed + error).max()))
    series = [
        Series("line", np.array([0, top]), np.array([0, top]), "Comes true as stated", "muted", "dot"),
        Series("whiskers", stated, observed - error, ink=0, y2=observed + error),
        Series("line", stated, observed, "Observed ± s.e.", 0, symbol=SYMBOLS[0]),
    ]
    limits = (-0.02 * top, 1.02 * top)
    of = levels[result.fit.positive] if len(levels) == 2 else "a class"
    panel = Panel(_share(f"Predicted probability of {of}", limits), _share("Observed frequency", limits), series)
    return Figure(
        "probabilities", f"Reliability on {which_rows(tested)}, with {result.phrase(k)}", [panel], shape=0.48
    )


def _share(label: str, limits: tuple[float, float] = SHARE) -> Axis:
    return Axis(label, limits, form="percent")
