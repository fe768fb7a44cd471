"""The Gaussian process against its textbook formulas, and boosting against LightGBM's own predictions."""

from dataclasses import replace

import lightgbm
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, minimize
from scipy.special import log_softmax
from scipy.stats import multivariate_normal
from sklearn.gaussian_process.kernels import Matern

import srm_gui
from srm_gui.errors import Cancelled
from srm_gui.learning.families import FAMILIES, boosting, gp
from srm_gui.learning.kernel.likelihood import Block, Posterior
from srm_gui.learning.kernel.link import PULL, fit_link
from srm_gui.learning.sample import Sample
from srm_gui.work import cancellable
from tests.samples import TASKS, wavy

BOTH = ["gp", "boosting"]
KERNEL = Matern(3**0.5, nu=1.5)


def sample_of(rows, inputs=3, task="regression", seed=0):
    x, y = wavy(rows, inputs, task, seed)
    if task == "regression":
        return Sample.of(x, y)
    classes, y = np.unique(y, return_inverse=True)
    return Sample.of(x, y, len(classes))


def fitted(name, sample):
    family = FAMILIES[name]
    return family.fit(sample, family.structure(None, sample, sample.rows))


@pytest.mark.parametrize("weighted", [False, True])
def test_the_process_is_the_posterior_mean_of_its_kernel(weighted):
    rng, sizes = np.random.default_rng(1), np.array([10, 1, 0.1])
    sample = replace(sample_of(70), weights=rng.uniform(0.2, 5, 70) if weighted else None)
    training, new = gp.Training(sample), rng.random((20, 3))
    kernel, space = training.kernel, training.space

    def covariance(x):
        one, other = space.coordinates(x), training.coordinates
        smooth = KERNEL(one * kernel.relevance, other * kernel.relevance)
        additive = space.additive_terms(one) @ space.additive_terms(other).T
        return kernel.smooth * smooth + kernel.additive * additive + 1e7  # the level is free

    path, among = training.solve(sizes), covariance(training.sample.x)
    for index, size in enumerate(sizes):
        inverse = np.linalg.inv(among + np.diag(size * kernel.noise / training.weights))
        expected = covariance(new) @ (inverse @ training.sample.y)
        assert path.outputs(new)[:, index, 0] == pytest.approx(expected, abs=1e-4)
        assert path.dimension[index] == pytest.approx(np.trace(among @ inverse), rel=1e-3)


def test_the_likelihood_and_its_gradient():
    rng = np.random.default_rng(2)
    z, terms, targets = rng.normal(size=(25, 3)), rng.normal(size=(25, 2)), rng.normal(size=(25, 2))
    weights, owner = rng.uniform(0.5, 2, 25), np.array([0, 1, 1])
    posterior = Posterior.of([Block(z, terms @ terms.T, targets, weights)], owner, classes=False)

    def reference(parameters):
        a, b, s = np.exp(parameters[-3:])
        covariance = 1 + a * KERNEL(z * np.exp(parameters[owner])) + b * terms @ terms.T + np.diag(s / weights)
        prior = multivariate_normal(posterior.mean, np.linalg.inv(posterior.precision)).logpdf(parameters)
        return -multivariate_normal(cov=covariance).logpdf(targets.T).sum() - prior

    one, other = rng.normal(size=(2, 5))
    rise = posterior.at(one).value - posterior.at(other).value
    assert rise == pytest.approx(reference(one) - reference(other), rel=1e-5)
    assert posterior.at(one).gradient == pytest.approx(approx_fprime(one, reference), rel=1e-3, abs=1e-4)


def test_the_link_is_the_penalised_maximum_likelihood():
    rng = np.random.default_rng(3)
    targets, weights = np.eye(3)[rng.choice(3, 200, p=[0.7, 0.25, 0.05])].T, rng.uniform(0.5, 1.5, 200)
    scores, counts = targets + rng.normal(size=(3, 200)), np.log(targets @ weights + 0.1)

    def objective(own):
        likelihood = (log_softmax(own[:3, None] + own[3] * scores, axis=0) * targets * weights).sum()
        return PULL * (own[3] / 2 - 1) ** 2 / 2 + 0.05 * ((own[:3] - counts) ** 2).sum() - likelihood

    slopes, offsets = fit_link(scores[None], targets, weights, usual=2)
    assert [*offsets[0], *slopes] == pytest.approx(minimize(objective, np.zeros(4)).x, abs=2e-3)


