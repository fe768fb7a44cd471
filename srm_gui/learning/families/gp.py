"""A Gaussian process: the kernel is learned once in each training set, and one decomposition serves every penalty.

On many rows the kernel is learned from blocks of them, and is spanned by some of them (Nyström's method).
"""

from dataclasses import dataclass

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import ALL, Family, FoldFitter, ModelPath
from srm_gui.learning.kernel.likelihood import Block, Kernel, Posterior
from srm_gui.learning.kernel.link import fit_link
from srm_gui.learning.kernel.space import Space, jitter, matern
from srm_gui.learning.linear import triangular
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.learning.thinning import thinned, thinning_notes
from srm_gui.stored import stored
from srm_gui.work import blocks, check_cancelled

MOST_ROWS = 40_000
MOST_LENGTHS = 100  # more inputs than this share one
MOST_POINTS = 360
BLOCK_ROWS = 160
LINK_SCORES = 16_000  # rows times classes


@stored("gaussian-process")
@dataclass(frozen=True, eq=False)
class GaussianProcesses(ModelPath):
    space: Space
    relevance: Floats  # of each column: its inverse length
    points: Floats  # the training rows that span the kernel, in coordinates times relevance
    coefficients: Floats  # (points, then additive terms) × positions × outputs
    offsets: Floats  # positions × outputs; for classes the sums are logarithms of their odds
    dimension: Floats

    @property
    def width(self) -> int:
        return 2 * len(self.coefficients) + self.offsets.size

    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        coordinates, coefficients = self.space.coordinates(x), self.coefficients[:, positions]
        smooth, additive = np.split(coefficients, [len(self.points)])
        kernel, terms = (
            matern(coordinates * self.relevance, self.points)[0],
            self.space.additive_terms(coordinates),
        )
        sums: Floats = np.tensordot(kernel, smooth, 1)
        sums += np.tensordot(terms, additive, 1)
        sums += self.offsets[positions]
        return np.asarray(scipy.special.softmax(sums, axis=2) if sums.shape[2] > 1 else sums)


def _owners(sample: Sample) -> Indices:
    """For each column, which length it has: the levels of a category share one, and so does a spectrum."""
    owners = np.unique(2 * sample.source + sample.indicator, return_inverse=True)[1]
    return np.asarray(
        np.zeros_like(owners) if owners.max() >= MOST_LENGTHS or sample.wavelengths is not None else owners
    )


