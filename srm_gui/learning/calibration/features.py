"""The evidence as named numbers without units, one of each for each position.

Risks are counted in quanta of σ²/n: what one needless coefficient costs a fit to n independent rows.
The stored networks were fitted to exactly these features, so any change here needs new ones.
"""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.edges import standardised
from srm_gui.learning.calibration.errors import RelativeErrors, products, steps
from srm_gui.learning.calibration.evidence import Evidence

MANY_ROWS = 5_000  # beyond this, rows matter only through the quantum
FAR = 10.0  # the limit of a squashed feature: 11,000 quanta or standard errors

# Families whose risks rise and fall in ways of their own. Any other is known by its errors alone.
KINDS = {
    "neighbours": ("knn",),
    "tree": ("tree",),
    "boosting": ("boosting",),
    "process": ("gp",),
    "shrunk": ("ridge", "additive"),
    "selected": ("stepwise", "lasso"),
    "components": ("pcr", "pls"),
}

Features = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Description:
    names: tuple[str, ...]
    features: Floats  # positions × features
    focus: Floats  # weights that favour the plausible positions; they sum to 1
    first_guess: Floats  # at ln(true risk / best true risk), above zero


def describe(evidence: Evidence, positions: Indices) -> Description:
    errors = RelativeErrors(evidence, positions)
    own: Features = {}
    for part in (_estimates, _paired_differences, _moves, _stability, _swings, _places):
        own |= part(errors)
    shared = _setting(errors)
    table = np.vstack([np.arcsinh([*own.values()]), np.outer([*shared.values()], np.ones(len(positions)))])
    risk = errors.cv_risk + 1 / errors.n
    first_guess = np.log(risk / risk.min()) + 2 / errors.n
    return Description((*own, *shared), table.clip(-FAR, FAR).T, errors.generous, first_guess)


def _heights_and_steps(curves: Features, height_unit: float, step_unit: float) -> Features:
    table = np.array([*curves.values()])
    rows = [*height_unit * (table - table.min(axis=1, keepdims=True)), *step_unit * steps(table.T).T]
    return dict(zip([f"{name}_{part}" for part in ("height", "step") for name in curves], rows, strict=True))


def _estimates(errors: RelativeErrors) -> Features:
    """Estimates of the risk: for each, its height above its least, and its steps."""
    n, h, fitted, held_out, left_out = errors.n, errors.dimension, errors.fitted, errors.held_out, errors.left_out
    variance = max(errors.generous @ (fitted.risk + left_out.risk) / 2, 0.05)
    generous, thrifty = fitted.average(errors.generous), fitted.average(errors.thrifty)
    curves = {
        "held_out": np.log(held_out.risk + 1e-3),
        "left_out": np.log(left_out.risk + 1e-3),
        "cv_risk": np.log(errors.cv_risk + 2 / n),
        "mallows": fitted.risk / variance + 2 * h / n,
        "schwarz": fitted.risk / variance + np.log(n) * h / n,
        "generalised_cv": np.log((fitted.risk + 1e-6) / np.maximum(1 - h / n, 0.02) ** 2),
        "midway": (fitted.risk + held_out.risk) / 2,
        "robust": 3 * np.log1p(left_out.squares / 2).mean(axis=1) * min(1, len(left_out.rows) / n),
        # The risks, were an average of the models the truth.
        "fitted_from_generous": fitted.distance(generous).mean(axis=1),
        "left_out_from_generous": left_out.distance(generous).mean(axis=1),
        "fitted_from_thrifty": fitted.distance(thrifty).mean(axis=1),
        "left_out_from_thrifty": left_out.distance(thrifty).mean(axis=1),
        "held_out_from_thrifty": held_out.distance(thrifty).mean(axis=1),
        "expected": _expected_risk(errors, generous),
    }
    return _heights_and_steps(curves, n / 2, n / 2)


def _expected_risk(errors: RelativeErrors, truth: Floats) -> Floats:
    """The mistakes, were `truth` the errors of the true chances; or the risk, were the noise even."""
    if errors.evidence.counts_mistakes:
        chances = truth * np.sqrt(errors.noise / errors.weights[:, None]) + errors.targets
        right = chances[errors.fitted.rows, errors.decisions] * errors.weights
        return np.asarray((1 - right.mean(axis=1)) / errors.least_loss)
    if errors.leverage is None:
        return np.asarray((1 + 2 * errors.dimension / errors.n) * errors.fitted.risk)
    inflation = (1 / (1 - errors.leverage)).mean(axis=1) / (1 - errors.leverage.mean(axis=1))
    return np.asarray(inflation * errors.fitted.risk)