def test_idle_inputs_get_long_lengths_also_on_many_rows():
    sample, new = sample_of(3_000, 6), sample_of(500, 6, seed=1).x
    path = gp.GaussianProcess().fit(sample, np.ones(1))
    assert len(path.points) <= gp.MOST_POINTS and path.relevance[1:5].max() < path.relevance[0] / 3
    assert np.std(path.outputs(new)[:, 0, 0] - np.sin(4 * new[:, 0]) - new[:, -1]) < 0.05


@pytest.mark.parametrize("name", BOTH)
def test_an_input_that_spans_decades_is_resolved(name):
    rng = np.random.default_rng(4)
    powers = rng.uniform(-9, 3, 400)
    y = np.tanh(powers + 4) + 0.05 * rng.standard_normal(400)
    path = fitted(name, Sample.of(10 ** powers[:300, None], y[:300]))
    assert (path.outputs(10 ** powers[300:, None])[..., 0] - y[300:, None]).std(axis=0).min() < 0.08


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.sampled_from(TASKS), st.integers(12, 400))
def test_stored_trees_predict_as_lightgbm_does(seed, task, rows):
    sample, sizes = sample_of(rows, 4, task, seed), np.array([1.0, 4, 25])
    sample = replace(sample, y=sample.y.astype(np.intp) if sample.classes else sample.y / sample.y.std())
    path, new = boosting.Boosting().fit(sample, sizes), sample_of(50, 4, seed=seed + 1).x
    labels, start = (sample.y, path.start) if sample.classes else (sample.y - path.start, np.zeros(1))
    model, ends = boosting._grow(boosting._bins(sample.x, path.edges), labels, start, sample, sizes)
    booster, bins = lightgbm.Booster(model_str=model), boosting._bins(new, path.edges).T.astype(float)
    for index, trees in enumerate(ends):
        scores = booster.predict(bins, raw_score=True, num_iteration=trees // len(start), num_threads=1)
        scores = scores.reshape(50, -1) + path.start
        if sample.classes:
            scores = np.exp(log_softmax(scores * [0, 1] if sample.classes == 2 else scores, axis=1))
        assert path.outputs(new)[:, index] == pytest.approx(scores)
        assert path.outputs(new, slice(index, index + 1))[:, 0] == pytest.approx(scores)


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize("classes", [0, 2])
def test_heavy_rows_outweigh_light_ones(name, classes):
    rng = np.random.default_rng(5)
    x, heavy = rng.random((300, 2)), np.arange(300) % 2 == 0
    y = ((x[:, 0] > 0.5) == heavy).astype(np.intp if classes else float)
    path = fitted(name, replace(Sample.of(x, y, classes), weights=np.where(heavy, 30.0, 1.0)))
    low, high = path.outputs(np.array([[0.15, 0.5], [0.85, 0.5]]))[:, -7, -1]
    assert low < 0.3 and high > 0.7


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("x", [np.ones((9, 2)), np.arange(2.0)[:, None], np.zeros((1, 1)), np.eye(6)])
def test_a_training_set_with_nothing_to_learn_gives_its_own_level(name, classes, x):
    sample = Sample.of(x, np.ones(len(x), np.intp if classes else float), classes)
    outputs = fitted(name, sample).outputs(x + 0.5)
    assert (outputs.argmax(axis=2) == 1).all() if classes else outputs == pytest.approx(1)


@pytest.mark.parametrize("name", BOTH)
def test_a_fit_can_be_cancelled_midway(name):
    beats = []

    def beat():
        beats.append(None)
        if len(beats) == 5:
            raise Cancelled

    with cancellable(beat), pytest.raises(Cancelled):
        fitted(name, sample_of(100))


@pytest.mark.parametrize("module", [gp, boosting])
def test_very_many_rows_are_thinned_and_a_note_says_so(module, monkeypatch):
    monkeypatch.setattr(module, "MOST_ROWS", 60)
    result = srm_gui.analyze(*wavy(300), family=module.__name__.rpartition(".")[2], folds=3)
    assert any("at most 60 of its training rows" in note for note in result.notes)
    assert result.fit.models.path.dimension.max() <= 60 and result.fit.cv_risk.min() < result.baseline_risk / 2
