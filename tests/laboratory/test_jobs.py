"""Each job under default settings, from its table to what is said and drawn."""

import re
from functools import cache

import numpy as np
import pytest

import srm_gui
from srm_gui.files.reading import read
from srm_gui.report import laboratory
from srm_gui.report.content import Sheet
from srm_gui.study.analyse import analyse
from srm_gui.study.data.table import Column, Table
from srm_gui.study.examples import EXAMPLES
from srm_gui.study.laboratory import simulated
from srm_gui.study.setup.settings import Settings
from tests.samples import wavy


@cache
def example(name):
    return analyse(getattr(simulated, name)(), Settings())


def sheets(result):
    parts = laboratory.parts(result, result.used)
    return {part.title: part for part in parts if isinstance(part, Sheet)}


def intervals(result):
    said = " ".join(laboratory.summary(result, result.used))
    return [(float(low), float(high)) for low, high in re.findall(r"95%: ([\d.]+) to ([\d.]+)", said)]


@pytest.mark.parametrize(
    ("name", "title", "figures"),
    [
        ("calibration", "Calibration", ["curve"]),
        ("assay", "Assay", ["curve"]),
        ("elimination", "Kinetics", ["curve"]),
        ("spectra", "Spectra", ["spectra", "scores", "coefficients"]),
        ("design", "Surface", ["contours"]),
    ],
)
def test_each_example_is_taken_for_its_job(name, title, figures):
    result = example(name)
    assert laboratory.title(result) == title
    assert [draw().key for draw in laboratory.figures(result, result.used).values()] == figures
    for k in result.positions:
        assert all(part.texts() for part in laboratory.parts(result, k) if isinstance(part, Sheet))


@pytest.mark.parametrize(("name", "truths"), [("calibration", [2.4, 47, 620]), ("assay", [12, 85, 410])])
def test_unknowns_among_the_standards_are_solved(name, truths):
    rows = sheets(example(name))["Unknowns"].rows
    assert all(row[4] < truth < row[5] for row, truth in zip(rows, truths, strict=False))
    assert all(np.isnan(row[3]) and "above the highest" in row[6] for row in rows[3:])


@pytest.mark.parametrize(("name", "truths"), [("assay", [120]), ("elimination", [0.6, 7]), ("design", [88])])
def test_the_verdict_holds_the_truth_of_the_example(name, truths):
    assert all(low <= truth <= high for (low, high), truth in zip(intervals(example(name)), truths, strict=True))


@pytest.mark.parametrize("name", ["standards.csv", "standards-wide.csv"])
def test_the_reference_standards_get_the_weighted_line(public_data, name):
    result = analyse(read(public_data / "cases" / name).table, Settings())
    assert laboratory.summary(result, result.used)[0] == "y = 5.281 + 2.965·x, weighted by 1/x²."
    signals = Table("signals", (Column("Area", "number", np.array([40, 9000, 12.0])),))
    solved = laboratory.unknowns(result, result.used, signals)
    assert solved["estimate"].values[:2] == pytest.approx([11.7094, 3033.58], rel=1e-5)
    assert solved["note"].labels == ("below the limit of quantification",)


def test_a_plateau_that_was_not_reached_gives_no_ec50():
    doses = np.repeat(np.geomspace(1, 100, 7), 2)
    result = srm_gui.analyze(doses, doses + np.random.default_rng(0).normal(0, 1, 14), family="sigmoid", sizes=[4])
    assert re.search("not determined|outside the measured range", laboratory.summary(result, 1)[0])


def test_a_dose_response_has_no_recoveries_and_an_assay_its_working_range():
    doses = np.repeat(10.0 ** np.arange(-3, 6), 3)
    y = 5 + 90 / (1 + doses / 10) + np.tile([-0.5, 0, 0.5], 9)
    said = {
        name: laboratory.summary(
            srm_gui.analyze({name: doses, "y": y}, target="y", family="sigmoid", sizes=[4]), 1
        )
        for name in ("Inhibitor (nM)", "Standard (nM)")
    }
    assert len(said["Inhibitor (nM)"]) == 1
    assert re.match(
        r"The standards read back within 20% only from (0.1|1) to (100|1,000) nM", said["Standard (nM)"][1]
    )


def test_an_excluded_standard_is_drawn_but_not_fitted():
    result = analyse(simulated.calibration(), Settings(family="polynomial", sizes=(1,), exclude=(5,)))
    drawn = {own.name: own.rows for own in laboratory.figures(result, 1)["curve"]().panels[0].series}
    assert drawn["Excluded"].tolist() == [4]
    assert drawn["Standards"].tolist() == [row for row in range(21) if row != 4]


def test_other_data_call_for_none_of_it():
    result = srm_gui.analyze(*wavy(), family="polynomial")
    assert not any([laboratory.title(result), laboratory.takes_unknowns(result), laboratory.parts(result, 1)])


def test_the_first_example_is_a_typical_sample():
    result = analyse(EXAMPLES[0].load(), EXAMPLES[0].settings)
    choices = [result.recommended, result.selected["cv"], result.fit.true_risk.argmin() + 1]
    assert np.ptp(choices) <= 1
