"""What a scikit-learn user would run for the same curve. Bases are computed for it beforehand, untimed."""

from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, LogisticRegression, OrthogonalMatchingPursuit
from sklearn.model_selection import validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from srm_gui.learning.linear.nested import NestedFamily


class Leading(BaseEstimator):
    """A linear model of the first `count` columns."""

    def __init__(self, count=1, classes=False):
        self.count, self.classes = count, classes

    def fit(self, x, y):
        self.model_ = (LogisticRegression(alpha=0) if self.classes else LinearRegression()).fit(
            x[:, : self.count], y
        )
        return self

    def predict(self, x):
        return self.model_.predict(x[:, : self.count])


def curve(estimator, parameter, values, x, y, splits):
    values = [max(int(value), 1 + ("leaf" in parameter)) for value in values]
    options = {"param_name": parameter, "param_range": values, "cv": splits, "scoring": "neg_mean_squared_error"}
    return -validation_curve(estimator, x, y, n_jobs=2, **options)[1].mean(axis=1)


def peer(result, x, y):
    """Two callables: the peer's whole curve on given splits, and one fit of its largest model."""
    family, sizes, path = result.fit.family, result.fit.sizes, result.fit.models.path
    classes = bool(result.fit.models.target.levels)
    linear = LogisticRegression(alpha=0) if classes else LinearRegression()
    if isinstance(family, NestedFamily):
        x, sizes = path.basis.design(x)[:, 1:], path.counts - 1
        estimator, parameter = Leading(classes=classes), "count"
    else:
        estimator, parameter = {
            "pcr": (make_pipeline(StandardScaler(), PCA(), linear), "pca__n_components"),
            "stepwise": (make_pipeline(SelectKBest(), linear), "selectkbest__k")
            if classes
            else (OrthogonalMatchingPursuit(), "n_nonzero_coefs"),
            "tree": ((DecisionTreeClassifier if classes else DecisionTreeRegressor)(), "max_leaf_nodes"),
        }[family.name]
    largest = {parameter: int(sizes.max())}
    return (
        lambda splits: curve(estimator, parameter, sizes, x, y, splits),
        lambda: estimator.set_params(**largest).fit(x, y).predict(x),
    )
