"""The fast route equals direct refits."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import srm_gui
from srm_gui import work
from tests.samples import splits_of, wavy


def direct(x, y, new):
    """Least squares by the SVD: of minimum norm in standardised columns, with a free intercept."""
    centre, scale = x.mean(axis=0), np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    slopes = np.linalg.lstsq((x - centre) / scale, y - y.mean(), rcond=1e-10)[0]
    return y.mean() + (new - centre) / scale @ slopes


def refits(x, y, sizes, splits):
    return [[np.mean((direct(x[a, :k], y[a], x[b, :k]) - y[b]) ** 2) for k in sizes] for a, b in splits]


@st.composite
def designs(draw, rows):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    x = rng.standard_normal((draw(rows), draw(st.integers(1, 24))))
    for column in rng.choice(x.shape[1], draw(st.integers(0, 4))):
        x[:, column] = {
            "dependent": x[:, :column] @ rng.integers(-2, 3, column),
            "constant": 0.1,
            "rare": np.arange(len(x)) == rng.integers(len(x)),
            "correlated": x[:, 0] + 1e-3 * x[:, column],
        }[draw(st.sampled_from(["dependent", "constant", "rare", "correlated"]))]
    y = x[:, 0] + rng.standard_normal(len(x))
    return x * 10.0 ** rng.integers(-6, 7, x.shape[1]), y


@given(designs(st.integers(8, 60) | st.integers(800, 1200)), st.integers(2, 5))
def test_folds_equal_refits(design, folds):
    (x, y), sizes = design, range(design[0].shape[1] + 1)
    splits = splits_of(len(y), folds)
    result = srm_gui.analyze(x, y, family="columns", sizes=sizes, cv=splits)
    assert result.fit.fold_risks == pytest.approx(np.array(refits(x, y, sizes, splits)), rel=1e-7)
    assert result.predict(x[:5] * 1.5, k=len(sizes)) == pytest.approx(
        direct(x, y, x[:5] * 1.5), rel=1e-6, abs=1e-7
    )


@given(designs(st.integers(6, 30)))
def test_leave_one_out_equals_refits(design):
    (x, y), sizes = design, range(0, design[0].shape[1] + 1, 3)
    result = srm_gui.analyze(x, y, family="columns", sizes=sizes, cv="loo")
    splits = [(np.delete(np.arange(len(y)), row), [row]) for row in range(len(y))]
    assert result.fit.fold_risks == pytest.approx(np.array(refits(x, y, sizes, splits)), rel=1e-6, abs=1e-12)


def test_splits_that_leave_rows_unused():
    x, y = wavy(900, 5)
    splits = [(np.arange(0, 300), np.arange(300, 400)), (np.arange(100, 700), np.arange(0, 50))]
    result = srm_gui.analyze(x, y, family="columns", cv=splits)
    assert result.fit.fold_risks == pytest.approx(np.array(refits(x, y, range(6), splits)), rel=1e-9)


def test_a_tall_ill_conditioned_gaussian_basis():
    source = srm_gui.Simulation(rows=4000)
    result = srm_gui.analyze(source, sizes=[20, 150, 300], cv=(splits := splits_of(4000, 3)), clip=())
    *inputs, y = (column.values for column in source.draw().columns)
    basis, x = result.fit.models.path.basis, np.column_stack(inputs)
    design = np.exp(-((x[:, None] - basis.centres) ** 2).sum(axis=2) / (2 * basis.widths**2))
    assert result.fit.fold_risks == pytest.approx(np.array(refits(design, y, [20, 150, 300], splits)), rel=1e-8)


def test_the_number_of_cores_changes_no_digit(monkeypatch):
    x, y = wavy(20_000, 30)
    both = srm_gui.analyze(x, y, family="columns").to_dict()
    monkeypatch.setattr(work, "cores", lambda: 1)
    assert srm_gui.analyze(x, y, family="columns").to_dict() == both
