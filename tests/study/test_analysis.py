import itertools
import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import srm_gui
from srm_gui import InputError, Simulation
from srm_gui.learning import walk
from srm_gui.learning.families import FAMILIES
from srm_gui.learning.sample import Sample
from srm_gui.study.analyse import analyse
from srm_gui.study.data.systems import SYSTEMS
from srm_gui.study.extension import extended_sizes
from srm_gui.study.setup.settings import SCHEMES, Settings
from srm_gui.study.setup.value_types import Numbers
from tests.samples import EVERY_FAMILY, ONE_INPUT, mixed, wavy

X, Y = wavy(60, 2)


def test_the_formulas_are_wired_to_the_data():
    found = srm_gui.analyze(X, Y, sizes="1:4", folds=5, eta=0.1, eta_b=0.2).to_dict()
    whole, h = np.ptp(Y) ** 2, np.array([3, 6, 10, 15])
    bound = np.minimum(whole, np.array(found["fold_risks"][0]) + whole * np.sqrt(-np.log(0.2) / 24))
    log_n = h * (1 + np.log(60 / h))
    assert found["loss_bound"] == pytest.approx(bound)
    assert found["log_capacity"] == pytest.approx(log_n)
    assert found["vapnik_bound"] == pytest.approx(
        found["empirical_risk"] + bound * np.sqrt((log_n - np.log(0.1)) / 120)
    )
    assert found["cv_risk"] == pytest.approx(np.mean(found["fold_risks"], axis=0))
    k = found["selected"]["cv"]
    assert k == np.argmin(found["cv_risk"]) + 1
    assert found["neighbourhoods"][0]["theorem"] == pytest.approx(found["p_best"]["theorem"][k - 1])
    assert found["neighbourhoods"][-1]["theorem"] == pytest.approx(1)
    likelihood = 60 * (np.log(2 * np.pi * np.array(found["empirical_risk"])) + 1)
    assert found["criteria"]["bic"] == pytest.approx(likelihood + (h + 1) * np.log(60))
    assert found["criteria"]["aicc"] == pytest.approx(likelihood + 2 * (h + 1) * (1 + (h + 2) / (58 - h)))
    edge = found["cv_risk"][k - 1] + np.std(found["fold_risks"], axis=0, ddof=1)[k - 1] / np.sqrt(5)
    assert found["selected"]["one_se"] == np.argmax(np.array(found["cv_risk"]) <= edge) + 1


@pytest.mark.parametrize("family", EVERY_FAMILY)
@pytest.mark.parametrize("cv", SCHEMES)
def test_every_family_and_scheme_gives_strict_json(family, cv):
    group = {"group": np.arange(36) % 7} if cv == "grouped" else {}
    x = X[:36, :1].round(1) if family in ONE_INPUT or cv == "levels" else X[:36]
    if cv == "levels" and FAMILIES[family].objection(Sample.of(x, Y[:36])):
        x = np.column_stack([x, X[:36, 1]])
    found = srm_gui.analyze(x, Y[:36], family=family, cv=cv, folds=4, **group).to_dict()
    assert json.loads(json.dumps(found, allow_nan=False)) == found
    assert [sum(found["p_best"][method]) for method in ("theorem", "calibrated")] == pytest.approx([1, 1])


def test_own_capacities():
    def log_n(**settings):
        return srm_gui.analyze(X, Y, sizes="1:2", **settings).to_dict()["log_capacity"]

    assert log_n(capacity="finite", capacities=[10, 1000]) == pytest.approx(np.log([10, 1000]))
    assert log_n(capacity="own", capacities="3,4") == [3, 4]
    assert log_n(capacity="growth", capacities=[1, 60]) == pytest.approx([np.log(61), 60 * np.log(2)])


def test_srm_only_fits_one_fold_and_gives_the_same_bounds():
    both, alone = (srm_gui.analyze(X, Y, family="polynomial", srm_only=only).to_dict() for only in (False, True))
    assert (len(alone["fold_risks"]), alone["cv_risk"], alone["selected"]["recommended"]) == (
        1,
        None,
        both["selected"]["srm"],
    )
    assert alone["p_best"]["scenario_2"] == pytest.approx(both["p_best"]["scenario_2"])


