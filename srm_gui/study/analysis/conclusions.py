"""The cheap half of an analysis: bounds, rules and the theorems' probabilities, from a finished fit."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.linear.basis import LinearPath
from srm_gui.stored import stored
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.setup.settings import RULES, WEIGHTS, Settings
from srm_gui.theory import bounds, capacity, criteria, densities, minimum, planner


@stored("scenario-1")
@dataclass(frozen=True, eq=False)
class ScenarioOne:
    """True risks, judged from cross-validation (§3)."""

    cv_risk: Floats  # (13)
    standard_error: Floats | None
    sigma: Floats  # (25)
    interval: Floats  # the half width of (53)
    p_best: Floats  # (24)
    local: Floats  # (59), for each Δ


@stored("scenario-2")
@dataclass(frozen=True, eq=False)
class ScenarioTwo:
    """Cross-validation, judged from the bounds (§6)."""

    alpha: float  # (65)
    epsilon: Floats  # (66)
    sigma: Floats | None  # (68); there is none where α reaches 1
    p_best: Floats | None


@stored("conclusions")
@dataclass(frozen=True, eq=False)
class Conclusions:
    whole_bound: float  # B
    loss_bound: Floats  # B_k
    dimension: Floats  # h
    log_capacity: Floats
    curves: dict[str, Floats]  # what each rule minimises
    selected: dict[str, int]  # each rule's position, from 1
    one: ScenarioOne | None
    two: ScenarioTwo
    norm: Floats | None  # γ, for a penalised family
    norm_bound: Floats | None
    holdout_band: Floats | None
    approximation_error: float  # (79)
    notes: tuple[str, ...]


def conclude(fit: Fit, settings: Settings) -> Conclusions:
    rows, eta, risk = fit.rows, settings.eta, fit.empirical_risk
    # One split tests its own share of the rows; n splits are taken to test I/n each, as in the paper.
    parts = fit.folds if fit.folds > 1 else rows / fit.test_rows
    whole = settings.loss_bound or loss_range(fit) or _largest_loss_seen(fit)
    bound = np.full(len(risk), whole)
    if settings.estimate_bound:
        bound = bounds.estimated_loss_bound(fit.fold_risks[0], whole, fit.test_rows, settings.eta_b)
    dimension, log_capacity = _capacity(fit, settings)

    norm, complexity, norm_bound = _norms(fit), bounds.massart_complexity(whole, log_capacity, rows), None
    path = fit.models.path
    plain = fit.loss.name == "squared" and fit.weights is None and fit.settings.transform != "log"
    if norm is not None and isinstance(path, LinearPath) and path.deviations is not None and plain:
        complexity = bounds.norm_ball_complexity(whole, norm, rows * int(np.count_nonzero(path.deviations)), rows)
        norm_bound = bounds.norm_ball_bound(risk, complexity, whole, rows, eta)
    curves = {
        **_likelihood_rules(fit, dimension, whole, eta),
        "srm": bounds.vapnik_bound(risk, bound, log_capacity, rows, eta),
        "rademacher": bounds.rademacher_criterion(risk, complexity, whole, rows),
    }
    one = None
    if not settings.srm_only:
        sigma = densities.true_risk_deviation(bound, log_capacity, rows, parts, eta, fit.folds)
        one = _scenario_one(fit, sigma, eta)
    two = _scenario_two(curves["srm"], densities.epsilon(bound, log_capacity, rows, parts, eta), eta, fit.folds)
    band = bounds.holdout_band(np.arange(1, len(risk) + 1), fit.test_rows, whole, eta) if fit.folds == 1 else None
    return Conclusions(
        whole_bound=whole,
        loss_bound=bound,
        dimension=dimension,
        log_capacity=log_capacity,
        curves=curves,
        selected=_select(fit, curves, one),
        one=one,
        two=two,
        norm=norm,
        norm_bound=norm_bound,
        holdout_band=band,
        approximation_error=float(planner.approximation_error(rows, parts)),
        notes=tuple(_notes(fit, settings, two)),
    )


def loss_range(fit: Fit) -> float | None:
    """B for the loss and the weights in use; `None` if the loss has no bound."""
    target = fit.models.target
    low, high = fit.models.clip or (target.low, target.high)
    bound = fit.loss.bound(high - low, len(target.levels))
    if bound is None or fit.weights is None:
        return bound
    if fit.settings.weights in WEIGHTS and not target.levels:  # errors grow with the level, up to its own size
        return float((fit.weights * fit.loss(np.zeros((fit.rows, 1, 1)), fit.targets)[:, 0]).max())
    return bound * float(fit.weights.max())


def _largest_loss_seen(fit: Fit) -> float:
    assert fit.held_out is not None
    best = int(fit.cv_risk.argmin())
    return max(float(fit.loss(fit.held_out.outputs[:, best : best + 1], fit.held_out_targets).max()), 1.0)


def _capacity(fit: Fit, settings: Settings) -> tuple[Floats, Floats]:
    dimension, own, kind = fit.models.path.dimension, settings.capacities, settings.capacity
    least, what = {"finite": (1, "N"), "own": (0, "ln N")}.get(kind, (1, "h"))
    if own is None and kind in ("finite", "own"):
        raise InputError(
            f"This capacity needs your own figures: {what} for each of the {len(dimension)} positions."
        )
    if own is not None:
        if len(own) not in (1, len(dimension)) or min(own) < least:
            raise InputError(
                f"Own figures: give {what}, at least {least}, for each of the {len(dimension)} positions. "
                f"There are {len(own)}, from {min(own):g}."
            )
        figures = np.resize(own, len(dimension))
        if kind in ("finite", "own"):
            return dimension, np.log(figures) if kind == "finite" else figures
        dimension = figures
    return dimension, (capacity.growth_sum if kind == "growth" else capacity.vc_bound)(dimension, fit.rows)


def _norms(fit: Fit) -> Floats | None:
    path = fit.models.path
    weights = path.standardised if isinstance(path, LinearPath) else None
    return None if weights is None else np.sqrt((weights**2).sum(axis=(0, 2)))


def _likelihood_rules(fit: Fit, dimension: Floats, whole: float, eta: float) -> dict[str, Floats]:
    rows, risk = fit.rows, fit.empirical_risk
    if fit.models.target.levels:
        deviance, parameters = 2 * rows * fit.log_loss, dimension
        practical = whole * bounds.practical_bound_01(risk / whole, dimension, rows, eta)
    else:  # the noise variance is one more parameter
        risk = np.maximum(risk, fit.rounding)
        deviance, parameters = criteria.gaussian_deviance(fit.loss.in_units(risk), rows), dimension + 1
        practical = bounds.practical_bound(risk, dimension, rows)
    aicc, bic = criteria.aicc(deviance, parameters, rows), criteria.bic(deviance, parameters, rows)
    return {"aicc": aicc, "bic": bic, "practical": practical}


def _scenario_one(fit: Fit, sigma: Floats, eta: float) -> ScenarioOne:
    cv_risk = fit.cv_risk
    error = criteria.standard_error(np.minimum(fit.fold_risks, 1e150), fit.folds) if fit.folds > 1 else None
    local = minimum.local_probabilities(cv_risk, sigma, criteria.first_minimum(cv_risk, fit.rounding))
    interval = densities.interval_half_width(sigma, eta)
    return ScenarioOne(cv_risk, error, sigma, interval, minimum.probability_of_minimum(cv_risk, sigma), local)


def _scenario_two(vapnik_bound: Floats, epsilon: Floats, eta: float, folds: int) -> ScenarioTwo:
    alpha = densities.alpha(eta, folds)
    if alpha >= 1:
        return ScenarioTwo(alpha, epsilon, None, None)
    sigma = densities.cv_risk_deviation(epsilon, alpha)
    return ScenarioTwo(alpha, epsilon, sigma, minimum.probability_of_minimum(vapnik_bound, sigma))


def _select(fit: Fit, curves: dict[str, Floats], one: ScenarioOne | None) -> dict[str, int]:
    chosen = {rule: criteria.first_minimum(curve) for rule, curve in curves.items()}
    if one:
        best = chosen["cv"] = criteria.first_minimum(one.cv_risk, fit.rounding)
        if one.standard_error is not None:
            chosen["one_se"] = criteria.first_minimum(one.cv_risk, fit.rounding + one.standard_error[best])
    chosen["recommended"] = fit.calibration.recommended if fit.calibration else chosen["srm"]
    if fit.true_risk is not None:
        chosen["true"] = criteria.first_minimum(fit.true_risk, fit.rounding)
    return {rule: chosen[rule] + 1 for rule in RULES if rule in chosen}


def _notes(fit: Fit, settings: Settings, two: ScenarioTwo) -> list[str]:
    notes = []
    if fit.family.heuristic_capacity and settings.capacities is None:
        notes.append(f"The capacity is a heuristic: h is {fit.family.capacity}.")
    if settings.loss_bound is None and loss_range(fit) is None:
        notes.append(
            f"{fit.loss.label} has no bound, so the bounds and Theorems 1 to 3 do not hold for it. "
            "Their figures take the largest held-out loss for B."
        )
    if settings.estimate_bound:
        notes.append("B_k is estimated by (17), which makes V_k a practical bound, not a proven one.")
    if two.p_best is None:
        eta = densities.largest_eta(fit.folds)
        unit = 10 ** (np.floor(np.log10(eta)) - 1)
        notes.append(
            f"Scenario II gives no figure: with η = {settings.eta:g} and {fit.folds:,} folds, α of (65) "
            f"reaches 1. An η of {np.floor(eta / unit) * unit:.2g} or less would do, or fewer folds."
        )
    return notes
