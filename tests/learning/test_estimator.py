"""A user's own scikit-learn estimator: its probabilities, its parameter's type, weights and gaps."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import BaggingRegressor, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

import srm_gui
from srm_gui.learning.families.estimator import Estimator
from srm_gui.learning.sample import Sample
from tests.samples import splits_of, wavy


def test_its_probabilities_are_judged():
    (x, y), cv = wavy(task="three classes"), splits_of(120)
    ours = srm_gui.analyze(
        x, y, family=LogisticRegression(), parameter="alpha", sizes=[0.1, 10], cv=cv, loss="log"
    )
    theirs = [
        -cross_val_score(LogisticRegression(alpha=a), x, y, cv=cv, scoring="neg_log_loss").mean()
        for a in (10, 0.1)
    ]
    assert ours.fit.cv_risk == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("estimator", "parameter", "sizes", "one"),
    [
        (BaggingRegressor(n_estimators=2), "max_samples", [1.0], "1.0"),
        (BaggingRegressor(n_estimators=2), "max_samples", [0.5, 1.0], "1.0"),
        (DecisionTreeRegressor(), "max_features", [1], "1"),
        (DecisionTreeRegressor(), "max_features", [1.0, 2.0], "1"),
        (DecisionTreeRegressor(), "max_depth", [1.0], "1"),
    ],
)
def test_one_is_a_share_or_a_count_as_it_was_meant(estimator, parameter, sizes, one):
    family, sample = Estimator(estimator, parameter, typed=sizes), Sample.of(*wavy(30))
    family.structure(sizes, sample, 27)
    assert repr(family.fit(sample, np.ones(1)).fitted[0].get_params()[parameter]) == one


def test_it_is_given_the_weights_if_it_takes_them():
    sample = replace(Sample.of(*wavy()), weights=np.linspace(0.1, 5, 120))
    pipeline = make_pipeline(StandardScaler(), Ridge(3))
    ours = Estimator(pipeline, "ridge__alpha").fit(sample, np.array([3.0])).outputs(sample.x).ravel()
    assert ours == pytest.approx(
        pipeline.fit(sample.x, sample.y, ridge__sample_weight=sample.weights).predict(sample.x)
    )
    fitter = Estimator(KNeighborsRegressor(), "n_neighbors").fold_fitter(sample, np.array([3.0]), None)
    assert fitter.full().dimension.size == 1 and "takes no weights" in fitter.notes[0]


def test_it_sees_the_gaps_if_it_can_take_them():
    (x, y), cv = wavy(), splits_of(120)
    x[::7, 0] = np.nan
    pipeline = make_pipeline(SimpleImputer(strategy="constant", fill_value=-3), Ridge(2))
    ours = srm_gui.analyze(x, y, family=pipeline, parameter="ridge__alpha", sizes=[2], cv=cv)
    assert ours.fit.fold_risks[:, 0] == pytest.approx(
        -cross_val_score(pipeline, x, y, cv=cv, scoring="neg_mean_squared_error")
    )
    assert Estimator(HistGradientBoostingRegressor(), "max_iter").takes_gaps
    assert (
        srm_gui.analyze(
            x, y, family=make_pipeline(StandardScaler(), SVR()), parameter="svr__C", sizes=[1]
        ).fit.rows
        == 120
    )
