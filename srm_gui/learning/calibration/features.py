"""The evidence as numbers without units, one row for each position.

Risks are counted in quanta of σ²/n: what one needless coefficient costs a fit to n independent rows.
The stored networks were fitted to exactly these features, so any change here needs new ones.
"""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.calibration.fringe import standardised
from srm_gui.learning.calibration.view import View, products, steps

MANY_ROWS = 5_000  # beyond this, rows matter only through the quantum
FAR = 10.0  # the limit of a squashed feature: 11,000 quanta or standard errors


@dataclass(frozen=True, eq=False)
class Description:
    features: Floats  # positions × features
    focus: Floats  # weights that favour the plausible positions; they sum to 1
    gap: Floats  # a first guess at ln(true risk / best true risk), above zero


def describe(evidence: Evidence, positions: Indices) -> Description:
    view = View(evidence, positions)
    own = np.arcsinh(
        [*_curves(view), *_pairs(view), *_moves(view), *_stability(view), *_swings(view), *_places(view)]
    )
    shared = np.repeat(np.array(_setting(view))[:, None], len(positions), axis=1)
    risk = view.cv_risk + 1 / view.n
    gap = np.log(risk / risk.min()) + 2 / view.n
    return Description(np.vstack([own, shared]).clip(-FAR, FAR).T, view.focus, gap)


def _curves(view: View) -> list[Floats]:
    """Estimates of the risk: for each, its height above its least, and its steps."""
    n, h, fitted, held_out, left_out = view.n, view.dimension, view.fitted, view.held_out, view.left_out
    variance = max(view.focus @ (fitted.risk + left_out.risk) / 2, 0.05)
    generous, thrifty = fitted.average(view.focus), fitted.average(view.thrift)
    curves = [
        np.log(held_out.risk + 1e-3),
        np.log(left_out.risk + 1e-3),
        np.log(view.cv_risk + 2 / n),
        fitted.risk / variance + 2 * h / n,  # Mallows
        fitted.risk / variance + np.log(n) * h / n,  # Schwarz
        np.log((fitted.risk + 1e-6) / np.maximum(1 - h / n, 0.02) ** 2),  # generalised cross-validation
        (fitted.risk + held_out.risk) / 2,
        3 * np.log1p(left_out.squares / 2).mean(axis=1) * min(1, len(left_out.rows) / n),  # deaf to outliers
        # The risks, were an average of the models the truth.
        *(errors.distance(truth).mean(axis=1) for truth in (generous, thrifty) for errors in (fitted, left_out)),
        held_out.distance(thrifty).mean(axis=1),
        _expected_mistakes(view, generous) if view.evidence.sample.classes else _inflation(view) * fitted.risk,
    ]
    table = n / 2 * np.array(curves).T
    return [*(table - table.min(axis=0)).T, *steps(table).T]


def _inflation(view: View) -> Floats:
    """The factor by which the risk exceeds the fitted one, were the noise even."""
    if view.leverage is None:
        return np.asarray(1 + 2 * view.dimension / view.n)
    return np.asarray((1 / (1 - view.leverage)).mean(axis=1) / (1 - view.leverage.mean(axis=1)))


def _expected_mistakes(view: View, truth: Floats) -> Floats:
    chances = truth * view.noise**0.5 + view.targets
    return np.asarray((1 - chances[view.fitted.rows, view.decisions].mean(axis=1)) / view.least_loss)


def _pairs(view: View) -> list[Floats]:
    """Paired differences of loss, from the plausible positions and from the last one, and their errors."""
    columns, tested = [], view.evidence.shares[1]
    for risk, losses, share in (
        (view.cv_risk, view.losses, tested),
        (view.left_out.risk, view.left_out.squares, tested if view.leverage is None else 1),
    ):
        for mean, rowwise in (
            (risk - view.focus @ risk, losses - view.focus @ losses),
            (steps(risk), steps(losses)),
        ):
            error = rowwise.std(axis=1) * np.sqrt(view.n / share) + 0.01
            columns += [view.n * mean / error, error]
    return columns


def _moves(view: View) -> list[Floats]:
    """What each step does to the fit: how far it moves it, and whether noise alone would have."""
    n, move, terms = view.n, steps(view.fitted.values), np.abs(steps(view.dimension))
    lengths = products(move, move)
    length, gain = lengths.mean(axis=1) + 1e-6 / n, -n * steps(view.fitted.risk)
    where = lengths / length[:, None]
    # The noise at the rows that the step moves, which uneven noise makes differ from its mean.
    held_out_noise = (where[:, view.left_out.rows] * np.minimum(view.left_out.squares, 100)).mean(axis=1) + 0.02
    noise = where @ (view.fitted.average(view.focus) ** 2).sum(axis=1) / where.shape[1] + 0.02
    in_folds = products(steps(view.held_out.values), move.take(view.held_out.rows, axis=1)).mean(axis=1)
    onward = products(move, np.roll(move, 1, axis=0)).mean(axis=1)
    chance = np.maximum(terms, 0.05)
    return [
        n * length,
        gain,
        terms,
        gain / chance,
        (gain - terms) / np.sqrt(2 * chance),
        gain / chance / noise,
        np.log(held_out_noise),
        np.log(noise),
        np.log1p((where**2).mean(axis=1)) - 1,
        2 * onward / np.sqrt(length * np.roll(length, 1)),  # 0 for nested fits, and 2 along a smooth path
        2 * in_folds / length,
        n * (steps(view.decisions) != 0).mean(axis=1) if view.evidence.sample.classes else 0 * gain,
    ]


