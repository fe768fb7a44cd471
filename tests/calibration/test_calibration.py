import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import srm_gui
from srm_gui.learning.families import FAMILIES
from training import benchmark, scoring


def linear(rows, columns=8, seed=0, effects=(1.0, 0.7, 0.5)):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns))
    return x, x[:, : len(effects)] @ effects + rng.normal(size=rows)


def calibrated(x, y, **settings):
    found = srm_gui.analyze(x, y, **{"family": "columns"} | settings).fit.calibration
    assert found.p_best.min() >= 0 and found.p_best.sum() == pytest.approx(1)
    assert np.isfinite(found.excess).all() and found.excess.min() >= 0
    assert found.excess[found.recommended] <= 3 * found.excess.min() + 1e-9
    return found


def entropy(found):
    return -found.p_best @ np.log(found.p_best + 1e-300)


@pytest.mark.parametrize("family", [name for name in FAMILIES if name not in ("sigmoid", "exponentials")])
@pytest.mark.parametrize("classify", [False, True])
def test_every_family_rules_out_a_model_that_is_far_too_simple(family, classify):
    x, y = linear(150, 2, effects=(4.0, 3.0))
    found = calibrated(x, y > 3 if classify else y, family=family, folds=3)
    assert found.p_best[0] < 0.1
    assert found.recommended > 0


@pytest.mark.parametrize("estimator", [KNeighborsRegressor(), KNeighborsClassifier()])
def test_estimators(estimator):
    x, y = linear(120, 2, effects=(4.0, 3.0))
    y = y > 0 if isinstance(estimator, KNeighborsClassifier) else y
    found = calibrated(x, y, family=estimator, parameter="n_neighbors", sizes=[3, 9, 80], descending=True, folds=3)
    assert found.p_best[0] < 0.2