class Training:
    """One training set, in a random order, with its kernel and the features that stand for that kernel."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample = sample.take(np.random.default_rng(sample.seed).permutation(sample.rows))
        self.weights = np.ones(sample.rows) if sample.weights is None else sample.weights / sample.weights.mean()
        self.space = Space.of(sample)
        self.coordinates = self.space.coordinates(sample.x)
        targets = sample.targets[:, 1:] if sample.classes == 2 else sample.targets
        self.level = self.weights @ targets / sample.rows
        self.spread = float(np.sqrt(targets.var(axis=0).mean())) or 1.0
        self.targets = (targets - self.level) / self.spread
        self.kernel = self._learn_kernel()
        self.points = self._spanning_rows() * self.kernel.relevance
        among = matern(self.points, self.points)[0] + np.diag(jitter(self.points))
        self.whitening = triangular.invert(np.linalg.cholesky(among).T) * self.kernel.smooth**0.5

    def _learn_kernel(self) -> Kernel:
        sample, targets = self.sample, self.targets
        if not sample.classes and sample.weights is None:  # a few outliers must not set the lengths
            targets = np.arcsinh(targets)
            targets = (targets - targets.mean()) / (targets.std() or 1.0)
        rows = min(sample.rows, BLOCK_ROWS * int(np.clip(sample.rows // 400, 5, 12)))
        parts = []
        for own in np.array_split(np.arange(rows), -(-rows // BLOCK_ROWS)):
            terms = self.space.additive_terms(self.coordinates[own])
            parts.append(Block(self.coordinates[own], np.dot(terms, terms.T), targets[own], self.weights[own]))
        return Posterior.of(parts, _owners(sample), classes=bool(sample.classes)).learn()

    def _spanning_rows(self) -> Floats:
        """Distinct rows: all of a small sample; of a larger one, more where the kernel has found more detail."""
        count = int(np.clip(1.2 * self.kernel.freedom, BLOCK_ROWS, MOST_POINTS))
        keys = np.einsum("ij,j->i", self.coordinates, np.random.default_rng(0).random(self.coordinates.shape[1]))
        return np.asarray(self.coordinates[np.sort(np.unique(keys, return_index=True)[1])[:count]])

    def features(self, rows: slice) -> Floats:
        """Rows × features, whose products are the kernel's."""
        check_cancelled()
        coordinates = self.coordinates[rows]
        smooth = np.dot(matern(coordinates * self.kernel.relevance, self.points)[0], self.whitening)
        return np.hstack([smooth, self.space.additive_terms(coordinates) * self.kernel.additive**0.5])

    def solve(self, sizes: Floats) -> GaussianProcesses:
        """Ridge regression on the features, at each multiple of the noise."""
        rows = self.sample.rows
        features = np.empty((rows, self.features(slice(1)).shape[1]))
        for cut in blocks(*features.shape):
            features[cut] = self.features(cut)
        centre = self.weights @ features / rows
        roots = np.sqrt(self.weights)[:, None]
        features -= centre
        features *= roots
        variances, directions = _spectrum(features)
        shrink = 1 / (variances[:, None] + self.kernel.noise * sizes)
        along = np.dot(directions.T, np.dot(features.T, self.targets * roots))[:, None] * shrink[:, :, None]
        if self.sample.classes:
            first = features[: max(3_000, LINK_SCORES // self.sample.classes)]
            along, offsets = self._linked(np.dot(first, directions), along, shrink)
        else:
            along, offsets = along * self.spread, self.level
        slopes = np.tensordot(directions, along, 1)
        smooth, additive = np.split(slopes, [len(self.points)])
        of_points: Floats = np.tensordot(self.whitening, smooth, 1)
        return GaussianProcesses(
            space=self.space,
            relevance=self.kernel.relevance,
            points=self.points,
            coefficients=np.vstack([of_points, additive * self.kernel.additive**0.5]),
            offsets=offsets - np.tensordot(centre, slopes, 1),
            dimension=(1 + variances @ shrink) * self.targets.shape[1],
        )

    def _linked(self, components: Floats, along: Floats, shrink: Floats) -> tuple[Floats, Floats]:
        """The slopes and offsets of the classes' log-odds. `components` are those of the first rows, weighted."""
        first = slice(len(components))
        weights, targets = self.weights[first], self.targets[first]
        unweighted: Floats = components / np.sqrt(weights)[:, None]
        fitted = np.tensordot(unweighted, along, 1)
        leverage = np.minimum(np.dot(components**2, shrink), 1 - 1e-9)[:, :, None]
        scores = (fitted - leverage * targets[:, None]) / (1 - leverage)
        if self.sample.classes == 2:
            scores, along = scores * [-0.5, 0.5], along * [-0.5, 0.5]
        observed = self.sample.take(first).targets.T
        # Near a class's share p, its log-odds move by 1/(p(1 − p)) for each unit of its probability.
        slopes, offsets = fit_link(
            np.ascontiguousarray(scores.transpose(1, 2, 0)), observed, weights, usual=1 / self.spread
        )
        return along * slopes[:, None], offsets


def _spectrum(features: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues and eigenvectors of featuresᵀ·features, by the shorter side."""
    wide = len(features) < features.shape[1]
    variances, vectors = np.linalg.eigh(np.dot(features, features.T) if wide else np.dot(features.T, features))
    kept = variances > 1e-14 * variances[-1]
    variances, vectors = variances[kept], vectors[:, kept]
    return variances, np.dot(features.T, vectors / np.sqrt(variances)) if wide else vectors


class GaussianProcess(Family):
    name = "gp"
    label = "Gaussian process"
    help = "A smooth surface in all inputs at once, which learns how far each input's effect reaches."
    knob = "penalty"
    phrase = "penalty {}"
    in_sentence = "a Gaussian process with {}"
    capacity = "the effective degrees of freedom, given the learned lengths"
    heuristic_capacity = descending = logarithmic = every_level = True
    whole_sizes = False

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        """Multiples of the noise that the marginal likelihood suggests."""
        return np.array([float(f"{step}e{power}") for power in range(-2, 3) for step in (1, 2, 5)])

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        fitter = super().fold_fitter(sample, sizes, splits)
        fitter.notes += thinning_notes(sample, MOST_ROWS, "Each Gaussian process")
        return fitter

    def fit(self, sample: Sample, sizes: Floats) -> GaussianProcesses:
        return Training(thinned(sample, MOST_ROWS)).solve(sizes)