def test_scenario_two_names_an_eta_that_would_do():
    result = srm_gui.analyze(X, Y, folds=30)
    assert result.p_best["scenario_2"] is None
    eta = float(result.notes[-1].split("An η of ")[1].split()[0])
    assert srm_gui.analyze(X, Y, folds=30, eta=eta).p_best["scenario_2"].sum() == pytest.approx(1)


def test_concluding_settings_refit_nothing():
    source = Simulation("sine")
    first = analyse(source, Settings())
    assert analyse(source, Settings(eta=0.2, delta=3, capacity="growth"), earlier=first).fit is first.fit
    assert analyse(source, Settings(seed=1), earlier=first).fit is not first.fit


@pytest.mark.parametrize("system", SYSTEMS)
def test_true_risks_match_a_large_fresh_sample(system):
    result = srm_gui.analyze(Simulation(system, 300), sizes=[10, 60] if system == "paper" else [2, 4])
    fresh = Simulation(system, 60_000, sample=9).draw()
    assert result.fit.true_risk == pytest.approx(result.fit.models.risks(fresh, result.fit.loss), rel=0.04)


def test_predictions_match_columns_by_name_and_keep_the_targets_type():
    frame = mixed()
    result = srm_gui.analyze(frame, "p<n")
    expected = result.predict(frame)
    assert np.isfinite(expected).all()
    np.testing.assert_array_equal(result.predict(frame.iloc[:, ::-1].rename(columns=str.upper)), expected)
    assert set(srm_gui.analyze(X, np.where(Y > 1, 7, -2)).predict(X)) == {7, -2}
    with pytest.raises(InputError, match="no column “θ & φ”"):
        result.predict(frame.drop(columns="θ & φ"))


def test_a_choice_at_the_end_can_be_extended():
    assert extended_sizes(srm_gui.analyze(Simulation("sine"), sizes="1:3")) == (1, 2, 3, 4, 5, 6)
    assert extended_sizes(srm_gui.analyze(X[:, 0], Y + 9 * X[:, 0], family="columns")) is None


def test_families_are_compared_on_the_same_splits():
    runs = srm_gui.compare(X, Y, folds=4)
    risks = [run.conclusions.one.cv_risk[run.recommended - 1] for run in runs]
    assert len(runs) == len(EVERY_FAMILY) - len(ONE_INPUT) and risks == pytest.approx(sorted(risks))
    means = [run.fit.fold_risks[:, 0] for run in runs if run.fit.sizes[0] == 0]
    assert len(means) > 5 and np.ptp(means, axis=0).max() < 1e-12


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"folds": 61}, r"more folds \(61\) than rows \(60\)"),
        ({"eta": 1}, "η must be a number above 0 and below 1"),
        ({"eta": float("nan")}, "η must be"),
        ({"loss_bound": "1,500"}, "could be 1500 or 1.500"),
        ({"sizes": "one:ten"}, "Sizes must be a range"),
        ({"sizes": "1:10:0"}, "Sizes must be a range"),
        ({"sizes": range(10**12)}, "1,000,000,000,000 positions"),
        ({"sizes": [500]}, "125,751 terms"),
        ({"sizes": [1e300]}, "terms"),
        ({"family": "spline", "sizes": [1.5]}, "whole number, not 1.5"),
        ({"family": "knn", "sizes": [55]}, "at most 54"),
        ({"family": "forest"}, "one of polynomial"),
        ({"family": "tree", "basis": "spline"}, "Only ridge and the lasso"),
        ({"cv": "grouped"}, "needs a group column"),
        ({"cv": "k-fold", "time": np.arange(60)}, "train on the future"),
        ({"cv": "loo", "group": np.arange(60) // 2}, "split the groups"),
        ({"cv": [([0, 1, 2], [2, 3])]}, "both trains and tests"),
        ({"cv": [([0, 1], [99])]}, "row indices from 0 to 59"),
        ({"capacity": "own"}, "needs your own figures"),
        ({"task": "classification"}, "60 classes in 60 rows"),
        ({"fold": 3}, "no setting “fold”"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        srm_gui.analyze(X, Y, **settings)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (X, np.ones(60), "is constant"),
        (X, Y[:50], "X has 60 rows, but y has 50"),
        (X[:0], Y[:0], "at least 3 rows"),
        (X * np.nan, Y, "Values are missing"),
        (X, Y * 1e200, "too extreme"),
        (X[None], Y, "rows and columns"),
    ],
)
def test_bad_data_name_their_cause(x, y, cause):
    with pytest.raises(InputError, match=cause):
        srm_gui.analyze(x, y)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("1:4", (1, 2, 3, 4)),
        ("10:70:30", (10, 40, 70)),
        ("1,2,5", (1, 2, 5)),
        ("1 - 3, 8", (1, 2, 3, 8)),
        ("0,5; 1e-3", (0.5, 0.001)),
        ("0.01:1:x10", (0.01, 0.1, 1)),
        ("0.1:0.3:0.1", (0.1, 0.2, 0.3)),
    ],
)
def test_typed_sizes(text, sizes):
    assert Settings(sizes=text).sizes == sizes


