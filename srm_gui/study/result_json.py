"""A result as JSON. docs/scripting.md lists the keys."""

from typing import TYPE_CHECKING, Any

import numpy as np

from srm_gui.arrays import Floats

if TYPE_CHECKING:
    from srm_gui.study.result import Result


def as_json(result: Result) -> dict[str, Any]:
    fit, found, one = result.fit, result.conclusions, result.conclusions.one
    whole = (fit.sizes == np.round(fit.sizes)).all() and fit.sizes.max() < 1e15
    content = {
        "rows": fit.rows,
        "folds": fit.folds,
        "target": fit.settings.target,
        "inputs": fit.settings.inputs,
        "task": fit.settings.task,
        "family": fit.family.name,
        "cv": fit.scheme,
        "loss": fit.loss.name,
        "weights": fit.settings.weights or "none",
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
        "selected": {"cv": None, **result.selected, "used": result.used},
        "baseline_risk": result.baseline_risk,
        "beats_baseline": result.beats_baseline,
        "risk_interval": result.risk_interval,
        "families": [_standing(rival) for rival in result.rivals],
        "p_best": result.p_best,
        "likely_set": result.likely_set,
        "expected_excess": fit.calibration and fit.calibration.excess,
        "neighbourhoods": _around(result, "cv", "theorem", local=one.local) if one else [],
        "srm_neighbourhoods": _around(result, "srm", "scenario_2"),
        "scenario_2": {"alpha": found.two.alpha, "epsilon": found.two.epsilon, "sigma": found.two.sigma},
        "norm": found.norm,
        "norm_bound": found.norm_bound,
        "holdout_band": found.holdout_band,
        "approximation_error": found.approximation_error,
        "notes": result.notes,
    }
    return dict(plain(content))


def _standing(result: Result) -> dict[str, Any]:
    fit, size = result.fit, result.sizes[result.recommended - 1]
    return {
        "family": fit.family.name,
        "name": fit.name,
        "size": int(size) if size == round(size) and size < 1e15 else size,
        "cv_risk": fit.cv_risk[result.recommended - 1] if result.conclusions.one else None,
        "p_best": result.p_best_family,
    }


def _around(result: Result, rule: str, method: str, **more: Floats) -> list[dict[str, Any]]:
    k = result.selected[rule]
    columns = {method: result.neighbourhoods(k, method), **more, "calibrated": result.neighbourhoods(k)}
    return [
        {"delta": delta} | {name: None if p is None else p[delta] for name, p in columns.items()}
        for delta in range(max(k, len(result.positions) - k + 1))
    ]


def plain(value: Any) -> Any:
    """As strict JSON has it: lists, and null for what is not finite."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if np.isfinite(np.asarray(value)).all() else plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value
