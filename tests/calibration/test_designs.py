"""Series, standards and designed experiments: the true risk is that of the rows to be predicted next."""

import itertools

import numpy as np
import pandas as pd
import pytest

import srm_gui
from srm_gui.learning.calibration import curves, series
from training import scoring
from training.cases import Case

POLYNOMIAL = {"family": "polynomial"}


def random_walk(rng):
    day, price = np.arange(275.0)[:, None], 150 + rng.normal(size=275).cumsum()
    return Case(day[:250], price[:250], POLYNOMIAL | {"cv": "forward"}, day[250:], price[250:])


def standards(truth, levels, sigma):
    x, new = np.repeat(levels, 3), np.interp(np.linspace(0, len(levels) - 1, 200), range(len(levels)), levels)
    return lambda rng: Case(
        x[:, None], rng.normal(truth(x), sigma), POLYNOMIAL, new[:, None], truth(new), sigma**2
    )


def test_a_random_walk_is_not_extrapolated_by_a_high_degree():
    found = scoring.report({"walk": random_walk}, 40, seed=0).loc["all"]
    assert found["covers"] >= 0.8 and found["tenfold CV's"] <= 0.03
    assert found["regret"] < found["CV's regret"] + 0.05
    assert 0.5 < found["stated"] / found["regret"] < 2


def test_a_trend_with_independent_noise_is_a_line():
    day = np.arange(200.0)
    found = srm_gui.analyze(day, day / 10 + np.random.default_rng(1).normal(size=200), cv="forward", **POLYNOMIAL)
    assert found.fit.calibration.method == "series"
    assert found.size(found.recommended) == "1" and found.p_best["calibrated"][0] < 0.01


def test_a_clock_runs_on_and_an_input_without_memory_is_drawn_afresh():
    x = np.column_stack([np.arange(500.0), np.random.default_rng(0).normal(size=500), np.ones(500)])
    x[-1, 1] = 4
    coming = series._next_inputs(x, np.array([1, 10, 40]))
    np.testing.assert_allclose(coming[:, :, 0], np.tile([500, 509, 539], (len(coming), 1)))
    assert abs(coming[:, :, 1].mean()) < 0.7 and (coming[:, :, 2] == 1).all()


def test_a_flat_line_has_no_chance_on_a_saturating_curve():
    case = standards(lambda x: x / (x + 4), 12.5 / 2.0 ** np.arange(8)[::-1], 0.005)(np.random.default_rng(0))
    found = case.fit().calibration
    assert found.method == "curves" and found.p_best[:2].sum() < 0.01
    assert found.recommended >= 2 and min(found.as_good) >= 2


def test_straight_standards_get_a_line_and_bowed_ones_do_not():
    rng, levels = np.random.default_rng(2), np.linspace(0, 10, 6)
    straight, bowed = (standards(lambda x, b=b: x - b * x**2, levels, 0.1) for b in (0, 0.02))
    assert np.mean([straight(rng).fit().calibration.recommended == 1 for _ in range(25)]) >= 0.8
    assert all(bowed(rng).fit().calibration.recommended > 1 for _ in range(10))


def test_the_responses_give_a_line_the_risk_that_least_squares_theory_does():
    x = np.repeat(np.linspace(0, 1, 8), 10)
    y = 5 * x + np.random.default_rng(3).normal(0, 0.1, 80)
    evidence, _ = Case(x[:, None], y, POLYNOMIAL | {"weights": "none"}, x[:, None], y).evidence()
    variance = np.polyfit(x, y, 1, full=True)[1][0] / 78
    risks = curves.responses(evidence, np.array([1]), curves.CONSTANTS).risks
    assert risks.mean() == pytest.approx(variance * (1 + 2 / 80), rel=0.06)


