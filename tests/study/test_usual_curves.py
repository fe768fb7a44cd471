"""Under default settings, a laboratory's curve gets the model that its field would hand in."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import curve_fit

import srm_gui
from srm_gui.learning.extension import longer
from srm_gui.learning.families import FAMILIES
from srm_gui.learning.sample import Sample
from srm_gui.report.laboratory.sentences import summary
from srm_gui.study.analysis.choices import settle
from srm_gui.study.data.frames import to_columns
from srm_gui.study.data.table import Table
from srm_gui.study.laboratory.regression import regression_of
from srm_gui.study.setup.settings import Settings

MINUTES = np.arange(0, 65, 5.0)


def noise(size, seed=0):
    return np.random.default_rng(seed).standard_normal(size)


def analysed(**columns):
    return srm_gui.analyze(pd.DataFrame(columns), list(columns)[-1])


def settled(**columns):
    return settle(Table("data", tuple(to_columns(pd.DataFrame(columns)))), Settings())


def test_a_drug_gets_two_exponentials_that_end_at_zero():
    def model(t, a, quick, b, slow):
        return a * np.exp(-quick * t) + b * np.exp(-slow * t)

    hours, truth = np.array([0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 24]), (10, 1.5, 3, 0.12)
    conc = model(hours, *truth) + 0.1 * noise(11)
    result = analysed(time=hours, conc=conc)
    expected = model(np.array([5.0, 100]), *curve_fit(model, hours, conc, truth)[0])
    assert result.predict(pd.DataFrame({"time": [5.0, 100]})) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("plateau", [0, 12])
def test_a_decay_gets_one_term_and_a_plateau_only_if_it_has_one(plateau):
    results = [
        analysed(time=MINUTES, signal=plateau + 90 * np.exp(-0.07 * MINUTES) + noise(13, seed))
        for seed in range(6)
    ]
    found = [(r.fit.family.name, r.size(r.used), r.fit.settings.intercept) for r in results]
    assert found.count(("exponentials", "1", plateau > 0)) >= 5


def test_a_sigmoid_without_a_midpoint_does_not_stand_in_for_a_power():
    speed = np.arange(10, 110, 10.0)
    results = [analysed(speed=speed, drag=0.02 * speed**2 + 3 * noise(10, seed)) for seed in range(6)]
    names = [result.fit.name for result in results]
    assert "sigmoid" not in names and names.count("polynomial") > 3


def test_threshold_cycles_get_a_line_in_the_logarithm_of_the_copies():
    copies = np.repeat(10.0 ** np.arange(1, 7), 3)
    cycles = 38 - 3.32 * np.log10(copies) + 0.15 * noise(18)
    result = analysed(copies=copies, Ct=cycles)
    expected = np.polyval(np.polyfit(np.log(copies), cycles, 1), np.log(333))
    assert result.predict(pd.DataFrame({"copies": [333.0]})) == pytest.approx([expected])
    assert len({fit.name for fit in result.contest.fits}) == len(result.contest.fits)


def test_single_standards_are_weighted_if_their_scatter_grows():
    amounts = np.array([1, 3, 10, 30, 100, 300, 1000.0])

    def weighted(deviations):
        tables = (settled(conc=amounts, area=50 * (amounts + deviations * noise(7, seed))) for seed in range(30))
        return np.mean([choices.settings.weights == "1/x2" for choices in tables])

    assert weighted(0.03 * amounts) > 0.75 and weighted(0.2) < 0.1


def test_the_signal_is_the_target_though_it_comes_first():
    amounts = np.array([0, 1, 2, 5, 10.0])
    choices = settled(Absorbance=0.1 * amounts + 0.004 * noise(5), Concentration=amounts)
    assert (choices.settings.target, choices.design) == ("Absorbance", "standards")


def test_three_levels_are_said_to_leave_the_error_between_them_unmeasured():
    amounts = np.repeat([1, 5, 10.0], 3)
    assert "Three levels" in settled(conc=amounts, area=amounts + 0.05 * noise(9)).warnings[0]


def test_a_lack_of_fit_says_what_larger_sizes_do_about_it():
    x = np.repeat(np.arange(1.0, 9), 3)

    def sentence(y):
        table = pd.DataFrame({"conc": x, "area": y + 0.01 * noise(24)})
        fit = srm_gui.analyze(table, "area", sizes=[1, 2]).fit
        return summary(regression_of(fit, 0), "Calibration")[-1]

    assert "but none with degree 2" in sentence(x - 0.02 * x**2)
    assert "no larger size removes" in sentence(x + 0.1 * (-1) ** x)


def test_a_curve_is_not_extended_beyond_what_its_levels_can_fit():
    x = np.repeat(np.arange(6.0), 4)
    sample, family = Sample.of(x[:, None], np.exp(-x), 0), FAMILIES["exponentials"]
    assert longer(family, sample, np.array([1.0]), 20).tolist() == [1, 2]
    assert longer(family, sample, np.array([1.0, 2]), 20) is None


@pytest.mark.parametrize("rows", [40, 60, 200])
def test_sharp_peaks_in_time_are_curves_and_no_series(rows):
    time = np.linspace(0, 1, rows)
    pair = np.exp(-(((time - 0.25) / 0.04) ** 2)) + 0.6 * np.exp(-(((time - 0.7) / 0.05) ** 2))
    for shape in (1 / (1 + ((time - 0.5) / 0.04) ** 2), np.tanh(30 * (time - 0.5)), pair):
        assert all(settled(time=time, y=shape + 0.02 * noise(rows, seed)).design != "series" for seed in range(5))


def test_a_rare_failure_is_an_outcome_and_no_flag():
    a, b = noise((2, 200))
    assert settled(a=a, b=b, Status=np.where(a + noise(200, 1) > 2, "failed", "ok")).settings.target == "Status"


def test_one_typo_in_the_target_does_not_hide_a_plain_effect():
    x = noise((180, 2))
    y = 4 * x[:, 0] + noise(180, 1)
    y[40] += 55
    assert srm_gui.analyze(x, y, family="ridge").beats_baseline


def test_one_bad_standard_does_not_leave_the_mean_alone():
    amounts = np.array([1, 2, 5, 10, 20, 50.0])
    result = analysed(conc=amounts, area=10 * amounts + noise(6) + 60 * (amounts == 10))
    assert result.beats_baseline and result.predict(pd.DataFrame({"conc": [50.0]})) == pytest.approx(500, rel=0.05)


def test_a_few_standards_of_pure_noise_seldom_beat_the_baseline():
    amounts = np.repeat([1, 2, 5, 10, 20.0], 2)
    assert sum(analysed(conc=amounts, area=5 + noise(10, seed)).beats_baseline for seed in range(20)) <= 2


def test_three_single_standards_are_a_calibration():
    assert settled(conc=[0, 1, 2.5], area=[0.1, 10.2, 24.7]).design == "standards"


@pytest.mark.parametrize(("shift", "inputs"), [(0, ("conc",)), (1, ("Day", "conc"))])
def test_the_days_of_a_calibration_are_no_factor_unless_they_differ(shift, inputs):
    day, amounts = np.repeat([1, 2, 3], 5), np.tile([1, 2, 5, 10, 20.0], 3)
    assert settled(Day=day, conc=amounts, area=amounts + shift * day + 0.1 * noise(15)).settings.inputs == inputs


def test_deaths_by_dose_get_a_logit_in_its_logarithm():
    dose = np.repeat(2.0 ** np.arange(8), 40)
    dead = np.random.default_rng(0).random(320) < dose**1.5 / (dose**1.5 + 40)
    result = analysed(dose=dose, dead=np.where(dead, "yes", "no"))
    assert result.fit.settings.log_inputs == ("dose",)


@pytest.mark.parametrize("form", ["%b", "%m"])
def test_a_date_stays_an_input_beside_its_month(form):
    dates, steps = pd.date_range("2012-01-01", periods=96, freq="MS"), np.arange(96)
    month = dates.strftime(form) if form == "%b" else dates.month
    result = analysed(Date=dates, Month=month, Demand=2 * steps + 30 * np.sin(steps * np.pi / 6) + 5 * noise(96))
    assert result.fit.scheme == "forward" and result.fit.settings.inputs == ("Date", "Month")
    assert result.beats_baseline
