"""The verdict never contradicts the held-out losses, whichever method weighs them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.neighbors import KNeighborsRegressor

import srm_gui
from srm_gui.learning import calibration
from srm_gui.learning.calibration import METHODS, REASONS, comparison
from training import designs, problems
from training.cases import Case


def two_effects(rows=120, **settings):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 5))
    y = 3 * x[:, 0] + 2 * x[:, 1] + rng.normal(size=rows)
    return Case(x, y, {"family": "columns", "cv": "k-fold"} | settings, x, y)


@pytest.mark.parametrize("scheme", ["k-fold", "hold-out", "loo", "blocked", "forward"])
def test_a_method_that_insists_on_a_hopeless_position_is_overruled(scheme):
    evidence, every = two_effects(400, cv=scheme).evidence()[0], np.arange(6)
    chances, regret = np.array([0.95, 0.01, 0.01, 0.01, 0.01, 0.01]), np.array([0, 0, 0.1, 0.1, 0.1, 0.1])
    found = calibration.conclude(evidence, "network", every, every, chances=chances, regret=regret)
    assert found.ruled_out == (0, 1)
    assert found.recommended >= 2 and min(found.as_good) >= 2
    assert found.p_best[:2].sum() < 0.0021
    assert found.excess[0] > 2 and found.excess[1] > 1


def test_standard_errors_behind_are_the_paired_t_statistics():
    evidence = two_effects().evidence()[0]
    folds = evidence.walk.fold_risks
    best = folds.mean(axis=0).argmin()
    expected = [0 if k == best else stats.ttest_rel(folds[:, k], folds[:, best]).statistic for k in range(6)]
    np.testing.assert_allclose(comparison.compare(evidence).behind, expected, rtol=1e-6)


def test_a_needless_term_that_tests_steadily_worse_is_not_ruled_out():
    case = two_effects(40)
    residuals = case.y - case.x[:, :2] @ [3, 2]
    x = case.x.copy()
    x[:, 2:] -= np.outer(residuals, residuals @ x[:, 2:]) / (residuals @ residuals)
    assert comparison.compare(replace(case, x=x).evidence()[0]).ruled_out.tolist() == [True] * 2 + [False] * 4


def test_a_position_that_failed_has_no_chance():
    class Failing(KNeighborsRegressor):
        def predict(self, X):
            return super().predict(X) * (np.nan if self.n_neighbors == 5 else 1)

    case, structure = two_effects(200), {"parameter": "n_neighbors", "sizes": [12, 8, 5, 3], "descending": True}
    for scheme in ("k-fold", "forward"):
        found = srm_gui.analyze(case.x, case.y, family=Failing(), cv=scheme, **structure).fit.calibration
        assert found.p_best[2] == 0 and found.excess[2] > 1_000 and 2 in found.ruled_out
        assert np.isfinite(found.excess).all() and found.recommended != 2


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from([problems.draw, *designs.KINDS.values()]), st.integers(0, 10**6))
def test_what_is_stated_never_conflicts(draw, seed):
    if (fit := draw(np.random.default_rng(seed)).fit()) is None:
        return
    found, risks = fit.calibration, fit.cv_risk + fit.rounding + 0.5 / fit.rows * bool(fit.models.target.levels)
    out, chosen = list(found.ruled_out), found.recommended
    assert found.method in METHODS and found.p_best.min() >= 0 and found.p_best.sum() == pytest.approx(1)
    assert chosen in found.as_good and not set(found.as_good) & set(out)
    assert risks[list(found.as_good)].max() <= 10.01 * risks.min()
    assert found.p_best[out].sum() < 0.0021
    assert (found.excess[out] > found.excess[chosen] + 0.02).all()
    assert found.reason in REASONS or risks[chosen] == pytest.approx(risks.min())


def test_models_are_probed_as_they_will_predict_when_the_target_is_never_negative():
    case = two_effects()
    case = replace(case, y=case.y - case.y.min())
    evidence, far = case.evidence()[0], np.full((1, 5), -30.0)
    assert evidence.outputs(far, np.array([2])).item() == 0 == case.fit().models.predict(list(far.T), 3).values[0]