def _stability(view: View) -> list[Floats]:
    """How much each model changes without some of its rows, and how much hangs on a single one."""
    n, h, squares = view.n, view.dimension, view.left_out.squares
    changes = view.held_out.distance(view.fitted.values)
    change = changes.mean(axis=1) + 1e-3 / n
    columns = [
        np.log(view.fitted.risk + 0.01),
        np.log(view.empirical_risk + 0.01),
        n * (view.held_out.risk - view.fitted.risk) / (2 * h + 1),
        np.log(n * change / (h + 1)) / 2,
        2 * steps(np.log(change)),
        2 * changes.max(axis=1) / (change * changes.shape[1]),
        4 * squares.max(axis=1) / (squares.sum(axis=1) + 1e-3),
    ]
    if view.leverage is None:
        return columns + [0 * h] * 5
    odds = view.leverage / (1 - view.leverage)  # the variance of a prediction at the row, from the others
    variance = odds.mean(axis=1) + 1e-9
    return [
        *columns,
        odds.max(axis=1),
        2 * np.log(n * variance / h),
        n * steps(variance),
        4 * steps(np.log(variance)),
        n * (odds**2).mean(axis=1) / h,
    ]


def _swings(view: View) -> list[Floats]:
    """How far each model swings at the fringe of the sample, and how it tests without its worst rows."""
    fitted, there, squares = view.fitted, view.at_fringe, view.left_out.squares
    swings = there.distance(fitted.values)
    here, beyond = (
        products(move, move).mean(axis=1) + 1e-3 / view.n for move in map(steps, (fitted.values, there.values))
    )
    worst = np.partition(squares, -2, axis=1)[:, -2:].T
    others = squares.sum(axis=1) - worst[1]
    levels = np.log(
        [
            view.left_out.risk + swings.mean(axis=1) + 1e-3,
            1 + there.distance(there.average(view.thrift)).mean(axis=1),
            1 + swings.max(axis=1) / swings.shape[1],
            np.maximum(others, 0) / squares.shape[1] + 1e-2,
            np.maximum(others - worst[0], 0) / squares.shape[1] + 1e-2,
        ]
    ).T
    return [*3 * (levels - levels.min(axis=0)).T, *5 * steps(levels).T, np.log(beyond / here)]


def _places(view: View) -> list[Floats]:
    """Where each position stands: in capacity, from the plausible ones, and from the ends."""
    h, place = view.dimension, np.arange(len(view.positions))
    return [
        h / 4,
        4 * h / view.n,
        3 * view.focus,
        3 * view.thrift,
        2 * np.cumsum(view.focus) - 1,
        place - view.focus @ place,
        2 / (1 + place),
        2 / (1 + place[::-1]),
    ]


def _setting(view: View) -> list[float]:
    """What all positions share: the sample, the scheme, and the shapes of the noise and the inputs."""
    evidence, classifies = view.evidence, bool(view.evidence.sample.classes)
    squares = view.focus @ np.minimum(view.left_out.squares, 1e3) + 1e-6
    trained, tested = evidence.shares
    inputs = standardised(evidence.sample.x[evidence.walk.probe.rows, :40])
    tails = np.log(np.maximum(((inputs**2) ** 2).mean(axis=0), 1) / 3)
    return [
        np.log(min(view.n, MANY_ROWS) / 150),
        np.log(len(view.positions) / 12),
        classifies,
        view.leverage is not None,
        evidence.order is not None,
        0 if evidence.units is None else min(np.log(view.n / (evidence.units.max() + 1)), 4),
        4 * (1 - trained),
        2 * (1 - tested),
        np.log(np.clip(view.targets.var(axis=0).sum() / view.noise, 0.1, 3_000)) / 2,
        np.log((squares**2).mean() / squares.mean() ** 2 / 3),
        2 * np.log(np.sqrt(squares).mean() ** 2 / squares.mean()) + 1,
        4 * view.least_loss if classifies else 0,
        np.log(max(evidence.sample.classes, 2) / 2),
        np.log(len(tails) / 4),
        *(tails[0], tails.mean(), tails.max()),
        view.at_fringe is view.fitted,
    ]
