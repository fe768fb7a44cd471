import numpy as np
import pytest
import scipy

from srm_gui.learning.linear.basis import Columns
from srm_gui.learning.linear.categories import pair_products, without_zeros
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.sample import Sample


def test_sparse_moments_are_those_of_the_rows():
    rng, rows = np.random.default_rng(0), 200
    numbers = np.column_stack([1e6 + rng.random(rows), np.full(rows, 0.1), np.zeros(rows)])
    always, with_one_unseen = np.ones((rows, 1)), np.eye(9)[rng.integers(0, 8, rows)]
    x, source = np.hstack([numbers, always, with_one_unseen]), np.minimum(np.arange(13), 4)
    sample = Sample(x, rng.integers(0, 3, rows), 3, source, source >= 3, weights=rng.uniform(0.1, 5, rows))
    basis = Columns.learn(sample, 13)
    sparse, dense = Moments.of_categories(basis, sample), Moments.of_rows(basis, sample)
    for name in ("centre", "scale", "level", "variance", "cross", "gram"):
        assert getattr(sparse, name) == pytest.approx(getattr(dense, name), abs=1e-8), name
    terms, offsets = sparse.sparse
    assert terms.toarray().T + offsets == pytest.approx(dense.unweighted(dense.rows), abs=1e-7)


def test_products_of_pairs_sum_to_the_gram_matrix():
    rng = np.random.default_rng(0)
    terms, weights = rng.standard_normal((7, 40)) * (rng.random((7, 40)) < 0.25), rng.random(40)
    found = pair_products(scipy.sparse.csr_array(terms)) @ weights
    assert found.reshape(7, 7) == pytest.approx(terms * weights @ terms.T)


def test_a_table_without_its_zeros_is_the_same_table():
    x = np.asfortranarray([[0, 0, 0, 9], [0, np.nan, 2, 9], [0, 0, 0, 9], [1, 0, 0, 9], [0, 0, 0, 9]])[:, :3]
    np.testing.assert_array_equal(without_zeros(x).toarray(), x)
