"""The fastest tools for each family's curve. Each gives its seconds, or `None` where it is not installed."""

from contextlib import redirect_stdout
from importlib.util import find_spec

import numpy as np
import scipy
from sklearn.linear_model import LassoCV, LogisticRegressionCV, RidgeCV
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler

from benchmarks import r
from benchmarks.measuring import seconds
from benchmarks.peers import peer
from srm_gui.learning.families import boosting


class Peers:
    """For one case, at the sizes that our analysis tried. `folds` is `None` for leave-one-out."""

    def __init__(self, case, result, folds):
        self.case, self.result, self.x, self.sizes = case, result, case.matrix, result.fit.sizes
        self.y = np.unique(case.y, return_inverse=True)[1] if case.classes else case.y
        self.one_by_one, self.folds = folds is None, np.arange(len(case.y)) if folds is None else folds
        self.weights = np.ones(len(case.y)) if case.weights is None else case.weights

    def _in_r(self, package, call, setup="", **more):
        return r.seconds(package, call, setup, x=self.x, y=self.y, w=self.weights, folds=self.folds + 1, **more)

    def _splits(self, most=10):
        """At most so many of the folds, and by how much their time must be scaled."""
        count = self.folds.max() + 1
        splits = list(PredefinedSplit(np.where(self.folds < most, self.folds, -1)).split())
        return splits, count / len(splits)

    def glmnet(self):
        lasso, classes = self.result.fit.family.name == "lasso", self.case.classes
        penalties = self.sizes if lasso else self.sizes * (2 if classes else self.y.std())
        family = {0: "gaussian", 2: "binomial"}.get(classes, "multinomial")
        setup = "x <- Matrix::Matrix(x, sparse = TRUE)" if self.case.shape == "categories" else ""
        options = f'x, y, weights = w, family = "{family}", alpha = {int(lasso)}, lambda = penalties'
        if self.one_by_one:  # it has no shortcut: a fit for each row
            one = self._in_r("glmnet", f"glmnet({options})", setup, penalties=penalties)
            return one and one * (len(self.y) + 1)
        return self._in_r("glmnet", f"cv.glmnet({options}, foldid = folds)", setup, penalties=penalties)

    def scikit_learn(self):
        name, (splits, scale) = self.result.fit.family.name, self._splits()
        if (
            name == "knn"
        ):  # a search for each size and each fold, without the training scores of `validation_curve`
            (train, test), z = splits[0], StandardScaler().fit_transform(self.x)
            model = KNeighborsRegressor(int(np.median(self.sizes)), n_jobs=2)
            one = seconds(lambda: model.fit(z[train], self.y[train]).predict(z[test]), 0.5)
            return one * len(self.sizes) * len(splits)
        if name not in ("ridge", "lasso"):
            whole, one_fit = peer(self.result, self.x, self.y)
            if seconds(one_fit, 0) * len(self.sizes) > 0.5:
                splits, scale = self._splits(2)
            return seconds(lambda: whole(splits), 0.5) * scale
        sparse = self.case.shape == "categories"
        z = StandardScaler(with_mean=not sparse).fit_transform(
            scipy.sparse.csr_array(self.x) if sparse else self.x
        )
        if self.case.classes:
            model = LogisticRegressionCV(
                alphas=2 * self.sizes * len(self.y), l1_ratios=[0], scoring="accuracy", cv=splits, n_jobs=2
            )
        elif name == "lasso":
            model = LassoCV(alphas=self.sizes, cv=splits)
        else:
            model, scale = RidgeCV(self.sizes * len(self.y)), 1  # its leave-one-out is quicker than its folds
        return seconds(lambda: model.fit(z, self.y, sample_weight=self.case.weights), 0.5) * scale

    def r_pls(self):
        fit = "plsr" if self.result.fit.family.name == "pls" else "pcr"
        setup = "segments <- split(seq_along(y), folds)"
        options = f'ncomp = {self.sizes.max():.0f}, scale = TRUE, validation = "CV", segments = segments'
        return self._in_r("pls", f"{fit}(y ~ x, {options})", setup)

    def ikpls(self):
        if not find_spec("ikpls"):
            return None
        from ikpls.fast_cross_validation.numpy import PLS as SharedPLS
        from ikpls.numpy import PLS

        def errors(y, predicted):
            return ((y - predicted) ** 2).mean(axis=(1, 2))

        tall, count = len(self.y) > 2 * self.x.shape[1], int(self.sizes.max())

        def whole():
            PLS(algorithm=1 + tall).fit(self.x, self.y, count)
            model = SharedPLS(algorithm=2) if tall else PLS(algorithm=1)
            model.cross_validate(self.x, self.y, count, self.folds, errors, n_jobs=1, verbose=0)

        with redirect_stdout(None):
            return seconds(whole, 0.5)

    def mgcv(self):
        """One fit that chooses its own penalties, for all rows and for each fold."""
        curves = " + ".join(f's(V{column + 1}, bs = "cr")' for column in range(self.x.shape[1]))
        family = "binomial" if self.case.classes else "gaussian"
        call = f"bam(y ~ {curves}, data = table, family = {family}, discrete = TRUE)"
        one = self._in_r("mgcv", call, "table <- data.frame(as.data.frame(x), y = y)")
        return one and one * (1 + 0.9 * (self.folds.max() + 1))

    def lightgbm(self):
        import lightgbm

        sample = self.result.fit.sample(np.arange(len(self.y)))
        options = boosting._parameters(sample) | {"num_threads": 2, "metric": "", "boost_from_average": True}
        rounds = int(self.sizes.max())

        def whole():
            rows = lightgbm.Dataset(self.x, self.y, weight=self.case.weights, params=options)
            lightgbm.cv(options, rows, rounds, folds=self._splits()[0])
            lightgbm.train(options, rows, rounds)

        return seconds(whole, 0.5)
