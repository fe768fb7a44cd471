"""Losses, weights and steps of preparation, against scikit-learn on the same splits."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

import srm_gui
from srm_gui import InputError
from srm_gui.learning import held_out
from srm_gui.learning import walk as walking
from srm_gui.learning.loss import LOSSES
from tests.samples import splits_of, wavy

X, Y = wavy(80)
SPLITS, WEIGHTS = splits_of(80), np.random.default_rng(1).uniform(0.2, 3, 80)
GAPPY = np.where(np.random.default_rng(2).random(X.shape) < [0.2, 0, 0.1], np.nan, X)
METRICS = {
    "squared": metrics.mean_squared_error,
    "absolute": metrics.mean_absolute_error,
    "brier": metrics.brier_score_loss,
    "log": metrics.log_loss,
    "error": metrics.zero_one_loss,
}
CASES = [(loss, "regression") for loss in ("squared", "absolute")]
CASES += [(loss, task) for loss in ("brier", "log", "error") for task in ("two classes", "three classes")]


def fold_risks(model, x, y, loss="squared", weights=None):
    risks = []
    for train, test in SPLITS:
        model.fit(x[train], y[train], **({} if weights is None else {"sample_weight": weights[train]}))
        predicted = model.predict_proba(x[test]) if loss in ("brier", "log") else model.predict(x[test])
        risks.append(METRICS[loss](y[test], predicted, sample_weight=None if weights is None else weights[test]))
    return risks


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(("loss", "task"), CASES)
def test_each_loss_and_its_baseline_agree_with_scikit_learn(loss, task, weights):
    x, y = wavy(80, task=task)
    model, dummy = LogisticRegression(alpha=0, tol=1e-10, max_iter=2000), DummyClassifier()
    if task == "regression":
        model, dummy = LinearRegression(), DummyRegressor()
    fit = srm_gui.analyze(x, y, family="columns", sizes=[3], cv=SPLITS, loss=loss, weights=weights).fit
    assert fit.fold_risks[:, 0] == pytest.approx(fold_risks(model, x, y, loss, weights), rel=1e-3)
    if loss != "error":  # which ties between classes decide
        assert fit.baseline_risks == pytest.approx(fold_risks(dummy, x, y, loss, weights))


def test_a_weight_counts_under_leave_one_out():
    result = srm_gui.analyze(X, Y, family="columns", sizes=[3], cv="loo", weights=WEIGHTS)
    predicted = cross_val_predict(LinearRegression(), X, Y, cv=LeaveOneOut(), params={"sample_weight": WEIGHTS})
    assert result.fit.held_out.outputs[:, 0, 0] == pytest.approx(predicted)
    assert result.fit.cv_risk[0] == pytest.approx(np.average((predicted - Y) ** 2, weights=WEIGHTS))


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({"family": "columns", "sizes": [3]}, [LinearRegression()]),
        ({"family": "knn", "sizes": [5]}, [StandardScaler(), KNeighborsRegressor(5)]),
        ({"family": SVR(), "parameter": "C", "sizes": [1.0]}, [SVR()]),
    ],
)
def test_filled_gaps_agree_with_scikit_learn(settings, steps):
    model = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), *steps)
    result = srm_gui.analyze(GAPPY, Y, cv=SPLITS, **settings)
    assert result.fit.fold_risks[:, 0] == pytest.approx(fold_risks(model, GAPPY, Y), rel=1e-4)
    assert result.predict(GAPPY) == pytest.approx(model.fit(GAPPY, Y).predict(GAPPY), abs=1e-3)


def test_a_pipeline_sees_the_gaps_itself():
    model = make_pipeline(SimpleImputer(strategy="constant", fill_value=9), KNeighborsRegressor())
    result = srm_gui.analyze(
        GAPPY, Y, cv=SPLITS, family=model, parameter="kneighborsregressor__n_neighbors", sizes=[5]
    )
    assert result.fit.fold_risks[:, 0] == pytest.approx(fold_risks(model, GAPPY, Y))


@pytest.mark.parametrize("cv", [SPLITS, "loo"], ids=["folds", "loo"])
def test_logarithms_agree_with_scikit_learn(cv):
    y, logged = np.exp(Y), np.column_stack([np.log(X[:, 0]), X[:, 1:]])
    result = srm_gui.analyze(X, y, family="columns", sizes=[3], cv=cv, transform="log", log_inputs=["x1"])
    model = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    expected = cross_val_predict(model, logged, y, cv=LeaveOneOut() if cv == "loo" else cv)
    assert result.fit.cv_risk[0] == pytest.approx(np.mean((expected - y) ** 2))
    assert result.fit.models.formula(1).terms[1] == "ln(x1)"
    assert np.isnan(result.predict([[-1, 0.5, 0.5], [1, 0.5, 0.5]])).tolist() == [True, False]


@pytest.mark.parametrize(
    "steps",
    [
        {},
        {"transform": "log"},
        {"log_inputs": ["400", "402"]},
        {"spectra": "snv"},
        {"spectra": "snv,derivative-1"},
    ],
)
def test_a_fold_knows_nothing_of_its_testing_rows_through_any_step(steps):
    rng = np.random.default_rng(0)
    x = np.where(rng.random((40, 20)) < 0.05, np.nan, rng.uniform(1, 2, (40, 20)))
    y, (train, test) = np.nansum(x[:, :4], axis=1) + 1, splits_of(40)[0]

    def first_prediction(x, y):
        frame = pd.DataFrame(x, columns=[str(400 + 2 * at) for at in range(20)])
        result = srm_gui.analyze(frame, y, family="ridge", sizes=[0.1], cv=[(train, test)], **steps)
        return result.fit.held_out.outputs[0]

    others, changed_x, changed_y = np.sort(test)[1:], x.copy(), y.copy()
    changed_x[others] *= 7
    changed_y[test] *= 3
    assert first_prediction(changed_x, changed_y) == pytest.approx(first_prediction(x, y), rel=1e-8)


def test_that_a_value_is_missing_is_information():
    rng = np.random.default_rng(0)
    has = rng.random(200) < 0.7
    frame = pd.DataFrame(
        {"garage": np.where(has, rng.uniform(1, 2, 200), np.nan), "area": rng.random(200)}
        | {"roof": np.where(rng.random(200) < 0.3, None, rng.choice(["tile", "tin"], 200))}
    )
    price = 5 * has + 3 * frame.roof.isna() + frame.area + 0.1 * rng.standard_normal(200)
    result = srm_gui.analyze(frame, price, family="columns")
    assert result.fit.rows == 200 and result.fit.cv_risk.min() < 0.015
    dropped = srm_gui.analyze(frame, price, family="columns", gaps="drop", inputs=list(frame))
    assert dropped.fit.rows == len(frame.dropna()) == np.isfinite(dropped.predict(frame)).sum()


def test_a_model_of_complete_rows_predicts_a_row_with_a_gap_but_not_a_blank_one():
    result = srm_gui.analyze(X, Y, family="columns", sizes=[3])
    found = result.predict([[np.nan, 0.5, 0.5], [np.median(X[:, 0]), 0.5, 0.5], [np.nan] * 3])
    assert found[0] == pytest.approx(found[1]) and np.isnan(found[2])


def test_excluded_rows_and_rows_of_no_weight_are_as_if_absent():
    settings = {"family": "columns", "cv": "loo"}
    absent = srm_gui.analyze(X[2:], Y[2:], **settings).fit.cv_risk
    assert srm_gui.analyze(X, Y, exclude=[1, 2], **settings).fit.cv_risk == pytest.approx(absent)
    assert srm_gui.analyze(X, Y, weights=1.0 * (np.arange(80) > 1), **settings).fit.cv_risk == pytest.approx(
        absent
    )


def test_a_count_gets_no_negative_prediction():
    x = np.arange(30.0)
    assert srm_gui.analyze(x, 2 * x + x % 3, sizes=[1]).predict([-10]) == [0]
    assert srm_gui.analyze(x, 2 * x + x % 3, sizes=[1], clip="none").predict([-10]) < 0
    assert srm_gui.analyze(x, 2 * x + x % 3 - 1, sizes=[1]).predict([-10]) < 0


def test_held_out_predictions_keep_within_their_bound(monkeypatch):
    monkeypatch.setattr(walking, "MOST_VALUES", 1000)
    x, y = wavy(900)
    few, fewer = (srm_gui.analyze(x, y, family="columns", sizes=s).fit.held_out for s in ([0, 3], [0, 1, 2, 3]))
    assert (few.outputs.shape, fewer.outputs.shape) == ((500, 2, 1), (250, 4, 1)) and held_out.MOST_VALUES > 1000
    shared = np.isin(few.rows, fewer.rows)
    assert few.outputs[shared, 1] == pytest.approx(fewer.outputs[:, 3])
    assert few.outputs[:, 0] == pytest.approx(few.baseline)


@given(st.sampled_from(list(LOSSES.values())), st.integers(2, 5), st.integers(0, 99))
def test_no_loss_passes_its_bound(loss, classes, seed):
    rng = np.random.default_rng(seed)
    outputs, y = rng.uniform(2, 5, (50, 3, 1)), rng.uniform(2, 5, 50)
    if loss.classifies:
        outputs, y = rng.dirichlet(np.full(classes, 0.1), (50, 3)), rng.integers(classes, size=50)
    losses = loss(outputs, y)
    assert (
        losses.shape == (50, 3) and 0 <= losses.min() <= losses.max() <= (loss.bound(3, classes) or np.inf) + 1e-12
    )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"loss": "brier"}, "not one for regression"),
        ({"weights": "1/x"}, "exactly one numeric input"),
        ({"weights": -WEIGHTS}, "none of them negative"),
        ({"transform": "log"}, "needs numbers above zero"),
        ({"log_inputs": ["y"]}, "is not an input"),
        ({"exclude": [81]}, "Row 81 cannot be excluded"),
        ({"use": 99}, "from 1 to"),
        ({"use": "true"}, "makes no choice here"),
        ({"use_family": "tree"}, "not among those tried"),
        ({"spectra": "snv"}, "wavelength"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        srm_gui.analyze(X, Y - 1, family="columns", **settings)
