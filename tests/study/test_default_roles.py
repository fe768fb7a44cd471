import numpy as np
import pandas as pd
import pytest

import srm_gui
from tests.samples import mixed, wavy

X, Y = wavy(60, 2)


def test_safe_default_inputs():
    frame = mixed().assign(
        Nr=range(1, 91), site="A", sample_id=np.arange(90) * 7, note=[f"note {i}" for i in range(90)]
    )
    frame["sparse"] = np.where(np.arange(90) % 15, np.nan, np.arange(90) ** 1.5)
    frame["copy"] = frame["p<n"] * 2.54 + 1
    found = srm_gui.analyze(frame, "p<n").to_dict()
    assert (found["inputs"], found["rows"]) == (["stężenie <mg/l>", "θ & φ", "=batch"], 90)
    assert any("sparse (93% empty)" in note for note in found["notes"])
    assert srm_gui.analyze(frame, "P<N", inputs=["nr", "day"]).to_dict()["inputs"] == ["Nr", "day"]


def test_a_strong_honest_input_is_kept():
    dose = np.linspace(1, 20, 30)
    frame = pd.DataFrame({"dose": dose, "room": np.sin(dose * 9), "signal": 3 * dose + 0.01 * np.cos(dose * 7)})
    assert srm_gui.analyze(frame, "signal").to_dict()["inputs"] == ["dose", "room"]


def test_a_table_entered_twice_validates_as_if_once():
    once = srm_gui.analyze(X, Y, sizes="1:4").to_dict()
    twice = srm_gui.analyze(np.vstack([X, X]), np.append(Y, Y), sizes="1:4").to_dict()
    assert twice["cv_risk"] == pytest.approx(once["cv_risk"])


def test_a_group_or_a_time_sets_the_scheme():
    frame = mixed()
    assert srm_gui.analyze(frame, "p<n", group="=batch").to_dict()["cv"] == "grouped"
    forward, shuffled = (
        srm_gui.analyze(f, "p<n", time="day").to_dict() for f in (frame, frame.sample(frac=1, random_state=0))
    )
    assert forward["cv"] == "forward" and shuffled["cv_risk"] == pytest.approx(forward["cv_risk"])


def test_a_repeating_identifier_becomes_the_group():
    rng = np.random.default_rng(0)
    subject = np.repeat(np.arange(20), 6)
    frame = pd.DataFrame({"subject_id": subject, "x": subject + rng.normal(0, 0.01, 120)})
    frame["y"] = rng.normal(size=20)[subject] + rng.normal(0, 0.01, 120)
    safe, split = (srm_gui.analyze(frame, "y", family="knn", cv=cv).to_dict() for cv in (None, "k-fold"))
    assert safe["cv"] == "grouped" and min(safe["cv_risk"]) > 100 * min(split["cv_risk"])


@pytest.mark.parametrize("name", ["depth", "pH", "Carbon number", "Year", "Reynolds number", "true_y", "load [N]"])
def test_inputs_that_only_resemble_counters_or_giveaways_are_kept(name):
    x = np.arange(1.0, 31) * (113 if name in ("Reynolds number", "true_y") else 1)
    frame = pd.DataFrame({name: x, "other": np.sin(x * 7), "y": x**2})
    assert srm_gui.analyze(frame, "y").to_dict()["inputs"] == [name, "other"]


def test_a_few_standards_need_no_settings():
    dose = np.array([0.0, 1, 2, 5, 10])
    found = srm_gui.analyze(
        dose, 0.1 + 0.5 * dose + np.array([1, -2, 1, 2, -1]) / 100, family="polynomial"
    ).to_dict()
    assert (found["cv"], found["folds"], found["sizes"]) == ("levels", 3, [0, 1, 2])
    assert found["selected"]["recommended"] == 2
    assert srm_gui.analyze(np.arange(40) % 3, Y[:40], family="polynomial").to_dict()["sizes"] == [0, 1, 2]


@pytest.mark.parametrize("name", ["Sample", "Sample No.", "specimen_name", "SampleID"])
def test_replicates_of_a_sample_stay_together_despite_a_gap(name):
    frame = pd.DataFrame({name: [f"S{at // 3}" for at in range(60)], "x": X[:, 0], "y": Y})
    frame.loc[4, name] = None
    found = srm_gui.analyze(frame, "y").to_dict()
    assert (found["cv"], found["inputs"], found["rows"]) == ("grouped", ["x"], 59)


@pytest.mark.parametrize(
    ("last", "cells", "target"),
    [
        ("Comment", ["rerun"] + [None] * 59, "Yield"),
        ("Notes", ["ok", "cloudy"] * 30, "Yield"),
        ("Measured", pd.date_range("2024-01-01", periods=60), "Yield"),
        ("name", [f"car {at}" for at in range(60)], "Dose"),
    ],
)
def test_the_default_target(last, cells, target):
    frame = pd.DataFrame({"Dose": X[:, 0], "Temp": X[:, 1], "Yield": Y, last: cells})
    found = srm_gui.analyze(frame, target=None).to_dict()
    assert found["target"] == target and last not in found["inputs"]


def test_a_count_in_no_order_is_an_input_unless_it_is_named_as_a_counter():
    order = np.random.default_rng(0).permutation(60)
    frame = pd.DataFrame({"Unnamed: 0": order[::-1], "experience": order, "y": Y})
    assert srm_gui.analyze(frame, "y").to_dict()["inputs"] == ["experience"]
