"""The optimum of a designed experiment."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import srm_gui
from srm_gui.report.laboratory.surface import contours
from srm_gui.study.laboratory.optimum import optima
from srm_gui.study.laboratory.regression import Regression
from srm_gui.study.laboratory.statistics import estimates

CORNERS = np.array(list(product([-1.0, 1], repeat=2)))
COMPOSITE = np.vstack([CORNERS, 2**0.5 * np.eye(2), -(2**0.5) * np.eye(2), np.zeros((3, 2))])


def extremes(*data, **more):
    return optima(Regression(srm_gui.analyze(*data, family="polynomial", sizes=[2], cv="loo", **more).fit, 0))


def test_the_reference_surface_has_its_maximum(public_data):
    maximum, minimum = extremes(pd.read_csv(public_data / "cases" / "surface.csv"), target="Yield")
    assert [maximum.value, *maximum.x] == pytest.approx([70.57, 7.22, 43.7], rel=1e-3)
    assert maximum.stationary and not minimum.stationary


@settings(max_examples=10)
@given(st.floats(-0.9, 0.9), st.floats(-0.9, 0.9), st.floats(-6, 6))
def test_a_peak_is_found_in_any_units(a, b, power):
    units = np.array([10**power, 3])
    maximum, _ = extremes(COMPOSITE * units, 5 - ((COMPOSITE - [a, b]) ** 2).sum(axis=1), inputs=["x1", "x2"])
    assert maximum.x / units == pytest.approx([a, b], abs=1e-4)
    assert maximum.stationary


def test_the_optimum_stays_within_the_runs_and_not_their_box():
    maximum, _ = extremes(COMPOSITE, 5 - ((COMPOSITE - 3) ** 2).sum(axis=1), inputs=["x1", "x2"])
    assert maximum.x == pytest.approx([1, 1], abs=1e-5)
    assert not maximum.stationary


def test_the_best_level_of_a_category_is_chosen():
    table = pd.DataFrame(np.tile(COMPOSITE, (2, 1)), columns=["a", "b"]).assign(salt=np.repeat(["K", "Na"], 11))
    table["y"] = 5 - table.a**2 - (table.b - 0.5) ** 2 + (table.salt == "Na")
    maximum, _ = extremes(table, target="y")
    assert [maximum.value, *maximum.x] == pytest.approx([6, 0, 0.5, 1], abs=1e-4)


def test_coded_coefficients_are_those_of_the_factors_taken_from_minus_one_to_one():
    y = np.random.default_rng(0).normal(size=len(COMPOSITE))
    fit = srm_gui.analyze(COMPOSITE * [3, 40] + [7, 900], y, family="polynomial", sizes=[2], cv="loo").fit
    a, b = COMPOSITE.T / 2**0.5
    design = np.column_stack([a**0, a, b, a * a, a * b, b * b])
    values, (squares,), *_ = np.linalg.lstsq(design, y)
    errors = np.sqrt(squares / 5 * np.linalg.inv(design.T @ design).diagonal())
    found = estimates(Regression(fit, 0), coded=True)
    assert pytest.approx(np.array([values, errors])) == np.array([(own.value, own.error) for own in found]).T


def test_a_mixture_is_searched_and_drawn_only_where_its_parts_sum_to_one():
    blends = np.array([own for own in product(range(5), repeat=3) if sum(own) == 4]) / 4
    y = 9 - 10 * ((blends - [0.2, 0.5, 0.3]) ** 2).sum(axis=1)
    fit = srm_gui.analyze(blends, y, family="polynomial", sizes=[1.5], cv="loo").fit
    assert optima(Regression(fit, 0))[0].x == pytest.approx([0.2, 0.5, 0.3], abs=1e-4)
    (panel,) = contours(fit, 0).panels
    assert np.nanmax(panel.series[0].grid) == pytest.approx(9, abs=0.01)
    assert np.isnan(panel.series[0].grid[-1, -1])