def _paired_differences(errors: RelativeErrors) -> Features:
    """Differences of loss, from the plausible positions and from the one before, and their standard errors."""
    found, tested = {}, errors.evidence.shares[1]
    for name, risk, losses, share in (
        ("loss", errors.cv_risk, errors.losses, tested),
        ("left_out", errors.left_out.risk, errors.left_out.squares, tested if errors.leverage is None else 1),
    ):
        for other, mean, rowwise in (
            ("plausible", risk - errors.generous @ risk, losses - errors.generous @ losses),
            ("previous", steps(risk), steps(losses)),
        ):
            standard_error = rowwise.std(axis=1) * np.sqrt(errors.n / share) + 0.01
            found[f"{name}_over_{other}_z"] = errors.n * mean / standard_error
            found[f"{name}_over_{other}_error"] = standard_error
    return found


def _moves(errors: RelativeErrors) -> Features:
    """What each step does to the fit: how far it moves it, and whether noise alone would have."""
    n, move, terms = errors.n, steps(errors.fitted.values), np.abs(steps(errors.dimension))
    lengths = products(move, move)
    length, gain = lengths.mean(axis=1) + 1e-6 / n, -n * steps(errors.fitted.risk)
    where = lengths / length[:, None]
    # The noise at the rows that the step moves, which uneven noise makes differ from its mean.
    left_out = errors.left_out
    held_out_noise = (where[:, left_out.rows] * np.minimum(left_out.squares, 100)).mean(axis=1) + 0.02
    noise = where @ (errors.fitted.average(errors.generous) ** 2).sum(axis=1) / where.shape[1] + 0.02
    in_folds = products(steps(errors.held_out.values), move.take(errors.held_out.rows, axis=1)).mean(axis=1)
    onward = products(move, np.roll(move, 1, axis=0)).mean(axis=1)
    by_chance = np.maximum(terms, 0.05)
    changed = np.zeros(len(gain))
    if errors.evidence.counts_mistakes:
        changed = n * (steps(errors.decisions) != 0).mean(axis=1)
    return {
        "move_length": n * length,
        "move_gain": gain,
        "move_terms": terms,
        "gain_per_term": gain / by_chance,
        "gain_z": (gain - terms) / np.sqrt(2 * by_chance),
        "gain_over_local_noise": gain / by_chance / noise,
        "local_held_out_noise": np.log(held_out_noise),
        "local_noise": np.log(noise),
        "move_concentration": np.log1p((where**2).mean(axis=1)) - 1,
        "move_onward": 2 * onward / np.sqrt(length * np.roll(length, 1)),  # 0 if nested, 2 along a smooth path
        "move_repeated_in_folds": 2 * in_folds / length,
        "decisions_changed": changed,
    }


def _stability(errors: RelativeErrors) -> Features:
    """How much each model changes without some of its rows, and how much hangs on a single one."""
    n, h, squares = errors.n, errors.dimension, errors.left_out.squares
    changes = errors.held_out.distance(errors.fitted.values)
    change = changes.mean(axis=1) + 1e-3 / n
    found = {
        "fitted_squares": np.log(errors.fitted.risk + 0.01),
        "empirical_risk": np.log(errors.empirical_risk + 0.01),
        "optimism_per_term": n * (errors.held_out.risk - errors.fitted.risk) / (2 * h + 1),
        "change_per_term": np.log(n * change / (h + 1)) / 2,
        "change_step": 2 * steps(np.log(change)),
        "largest_change_share": 2 * changes.max(axis=1) / (change * changes.shape[1]),
        "largest_loss_share": 4 * squares.max(axis=1) / (squares.sum(axis=1) + 1e-3),
    }
    names = ("largest_variance", "variance_per_term", "variance_step", "log_variance_step", "variance_spread")
    if errors.leverage is None:
        return found | dict.fromkeys(names, np.zeros(len(h)))
    variances = errors.leverage / (1 - errors.leverage)  # of a prediction at the row, from the others
    variance, terms = variances.mean(axis=1) + 1e-9, np.where(h > 0, h, 1)
    values = (
        variances.max(axis=1),
        2 * np.log(n * variance / terms),
        n * steps(variance),
        4 * steps(np.log(variance)),
        n * (variances**2).mean(axis=1) / terms,
    )
    return found | dict(zip(names, values, strict=True))


