import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import srm_gui
from srm_gui.report.model_sheets import at_threshold
from srm_gui.study.diagnostics import classes, scored
from srm_gui.study.diagnostics.importance import importance
from tests.samples import wavy


@given(st.integers(0, 999), st.integers(1, 4))
def test_rankings_agree_with_scikit_learn(seed, decimals):
    rng = np.random.default_rng(seed)
    chances, weights = rng.random(60).round(decimals), rng.uniform(0.5, 2, 60)
    y = (rng.random(60) < chances).astype(int)
    ranking = classes.Ranking.of(
        scored.Scored(np.arange(60), y, np.column_stack([1 - chances, chances]), weights), 1
    )
    assert ranking.auc == pytest.approx(metrics.roc_auc_score(y, chances, sample_weight=weights))
    assert ranking.average_precision == pytest.approx(
        metrics.average_precision_score(y, chances, sample_weight=weights)
    )


def test_true_probabilities_lie_on_the_diagonal():
    rng = np.random.default_rng(0)
    chances = rng.dirichlet(np.ones(3), 20_000)
    y = (rng.random((20_000, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    stated, observed, counts = classes.reliability(scored.Scored(np.arange(20_000), y, chances, np.ones(20_000)))
    assert observed == pytest.approx(stated, abs=0.02) and counts.sum() == 60_000


def test_confusions_are_of_held_out_rows():
    x, _ = wavy(200)
    result = srm_gui.analyze(x, np.arange(200) % 2, family="knn", sizes=[1], loss="error", cv="k-fold")
    counts = classes.confusion(scored.held_out(result.fit, 0))
    assert result.fit.empirical_risk[0] == 0 and 1 - counts.trace() / 200 == pytest.approx(result.fit.cv_risk[0])


def test_the_threshold_decides_the_predictions():
    x, y = wavy(200)
    y = np.where(y > np.median(y), "b", "a")
    result = srm_gui.analyze(x, y, family="columns", threshold=0.2)
    chances = result.predict_proba(x)
    assert list(chances) == ["a", "b"] and ((result.predict(x) == "b") == (chances["b"] > 0.2)).all()


def test_the_rarer_class_is_the_one_that_is_looked_for():
    x, y = wavy(400)
    status = np.where(y < 0.1, "failed", "ok")
    result = srm_gui.analyze(x, status, family="columns", threshold=0.1)
    assert ((result.predict(x) == "failed") == (result.predict_proba(x)["failed"] > 0.1)).all()
    sheet = at_threshold(result, result.used)
    assert (
        "“failed”" in sheet.title
        and f"of {(status == 'failed').sum()} “failed” rows are found" in sheet.rows[0][2]
    )


def test_importance_is_the_rise_that_theory_gives():
    rng = np.random.default_rng(0)
    x = rng.standard_normal((4000, 3))
    result = srm_gui.analyze(x, x @ [0, 2, 1] + rng.standard_normal(4000), family="columns", sizes=[3])
    found = importance(result.fit, 0)
    assert found.rise == pytest.approx([0, 8, 2], rel=0.15, abs=0.01) and found.order.tolist() == [1, 2, 0]


def test_an_input_that_a_model_only_memorises_is_not_important():
    rng = np.random.default_rng(0)
    x = rng.random((600, 2))
    result = srm_gui.analyze(x, 3 * x[:, 0] + rng.standard_normal(600), family="tree", sizes=[300])
    assert abs(importance(result.fit, 0).rise[1]) < 0.15


def test_extrapolation_means_something_on_many_inputs():
    rng = np.random.default_rng(0)
    mixing = rng.standard_normal((3, 150))
    x, new = (
        rng.standard_normal((rows, 3)) @ mixing + 0.05 * rng.standard_normal((rows, 150)) for rows in (50, 200)
    )
    result = srm_gui.analyze(x, x[:, 0] + 0.1 * rng.standard_normal(50), family="pcr")
    assert result.extrapolated(new).mean() < 0.1
    assert result.extrapolated(3 * x[[np.abs(x).sum(axis=1).argmax()]]).all()
    assert result.extrapolated(rng.permuted(x, axis=0)).all()  # each input is within its range


def test_well_predicted_spectra_are_not_all_extrapolated(public_data):
    calibration, test = (pd.read_csv(public_data / f"published/gasoline-{n}.csv") for n in ("calibration", "test"))
    assert srm_gui.analyze(calibration, "octane", family="pls").extrapolated(test).sum() <= 2
