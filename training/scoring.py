"""How well a calibration came true."""

from dataclasses import replace

import numpy as np
import pandas as pd

from srm_gui.study import intervals
from srm_gui.theory import minimum


def fold_se(fold_risks):
    """The usual reading of a cross-validation plot: independent normals, one standard error wide."""
    folds = np.minimum(fold_risks, 1e100)
    mean = folds.mean(axis=0)
    error = folds.std(axis=0, ddof=1) / len(folds) ** 0.5 if len(folds) > 1 else 0.1 * mean
    draws = mean + (error + 1e-9 * mean) * np.random.default_rng(0).standard_normal((2_000, len(mean)))
    return np.bincount(draws.argmin(axis=1), minlength=len(mean)) / len(draws)


def scores(calibration, fold_risks, risk, floor=0.0):
    """The figures of one analysis, from its positions' true `risk`. A regret is ln(risk / least risk)."""
    best = np.random.default_rng(0).choice(np.flatnonzero(risk <= risk.min() * (1 + 1e-12)))
    ours, usual = calibration.recommended, fold_risks.mean(axis=0).argmin()
    risk = risk + floor
    regret, likely = np.log(risk / risk.min()), minimum.smallest_set(calibration.p_best, 0.9)
    baseline = fold_se(fold_risks)
    return {
        "surprise": -np.log(max(calibration.p_best[best], 1e-4)),
        "fold-se surprise": -np.log(max(baseline[best], 1e-4)),
        "covers": best in likely,
        "fold-se covers": best in minimum.smallest_set(baseline, 0.9),
        "set size": len(likely),
        "regret": regret[ours],
        "CV's regret": regret[usual],
        "stated": np.log1p(calibration.excess[ours]),
        "tenfold CV's": risk[ours] > 10 * risk[usual],
        "best ruled out": best in calibration.ruled_out,
    }


def trial(case, rng):
    """All that one analysis states, against the truth."""
    fit = replace(case, settings=case.settings | {"seed": int(rng.integers(2**31))}).fit()
    if fit is None:
        return {}
    risk, index = case.true_risk(case.outputs(fit.models), fit.loss.name), fit.calibration.recommended
    figures = scores(fit.calibration, fit.fold_risks, risk, intervals.risk_floor(fit))
    low, high = intervals.risk_interval(fit, index)
    figures |= {"risk covered": low <= risk[index] <= high, "risk width": np.log(high / max(low, 1e-3 * high))}
    if not fit.models.target.levels:
        low, high = intervals.prediction_interval(fit, index, case.values(fit.models, slice(500)), 0.9)
        figures["rows covered"] = np.mean((low <= case.targets[:500]) & (case.targets[:500] <= high))
    return figures


def report(suite, repetitions, seed):
    """Print each problem's mean figures, with perplexities in place of surprises, and return them."""
    rng = np.random.default_rng(seed)
    runs = {
        name: pd.DataFrame([trial(draw(rng), rng) for _ in range(repetitions)]) for name, draw in suite.items()
    }
    means = pd.DataFrame({name: run.astype(float).mean() for name, run in runs.items()}).T
    means.loc["all"] = means.mean()
    logarithms = {"surprise": "perplexity", "fold-se surprise": "fold-se perplexity", "risk width": "ends apart"}
    means[list(logarithms)] = np.exp(means[list(logarithms)])
    means = means.rename(columns=logarithms)
    print(means.round(3).to_string())
    return means
