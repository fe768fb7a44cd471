"""The default analysis against a professional who cross-validates four usual models in scikit-learn."""

import time

import numpy as np
from sklearn import ensemble, linear_model
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler

import srm_gui
from benchmarks.measuring import alone, show, table

NEW_ROWS = 5_000


def professional(x, y, classes):
    """Ridge, additive splines, a forest and boosting in five folds; the best is fitted to all rows."""
    if classes:
        linear = linear_model.LogisticRegressionCV(alphas=np.logspace(3, -2, 6), scoring="neg_brier_score")
        forest, boosting = ensemble.RandomForestClassifier, ensemble.HistGradientBoostingClassifier
    else:
        linear = linear_model.RidgeCV(np.logspace(-3, 4, 20))
        forest, boosting = ensemble.RandomForestRegressor, ensemble.HistGradientBoostingRegressor
    trees = [
        forest(min_samples_leaf=3, max_features=0.4, random_state=0),
        boosting(learning_rate=0.05, max_iter=200, max_depth=3, min_samples_leaf=10, random_state=0),
    ]
    candidates = [
        {"terms": [StandardScaler(), SplineTransformer(knots="quantile")], "model": [linear]},
        {"model": trees},
    ]
    scoring = "neg_brier_score" if classes else "neg_mean_squared_error"
    pipeline = Pipeline([("terms", "passthrough"), ("model", linear)])
    return GridSearchCV(pipeline, candidates, scoring=scoring, cv=KFold(5, shuffle=True, random_state=0)).fit(x, y)


def risk(model, x, y, classes):
    predicted = np.asarray(model.predict_proba(x))[:, 1] if classes else model.predict(x)
    return np.mean((predicted - y) ** 2)


def timed(work, *arguments):
    """What it returns, its seconds by the clock, and those of all cores together."""
    clock, cores = time.perf_counter(), time.process_time()
    return work(*arguments), time.perf_counter() - clock, time.process_time() - cores


def race(rng, rows, classes):
    x, y = table(rng, rows + NEW_ROWS, 10, classes)
    ours, our_time, our_cpu = timed(srm_gui.analyze, x[:rows], y[:rows])
    theirs, their_time, their_cpu = timed(professional, x[:rows], y[:rows], classes)
    ratio = risk(ours, x[rows:], y[rows:], classes) / risk(theirs, x[rows:], y[rows:], classes)
    show(
        f"{'Two classes' if classes else 'A number'}, {rows:,} rows × 10: share of a professional's time",
        f"{our_time / their_time:.2f}",
        f"{our_time:.2f} s against {their_time:.2f} s; {our_cpu / their_cpu:.2f} of the CPU time; "
        f"{ratio:.2f} of the risk, by {ours.fit.name}",
    )


def run(seed):
    rng = np.random.default_rng(seed)
    x, y = table(rng, 40, 3)
    srm_gui.analyze(x, y)  # so that neither side pays for its imports
    for rows in (100, 1_000, 20_000):
        for classes in (False, True):
            race(rng, rows, classes)
    alone("A million rows × 10", "x, y = table(rng, 1_000_000, 10)", seed)