@given(st.lists(st.floats(0, 1e9) | st.integers(0, 9), min_size=1, max_size=9))
def test_shown_sizes_read_back(sizes):
    sizes = Numbers().clean(sizes)
    assert Numbers().clean(Numbers().show(sizes)) == sizes


def test_importing_loads_nothing_heavy():
    code = "import srm_gui, sys; print(*{'PySide6', 'pandas', 'sklearn', 'scipy.linalg'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_a_row_that_sways_the_choice_is_named():
    x, y = wavy(200, 1)
    assert not any("Row" in note for note in srm_gui.analyze(x, y).notes)
    x[41] = 50
    assert "Row 42 " in srm_gui.analyze(x, 5 * y, family="polynomial").fit.warnings[0]


def test_what_pandas_users_hold():
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "level": pd.Categorical([1.0, 2.0] * 30)})
    y = Y + 100 * (np.arange(60) % 2)
    result = srm_gui.analyze(frame, y, cv=np.int64(5))
    expected = result.predict(frame)
    assert result.predict(frame.astype(float)) == pytest.approx(expected)
    assert result.predict(frame.iloc[1][::-1]) == pytest.approx(expected[1:2])
    assert result.predict(frame.to_dict("list")) == pytest.approx(expected)
    assert result.extrapolated(frame.assign(level=[3] + [1] * 59)).nonzero()[0].tolist() == [0]
    assert srm_gui.analyze(frame.assign(a=X[:, 0].astype(str)), y, cv=5).to_dict() == result.to_dict()
    assert srm_gui.analyze(X, Y).predict(frame[["a", "b"]]) == pytest.approx(srm_gui.analyze(X, Y).predict(X))
    assert set(srm_gui.analyze(frame, "level").predict(frame)) <= {1, 2}
    days = pd.date_range("2024-01-01", periods=60)
    assert srm_gui.analyze(pd.Series(days.date), Y).fit.models.encoding.inputs[0].kind == "date"
    assert srm_gui.analyze(np.arange(60), days).predict(70.5)[0].astype("datetime64[D]") == np.datetime64(
        "2024-03-11"
    )


def test_series_in_another_order_are_not_paired_by_position():
    frame = pd.DataFrame({"x": X[:, 0], "y": Y}).sample(frac=1, random_state=0)
    assert srm_gui.analyze(frame[["x"]], frame["y"]).fit.rows == 60
    with pytest.raises(InputError, match="same index in different orders"):
        srm_gui.analyze(frame[["x"]], frame["y"].sort_index())


@pytest.mark.parametrize("family", ["tree", None])
def test_folds_that_would_take_hours_are_refused_and_no_family_takes_their_place(family, monkeypatch):
    clock = itertools.count(step=1_000)
    monkeypatch.setattr(walk, "time", SimpleNamespace(perf_counter=lambda: next(clock)))
    with pytest.raises(InputError, match="60 folds would take about 16 hours"):
        srm_gui.analyze(X, Y, family=family, cv="loo")
