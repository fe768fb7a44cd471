"""Every family: against scikit-learn where it has the same model, and against leaks and units."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import CubicSpline
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso, LassoLars, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import srm_gui
from srm_gui.learning.families import FAMILIES
from tests.samples import TASKS, splits_of, wavy

# The others are curves of one input.
EVERY_FAMILY = [name for name in FAMILIES if name not in ("sigmoid", "exponentials")]
TRAIN = 150


def scaled(*steps):
    return make_pipeline(StandardScaler(), *steps)


def cosines(count):
    return FunctionTransformer(lambda u: np.hstack([np.cos(np.pi * j * u) for j in range(1, count + 1)]))


def logistic(**options):
    return LogisticRegression(**({"alpha": 0, "tol": 1e-10, "max_iter": 20_000} | options))


REGRESSORS = {
    "polynomial": ([1, 2, 4], lambda d: make_pipeline(PolynomialFeatures(d), LinearRegression())),
    "cosine": ([1, 3, 6], lambda j: make_pipeline(MinMaxScaler(), cosines(j), LinearRegression())),
    "pcr": ([1, 2, 3], lambda c: scaled(PCA(c), LinearRegression())),
    "ridge": ([10, 0.1, 1e-4], lambda size: scaled(Ridge(size * TRAIN))),
    "lasso": ([0.3, 0.05, 1e-3], lambda size: scaled(Lasso(size, tol=1e-12))),
    "knn": ([30, 4, 1], lambda k: scaled(KNeighborsRegressor(k))),
    "tree": ([2, 5, 9], lambda leaves: DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0)),
}
CLASSIFIERS = {
    "polynomial": ([1, 2], lambda d: scaled(PolynomialFeatures(d, include_bias=False), logistic())),
    "pcr": ([1, 3], lambda c: scaled(PCA(c), logistic())),
    "ridge": ([0.3, 0.003], lambda size: scaled(logistic(alpha=2 * size * TRAIN))),
    "lasso": ([0.05, 0.005], lambda size: scaled(logistic(alpha=size * TRAIN, l1_ratio=1, solver="saga"))),
    "knn": ([15, 4, 1], lambda k: scaled(KNeighborsClassifier(k))),
    "tree": ([2, 4], lambda leaves: DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0)),
}


@pytest.mark.parametrize("family", REGRESSORS)
def test_regression_agrees_with_scikit_learn(family):
    (sizes, make), (x, y), cv = REGRESSORS[family], wavy(200), KFold(4, shuffle=True, random_state=1)
    theirs = [-cross_val_score(make(size), x, y, cv=cv, scoring="neg_mean_squared_error").mean() for size in sizes]
    ours = srm_gui.analyze(x, y, family=family, sizes=sorted(sizes), cv=cv).to_dict()
    assert (ours["sizes"], ours["cv_risk"]) == (sizes, pytest.approx(theirs, rel=1e-7))


@pytest.mark.parametrize("task", TASKS[1:])
@pytest.mark.parametrize("family", CLASSIFIERS)
def test_classification_agrees_with_scikit_learn(family, task):
    (sizes, make), (x, y), cv = CLASSIFIERS[family], wavy(200, task=task), splits_of(200)
    theirs = [1 - cross_val_score(make(size), x, y, cv=cv).mean() for size in sizes]
    ours = srm_gui.analyze(x, y, family=family, sizes=sizes, cv=cv, loss="error")
    assert ours.to_dict()["cv_risk"] == pytest.approx(theirs)
    models = srm_gui.analyze(x[:TRAIN], y[:TRAIN], family=family, sizes=sizes, folds=2).fit.models
    chances = make(sizes[-1]).fit(x[:TRAIN], y[:TRAIN]).predict_proba(x)
    assert models.predict(list(x.T), len(sizes)).outputs == pytest.approx(chances, abs=2e-3)


@pytest.mark.parametrize("family", ["pcr", "ridge", "lasso", "knn"])
def test_more_inputs_than_rows_agree_with_scikit_learn(family):
    (sizes, make), (x, y), cv = REGRESSORS[family], wavy(200, 260), splits_of(200)
    theirs = -cross_val_score(make(sizes[1]), x, y, cv=cv, scoring="neg_mean_squared_error")
    ours = srm_gui.analyze(x, y, family=family, sizes=sizes[:2], cv=cv).fit.fold_risks[:, 1]
    assert ours == pytest.approx(theirs, rel=1e-5)


def test_stepwise_takes_the_greatest_gain_each_time():
    x, y = wavy(80, 7)
    x[:, 3] += x[:, 0]
    result, chosen = srm_gui.analyze(x, y, family="stepwise", sizes="1:7"), []

    def risk(columns):
        return np.mean((LinearRegression().fit(x[:, columns], y).predict(x[:, columns]) - y) ** 2)

    for found in result.fit.empirical_risk:
        chosen.append(min(set(range(7)) - set(chosen), key=lambda column: risk([*chosen, column])))
        assert found == pytest.approx(risk(chosen))


def test_a_spline_is_the_least_squares_natural_spline_on_its_knots():
    x, y = wavy(101, 1)
    x = np.exp(4 * x[:, 0])
    result, knots = (
        srm_gui.analyze(x, y, family="spline", sizes=[1, 4, 7]),
        np.quantile(x, [0, 0.25, 0.5, 0.75, 1]),
    )
    cardinal = CubicSpline(knots, np.eye(5), bc_type="natural")
    heights = np.linalg.lstsq(cardinal(x), y)[0]
    assert result.predict(x, k=2) == pytest.approx(cardinal(x) @ heights)
    assert result.predict([knots[-1] + 3], k=2) == pytest.approx(
        heights[-1] + 3 * cardinal(knots[-1], 1) @ heights
    )
    assert result.fit.models.formula(2).values[:, 0] == pytest.approx([heights[0], *(heights[1:] - heights[0])])


@pytest.mark.parametrize("inputs", [1, 2, 9])
def test_tied_neighbours_share_their_place(inputs):
    rng = np.random.default_rng(0)
    x, y, sizes = rng.integers(0, 3, (60, inputs)).astype(float), rng.standard_normal(60), [20, 3, 1]
    result = srm_gui.analyze(x, y, family="knn", sizes=sizes)
    distances = np.round((((x[:, None] - x) / x.std(axis=0)) ** 2).sum(axis=2), 9)
    for position, k in enumerate(sizes, 1):
        edge = np.sort(distances, axis=1)[:, k - 1 : k]
        nearer, tied = distances < edge, distances == edge
        weights = nearer + tied * (k - nearer.sum(axis=1, keepdims=True)) / tied.sum(axis=1, keepdims=True)
        assert result.predict(x, k=position) == pytest.approx(weights @ y / k)


def losses(predicted, y):
    return predicted != y if y.dtype.kind == "U" else (predicted - y) ** 2


@pytest.mark.parametrize("task", ["regression", "three classes"])
@pytest.mark.parametrize("family", [*EVERY_FAMILY, "ridge on polynomial", "lasso on spline"])
def test_a_fold_knows_nothing_of_its_testing_rows(family, task):
    """Its risks are those of an analysis that never saw them, even where they hold an outlier."""
    (x, y), splits = wavy(90, task=task), splits_of(90, 3)
    x[0, 1] = 4
    loss = "squared" if task == "regression" else "error"
    family, _, basis = family.partition(" on ")
    result = srm_gui.analyze(x, y, family=family, basis=basis or None, cv=splits, loss=loss)
    same = {
        "family": family,
        "sizes": result.fit.sizes,
        "basis": basis or None,
        "basis_size": result.fit.settings.basis_size,
    }
    for (train, test), risks in zip(splits, result.fit.fold_risks, strict=True):
        alone = srm_gui.analyze(x[train], y[train], **same, srm_only=True)
        assert risks == pytest.approx(
            [losses(alone.predict(x[test], k), y[test]).mean() for k in alone.positions], rel=1e-6
        )


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_leave_one_out_is_n_folds(family):
    x, y = wavy(30, 2)
    splits = [(np.delete(np.arange(30), row), [row]) for row in range(30)]
    quick, slow = (srm_gui.analyze(x, y, family=family, cv=cv).fit.fold_risks for cv in ("loo", splits))
    assert quick == pytest.approx(slow, rel=1e-6, abs=1e-12)


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.integers(8, 90), st.sampled_from([1, 4, 30, 120]), st.booleans())
def test_leave_one_out_ridge_restandardises_for_each_row(seed, rows, inputs, nearly_singular):
    rng, sizes = np.random.default_rng(seed), [3, 0.03, 1e-5]
    x, y = np.exp(rng.standard_normal((rows, inputs)) / 2), rng.standard_normal(rows)
    if nearly_singular:
        x = np.exp(-((x[:, :1] - rng.uniform(0, 3, min(inputs, rows // 3))) ** 2))

    def error(row, size):
        train = np.arange(rows) != row
        model = scaled(Ridge(size * (rows - 1), solver="svd")).fit(x[train], y[train])
        return abs(model.predict(x[[row]])[0] - y[row])

    found = srm_gui.analyze(x, y, family="ridge", sizes=sizes, cv="loo").fit.fold_risks ** 0.5
    for row in (0, x[:, 0].argmax(), x[:, -1].argmin()):
        assert found[row] == pytest.approx([error(row, size) for size in sizes], rel=1e-6, abs=1e-6)


def test_leave_one_out_ridge_on_many_rows_is_near_the_refits():
    x, y = wavy(1100)
    splits = [(np.delete(np.arange(1100), row), [row]) for row in range(1100)]
    quick, slow = (srm_gui.analyze(x, y, family="ridge", cv=cv).to_dict()["cv_risk"] for cv in ("loo", splits))
    assert quick == pytest.approx(slow, rel=5e-4)


@pytest.mark.parametrize("family", EVERY_FAMILY)
@settings(max_examples=4)
@given(st.integers(0, 2**32), st.sampled_from(TASKS[:2]))
def test_units_change_no_choice_and_no_probability(family, seed, task):
    (x, y), rng = wavy(70, task=task, seed=seed), np.random.default_rng(seed)
    scales = 10.0 ** rng.integers(-9, 10, 4)
    moved = (y + 300) * scales[3] if task == "regression" else y
    before = srm_gui.analyze(x, y, family=family, folds=4)
    after = srm_gui.analyze((x + rng.uniform(-1e3, 1e3, 3)) * scales[:3], moved, family=family, folds=4)
    assert after.selected == before.selected
    for method, chances in before.p_best.items():
        assert after.p_best[method] == pytest.approx(chances, abs=1e-6)


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_timestamps_and_small_integers_do_no_harm(family):
    x, y = wavy(80, 2)
    x = np.round(x * 250)
    plain = srm_gui.analyze(x, y, family=family).to_dict()["cv_risk"]
    for other in (x.astype(np.uint8), x + 1.7e9):
        assert srm_gui.analyze(other, y, family=family).to_dict()["cv_risk"] == pytest.approx(plain, rel=1e-5)


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_no_family_finds_signal_in_noise(family):
    ratios = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x, y = rng.standard_normal((40, 500)), rng.standard_normal(40)
        ratios.append(min(srm_gui.analyze(x, y, family=family, folds=5).to_dict()["cv_risk"]) / y.var(ddof=1))
    assert np.mean(ratios) > 0.85


@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_separable_and_rare_classes_and_lone_levels_give_finite_results(family):
    x = pd.DataFrame({"x": np.linspace(0, 1, 40) ** 2, "site": ["lone"] + ["a", "b", "c"] * 13})
    y = np.where(x["x"] > 0.3, "high", "low").astype(object)
    y[5] = "once"
    result = srm_gui.analyze(x, y, family=family, inputs=["x", "site"], cv="k-fold", loss="error")
    assert min(result.to_dict()["cv_risk"]) < 0.25
    assert any("once (1)" in note for note in result.notes)
    assert set(result.predict(x.assign(site="new"))) <= set(y)


def test_any_estimator_is_a_family():
    (x, y), cv = wavy(), splits_of(120)
    pipeline = scaled(KNeighborsRegressor())
    own = srm_gui.analyze(x, y, family=pipeline, parameter="kneighborsregressor__n_neighbors", sizes=[2, 9], cv=cv)
    built_in = srm_gui.analyze(x, y, family="knn", sizes=[2, 9], cv=cv)
    assert own.fit.fold_risks == pytest.approx(built_in.fit.fold_risks)
    assert own.predict(x, k=1) == pytest.approx(built_in.predict(x, k=1))


@pytest.mark.parametrize("family", ["polynomial", "cosine", "rbf", "columns", "stepwise", "pcr", "ridge", "lasso"])
def test_the_printed_formula_gives_the_predictions(family):
    x, y = wavy(150, 2)
    x = x * [3, 10] + [-1, 2005]
    result = srm_gui.analyze(x, y, family=family)
    k = len(result.positions) * 2 // 3 + 1
    formula, total = result.fit.models.formula(k), 0
    spelled = {"(intercept)": "1", "−½[": "-0.5*(", "]": ")", "−": "-", "·": "*", "(π": "(1π", "π": "*pi"}
    spelled |= {mark: f"**{power}" for power, mark in enumerate("²³⁴⁵⁶⁷⁸⁹", 2)}
    for term, (weight,) in zip(formula.terms, formula.values, strict=True):
        for old, new in spelled.items():
            term = term.replace(old, new)
        total = total + weight * eval(term, vars(np) | {"x1": x[:, 0], "x2": x[:, 1]})
    assert total == pytest.approx(result.predict(x, k), abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_the_lasso_converges_with_more_inputs_than_rows(seed):
    x, y = wavy(16, 40, seed=seed)
    exact = scaled(LassoLars(0.005)).fit(x[4:], y[4:]).predict(x[:4])
    found = srm_gui.analyze(x, y, family="lasso", sizes=[0.005], cv=[(range(4, 16), range(4))])
    assert found.fit.fold_risks[0, 0] == pytest.approx(np.mean((exact - y[:4]) ** 2), rel=1e-3)
