"""Sigmoids and sums of exponentials."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import curve_fit

import srm_gui
from benchmarks.curves import trial
from srm_gui.errors import InputError
from srm_gui.learning.families.exponentials import Exponentials
from srm_gui.learning.families.sigmoid import Sigmoid
from srm_gui.learning.sample import Sample
from srm_gui.study.laboratory.regression import Regression
from srm_gui.study.laboratory.statistics import estimates

DOSES = np.repeat(np.append(0, np.geomspace(0.01, 100, 9)), 2)
NOISE = np.random.default_rng(0).normal(0, 0.01, len(DOSES))


def fitted(family, size, x, y, **fields):
    return family.fit(replace(Sample.of(x[:, None], y), **fields), np.array([size])).curves[0]


def named(curve):
    return {parameter.name: parameter.value for parameter in curve.parameters()}


def published(folder, name):
    return np.loadtxt(folder / "published" / name, delimiter=",", skiprows=1).T


def test_the_elisa_curve_is_that_of_r(public_data):
    x, y = published(public_data, "DNase-1.csv")
    result = srm_gui.analyze(x, y, family="sigmoid", weights="none")
    assert 16 * result.fit.empirical_risk[:2] == pytest.approx([0.004789569, 0.004707255], rel=1e-6)
    found = named(result.fit.models.path.curves[1])
    assert [found["Bottom"], found["Top"], np.log(found["EC50"])] == pytest.approx(
        [-0.007897, 2.377239, 1.507403], abs=2e-6
    )


def test_the_two_exponentials_are_those_of_r(public_data):
    x, y = published(public_data, "Indometh-1.csv")
    result = srm_gui.analyze(x, y, family="exponentials", intercept=False, weights="none")
    assert 11 * result.fit.empirical_risk[1] == pytest.approx(0.011782014, rel=1e-6)
    found = named(result.fit.models.path.curves[1])
    assert [found[name] for name in ("Amplitude₁", "Amplitude₂", "Rate₁", "Rate₂")] == pytest.approx(
        [2.029277, 0.191547, 1.78495, 0.16733], rel=1e-5
    )


def test_fits_reach_the_optimum_that_a_start_at_the_truth_reaches():
    ratios = np.array([trial(seed)[1] for seed in range(5000, 5150)])
    assert np.mean(ratios <= 1.0001) >= 0.98


@given(st.floats(-12, 9), st.floats(-12, 9), st.sampled_from([-1.3, 0.8]))
def test_a_sigmoid_is_the_same_in_any_units(x_power, y_power, slope):
    y = 0.2 + 1 / (1 + (1.5 / np.maximum(DOSES, 1e-99)) ** slope) + NOISE
    plain = named(fitted(Sigmoid(), 4, DOSES, y))
    scaled = named(fitted(Sigmoid(), 4, DOSES * 10**x_power, y * 10**y_power))
    assert plain == pytest.approx({"Bottom": 0.2, "Top": 1.2, "EC50": 1.5, "Hill slope": slope}, rel=0.1)
    assert scaled["EC50"] == pytest.approx(plain["EC50"] * 10**x_power, rel=1e-5, abs=0)
    assert scaled["Top"] == pytest.approx(plain["Top"] * 10**y_power, rel=1e-5, abs=0)


def test_an_asymmetric_curve_is_halfway_at_its_ec50():
    curve = fitted(Sigmoid(), 5, DOSES, 3 - 2 * (DOSES / (DOSES + 0.4)) ** 2.5)
    found = named(curve)
    assert [found["Top"], found["Bottom"], found["Asymmetry"]] == pytest.approx([3, 1, 2.5], rel=1e-5)
    assert curve.values(np.array([found["EC50"]])) == pytest.approx(2)


def test_an_input_with_negative_values_is_taken_as_a_logarithm():
    x = np.linspace(-10, -4, 13)
    assert named(fitted(Sigmoid(), 4, x, 5 + 90 / (1 + 10 ** (-7.2 - x))))["Midpoint"] == pytest.approx(-7.2)


def test_growth_has_a_doubling_time():
    x = np.arange(12.0)
    found = named(fitted(Exponentials(), 1, x, 3 * 2 ** (x / 2.5), intercept=False))
    assert [found["Amplitude"], found["Doubling time"]] == pytest.approx([3, 2.5])


def test_many_rows_are_all_used():
    rng = np.random.default_rng(1)
    x = rng.random(3000) * 10
    y = 2 * np.exp(-3 * x) + np.exp(-0.3 * x) + rng.normal(0, 0.02, len(x))
    expected = curve_fit(lambda x, a, b, c, d: a * np.exp(-b * x) + c * np.exp(-d * x), x, y, [2, 3, 1, 0.3])[0]
    found = named(fitted(Exponentials(), 2, x, y, intercept=False))
    assert [found[n] for n in ("Amplitude₁", "Rate₁", "Amplitude₂", "Rate₂")] == pytest.approx(expected, rel=1e-5)


def test_weighted_standard_errors_are_those_of_scipy():
    def curve(x, bottom, top, middle, slope):
        return bottom + (top - bottom) / (1 + (middle / np.maximum(x, 1e-99)) ** slope)

    y = curve(DOSES, 0.1, 2, 0.8, 1.2) * (1 + 3 * NOISE)
    values, covariance = curve_fit(curve, DOSES, y, [0.1, 2, 0.8, 1.2], sigma=y)
    result = srm_gui.analyze(DOSES, y, family="sigmoid", sizes=[4], weights="1/y2")
    found = estimates(Regression(result.fit, 0))
    assert [own.value for own in found] == pytest.approx(values, rel=1e-5)
    assert [own.error for own in found] == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-4)


def test_a_fit_that_fails_is_named_and_the_others_go_on():
    x = np.arange(6.0)
    result = srm_gui.analyze(x, np.exp(-x) + NOISE[:6], family="exponentials", sizes=[1, 3], cv="loo")
    assert result.recommended == 1
    assert any("failed with 3" in note for note in result.notes)


@pytest.mark.parametrize("family", ["sigmoid", "exponentials"])
def test_several_inputs_are_refused(family):
    with pytest.raises(InputError, match="exactly one input"):
        srm_gui.analyze(np.column_stack([DOSES, NOISE]), DOSES**0.5 + NOISE[::-1], family=family)


@pytest.mark.parametrize(("family", "size"), [(Sigmoid(), 5), (Sigmoid(), 3), (Exponentials(), 2)])
def test_the_spreadsheet_formula_gives_the_predictions(family, size):
    path = family.fit(Sample.of(DOSES[:, None], 1 / (1 + DOSES) + NOISE), np.array([size]))
    code = path.formula(0, ["x"]).expressions[0].format("x").replace("^", "**")
    functions = {"EXP": np.exp, "LN": lambda x: np.log(np.maximum(x, 1e-99)), "IF": np.where}
    assert eval(code, functions | {"x": DOSES}) == pytest.approx(path.outputs(DOSES[:, None]).ravel(), rel=1e-9)
