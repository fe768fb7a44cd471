"""The scheme, the weights and the design that a table gets by default."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import srm_gui
from benchmarks import detection
from srm_gui import InputError
from srm_gui.files.reading import read
from srm_gui.study.analysis.choices import settle
from srm_gui.study.analysis.fitting import prepare
from srm_gui.study.data.frames import to_columns
from srm_gui.study.data.table import ReadOptions, Table
from srm_gui.study.setup.settings import Settings

SEEDS = st.integers(0, 2**32)


def table_of(columns):
    return Table("table", tuple(to_columns(pd.DataFrame(columns))))


def settled(columns, **settings):
    return settle(table_of(columns), Settings(**settings))


def standards(noise, levels=(1, 4, 16, 64, 250, 1000), copies=3, seed=0, curve=lambda x: 2 + 3 * x):
    amount = np.repeat(np.array(levels, float), copies)
    errors = np.random.default_rng(seed).standard_normal(len(amount))
    return {"amount": amount, "area": curve(amount) + noise(amount) * errors}


@pytest.mark.parametrize("kind", detection.KINDS)
def test_each_kind_of_table_gets_its_scheme(kind):
    assert detection.share_right(kind, rows=200, count=8, seed=5) >= 7 / 8


@pytest.mark.parametrize(
    ("name", "target", "inputs", "cv", "design", "weights"),
    [
        ("cases/walk.csv", "Price", 1, "forward", "series", "none"),
        ("cases/serial.csv", "level", 3, "forward", "series", "none"),
        ("cases/replicates.csv", "protein", 24, "grouped", "spectra", "none"),
        ("cases/longid.csv", "y", 1, "grouped", "", "none"),
        ("cases/sum-of-parts.csv", "visitors", 1, "k-fold", "", "none"),
        ("cases/sign-of-input.csv", "direction", 2, "k-fold", "", "none"),
        ("cases/standards.csv", "Peak area", 1, "levels", "standards", "1/x2"),
        ("cases/standards-wide.csv", "Area", 1, "levels", "standards", "1/x2"),
        ("cases/surface.csv", "Yield", 2, "loo", "surface", "none"),
        ("cases/spectratarget.csv", "Moisture", 20, "k-fold", "spectra", "none"),
        ("cases/phone.csv", "weight", 1, "k-fold", "", "none"),
        ("published/DNase-1.csv", "density", 1, "levels", "standards", "none"),
        ("published/Indometh-1.csv", "conc", 1, "levels", "curve", "none"),
        ("published/Auto.csv", "mpg", 7, "k-fold", "", "none"),
        ("published/gasoline-calibration.csv", "octane", 401, "k-fold", "spectra", "none"),
        ("tables/mcycle.csv", "accel", 1, "k-fold", "", "none"),
        ("tables/yacht_hydrodynamics.data", "Column 7", 6, "grouped", "", "none"),
    ],
)
def test_public_tables(public_data, name, target, inputs, cv, design, weights):
    table = read(public_data / name, ReadOptions()).table
    choices = settle(table, Settings())
    found = choices.settings
    assert (found.target, len(found.inputs), found.cv, found.weights) == (target, inputs, cv, weights)
    assert choices.design == design and choices.scheme_reason
    assert settle(table, found).settings == found
    assert settled(srm_gui.read_table(public_data / name)).settings == found


@given(SEEDS, st.sampled_from(list(detection.KINDS)))
def test_the_settled_settings_give_the_same_splits_again(seed, kind):
    table = table_of(detection.KINDS[kind][0](np.random.default_rng(seed), 60))
    problem, first = prepare(table, Settings(target="y"))
    second = prepare(table, problem.settings)[1]
    assert [piece.tolist() for piece in first.splits.pieces] == [piece.tolist() for piece in second.splits.pieces]


@given(SEEDS, st.integers(3, 45), st.integers(1, 4), st.integers(1, 12), st.sampled_from([0, 0.3]))
def test_any_small_table_is_settled_or_refused_with_a_message(seed, rows, inputs, values, gaps):
    rng = np.random.default_rng(seed)
    cells = np.sort(rng.integers(0, values, (rows, inputs + 1)), axis=0) * rng.choice([1e-9, 0.1, 1, 1e12])
    cells[:, -1] = np.roll(cells[:, -1], rng.integers(3))
    cells[rng.random(cells.shape) < gaps] = np.nan
    names = [*rng.permutation(["time", "conc", "Year", "Sample", "a"])[:inputs], "signal"]
    try:
        found = settled(dict(zip(names, cells.T, strict=True))).settings
    except InputError:
        return
    assert found.target not in found.inputs and found.cv


@pytest.mark.parametrize("kind", ["a dated walk", "unrelated walks", "replicates by name"])
def test_a_named_scheme_switches_the_detectors_off(kind):
    choices = settled(detection.KINDS[kind][0](np.random.default_rng(0), 90), target="y", cv="k-fold")
    assert (choices.settings.cv, choices.settings.group, choices.settings.time) == ("k-fold", None, None)
    assert choices.scheme_reason == ""


def test_a_few_years_are_a_series_and_no_standards():
    sales = 100 + 5 * np.arange(15) + np.random.default_rng(0).normal(0, 2, 15)
    found = settled({"Year": np.arange(2005, 2020), "Sales": sales}).settings
    assert (found.cv, found.time, found.inputs) == ("forward", "Year", ("Year",))


def test_unrelated_walks_are_not_predicted_from_each_other():
    frame = detection.walks(np.random.default_rng(1), 200)
    safe, shuffled = (
        srm_gui.analyze(frame, "y", family="knn", cv=cv).fit.cv_risk.min() for cv in (None, "k-fold")
    )
    assert safe > 3 * shuffled


@pytest.mark.parametrize(
    "name", ["S{i:02}_{n}", "Tablet {i}{letter}", "wheat {i} ({n})", "K{i}-rep{n}", "S{i}r{n}", "s{i}_00{n}.spc"]
)
def test_replicates_stay_together_by_their_names(name):
    names = [name.format(i=i, n=n + 1, letter="abc"[n]) for n in range(3) for i in range(1, 13)]
    x, y = np.random.default_rng(0).random((2, 36))
    units = prepare(table_of({"Label": names, "x": x, "y": y}), Settings())[1].units
    assert units.tolist() == list(range(12)) * 3


@pytest.mark.parametrize("name", ["Sample_{row}", "A{row}", "site{site}_{row}"])
def test_running_numbers_are_no_replicates(name):
    names = [name.format(row=row, site=row // 6) for row in range(36)]
    x, y = np.random.default_rng(0).random((2, 36))
    assert settled({"Label": names, "x": x, "y": y}).settings.cv == "k-fold"


def test_a_column_can_be_both_input_and_group():
    found = srm_gui.analyze(pd.DataFrame(standards(np.sqrt)), "area", group="amount", sizes="1:2").to_dict()
    assert (found["inputs"], found["cv"], found["folds"]) == (["amount"], "grouped", 6)


def test_a_level_is_predicted_from_the_other_levels_alone():
    columns = standards(lambda x: 1, levels=(0, 1, 2, 5, 10))
    x, y = columns.values()
    found = srm_gui.analyze(pd.DataFrame(columns), "area", sizes=[1], weights="none").to_dict()
    lines = {level: np.polyfit(x[x != level], y[x != level], 1) for level in (1, 2, 5)}
    expected = [np.mean((np.polyval(line, level) - y[x == level]) ** 2) for level, line in lines.items()]
    assert np.ravel(found["fold_risks"]) == pytest.approx(expected)


def test_three_levels_are_too_few_to_leave_one_out():
    columns = standards(lambda x: 0.01, levels=(1, 2, 3))
    assert settled(columns).settings.cv == "k-fold"
    with pytest.raises(InputError, match="at least 4 different values"):
        prepare(table_of(columns), Settings(cv="levels"))


@pytest.mark.parametrize(
    ("noise", "curve", "weights"),
    [
        (lambda x: 1, lambda x: 2 + 3 * x, "none"),
        (lambda x: 0.1 * np.sqrt(x), lambda x: 2 + 3 * x, "1/x"),
        (lambda x: 0.1 * x, lambda x: 2 + 3 * x, "1/x2"),
        (lambda x: 0.04 * 1000 / x, lambda x: 1000 / x, "1/y2"),
    ],
)
def test_the_weights_follow_the_replicates(noise, curve, weights):
    found = [settled(standards(noise, seed=seed, copies=4, curve=curve)).settings.weights for seed in range(20)]
    assert found.count(weights) >= 18


def test_one_wild_reading_or_a_chosen_setting_leaves_the_weights_alone():
    columns = standards(lambda x: 1)
    columns["area"][-1] += 300
    assert settled(columns).settings.weights == "none"
    assert settled(standards(lambda x: 0.1 * x), weights="none").settings.weights == "none"
    assert settled(standards(lambda x: 0.1 * x + 0.1, levels=(0, 1, 10, 100, 1000))).settings.weights == "1/x2"


@pytest.mark.parametrize("names", [("Area 1", "Area 2", "Area 3"), ("A", "B", "C"), ("rep1", "rep2", "rep3")])
def test_replicates_side_by_side_give_the_same_as_one_below_the_other(names):
    long = standards(lambda x: 0.1 * x)
    readings = long["area"].reshape(-1, 3)
    wide = {"amount": long["amount"][::3], **dict(zip(names, readings.T, strict=True)), "Mean": readings.mean(1)}
    risks = [srm_gui.analyze(pd.DataFrame(own), target=None, sizes="1:2").fit.fold_risks for own in (long, wide)]
    assert risks[1] == pytest.approx(risks[0])
    assert settled(wide, target=names[0]).table.rows == 6
    assert settled({"age": [31, 25, 60, 44, 52, 38]} | {name: wide[name] for name in names}).table.rows == 6
    assert settled(wide | {names[0]: 1.3 * readings[:, 0]}).table.rows == 6


def test_standards_keep_their_unknowns_and_lose_their_names():
    columns = standards(lambda x: 1)
    columns["amount"][-3:] = np.nan
    choices = settled({"Sample": [f"Std {row // 3}" for row in range(18)], "Rep": [1, 2, 3] * 6, **columns})
    assert (choices.settings.inputs, choices.settings.group, choices.settings.cv) == (("amount",), None, "levels")
    assert (choices.table.rows, choices.design, choices.target_guessed) == (18, "standards", False)


EDGES = [run for run in itertools.product([-1, 0, 1], repeat=3) if sum(map(abs, run)) == 2]


@pytest.mark.parametrize(
    ("runs", "cv"),
    [
        (EDGES + [(0, 0, 0)] * 3, "loo"),
        (EDGES[1:] + [(0, 0, 0)] * 3, "loo"),
        (list(itertools.product([0, 1], repeat=4)), "loo"),
        ([run for run in itertools.product(range(4), repeat=3) if sum(run) == 3] * 2, "grouped"),
        (list(itertools.product([10, 20, 50], repeat=2)) * 2, "grouped"),
    ],
)
def test_designed_experiments(runs, cv):
    factors = np.array(runs, float)
    yields = factors.sum(axis=1) + np.random.default_rng(0).normal(size=len(runs))
    choices = settled({**dict(zip("ABCD", factors.T, strict=False)), "Yield": yields})
    assert (choices.design, choices.settings.cv) == ("surface", cv)


@pytest.mark.parametrize(
    ("name", "first", "spectrum"),
    [("{}", 1100, True), ("{} nm", 900, True), ("X{}", 400, True), ("{} cm-1", 650, True), ("item{}", 1, False)],
)
def test_wavelengths(name, first, spectrum):
    rng = np.random.default_rng(0)
    values = rng.random((20, 1)) + rng.normal(0, 0.01, (20, 12))
    choices = settled({"fat": rng.random(20), **{name.format(first + 10 * at): values[:, at] for at in range(12)}})
    assert (choices.design == "spectra") == spectrum
    if spectrum:
        assert choices.settings.target == "fat"
        assert choices.wavelengths.tolist() == list(range(first, first + 120, 10))