def _swings(errors: RelativeErrors) -> Features:
    """How far each model swings at the edges of the sample, and how it tests without its worst rows."""
    fitted, edges, squares = errors.fitted, errors.at_edges, errors.left_out.squares
    swings = edges.distance(fitted.values)
    here, beyond = (
        products(move, move).mean(axis=1) + 1e-3 / errors.n for move in map(steps, (fitted.values, edges.values))
    )
    second, worst = np.partition(squares, -2, axis=1)[:, -2:].T
    others = squares.sum(axis=1) - worst
    curves = {
        "with_swings": np.log(errors.left_out.risk + swings.mean(axis=1) + 1e-3),
        "edges_from_thrifty": np.log1p(edges.distance(edges.average(errors.thrifty)).mean(axis=1)),
        "largest_swing": np.log1p(swings.max(axis=1) / swings.shape[1]),
        "without_worst_row": np.log(np.maximum(others, 0) / squares.shape[1] + 1e-2),
        "without_two_worst_rows": np.log(np.maximum(others - second, 0) / squares.shape[1] + 1e-2),
    }
    return _heights_and_steps(curves, 3, 5) | {"move_at_edges": np.log(beyond / here)}


def _places(errors: RelativeErrors) -> Features:
    """Where each position stands: in capacity, from the plausible ones, and from the ends."""
    h, place = errors.dimension, np.arange(len(errors.positions))
    return {
        "capacity": h / 4,
        "capacity_per_row": 4 * h / errors.n,
        "generous_weight": 3 * errors.generous,
        "thrifty_weight": 3 * errors.thrifty,
        "weight_up_to_here": 2 * np.cumsum(errors.generous) - 1,
        "places_from_plausible": place - errors.generous @ place,
        "near_first": 2 / (1 + place),
        "near_last": 2 / (1 + place[::-1]),
    }


def _setting(errors: RelativeErrors) -> dict[str, float]:
    """What all positions share: the sample, the scheme, the loss, and the shapes of the noise and the inputs."""
    evidence, classes, loss = errors.evidence, errors.evidence.sample.classes, errors.evidence.walk.loss.name
    squares = errors.generous @ np.minimum(errors.left_out.squares, 1e3) + 1e-6
    trained, tested = evidence.shares
    inputs = standardised(evidence.x[evidence.walk.probe.rows, :40])
    tails = np.log(np.maximum(((inputs**2) ** 2).mean(axis=0), 1) / 3)
    centred = errors.targets - np.average(errors.targets, axis=0, weights=errors.weights)
    variance = (errors.weights @ centred**2).sum() / len(centred)
    commonest = errors.targets.mean(axis=0).max() if classes else 0
    return {
        "rows": np.log(min(errors.n, MANY_ROWS) / 150),
        "positions": np.log(len(errors.positions) / 12),
        "zero_one_loss": evidence.counts_mistakes,
        "has_leverages": errors.leverage is not None,
        "in_sequence": evidence.sequence is not None,
        "rows_per_unit": 0 if evidence.units is None else min(np.log(errors.n / (evidence.units.max() + 1)), 4),
        "share_not_trained": 4 * (1 - trained),
        "share_not_tested": 2 * (1 - tested),
        "signal_to_noise": np.log(np.clip(variance / errors.noise, 0.1, 3_000)) / 2,
        "noise_kurtosis": np.log((squares**2).mean() / squares.mean() ** 2 / 3),
        "noise_evenness": 2 * np.log(np.sqrt(squares).mean() ** 2 / squares.mean()) + 1,
        "share_of_mistakes": 4 * errors.least_loss if evidence.counts_mistakes else 0,
        "classes": np.log(max(classes, 2) / 2),
        "columns": np.log(len(tails) / 4),
        "first_input_tails": tails[0],
        "mean_input_tails": tails.mean(),
        "heaviest_input_tails": tails.max(),
        "edges_not_probed": errors.at_edges is errors.fitted,
        "absolute_loss": loss == "absolute",
        "judges_probabilities": loss in ("brier", "log"),
        "log_loss": loss == "log",
        "class_rarity": -np.log(2 * (1 - commonest) + 0.01) if commonest > 0.5 else 0,
        "weight_spread": np.log((errors.weights**2).mean() / errors.weights.mean() ** 2),
    } | {f"is_{kind}": evidence.family in names for kind, names in KINDS.items()}
