"""Row weights, and lines through the origin, in the fit of every family."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from srm_gui.learning.families import FAMILIES
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Shuffler, k_fold, leave_one_out
from tests.samples import wavy

SIZES = {
    "polynomial": [0, 1, 2],
    "spline": [1, 2],
    "cosine": [1, 2],
    "rbf": [2, 5],
    "columns": [1, 3],
    "stepwise": [1, 2],
    "pcr": [1, 2],
    "pls": [1, 2],
    "ridge": [0.5, 0.01],
    "lasso": [0.1, 0.01],
}


def weighted(rows=80, inputs=3, task="regression", seed=0, **fields):
    x, y = wavy(rows, inputs, task, seed)
    classes, y = ([], y) if task == "regression" else np.unique(y, return_inverse=True)
    weights = np.exp(np.random.default_rng(seed).normal(-20, 1, rows))
    return replace(Sample.of(x + 0.5, y, len(classes)), **({"weights": weights} | fields))


def outputs(family, sample, x, sizes=None):
    return FAMILIES[family].fit(sample, np.array(sizes or SIZES[family], float)).outputs(x)


@pytest.mark.parametrize(
    ("family", "size", "model"),
    [
        ("polynomial", 2, LinearRegression()),
        ("ridge", 0.1, Ridge(0.1 * 80)),
        ("lasso", 0.03, Lasso(0.03, tol=1e-12)),
        ("tree", 5, DecisionTreeRegressor(max_leaf_nodes=5)),
        ("ridge", 0.1, LogisticRegression(alpha=2 * 0.1 * 80, tol=1e-10)),
        (
            "lasso",
            0.02,
            LogisticRegression(alpha=0.02 * 80, tol=1e-10, l1_ratio=1, solver="saga", max_iter=9999),
        ),
        ("columns", 3, LogisticRegression(alpha=0, tol=1e-10)),
    ],
)
def test_weighted_fits_agree_with_scikit_learn(family, size, model):
    sample = weighted(task="three classes" if hasattr(model, "predict_proba") else "regression")
    weights = sample.weights / sample.weights.mean()
    z = StandardScaler().fit_transform(sample.x, sample_weight=weights)
    z = PolynomialFeatures(2).fit_transform(z) if family == "polynomial" else z
    model.fit(z, sample.y, sample_weight=weights)
    found = outputs(family, sample, sample.x, [size])[:, 0]
    if sample.classes:
        assert found == pytest.approx(model.predict_proba(z), abs=1e-3)
    else:
        assert found[:, 0] == pytest.approx(model.predict(z), abs=1e-7)


def test_neighbours_are_averaged_by_their_weights():
    sample = weighted()
    z = StandardScaler().fit_transform(sample.x)
    near = NearestNeighbors(n_neighbors=5).fit(z).kneighbors(z)[1]
    theirs = np.average(sample.y[near], weights=sample.weights[near], axis=1)
    assert outputs("knn", sample, sample.x, [5]).ravel() == pytest.approx(theirs)


@pytest.mark.parametrize("family", SIZES)
@settings(max_examples=4)
@given(st.integers(0, 2**32), st.sampled_from(["regression", "two classes"]))
def test_a_whole_weight_counts_as_so_many_rows(family, seed, task):
    counts = np.random.default_rng(seed).integers(1, 5, 120)
    sample = weighted(120, task=task, seed=seed, weights=counts * 1e6)
    repeated = replace(sample.take(np.repeat(np.arange(120), counts)), weights=None)
    tolerance = 1e-3 if sample.classes else 1e-7
    assert outputs(family, sample, sample.x) == pytest.approx(outputs(family, repeated, sample.x), abs=tolerance)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("rows", [40, 900])
@pytest.mark.parametrize("family", SIZES)
def test_shared_folds_and_closed_forms_equal_weighted_refits(family, rows, intercept):
    sample, sizes = weighted(rows, intercept=intercept), np.array(SIZES[family], float)
    splits = k_fold(Shuffler(rows, np.random.default_rng(0)), 4, 1)
    fitter = FAMILIES[family].fold_fitter(sample, sizes, splits)
    assert fitter.full().outputs(sample.x) == pytest.approx(outputs(family, sample, sample.x), abs=1e-7)
    for fold in range(4):
        refit = outputs(family, sample.take(splits.train(fold)), sample.x)
        assert fitter.fold(fold).outputs(sample.x) == pytest.approx(refit, abs=1e-7)
    fitter = FAMILIES[family].fold_fitter(sample, sizes, leave_one_out(rows))
    fitter.full()
    closed = fitter.left_out(slice(0, rows))
    for row in [] if closed is None else np.flatnonzero(~np.isnan(closed.reshape(rows, -1)).any(axis=1))[:8]:
        refit = outputs(family, sample.take(np.delete(np.arange(rows), row)), sample.x[[row]])
        assert closed[row].ravel() == pytest.approx(refit.ravel(), abs=1e-7)


@pytest.mark.parametrize("family", SIZES)
def test_models_without_an_intercept_pass_through_the_origin(family):
    assert FAMILIES[family].through_origin
    assert outputs(family, weighted(intercept=False), np.zeros((1, 3))) == pytest.approx(0, abs=1e-12)


def test_a_polynomial_through_the_origin_agrees_with_scikit_learn():
    sample = weighted(intercept=False)
    terms = PolynomialFeatures(2, include_bias=False).fit_transform(sample.x)
    theirs = LinearRegression(fit_intercept=False).fit(terms, sample.y, sample.weights).predict(terms)
    assert outputs("polynomial", sample, sample.x, [2]).ravel() == pytest.approx(theirs)


@pytest.mark.parametrize("family", ["polynomial", "columns", "stepwise", "pls"])
def test_nist_line_through_the_origin(public_data, family):
    y, x = np.loadtxt(public_data / "published" / "NoInt1.dat", skiprows=60).T
    path = FAMILIES[family].fit(replace(Sample.of(x[:, None], y), intercept=False), np.ones(1))
    formula = path.formula(0, ["x"])
    assert (formula.terms, formula.values[0, 0]) == (["x"], pytest.approx(2.07438016528926, rel=1e-13))