@pytest.mark.parametrize(
    "scheme",
    [
        {"cv": "k-fold"},
        {"repeats": 3},
        {"cv": "monte-carlo"},
        {"cv": "loo"},
        {"cv": "hold-out"},
        {"cv": "blocked"},
        {"group": np.arange(400) // 5},
        {"cv": [(np.arange(300), np.arange(350, 400))]},
        {"clip": (-3, 3)},
    ],
)
def test_every_scheme_finds_three_clear_effects(scheme):
    found = calibrated(*linear(400), **scheme)
    assert found.p_best[:3].sum() < 0.1
    assert found.p_best.argmax() == 3


@pytest.mark.parametrize("family", ["columns", "spline", "ridge", "knn", "pcr"])
def test_units_do_not_matter(family):
    x, y = linear(90, 4)
    plain = calibrated(x, y, family=family)
    moved = calibrated(x * [1e6, 1e-5, 3, 1] + [5, 0, -40, 1e3], 7 - 1e-9 * y * 1e3, family=family)
    np.testing.assert_allclose(moved.p_best, plain.p_best, atol=1e-6)
    np.testing.assert_allclose(moved.excess, plain.excess, rtol=1e-5)


def test_repeats_and_copies_add_no_certainty():
    samples = [linear(80, seed=seed, effects=(0.5, 0.3, 0.2, 0.1)) for seed in range(60)]
    once = np.mean([entropy(calibrated(x, y)) for x, y in samples])
    repeated = np.mean([entropy(calibrated(x, y, repeats=8)) for x, y in samples])
    copied = np.mean([entropy(calibrated(np.tile(x, (40, 1)), np.tile(y, 40))) for x, y in samples])
    assert min(repeated, copied) > once - 0.1


def test_leave_one_out_is_not_fooled_by_copies():
    samples = [linear(60, 20, seed) for seed in range(6)]
    once = np.mean([entropy(calibrated(x, y, cv="loo")) for x, y in samples])
    copied = [calibrated(np.tile(x, (5, 1)), np.tile(y, 5), cv="loo") for x, y in samples]
    assert np.mean([entropy(found) for found in copied]) > once - 0.1
    assert np.median([found.recommended for found in copied]) <= 6


@pytest.mark.parametrize("role", ["group", "time"])
def test_rows_that_move_together_count_for_less(role):
    rng = np.random.default_rng(1)
    x, y = (np.repeat(part, 20, axis=0) for part in linear(40, effects=(0.5, 0.3, 0.2)))
    x, y = x + 0.05 * rng.normal(size=x.shape), y + 0.05 * rng.normal(size=y.shape)
    honest = calibrated(x, y, **{role: np.arange(800) // (20 if role == "group" else 1)})
    assert entropy(honest) > entropy(calibrated(x, y)) + 0.3


def test_certainty_grows_far_beyond_the_probe():
    x, y = linear(300_000, 5, effects=(1.0, 0.02))
    few, many = calibrated(x[:2_000], y[:2_000]), calibrated(x, y)
    assert few.p_best[1] > 0.1
    assert many.p_best[1] < 0.01
    assert many.excess[1] == pytest.approx(0.02**2, rel=0.6)


def test_without_noise_the_simplest_exact_model_is_certain():
    x, _ = linear(50)
    found = calibrated(x, x[:, 0] - x[:, 1])
    assert (found.recommended, found.p_best[2], found.excess[5]) == (2, 1, 0)


def test_identical_positions_share_equally_and_the_simpler_is_recommended():
    x, y = linear(300, 4)
    found = calibrated(x[:, [0, 1, 2, 2, 2]], y)
    assert found.p_best[3] == found.p_best[4] == found.p_best[5] > 0.1
    assert found.recommended == 3


def test_one_testing_row_is_enough_for_an_answer():
    found = calibrated(*linear(400), cv=[(np.arange(300), np.array([399]))])
    assert found.p_best[3:].sum() > 0.7


def test_one_position_is_certain():
    assert calibrated(*linear(30), sizes=[2]).p_best == [1]


def test_three_rows_settle_nothing():
    assert calibrated(*linear(3, 1, effects=(1.0,)), cv="loo").p_best.min() > 0.02


def test_more_terms_than_rows():
    found = calibrated(*linear(25, 60, effects=(3.0, 3.0)), sizes=range(61))
    assert found.p_best[2:12].sum() > 0.7


def test_a_thousand_positions_agree_with_a_few():
    x, y = linear(100, 30)
    few, many = (calibrated(x, y, family="ridge", sizes=np.logspace(-4, 3, count)) for count in (28, 1_000))
    assert abs(many.p_best @ np.linspace(0, 1, 1_000) - few.p_best @ np.linspace(0, 1, 28)) < 0.05
    assert abs(many.recommended / 999 - few.recommended / 27) < 0.08


def test_a_position_whose_risk_overflows_has_no_chance():
    class Exploding(KNeighborsRegressor):
        def predict(self, X):
            return super().predict(X) * (1e200 if self.n_neighbors == 5 else 1)

    structure = {"family": Exploding(), "parameter": "n_neighbors", "sizes": [12, 8, 5, 3], "descending": True}
    found = calibrated(*linear(60, 3), **structure, folds=3)
    assert found.p_best[2] < 0.01
    assert found.excess[2] > 100


def test_likely_sets_cover_and_stay_small():
    suite = benchmark.problems()
    names = ["counts, columns", "diabetes, columns", "dose, polynomial, loo", "spectra, pcr"]
    found = scoring.report({name: suite[name] for name in names}, 60, seed=5).loc["all"]
    assert found["covers"] >= 0.85
    assert found["perplexity"] < 0.86 * found["fold-se perplexity"]


@pytest.mark.parametrize("name", ["claims, knn", "Ishigami, knn, 0/1 loss"])
def test_the_sets_of_neighbours_hold_on_heavy_tailed_and_wavy_targets(name):
    assert scoring.report({name: benchmark.problems()[name]}, 40, seed=5).loc["all", "covers"] >= 0.8
