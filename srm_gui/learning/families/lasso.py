"""The lasso: half the mean squared error, or the mean log loss, plus λ‖w‖₁ on standardised terms."""

import warnings

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.linear.logistic import LogLoss
from srm_gui.learning.linear.moments import Moments, Solution, moments_of
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.sample import Sample
from srm_gui.work import check_cancelled

# The tolerance asked of the solver is far tighter than its own, so just missing it is no news.
UNCONVERGED = "Objective did not converge"


def descend(
    gram: Floats, cross: Floats, variance: float, penalties: Floats, start: Floats | None = None
) -> Floats:
    """Terms × penalties: the minima of wᵀ·gram·w/2 − crossᵀw + λ‖w‖₁, by coordinate descent."""
    from sklearn import config_context
    from sklearn.linear_model import lasso_path

    # Given a Gram matrix, the solver reads only the shape of X and the length of y: one row will do.
    shape, length = np.zeros((1, len(gram)), order="F"), np.sqrt([variance])
    given = {"precompute": np.ascontiguousarray(gram), "Xy": np.ascontiguousarray(cross), "coef_init": start}
    warnings.filterwarnings("ignore", UNCONVERGED, module="sklearn.linear_model._coordinate_descent")
    # With more terms than rows it creeps, and a small problem can afford to wait. A Newton step need not.
    sweeps = 3_000 if start is not None else max(3_000, min(100_000, 200_000_000 // gram.size))
    with config_context(skip_parameter_validation=True):
        slopes = lasso_path(
            shape, length, alphas=penalties, tol=1e-8, max_iter=sweeps, check_input=False, **given
        )[1]
    return np.asarray(slopes)


class Lasso(PenalisedFamily):
    name = "lasso"
    label = "Lasso"
    help = "A linear model whose penalty sets the coefficients of weak inputs to zero."
    in_sentence = "the lasso with {}"
    capacity = "the number of coefficients that are not zero"

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        basis = self.learn(sample)
        # At this penalty the first term is about to enter.
        highest = np.abs(moments_of(basis, sample).cross).max() * (1 + 1e-9) or 1.0
        return np.asarray(highest * np.geomspace(1, 1e-2 if basis.width > train_rows / 2 else 1e-3, 25))

    def regress(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        slopes = descend(moments.gram, moments.cross[:, 0], moments.variance, sizes)
        return Solution.of_slopes(moments, slopes, 1.0 + np.count_nonzero(slopes, axis=0))

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        assert moments.z is not None
        terms = np.vstack([np.ones(sample.rows), moments.z.T])
        solver = _SparseLogistic(terms, sample)
        fits = np.array([solver.minimise(max(size, 1e-7)) for size in sizes]).transpose(2, 0, 1)
        dimension = np.minimum(np.count_nonzero(fits[1:], axis=(0, 2)), (sample.classes - 1) * (len(terms) - 1))
        log_odds = fits if sample.classes == 2 else fits[:, :, 1:] - fits[:, :, :1]
        return Solution(log_odds, dimension + sample.classes - 1.0)


class _SparseLogistic:
    """Proximal Newton steps on the terms that are in use or want to be.

    With three classes or more, each has its own penalised weights, so that none is special.
    """

    def __init__(self, terms: Floats, sample: Sample) -> None:
        self.terms, self.loss = terms, LogLoss(sample)
        others = sample.classes - 1
        # Log-odds against the first class are `contrast` times the weights.
        self.contrast = np.eye(1) if others == 1 else np.column_stack([-np.ones(others), np.eye(others)])
        self.weights = np.zeros((self.contrast.shape[1], len(terms)))
        self.weights[-others:] = self.loss.start(len(terms))
        self.value, self.chances = self.loss(terms, self.contrast @ self.weights)

    def minimise(self, penalty: float) -> Floats:
        for _ in range(50):
            check_cancelled()
            gradient = self.contrast.T @ self.loss.gradient(self.terms, self.chances)
            active = ((self.weights != 0) | (np.abs(gradient) > penalty)).any(axis=0)
            active[0] = True
            step = np.zeros(self.weights.shape)
            step[:, active] = self._step(self.terms[active], self.weights[:, active], gradient[:, active], penalty)
            before = self.value + penalty * np.abs(self.weights[:, 1:]).sum()
            for halving in range(30):
                trial = self.weights + step / 2**halving
                value, chances = self.loss(self.terms, self.contrast @ trial)
                gain = before - value - penalty * np.abs(trial[:, 1:]).sum()
                if gain > -1e-14:
                    self.weights, self.value, self.chances = trial, value, chances
                    break
            if gain < 3e-5 * before:
                break
        return self.weights

    def _step(self, terms: Floats, weights: Floats, gradient: Floats, penalty: float) -> Floats:
        hessian = self.loss.hessian(terms, self.chances)
        if len(weights) > 1:
            spread = np.kron(self.contrast, np.eye(len(terms)))
            hessian = spread.T @ hessian @ spread
        # The intercepts go first: they have no penalty, so they are solved for and taken out.
        hessian = hessian.reshape(2 * weights.shape).transpose(1, 0, 3, 2).reshape(weights.size, -1)
        hessian.flat[:: weights.size + 1] += 1e-8
        free, g, slopes = len(weights), gradient.T.ravel(), weights[:, 1:].T.ravel()
        coupling, step = hessian[:free, free:], np.zeros(weights.size)
        solved = np.linalg.solve(hessian[:free, :free], np.column_stack([g[:free], coupling]))
        if len(slopes):
            gram = hessian[free:, free:] - coupling.T @ solved[:, 1:]
            cross = gram @ slopes - g[free:] + coupling.T @ solved[:, 0]
            scale = 2 + 2 * abs(slopes @ cross)
            step[free:] = descend(gram, cross, scale, np.array([penalty]), slopes.copy())[:, 0] - slopes
        step[:free] = -solved[:, 0] - solved[:, 1:] @ step[free:]
        return step.reshape(-1, free).T
