"""Partial least squares, against R's published figures and scikit-learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.cross_decomposition import PLSRegression

from srm_gui.learning.families.pls import PartialLeastSquares
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import leave_one_out
from tests.samples import wavy

R_LEFT_OUT = [1.356951, 0.296620, 0.252408, 0.247578, 0.239794, 0.231881, 0.238600, 0.231576, 0.244934, 0.267289]
R_TESTED = [1.169597, 0.244483, 0.234108, 0.328684]


def gasoline(path):
    table = pd.read_csv(path)
    x = table.filter(regex=r"\d").to_numpy()
    return replace(Sample.of(x, table["octane"].to_numpy()), wavelengths=np.linspace(900, 1700, 401))


def test_gasoline_agrees_with_r(public_data):
    train, test = (gasoline(public_data / "published" / f"gasoline-{n}.csv") for n in ("calibration", "test"))
    fitter = PartialLeastSquares().fold_fitter(train, np.arange(1.0, 11), leave_one_out(train.rows))
    tested = fitter.full().outputs(test.x)[:, :4, 0] - test.y[:, None]
    left_out = [fitter.fold(row).outputs(train.x[[row]]).ravel() - train.y[row] for row in range(train.rows)]
    assert np.mean(np.square(left_out), axis=0) ** 0.5 == pytest.approx(R_LEFT_OUT, abs=1e-6)
    assert np.mean(tested**2, axis=0) ** 0.5 == pytest.approx(R_TESTED, abs=1e-6)


@pytest.mark.parametrize("spectrum", [False, True])
@pytest.mark.parametrize("inputs", [8, 90])
def test_slopes_and_scores_agree_with_scikit_learn(inputs, spectrum):
    x, y = wavy(60, inputs)
    x *= np.linspace(1, 5, inputs)
    sample = replace(Sample.of(x, y), wavelengths=np.arange(inputs) * 1.0 if spectrum else None)
    path, theirs = PartialLeastSquares().fit(sample, np.array([1.0, 4])), PLSRegression(4, scale=not spectrum)
    scores = theirs.fit(x, y).x_scores_
    assert path.slopes[:, 1, 0] == pytest.approx(theirs.coef_.ravel())
    assert np.abs(path.scores(x)) == pytest.approx(np.abs(scores / scores.std(axis=0)))


def test_components_of_classes_are_those_of_their_indicator_columns():
    x, labels = wavy(90, 7, "three classes")
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    sample = Sample.of(x, np.unique(labels, return_inverse=True)[1], 3)
    scores = PLSRegression(3, scale=False, tol=1e-20, max_iter=5000).fit(x, sample.targets).x_scores_
    found = PartialLeastSquares().fit(sample, np.array([3.0])).scores(x)
    assert np.abs(found) == pytest.approx(np.abs(scores / scores.std(axis=0)), abs=1e-6)


def test_components_past_the_rank_add_nothing():
    x, y = wavy(40, 2)
    x = np.column_stack([x, x.sum(axis=1), np.ones(40)])
    outputs = PartialLeastSquares().fit(Sample.of(x, y), np.array([2.0, 4])).outputs(x + np.arange(4))
    assert outputs[:, 1] == pytest.approx(outputs[:, 0])
