"""A calibration's statistics, and amounts read off it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import srm_gui
from srm_gui.errors import InputError
from srm_gui.study.data.table import Column, Table
from srm_gui.study.laboratory import statistics
from srm_gui.study.laboratory.inverse import inverse
from srm_gui.study.laboratory.recoveries import recoveries
from srm_gui.study.laboratory.regression import Regression
from srm_gui.study.laboratory.unknowns import read_unknowns

X = np.repeat(np.arange(0.0, 12, 2), 3)
Y = 1.5 + 2 * X + np.random.default_rng(0).normal(0, 0.4, len(X))


def curve(x=X, y=Y, size=1, **settings):
    settings = {"family": "polynomial", "weights": "none"} | settings
    return srm_gui.analyze(x, y, sizes=[size], **settings).fit


@pytest.fixture(scope="module")
def line():
    return curve()


def numbers(**columns):
    return tuple(Column(name, "number", np.array(values, float)) for name, values in columns.items())


def test_the_reference_standards_and_their_unknowns(public_data):
    x, y = np.loadtxt(public_data / "cases" / "standards.csv", delimiter=",", skiprows=1).T
    fit = curve(x, y, weights="1/x2")
    slope_first, covariance = np.polyfit(x, y, 1, w=1 / x, cov=True)
    found = statistics.estimates(Regression(fit, 0))
    assert [own.value for own in found] == pytest.approx([5.28104, 2.965049], rel=1e-6)
    assert [own.value for own in found] == pytest.approx(slope_first[::-1])
    assert [own.error for own in found] == pytest.approx(np.sqrt(covariance.diagonal())[::-1])
    assert inverse(fit, 0, [40, 9000]).estimate == pytest.approx([11.7094, 3033.58], rel=1e-5)
    assert recoveries(Regression(fit, 0)).recovery == pytest.approx(1, abs=0.04)


def test_the_reference_assay_and_its_unknowns(public_data):
    x, y = np.loadtxt(public_data / "published" / "DNase-1.csv", delimiter=",", skiprows=1).T
    found = inverse(curve(x, y, 4, family="sigmoid"), 0, [0.3, 1.2, 2.0, 3.0])
    assert found.estimate[:2] == pytest.approx([0.593873, 4.640031], rel=1e-5)
    assert np.isnan(found.estimate[2:]).all()
    assert all("outside the curve" in note for note in found.notes[2:])


def test_a_line_through_the_origin_has_the_certified_standard_error(public_data):
    y, x = np.loadtxt(public_data / "published" / "NoInt1.dat", skiprows=60).T
    (slope,) = statistics.estimates(Regression(curve(x, y, intercept=False), 0))
    assert [slope.value, slope.error] == pytest.approx([2.07438016528926, 0.0165289256198347], rel=1e-10)


def test_a_quadratic_has_the_certified_standard_errors(public_data):
    y, x = np.loadtxt(public_data / "published" / "Pontius.dat", skiprows=60).T
    errors = [own.error for own in statistics.estimates(Regression(curve(x, y, 2), 0))]
    assert errors == pytest.approx([0.107938612033077e-3, 0.157817399981659e-9, 0.486652849992036e-16], 1e-7, 0)


@pytest.mark.parametrize("replicates", [1, 3])
def test_the_interval_of_a_line_is_fiellers(line, replicates):
    fitted, signal = stats.linregress(X, Y), 9.0
    variance = np.sum((Y - fitted.intercept - fitted.slope * X) ** 2) / (len(X) - 2)
    reach, offset = stats.t.ppf(0.975, len(X) - 2) ** 2 * variance, signal - Y.mean()
    quadratic = [
        fitted.slope**2 - reach / np.sum((X - X.mean()) ** 2),
        -2 * fitted.slope * offset,
        offset**2 - reach * (1 / replicates + 1 / len(X)),
    ]
    found = inverse(line, 0, [signal], replicates=replicates)
    assert [found.low[0], found.high[0]] == pytest.approx(np.sort(np.roots(quadratic)) + X.mean())


def test_lack_of_fit_and_limits_are_the_textbook_ones(line):
    regression, fitted = Regression(line, 0), stats.linregress(X, Y)
    whole = np.sum((Y - fitted.intercept - fitted.slope * X) ** 2)
    pure = np.sum((Y.reshape(6, 3) - Y.reshape(6, 3).mean(axis=1, keepdims=True)) ** 2)
    f = (whole - pure) / 4 / (pure / 12)
    assert statistics.lack_of_fit(regression) == pytest.approx((f, 4, 12, stats.f.sf(f, 4, 12)))
    limits = statistics.detection_limits(regression)
    assert limits[:2] == pytest.approx(np.array([3.3, 10]) * np.sqrt(whole / 16) / fitted.slope)
    assert statistics.detection_limits(Regression(curve(size=2), 0)) is None


def test_standard_errors_are_withheld_where_they_are_not_valid():
    table = {"x": X, "batch": list("abc") * 6, "y": Y}
    grouped = srm_gui.analyze(table, target="y", group="batch", family="polynomial", sizes=[1]).fit
    for fit in (grouped, curve(size=0.1, family="ridge")):
        assert statistics.estimates(Regression(fit, 0)) == []
        found = inverse(fit, 0, [9.0])
        assert found.low[0] < 3.75 < found.high[0] < 7


def test_two_solutions_are_marked_and_not_solved():
    fit = curve(y=30 - (X - 7) ** 2 + (Y - 2 * X - 1.5) / 10, size=2)
    found = inverse(fit, 0, [26, 5, 40, np.nan])
    assert np.isnan(found.estimate).tolist() == [True, False, True, True]
    assert found.notes[0].startswith("two solutions: ")
    assert [float(word) for word in found.notes[0].split()[2::2]] == pytest.approx([5, 9], abs=0.05)
    assert found.estimate[1] == pytest.approx(2, abs=0.05)
    assert "never reaches" in found.notes[2]


@pytest.fixture(scope="module")
def shapes():
    x = np.repeat(np.geomspace(0.1, 100, 8), 2)
    noise = np.random.default_rng(1).normal(1, 0.02, len(x))
    return [
        curve(x, (0.1 + 2 / (1 + x / 3)) * noise, 4, family="sigmoid", weights="1/y2"),
        curve(x, 5 * x**0.8 * noise, transform="log", log_inputs=["x1"]),
        curve(x, (3 - 2.5 * np.exp(-x / 30)) * noise, family="exponentials"),
        curve(x * 1e-9, (1 + 4 * x) * noise, weights="1/x2"),
    ]


@given(st.integers(0, 3), st.floats(0.001, 0.999))
def test_the_inverse_undoes_the_curve(shapes, which, share):
    regression = Regression(shapes[which], 0)
    amount = regression.x.min() * 1000**share
    found = inverse(shapes[which], 0, regression.bands(np.array([[amount]])).fitted)
    assert found.estimate[0] == pytest.approx(amount, rel=1e-7, abs=0)
    assert found.low[0] < amount < found.high[0]


def test_intervals_hold_at_both_ends_when_the_noise_follows_the_signal():
    rng, x, truth = np.random.default_rng(2), np.repeat(np.geomspace(1, 1000, 6), 3), np.repeat([1.2, 900], 50)
    held = []
    for _ in range(60):
        fit = curve(x, (2 + x) * rng.normal(1, 0.04, len(x)), weights="1/x2", srm_only=True)
        found = inverse(fit, 0, (2 + truth) * rng.normal(1, 0.04, len(truth)))
        held.append(((found.low <= truth) & (truth <= found.high)).reshape(2, -1).mean(axis=1))
    assert np.mean(held, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


def test_replicates_by_name_and_side_by_side_agree(line):
    names = Column("Sample ID", "text", np.array([1.0, 0, 1, 0]), ("a", "b"))
    long = read_unknowns(line, 0, Table("long", (names, *numbers(y=[9, 15, 9.4, np.nan]))))
    wide = read_unknowns(line, 0, Table("wide", numbers(**{"y 1": [9, 15], "y 2": [9.4, np.nan]})))
    expected = inverse(line, 0, [9.2, 15], replicates=np.array([2, 1]))
    assert [long["Sample ID"].text(value) for value in long["Sample ID"].values] == ["b", "a"]
    for table in (long, wide):
        assert table["replicates"].values.tolist() == [2, 1]
        assert table["low"].values == pytest.approx(expected.low)


def test_rows_are_averaged_only_where_they_are_surely_replicates(line):
    same = np.zeros(2)
    matrix = Table("t", (Column("Matrix", "category", same, ("serum",)), *numbers(y=[5, 15])))
    diluted = Table("t", numbers(sample=same, dilution=[1, 10], y=[5, 15]))
    assert read_unknowns(line, 0, matrix).rows == read_unknowns(line, 0, diluted).rows == 2
    assert "differ" in read_unknowns(line, 0, Table("t", numbers(sample=same, y=[5, 15])))["note"].labels[0]


@pytest.mark.parametrize("names", [("mass", "volume"), ("A260", "A280"), ("Sample 1", "Sample 2"), ("U1", "U2")])
def test_columns_that_are_no_replicates_are_not_averaged(line, names):
    with pytest.raises(InputError, match="column of signals"):
        read_unknowns(line, 0, Table("t", numbers(**dict.fromkeys(names, (5, 6)))))


def test_a_model_of_several_inputs_cannot_be_inverted():
    with pytest.raises(InputError, match="one numeric input"):
        inverse(curve(np.column_stack([X, X[::-1] ** 2])), 0, [5])
