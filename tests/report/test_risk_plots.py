import numpy as np
import pytest

import srm_gui
from srm_gui.report.plots import families, risks, scale
from tests.samples import wavy


@pytest.fixture(scope="module")
def result():
    return srm_gui.analyze(*wavy(60, 1), family="polynomial", sizes="0:6")


def series_of(figure, name):
    return next(own for own in figure.panels[figure.main].series if own.name == name)


@pytest.mark.parametrize("in_units", [False, True])
def test_the_bars_are_one_standard_error_of_the_folds(result, in_units):
    figure, folds = risks.risks(result, risks.RiskView(in_units=in_units)), result.fit.fold_risks
    bars, power = series_of(figure, "± 1 s.e."), 2 if in_units else 1
    drawn, error = bars.x.astype(int) - 1, folds.std(axis=0, ddof=1) / np.sqrt(len(folds))
    assert len(drawn) > 3 and bars.y2**power == pytest.approx((folds.mean(axis=0) + error)[drawn])
    assert series_of(figure, "Cross-validation C_k").y ** power == pytest.approx(folds.mean(axis=0))
    low, high = figure.panels[figure.main].y.limits
    best = drawn.tolist().index(result.selected["cv"] - 1)
    assert low < bars.y[best] < bars.y2[best] < high


def test_a_curve_that_is_mostly_wild_still_shows_its_minimum():
    low, high = scale.focus([np.array([2000, 83, 120, 400, 9e3, 2e6, 4e7, 1e9, 3e10, 5e11, 5e13])])
    assert low < 83 < 400 < high < 3000
    assert scale.focus([np.array([7, 5.5, 7.3, 0.17])])[1] > 7.3  # a lone minimum is shown among the others


def test_a_position_off_the_scale_has_one_arrow_that_gives_its_value():
    curves = {"cv": np.array([21.8, 2.0, 1.0, 3e12]), "empirical": np.array([20.0, 9.0, 0.9, 0.8])}
    drawn = scale.arrows([(risks.LOOKS[name], values) for name, values in curves.items()], 5)
    assert [(own.x.tolist(), own.texts) for own in drawn] == [([1, 4], ["↑22", "↑3×10¹²"]), ([2], ["↑9"])]


def test_a_bound_that_climbs_does_not_flatten_the_risks():
    month = np.arange(144.0)
    demand = 200 + 1.2 * month + 30 * np.sin(np.pi * month / 6)
    result = srm_gui.analyze(month, demand, family="polynomial", sizes="0:12", cv="forward")
    figure = risks.risks(result)
    assert figure.panels[figure.main].y.limits[1] < 2 * result.fit.cv_risk[0]


def test_a_step_between_two_degrees_is_named_on_the_axis():
    result = srm_gui.analyze(*wavy(60, 3), family="polynomial", sizes=[1, 1.5, 2])
    assert "1.5" not in risks.knob_axis(result).ticks


def test_the_families_are_ranked_by_their_own_errors():
    result = srm_gui.analyze(*wavy(40, 1))
    errors, chances = families.families(result).panels
    points = next(own for own in errors.series if own.kind == "points")
    expected = sorted(own["cv_risk"] ** 0.5 for own in result.to_dict()["families"])
    assert len(expected) > 2 and points.y == pytest.approx(expected, rel=1e-5)
    assert chances.series[0].y.sum() == pytest.approx(1)
    assert errors.y.limits[1] < 5 * expected[0]
