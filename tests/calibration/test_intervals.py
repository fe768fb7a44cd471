from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import srm_gui
from srm_gui.learning.calibration import noise
from srm_gui.study import intervals
from training import benchmark, designs, scoring

LINE = {"family": "columns", "sizes": [1]}


def covered(result, x, y, level=0.9):
    low, high = result.predict_interval(x, level=level)
    return (low <= y) & (y <= high)


def test_with_even_normal_noise_the_interval_is_the_textbook_one():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (3_000, 1))
    result = srm_gui.analyze(x, 2 * x[:, 0] + rng.normal(size=3_000), **LINE)
    for level in (0.5, 0.9, 0.99):
        low, high = result.predict_interval(np.array([[-0.5], [0.5]]), level=level)
        np.testing.assert_allclose(high - low, 2 * stats.norm.ppf(0.5 + level / 2), rtol=0.1)


@pytest.mark.parametrize("driver", [0, 1])
def test_intervals_hold_both_where_the_noise_is_small_and_where_it_is_large(driver):
    rng = np.random.default_rng(1)
    x = rng.random((4_600, 3))
    y = 5 * x[:, 0] - 9 + np.exp(2.5 * x[:, driver]) * rng.normal(0, 0.1, len(x))
    inside = covered(srm_gui.analyze(x[:600], y[:600], family="columns"), x[600:], y[600:])
    for part in (x[600:, driver] < 0.25, x[600:, driver] > 0.75):
        assert inside[part].mean() == pytest.approx(0.9, abs=0.05)


def test_weights_make_the_interval_follow_the_level():
    rng, x = np.random.default_rng(2), np.repeat(np.geomspace(1, 1_000, 7), 3)
    result = srm_gui.analyze(x, 3 * x * rng.normal(1, 0.04, 21), family="polynomial", sizes=[1], weights="1/x2")
    low, high = result.predict_interval(np.array([2.0, 500]))
    np.testing.assert_allclose((high - low) / [6, 1_500], 2 * 1.645 * 0.04, rtol=0.6)


def test_skewed_errors_give_a_skewed_interval():
    rng = np.random.default_rng(3)
    x = rng.normal(size=(800, 1))
    result = srm_gui.analyze(x, x[:, 0] + rng.exponential(size=800) - 1, **LINE)
    np.testing.assert_allclose(np.ravel(result.predict_interval(x[:1] * 0)), [-0.95, 2], atol=0.3)


@pytest.mark.parametrize(("count", "level"), [(6, 0.9), (12, 0.9), (12, 0.99), (60, 0.9)])
def test_few_errors_still_give_the_level(count, level):
    errors = np.random.default_rng(4).normal(size=(600, count))
    low, high = np.array([noise.error_range(own, level, None, symmetric=count < 40) for own in errors]).T
    assert np.mean(stats.norm.cdf(high) - stats.norm.cdf(low)) == pytest.approx(level, abs=0.035)


@pytest.mark.parametrize("draw", [designs.few_groups, designs.series, designs.standards])
def test_intervals_hold_for_new_groups_coming_spans_and_new_levels(draw):
    found = scoring.report({"": draw}, 30, seed=6).loc["all"]
    assert 0.84 <= found["rows covered"] <= 0.97
    assert found["risk covered"] >= 0.8


def test_the_error_to_expect_is_covered_and_the_interval_is_useful():
    suite = benchmark.problems()
    found = scoring.report({name: suite[name] for name in ("counts, columns", "diabetes, knn")}, 25, seed=7).loc[
        "all"
    ]
    assert found["risk covered"] >= 0.85 and found["ends apart"] < 2.5


def test_the_interval_holds_for_a_family_that_won_by_luck():
    rng, held = np.random.default_rng(8), []
    for _ in range(12):
        x, y = rng.normal(size=(2_050, 3)), rng.normal(size=2_050)
        result = srm_gui.analyze(x[:50], y[:50], folds=3)
        low, high = result.risk_interval
        held.append(low <= np.mean((result.predict(x[50:]) - y[50:]) ** 2) <= high)
    assert len(result.rivals) > 3 and sum(held) >= 10


def test_no_mistake_so_far_is_no_promise_of_none():
    x = np.append(np.linspace(0, 1, 30), np.linspace(2, 3, 30))
    result = srm_gui.analyze(x, x > 1.5, family="tree", loss="error", cv="k-fold")
    assert result.fit.cv_risk[result.used - 1] == 0 == result.risk_interval[0]
    assert 0.01 < result.risk_interval[1] < 0.15


def test_a_fit_that_kept_no_held_out_rows_has_an_interval_from_its_folds():
    x = np.random.default_rng(9).normal(size=(200, 2))
    fit = srm_gui.analyze(x[:, :1], x.sum(axis=1), **LINE).fit
    assert intervals.risk_interval(replace(fit, held_out=None), 0) == pytest.approx(
        intervals.risk_interval(fit, 0), rel=0.15
    )


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(5, 80), st.floats(0.05, 0.9), st.sampled_from(["k-fold", "loo", "hold-out", "forward"]))
def test_a_higher_level_holds_a_lower_one_and_gaps_in_new_rows_are_no_obstacle(rows, level, scheme):
    x = np.random.default_rng(rows).normal(size=(rows, 3))
    result = srm_gui.analyze(x[:, :2], x.sum(axis=1), cv=scheme, **LINE)
    new = np.array([[0, 1], [np.nan, 0], [40, -40]])
    (low, high), (lower, higher) = (result.predict_interval(new, level=own) for own in (level, level + 0.09))
    assert np.isfinite([lower, higher]).all()
    assert (lower <= low).all() and (low < high).all() and (high <= higher).all()


def test_far_outside_the_data_the_interval_is_at_least_that_of_least_squares():
    x = np.linspace(-1, 1, 20)
    y = x - 50 + np.random.default_rng(10).normal(0, 0.1, 20)
    low, high = srm_gui.analyze(x, y, cv="k-fold", **LINE).predict_interval(np.array([12.0]))
    deviation = (np.polyfit(x, y, 1, full=True)[1][0] / 18) ** 0.5
    half = stats.t.ppf(0.95, 18) * deviation * (1 + 1 / 20 + 144 / (x @ x)) ** 0.5
    assert high[0] - low[0] == pytest.approx(2 * half, rel=0.01)
