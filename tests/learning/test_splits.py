import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from srm_gui.learning import splits
from srm_gui.learning.copies import find_copies
from srm_gui.learning.sample import Sample
from tests.samples import wavy

SEEDS = st.integers(0, 2**32)


@given(SEEDS, st.integers(2, 9), st.integers(1, 3), st.booleans())
def test_k_fold_tests_each_row_once_and_splits_no_unit(seed, folds, repeats, by_size):
    rng = np.random.default_rng(seed)
    units = rng.permutation(np.append(np.arange(12), rng.integers(0, 12, 50)))
    made = splits.k_fold(splits.Shuffler(62, rng, units), folds, repeats, by_size=by_size)
    assert (np.bincount(np.concatenate([made.test(j) for j in range(len(made))])) == repeats).all()
    assert all(set(units[made.train(j)]).isdisjoint(units[made.test(j)]) for j in range(len(made)))


@given(SEEDS, st.integers(2, 9))
def test_stratified_folds_share_each_class_evenly(seed, folds):
    rng = np.random.default_rng(seed)
    classes = rng.choice(3, 90, p=[0.8, 0.15, 0.05])
    shuffler = splits.Shuffler(90, rng, strata=classes)
    for made in (splits.k_fold(shuffler, folds, 1), splits.independent(shuffler, 1 / folds, folds)):
        counts = np.array([np.bincount(classes[made.test(j)], minlength=3) for j in range(folds)])
        assert np.ptp(counts, axis=0).max() <= 1


def test_the_papers_splits_are_independent():
    made = splits.independent(splits.Shuffler(250, np.random.default_rng(0)), 0.1, 10)
    assert {len(made.test(j)) for j in range(10)} == {25}
    assert np.bincount(np.concatenate(made.pieces)).max() > 1


@given(SEEDS, st.integers(2, 7))
def test_forward_trains_on_the_past_only(seed, folds):
    rng = np.random.default_rng(seed)
    times = rng.permutation(np.append(np.arange(8), rng.choice([0, 3, 7], 40)))
    made = splits.forward(times, folds)
    for j in range(folds):
        assert made.train(j).tolist() == np.flatnonzero(times < times[made.test(j)].min()).tolist()
        assert made.first().train(0).tolist() == made.train(0).tolist()


@given(SEEDS, st.integers(2, 8))
def test_blocks_are_unbroken_and_split_no_moment(seed, folds):
    rng = np.random.default_rng(seed)
    times = rng.permutation(np.append(np.arange(8), rng.choice([0, 3, 7], 40)))
    made = splits.blocked(times, folds)
    assert sorted(np.concatenate(made.pieces)) == list(range(48))
    for j in range(folds):
        tested, trained = times[made.test(j)], times[made.train(j)]
        assert ((trained < tested.min()) | (trained > tested.max())).all()
        assert len(tested) + len(trained) == 48


@given(SEEDS, st.integers(4, 15), st.integers(2, 10))
def test_each_inner_level_is_tested_once_from_both_sides(seed, levels, folds):
    level = np.random.default_rng(seed).permutation(np.repeat(np.arange(levels), 3))
    made = splits.inner_levels(level, min(folds, levels - 2))
    tested = [set(level[made.test(j)]) for j in range(len(made))]
    assert sorted(own for fold in tested for own in fold) == list(range(1, levels - 1))
    for j, fold in enumerate(tested):
        trained = set(level[made.train(j)])
        assert trained == set(range(levels)) - fold
        assert all({own - 1, own + 1} <= trained for own in fold)


def test_copies_are_found_but_coincidences_are_not():
    x, y = wavy(50)
    rows = np.append(np.arange(50), [7, 7, 31])
    assert find_copies(Sample.of(x[rows], y[rows])).tolist() == rows.tolist()
    assert find_copies(Sample.of(x, y)) is None
    assert find_copies(Sample.of(np.round(x[:, :1] * 4), (y > 1) * 1, 2)) is None
