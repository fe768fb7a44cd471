"""The formulas against figures worked out independently."""

import math
from itertools import pairwise

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, optimize, special

from srm_gui.theory import bounds, capacity, densities, minimum, planner

H = np.array([11.0, 41, 71, 101, 131])
CV = np.array([0.30, 0.12, 0.10, 0.13, 0.25])
EMPIRICAL = np.array([0.27, 0.08, 0.04, 0.025, 0.015])
B = np.full(5, 0.8)


def six_decimals(*values):
    return pytest.approx(list(values), abs=6e-7)


def test_scenario_one():
    log_n = capacity.vc_bound(H, 250)
    sigma = densities.true_risk_deviation(B, log_n, 250, 10, 0.05, 10)
    chances = minimum.probability_of_minimum(CV, sigma)
    assert log_n == six_decimals(45.359222, 115.123443, 160.373454, 192.540381, 215.660531)
    assert sigma == six_decimals(0.103403, 0.147383, 0.169363, 0.183258, 0.192579)
    assert chances == six_decimals(0.014215, 0.262274, 0.332766, 0.277849, 0.112895)
    near = minimum.neighbourhood_probabilities(chances, 2)
    local = minimum.local_probabilities(CV, sigma, 2)
    assert near == six_decimals(0.332766, 0.872890, 1)
    assert local == six_decimals(1, 0.378136, 0.332766)


def test_scenario_two():
    log_n = capacity.vc_bound(H, 250)
    bound = bounds.vapnik_bound(EMPIRICAL, B, log_n, 250, 0.05)
    sigma = densities.cv_risk_deviation(densities.epsilon(B, log_n, 250, 10, 0.05), densities.alpha(0.05, 10))
    assert bound == six_decimals(0.518786, 0.468835, 0.497288, 0.525286, 0.544037)
    assert sigma == six_decimals(2.696910, 3.831868, 4.386615, 4.735070, 4.968066)
    chances = minimum.probability_of_minimum(bound, sigma)
    assert chances == six_decimals(0.130699, 0.189838, 0.214194, 0.228131, 0.237137)


@pytest.mark.parametrize("folds", [2, 10, 28, 200])
def test_alpha_is_the_binomial_sum(folds):
    with mpmath.workdps(80):
        terms = (mpmath.binomial(folds, j) * (-mpmath.mpf("0.1")) ** j for j in range(1, folds + 1))
        assert densities.alpha(0.05, folds) == pytest.approx(float(mpmath.mpf("0.05") - mpmath.fsum(terms)))
    assert densities.alpha(densities.largest_eta(folds), folds) == pytest.approx(1)


def test_alpha_passes_one_at_29_folds():
    assert densities.alpha(0.05, 28) < 1 < densities.alpha(0.05, 29)


def test_tightening_can_lower_a_probability():
    means = np.array([0, 0.01, 0.01])
    assert minimum.probability_of_minimum(means, np.array([1, 0.1, 0.1]))[0] == pytest.approx(0.4816, abs=5e-5)
    assert minimum.probability_of_minimum(means, np.full(3, 0.1))[0] == pytest.approx(0.3620, abs=5e-5)


def test_planner():
    best = optimize.minimize_scalar(lambda n: planner.approximation_error(100, n), bounds=(1.1, 9)).x
    assert six_decimals(2.324718) == [planner.BEST_FOLDS]
    assert best == pytest.approx(planner.BEST_FOLDS, abs=1e-4)
    assert (planner.rows_needed(0.01, 3), planner.rows_needed(0.05, 3)) == (118_279, 4_732)


@given(st.integers(1, 300), st.integers(1, 400))
def test_growth_sum_counts_dichotomies(rows, h):
    exact = math.log(sum(math.comb(rows, j) for j in range(h + 1)))
    dimension = np.array([float(h)])
    assert capacity.growth_sum(dimension, rows)[0] == pytest.approx(exact)
    assert exact <= capacity.vc_bound(dimension, rows)[0] + 1e-9


def by_adaptive_quadrature(means, deviations, k):
    """(24) in position k's own units, cut wherever another density changes quickly."""
    others = np.arange(len(means)) != k
    centres, widths = (means[others] - means[k]) / deviations[k], deviations[others] / deviations[k]
    cuts = np.unique(np.clip(np.append(centres[:, None] + widths[:, None] * [-7, -2, 0, 2, 7], [-9, 0, 9]), -9, 9))

    def integrand(z):
        return np.exp(-z * z / 2) / np.sqrt(2 * np.pi) * special.ndtr((centres - z) / widths).prod()

    return sum(integrate.quad(integrand, *ends, epsabs=1e-12)[0] for ends in pairwise(cuts))


@given(st.integers(0, 2**32), st.integers(1, 7), st.sampled_from([0, 1, 6]))
def test_probabilities_agree_with_adaptive_quadrature(seed, count, decades):
    rng = np.random.default_rng(seed)
    deviations = 10 ** (-decades * rng.permutation(np.linspace(0, 1, count)))
    means = 5 + rng.standard_normal(count) * rng.choice(deviations)
    chances = minimum.probability_of_minimum(means, deviations)
    assert chances == pytest.approx([by_adaptive_quadrature(means, deviations, k) for k in range(count)], abs=1e-9)
    assert chances.sum() == pytest.approx(1, abs=1e-10)
    k = int(rng.integers(count))
    for delta, local in enumerate(minimum.local_probabilities(means, deviations, k)):
        near = slice(max(0, k - delta), k + delta + 1)
        assert local == pytest.approx(
            by_adaptive_quadrature(means[near], deviations[near], k - near.start), abs=1e-9
        )


def test_a_thousand_equal_positions_share_equally():
    assert minimum.probability_of_minimum(np.ones(1000), np.full(1000, 0.99)) == pytest.approx(1e-3, rel=1e-8)


def test_a_wild_position_takes_nothing():
    chances = minimum.probability_of_minimum(np.array([1, 1, 1e300]), np.array([0.1, 0.1, 5]))
    assert chances == pytest.approx([0.5, 0.5, 0])
