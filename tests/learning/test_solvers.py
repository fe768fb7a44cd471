"""The lasso's active sets, and logistic folds that are fitted together, against independent routes."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import srm_gui
from srm_gui.errors import InputError
from srm_gui.learning.families import FAMILIES
from srm_gui.learning.preparation.gaps import FillGaps
from srm_gui.learning.preparation.step import PreparedFitter
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Shuffler, k_fold, leave_one_out
from srm_gui.work import cancellable
from tests.samples import wavy


@st.composite
def awkward_inputs(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    x = rng.standard_normal((draw(st.integers(8, 60)), draw(st.sampled_from([2, 10, 50, 200]))))
    kind = draw(st.sampled_from(["plain", "smooth", "copies", "marks"]))
    if kind == "smooth":
        x = x.cumsum(axis=1).cumsum(axis=1)
    elif kind == "copies":
        x = x[:, rng.integers(0, x.shape[1] // 2, x.shape[1])]
    elif kind == "marks":
        x = (x > 1) * 1.0
    return x, x[:, 0] - x[:, -1] + rng.standard_normal(len(x))


def assert_optimal(pull, slopes, penalty, tolerance):
    """No term is pulled by more than the penalty, and those in use by just that."""
    assert np.abs(pull).max() <= penalty * (1 + tolerance)
    assert pull[slopes != 0] == pytest.approx(penalty * np.sign(slopes[slopes != 0]), rel=tolerance)


@given(awkward_inputs())
def test_the_lasso_meets_the_conditions_of_its_minimum(data):
    (x, y), family = data, FAMILIES["lasso"]
    sizes = family.structure(None, Sample.of(x, y), len(y))
    path, z = family.fit(Sample.of(x, y), sizes), StandardScaler().fit_transform(x)
    pulls = z.T @ (y[:, None] - path.outputs(x)[..., 0]) / len(y)
    for pull, slopes, penalty in zip(pulls.T, path.weights[1:, :, 0].T, sizes, strict=True):
        assert_optimal(pull, slopes, penalty, 1e-5)


@given(awkward_inputs())
def test_the_logistic_lasso_meets_them_too(data):
    (x, y), family = data, FAMILIES["lasso"]
    sample = Sample.of(x, (y > np.median(y)) * 1, 2)
    sizes = family.structure(None, sample, len(y))
    path, z = family.fit(sample, sizes), StandardScaler().fit_transform(x)
    pulls = z.T @ (sample.y[:, None] - path.outputs(x)[..., 1]) / len(y)
    for pull, slopes, penalty in zip(pulls.T, path.weights[1:, :, 0].T, sizes, strict=True):
        assert_optimal(pull, slopes, penalty, 0.03)


def test_the_lasso_leaves_the_warnings_of_the_process_alone():
    sample = Sample.of(*wavy(20, 40))
    FAMILIES["lasso"].fit(sample, np.array([0.1]))
    before = list(warnings.filters)
    warnings.resetwarnings()
    FAMILIES["lasso"].fit(sample, np.array([0.1]))
    after, warnings.filters[:] = list(warnings.filters), before
    assert after == []


def labelled(rows, inputs, classes, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, inputs))
    scores = x[:, :3] @ rng.standard_normal((3, classes)) + rng.gumbel(size=(rows, classes))
    return Sample.of(x, scores.argmax(axis=1), classes)


@pytest.mark.parametrize("family", ["ridge", "polynomial", "columns", "cosine"])
@settings(max_examples=5)
@given(st.integers(0, 2**32), st.sampled_from([2, 3]), st.booleans())
def test_folds_fitted_together_equal_refits(family, seed, classes, one_by_one):
    sample, family = labelled(120, 4, classes, seed), FAMILIES[family]
    sample.x[0, 1], sample.x[:, 3] = 30, np.arange(120) == 5  # an outlier, and a term that one row holds
    sample = replace(sample, weights=np.linspace(1, 3, 120))
    splits = leave_one_out(120) if one_by_one else k_fold(Shuffler(120, np.random.default_rng(seed)), 6, 1)
    sizes = np.array({"ridge": [1, 0.01, 1e-4], "columns": [0, 2, 4]}.get(family.name, [0, 1]), float)
    fitter = family.fold_fitter(sample, sizes, splits)
    fitter.full()
    for fold in range(6):
        refit, tested = family.fit(sample.take(splits.train(fold)), sizes), sample.x[splits.test(fold)]
        assert fitter.fold(fold).outputs(tested) == pytest.approx(refit.outputs(tested), abs=3e-4)


def assert_ridge_agrees(sample, size):
    splits = k_fold(Shuffler(sample.rows, np.random.default_rng(0)), 4, 1)
    fitter = FAMILIES["ridge"].fold_fitter(sample, np.array([size]), splits)
    for path, rows in ((fitter.full(), np.arange(sample.rows)), (fitter.fold(1), splits.train(1))):
        z = StandardScaler().fit(sample.x[rows]).transform(sample.x)
        model = LogisticRegression(alpha=2 * size * len(rows), tol=1e-9, solver="newton-cholesky").fit(
            z[rows], sample.y[rows]
        )
        assert path.outputs(sample.x)[:, 0] == pytest.approx(model.predict_proba(z), abs=2e-4)


def test_ridge_for_many_classes_agrees_with_scikit_learn():
    assert_ridge_agrees(labelled(600, 24, 13), 0.01)


@pytest.mark.parametrize("classes", [2, 3])
def test_sparse_categories_give_the_fits_of_dense_ones(classes):
    numbers, rng = labelled(2000, 3, classes), np.random.default_rng(0)
    levels = np.clip(20 * numbers.x[:, 0] + 60, 0, 119).astype(int)
    x, source = np.hstack([numbers.x[:, 1:], np.eye(120)[levels]]), np.minimum(np.arange(122), 2)
    sample = Sample(x, numbers.y, classes, source, source == 2)
    assert_ridge_agrees(sample, 0.01)
    weights = rng.uniform(1, 3, 2000)
    sparse, plain = (
        FAMILIES["lasso"].fit(replace(own, weights=weights), np.array([0.02, 0.01])).outputs(x)
        for own in (sample, Sample.of(x, sample.y, classes))
    )
    assert sparse == pytest.approx(plain, abs=3e-3)


def test_neighbours_among_many_rows_agree_with_scikit_learn():
    x, y = wavy(1003, 9)
    z = StandardScaler().fit_transform(x)
    found = FAMILIES["knn"].fit(Sample.of(x, y), np.array([7.0])).outputs(x[:50]).ravel()
    assert found == pytest.approx(KNeighborsRegressor(7).fit(z, y).predict(z[:50]))


@pytest.mark.parametrize("family", ["pcr", "pls", "stepwise", "ridge", "lasso"])
def test_a_wide_table_with_several_classes_runs(family):
    rng, y = np.random.default_rng(0), np.arange(63) % 4
    x = rng.standard_normal((63, 2308))
    x[:, :200] += 2 * rng.standard_normal((4, 200))[y]
    sizes = [0.1, 0.03] if family in ("ridge", "lasso") else [1, 5]
    result = srm_gui.analyze(x, np.array(list("abcd"))[y], family=family, sizes=sizes, folds=3, loss="error")
    assert result.fit.cv_risk[-1] < 0.2


@pytest.mark.parametrize("family", ["polynomial", "ridge", "lasso", "additive", "pls", "stepwise", "tree"])
def test_a_fit_lets_a_cancel_through(family):
    def cancel():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), cancellable(cancel):
        FAMILIES[family].fit(labelled(60, 3, 2), np.array([2.0]))


def with_categories(rows=2500):
    """Two numbers, one far from zero, and two categories of many levels, some of them rare."""
    rng = np.random.default_rng(0)
    levels = [np.minimum(rng.geometric(0.04, rows), 110) - 1, rng.integers(0, 110, rows)]
    x = np.hstack([rng.normal([0, 1e5], 1, (rows, 2)), *(np.eye(110)[own] for own in levels)])
    source = np.repeat(np.arange(4), [1, 1, 110, 110])
    y = x @ rng.standard_normal(222) + rng.standard_normal(rows)
    return Sample(x, y, 0, source, source > 1, weights=rng.uniform(1, 3, rows))


@pytest.mark.parametrize(("family", "sizes"), [("ridge", [1, 1e-3]), ("pls", [1, 6]), ("columns", [2, 4])])
def test_sparse_categories_give_the_numbers_of_dense_ones(family, sizes):
    sample, family = with_categories(), FAMILIES[family]
    splits = k_fold(Shuffler(sample.rows, np.random.default_rng(0)), 3, 1)
    fitter = family.fold_fitter(sample, np.array(sizes, float), splits)
    plain = replace(Sample.of(sample.x, sample.y), weights=sample.weights)
    sizes = np.array([2, 222] if family.name == "columns" else sizes, float)
    for path, rows in ((fitter.full(), np.arange(sample.rows)), (fitter.fold(1), splits.train(1))):
        theirs = family.fit(plain.take(rows), sizes)
        assert np.abs(path.outputs(sample.x[rows]) - theirs.outputs(sample.x[rows])).max() < 1e-6


def assert_folds_are_optimal(sample, tolerance):
    family, splits = FAMILIES["lasso"], k_fold(Shuffler(sample.rows, np.random.default_rng(0)), 4, 1)
    sizes = family.structure(None, sample, sample.rows)
    fitter = family.fold_fitter(sample, sizes, splits)
    fitter.full()
    for fold in (0, 3):
        own, path = sample.take(splits.train(fold)), fitter.fold(fold)
        z = StandardScaler().fit_transform(own.x, sample_weight=own.weights)
        errors = (own.y[:, None] - path.outputs(own.x)[..., -1]) * (own.weights / own.weights.sum())[:, None]
        assert errors.sum(axis=0) == pytest.approx(0, abs=tolerance * sizes[0])
        for pull, slopes, penalty in zip(errors.T @ z, path.weights[1:, :, 0].T, sizes, strict=True):
            assert_optimal(pull, slopes, penalty, tolerance)


@given(awkward_inputs(), st.booleans(), st.booleans())
def test_folds_of_the_lasso_that_are_fitted_in_step_meet_the_conditions(data, classifies, outlier):
    x, y = data
    x[0, 0] += 300 * outlier
    sample = Sample.of(x, (y > np.median(y)) * 1, 2) if classifies else Sample.of(x, y)
    assert_folds_are_optimal(replace(sample, weights=np.linspace(1, 3, len(y))), 0.03 if classifies else 1e-5)


def test_a_lasso_of_many_levels_meets_the_conditions():
    sample = with_categories()
    assert_folds_are_optimal(sample, 1e-5)
    assert_folds_are_optimal(replace(sample, y=(sample.y > np.median(sample.y)) * 1, classes=2), 0.03)


@pytest.mark.parametrize("units", [1e-60, 1, 1e60])
def test_a_wide_lasso_without_a_penalty_passes_through_its_rows(units):
    x, y = wavy(20, 3000)
    splits = k_fold(Shuffler(20, np.random.default_rng(0)), 4, 1)
    fitter = FAMILIES["lasso"].fold_fitter(Sample.of(x, units * y), np.array([0.1 * units, 0]), splits)
    for path, rows in ((fitter.full(), np.arange(20)), (fitter.fold(1), splits.train(1))):
        assert path.outputs(x[rows])[:, 1, 0] / units == pytest.approx(y[rows], abs=1e-6)
        assert path.dimension[1] < 200


@pytest.mark.parametrize("inputs", [5, 40])
def test_folds_with_gaps_are_filled_and_fitted_by_their_own_rows(inputs):
    (x, y), sizes = wavy(36, inputs), np.array([0.3, 0.03])
    x[::5, 1] = x[3, 4] = np.nan
    fitter = PreparedFitter([FillGaps()], FAMILIES["lasso"], Sample.of(x, y), sizes, leave_one_out(36))
    fitter.full()
    for row in (0, 3, 17, 35, 1):
        rest = np.arange(36) != row
        models = (Lasso(size, tol=1e-13, max_iter=100_000) for size in sizes)
        pipelines = (make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), own) for own in models)
        theirs = [own.fit(x[rest], y[rest]).predict(x[[row]])[0] for own in pipelines]
        assert fitter.fold(row).outputs(x[[row]]).ravel() == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("kind", ["plain", "smooth", "twice"])
def test_a_wide_ridge_leaves_rows_out_as_refits_do(kind):
    x, y = wavy(70, 1500)
    x = x.cumsum(axis=1) if kind == "smooth" else x
    x[5] = x[4] if kind == "twice" else x[5]
    sample, sizes, family = Sample.of(x, y), np.array([100, 1, 1e-2, 1e-5]), FAMILIES["ridge"]
    fitter = family.fold_fitter(sample, sizes, leave_one_out(70))
    fitter.full()
    found = fitter.left_out(slice(0, 70))
    solved = np.flatnonzero(~np.isnan(found).any(axis=1))
    assert len(solved) >= (2 if kind == "twice" else 65)
    for row in solved[:6]:
        refit = family.fit(sample.take(np.delete(np.arange(70), row)), sizes)
        assert found[row] == pytest.approx(refit.outputs(x[[row]]).ravel(), abs=1e-6)


def test_a_fit_that_would_take_hours_is_refused():
    x = np.random.default_rng(0).random((900_000, 8))
    sample = Sample.of(x, x[:, 0])
    with pytest.raises(InputError, match="nearest neighbours, the table has 900,000 rows"):
        FAMILIES["knn"].fit(sample, np.array([5.0]))
    assert FAMILIES["knn"].fit(Sample.of(x.round(), x[:, 0]), np.array([5.0])).points.shape == (256, 8)
    labels = Sample.of(x, np.arange(len(x)) % 100, 100)
    with pytest.raises(InputError, match="4,455 terms, the table has 900,000 rows"):
        FAMILIES["polynomial"].structure([0, 1, 2], labels, len(x))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("basis", [None, "polynomial"])
def test_samples_of_unlike_lengths_are_fitted_in_step_as_alone(classes, basis):
    samples, sizes = [labelled(rows, 3, classes, rows) for rows in (50, 90, 70)], np.geomspace(0.1, 0.005, 8)
    family = FAMILIES["lasso"].on(FAMILIES[basis], 2, samples[0], 50) if basis else FAMILIES["lasso"]
    for sample, path in zip(samples, family.fit_each(samples, sizes), strict=True):
        assert path.outputs(sample.x) == pytest.approx(family.fit(sample, sizes).outputs(sample.x), abs=3e-3)