def test_a_curved_surface_needs_its_squares():
    x = np.array([*itertools.product([-1.0, 0, 1], repeat=2), (0, 0), (0, 0), (0, 0)])
    y = 60 + x[:, 0] - 3 * (x**2).sum(axis=1) + x[:, 0] * x[:, 1] + np.random.default_rng(0).normal(0, 0.2, 12)
    found = srm_gui.analyze(x, y, **POLYNOMIAL)
    assert found.fit.calibration.method == "curves" and found.size(found.recommended) == "2"
    assert found.p_best["calibrated"][found.sizes < 2].sum() < 0.02


@pytest.mark.parametrize("draw", [random_walk, standards(np.log1p, np.geomspace(0.1, 10, 7), 0.02)])
def test_units_do_not_matter(draw):
    case = draw(np.random.default_rng(4))
    plain, moved = (
        srm_gui.analyze(x, y, weights="none", **case.settings).fit.calibration
        for x, y in [(case.x, case.y), (case.x * 1e4, case.y * 1e-6)]
    )
    assert moved.recommended == plain.recommended
    np.testing.assert_allclose(moved.p_best, plain.p_best, atol=0.01)


def test_a_decay_gets_no_more_terms_than_it_has():
    rng, time = np.random.default_rng(5), np.repeat(np.arange(0, 50, 4.0), 3)
    results = [
        srm_gui.analyze(time, rng.normal(np.exp(-time / 12), 0.02), family="exponentials") for _ in range(6)
    ]
    assert all(result.recommended == result.selected["aicc"] for result in results)
    assert sum(result.size(result.recommended) == "1" for result in results) >= 5


def test_a_series_never_gets_more_complexity_that_tests_worse_than_the_mean():
    for seed in range(8):
        *inputs, y = np.random.default_rng(seed).normal(size=(4, 200)).cumsum(axis=1)
        result = srm_gui.analyze(np.column_stack(inputs), y, family="ridge", cv="forward")
        if result.recommended > result.selected["cv"]:
            assert result.fit.cv_risk[result.recommended - 1] <= result.baseline_risk


def test_a_clear_second_phase_is_kept_on_few_readings():
    time = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12])
    y = 3 * np.exp(-2 * time) + 0.5 * np.exp(-0.2 * time) + np.random.default_rng(0).normal(0, 0.02, 11)
    result = srm_gui.analyze(time, y, family="exponentials", cv="levels")
    assert result.size(result.recommended) == "2"


def monthly(seed, slope, **settings):
    rng, month = np.random.default_rng(seed), np.arange(48)
    sales = 100 + slope * month + 8 * np.sin(np.pi * month / 6 + seed) + rng.normal(0, 1.5, 48)
    table = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=48, freq="MS"), "sales": sales})
    return srm_gui.analyze(table, "sales", time="date", inputs=["date"], **settings)


def test_a_trend_is_found_though_the_first_spans_saw_only_part_of_a_season():
    results = [monthly(seed, 0.5, **POLYNOMIAL) for seed in range(12)]
    assert all(result.beats_baseline for result in results)
    assert sum(result.size(result.recommended) == "1" for result in results) >= 10
    assert monthly(5, 0.5).beats_baseline


def test_a_season_alone_is_no_trend():
    assert not any(monthly(seed, 0, **POLYNOMIAL).beats_baseline for seed in range(12))


@pytest.mark.parametrize("seed", range(5))
def test_a_curve_that_went_wild_never_looks_likely_and_is_ruled_out_only_by_the_latest_spans(seed):
    fit = random_walk(np.random.default_rng(seed)).fit()
    found, wild = fit.calibration, fit.cv_risk > 10 * fit.cv_risk.min()
    assert found.p_best[wild].max() <= found.p_best.max() / 2.99 and not wild[found.recommended]
    latest = fit.fold_risks[-3:] / fit.fold_risks[-3:, [fit.cv_risk.argmin()]]
    hopeless = np.flatnonzero((latest > 10).all(axis=0) & (fit.cv_risk > 1_000 * fit.cv_risk.min()))
    assert set(hopeless) <= set(found.ruled_out)
    assert all(found.behind[k] > 4 for k in found.ruled_out if latest[:, k].min() < 10)
