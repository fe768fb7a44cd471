"""Treating spectra, and the errors that are quoted for them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import savgol_filter
from scipy.stats import zscore

import srm_gui
from srm_gui.errors import InputError
from srm_gui.learning.preparation.spectra import spectral_steps
from srm_gui.learning.preparation.step import prepare_inputs
from srm_gui.study.analyse import analyse
from srm_gui.study.data.frames import to_columns
from srm_gui.study.data.table import Table
from srm_gui.study.laboratory import simulated, spectra
from srm_gui.study.setup.settings import Settings

WAVELENGTHS = np.arange(900.0, 1020, 2)
SPECTRA = np.random.default_rng(0).normal(size=(4, len(WAVELENGTHS))).cumsum(axis=1)


def treat(names, x=SPECTRA, wavelengths=WAVELENGTHS):
    return prepare_inputs(spectral_steps(names, wavelengths), x)


@pytest.mark.parametrize("order", [1, 2])
def test_the_treatments_are_those_of_scipy(order):
    expected = savgol_filter(zscore(SPECTRA, axis=1, ddof=1), 11, 2, deriv=order, delta=2)
    assert treat((f"derivative-{order}", "snv")) == pytest.approx(expected)


@given(st.floats(-50, 50), st.floats(0.01, 100))
def test_snv_removes_offset_and_scatter(offset, gain):
    assert treat(("snv",), offset + gain * SPECTRA) == pytest.approx(treat(("snv",)), abs=1e-8)


def test_wavelengths_may_be_uneven_and_in_any_order_beside_other_inputs():
    wavelengths = np.append(np.random.default_rng(1).uniform(400, 700, 30), np.nan)
    treated = treat(("derivative-1",), np.nan_to_num(wavelengths**2, nan=7)[None], wavelengths)
    assert treated[0] == pytest.approx(np.nan_to_num(2 * wavelengths, nan=7))


def test_a_table_without_a_spectrum_cannot_be_treated():
    with pytest.raises(InputError, match="wavelengths"):
        spectral_steps(("snv",), None)


def test_the_errors_on_gasoline_are_those_of_r(public_data):
    train, test = (pd.read_csv(public_data / "published" / f"gasoline-{n}.csv") for n in ("calibration", "test"))
    fit = srm_gui.analyze(train, target="octane", family="pls", sizes=[1, 2, 3, 4], cv="loo").fit
    table = Table("test", tuple(to_columns(test)))
    held_out = [spectra.cross_validation(fit, index).rmse for index in range(4)]
    tested = [spectra.prediction(fit, index, table) for index in range(4)]
    assert held_out == pytest.approx([1.356951, 0.296620, 0.252408, 0.247578], abs=1e-6)
    assert [own.rmse for own in tested] == pytest.approx([1.169597, 0.244483, 0.234108, 0.328684], abs=1e-6)
    assert tested[2].bias ** 2 + 0.9 * tested[2].standard_error ** 2 == pytest.approx(0.234108**2, rel=1e-5)


def test_the_coefficients_give_the_predictions_from_the_treated_spectra():
    fit = analyse(simulated.spectra(), Settings(family="pls", sizes=(3,), spectra="snv")).fit
    treated = spectra.treated(fit, np.arange(fit.rows))
    sums = treated.x[:, treated.columns] @ spectra.coefficients(fit, 0, treated)[:, 0]
    assert np.ptp(sums - spectra.calibration(fit, 0).predicted) < 1e-9
