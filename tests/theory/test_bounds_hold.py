"""Each bound holds at least as often as it claims, on samples whose true risks are known."""

import re

import numpy as np
import pytest

import srm_gui
from srm_gui.report.verdict import verdict
from srm_gui.theory import bounds, densities

ETA = 0.1


def analyses(count=40, system="sine", **settings):
    # Clipped models and slight noise keep the loss within B, as the bounds assume.
    given = {"clip": (-1, 1), "loss_bound": 6.0} if system == "sine" else {"sizes": "1:3"}
    for sample in range(count):
        source = srm_gui.Simulation(system, 120, 0.1, sample=sample)
        yield srm_gui.analyze(source, eta=ETA, **(given | settings))


@pytest.mark.parametrize("system", ["sine", "classes"])
@pytest.mark.parametrize("capacity", ["vc", "growth"])
def test_vapnik_bound_theorem_three_and_intervals(system, capacity):
    held = []
    for result in analyses(20, system, estimate_bound=False, capacity=capacity, cv="monte-carlo", folds=4):
        found, true = result.conclusions, result.fit.true_risk
        bound, cv = found.curves["srm"], found.one.cv_risk
        held.append([true <= bound, abs(cv - true) <= found.one.interval, abs(bound - cv) <= found.two.epsilon])
    claimed = [1 - ETA, 1 - ETA, 1 - densities.alpha(ETA, 4)]
    assert (np.mean(held, axis=0).min(axis=1) >= claimed).all()


def test_the_practical_bound_at_its_own_choice():
    held = [
        r.fit.true_risk[r.selected["practical"] - 1] <= r.conclusions.curves["practical"].min() for r in analyses()
    ]
    assert np.mean(held) >= 1 - ETA


@pytest.mark.parametrize("family", ["knn", "tree", "polynomial"])
def test_the_stated_guarantee_holds_where_a_model_learns_noise_by_heart(family):
    """There V_k, whose B_k bounds only the mean loss, falls below the true risk."""
    for sample in range(4):
        result = srm_gui.analyze(
            srm_gui.Simulation("classes", 2000, 1, sample=sample), family=family, srm_only=True
        )
        stated = re.search(r"at most ([\d.]+) with probability 95%", verdict(result).scheme)
        true = result.fit.true_risk
        assert true[result.selected["srm"] - 1] <= float(stated[1]) < true[result.selected["srm"] - 1] + 0.3
        assert all(true[k - 1] <= result.guaranteed_risk(k) for k in result.positions)


def test_a_loss_without_a_bound_gets_no_guarantee():
    result = srm_gui.analyze(srm_gui.Simulation("classes", 100), loss="log", srm_only=True)
    assert "Nothing is guaranteed" in verdict(result).scheme and any("has no bound" in n for n in result.notes)


def test_a_tiny_eta_gives_figures():
    result = srm_gui.analyze(srm_gui.Simulation("sine", 60), eta=1e-17)
    assert result.conclusions.two.alpha == pytest.approx(21e-17, rel=1e-9, abs=0)
    assert result.p_best["scenario_2"].sum() == pytest.approx(1)


def test_norm_ball_bound():
    held = [r.fit.true_risk <= r.conclusions.norm_bound for r in analyses(20, family="ridge", basis="cosine")]
    assert np.mean(held, axis=0).min() >= 1 - ETA


def test_bounds_on_coins_where_they_are_nearly_tight():
    """Models that err independently with known chances are the hard case for a union bound."""
    rng, rows, trials = np.random.default_rng(0), 60, 4000
    true, k = np.linspace(0.5, 0.45, 30), np.arange(1, 31)
    seen = rng.binomial(rows, true, (trials, 30)) / rows
    finite = bounds.vapnik_bound(seen, np.ones(30), np.full(30, np.log(30)), rows, ETA)
    assert 1 - ETA <= (true <= finite).all(axis=1).mean() < 1
    assert (abs(seen - true) <= bounds.holdout_band(k, rows, 1, ETA)).all(axis=1).mean() >= 1 - ETA
    assert (true[seen.argmin(axis=1)] - true[0] <= bounds.holdout_against_srm(30, rows, 1, ETA)).mean() >= 1 - ETA
    assert 0.75 <= (true <= bounds.estimated_loss_bound(seen, 1, rows, 0.25)).mean(axis=0).min() < 1
    rademacher = (rng.choice([-1, 1], (500, rows)) @ (rng.random((rows, 30)) < 0.5)).max(axis=1).mean() / rows
    assert rademacher <= bounds.massart_complexity(1, np.log(30), rows) < 4 * rademacher
