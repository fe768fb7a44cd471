"""Published answers, on public data."""

import re

import numpy as np
import pytest

import srm_gui

BOOK = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321, 18.97864, 18.83305, 18.96115, 19.06863, 19.49093]


@pytest.mark.parametrize("name", ["Auto.csv", "Auto_original.csv", "Auto.data"])
def test_auto_leave_one_out(public_data, name):
    auto = srm_gui.read_table(public_data / "published" / name)
    found = srm_gui.analyze(auto[["horsepower"]], auto["mpg"], sizes=range(1, 11), cv="loo").to_dict()
    assert (found["rows"], np.round(found["cv_risk"], 5).tolist()) == (392, BOOK)


@pytest.mark.parametrize("name", ["Filip", "Pontius", "Longley", "Wampler1", "Wampler3"])
def test_nist_certified_fits(public_data, name):
    path = public_data / "published" / f"{name}.dat"
    certified = [float(value) for value in re.findall(r"^\s+B\d+\s+(\S+)", path.read_text(), re.M)]
    deviation = float(re.search(r"Residual\s+Standard Deviation\s+(\S+)", path.read_text())[1])
    data, size = np.loadtxt(path, skiprows=60), len(certified) - 1
    family = "columns" if name == "Longley" else "polynomial"
    result = srm_gui.analyze(data[:, 1:], data[:, 0], family=family, sizes=[size])
    found = np.sqrt(result.fit.empirical_risk[0] * len(data) / (len(data) - size - 1))
    assert found == pytest.approx(deviation, rel=1e-9, abs=0 if deviation else 1e-8)
    assert result.fit.models.formula(1).values[:, 0] == pytest.approx(certified, rel=1e-7, abs=0)


def test_an_exact_fit_chooses_the_simplest_exact_model(public_data):
    data = np.loadtxt(public_data / "published" / "Wampler1.dat", skiprows=60)
    selected = srm_gui.analyze(data[:, 1], data[:, 0], sizes=range(1, 10)).selected
    assert {selected[rule] for rule in ("recommended", "cv", "one_se", "aicc", "bic", "practical")} == {5}


def test_saheart_logistic_coefficients(public_data):
    heart = srm_gui.read_table(public_data / "published" / "SAheart.data")
    result = srm_gui.analyze(
        heart[["tobacco", "ldl", "famhist", "age"]], heart["chd"], family="columns", sizes=[4]
    )
    assert result.fit.models.formula(1).values[:, 0] == pytest.approx(
        [-4.204, 0.081, 0.168, 0.924, 0.044], abs=6e-4
    )
    assert "row.names" not in srm_gui.analyze(heart, "chd", family="ridge").to_dict()["inputs"]


def test_wage_sums_of_squares_and_traps(public_data):
    wage = srm_gui.read_table(public_data / "tables" / "Wage.csv")
    risks = srm_gui.analyze(wage[["age"]], wage["wage"], sizes="1:5").fit.empirical_risk
    assert np.round(risks * len(wage)).tolist() == [5022216, 4793430, 4777674, 4771604, 4770322]
    found = srm_gui.analyze(wage, "wage", family="ridge").to_dict()
    assert {"logwage", "region"}.isdisjoint(found["inputs"]) and "education" in found["inputs"]
    assert "logwage (it gives the target away)" in found["notes"][0]
    assert "“logwage” alone" in srm_gui.analyze(wage, "wage", inputs=["age", "logwage"], family="ridge").notes[0]


def test_sorted_rows_and_row_numbers_do_no_harm(public_data):
    found = srm_gui.analyze(srm_gui.read_table(public_data / "tables" / "mcycle.csv"), "accel").to_dict()
    assert found["inputs"] == ["times"]
    assert found["sizes"][found["selected"]["cv"] - 1] >= 6


def test_repeated_wines_do_not_flatter_one_neighbour(public_data):
    wine = srm_gui.read_table(public_data / "tables" / "winequality-red.csv")
    found = srm_gui.analyze(wine, "quality", family="knn", sizes=[1]).to_dict()
    assert found["cv_risk"][0] == pytest.approx(0.737, abs=0.06)
    assert any("240 of the rows" in note for note in found["notes"])


def test_an_exactly_dependent_column_adds_nothing(public_data):
    energy = srm_gui.read_table(public_data / "tables" / "ENB2012_data.xlsx")
    cv = srm_gui.analyze(energy.iloc[:, :8], energy["Y1"], family="columns", sizes="1:8").to_dict()["cv_risk"]
    assert cv[3] == pytest.approx(cv[2], rel=1e-9) and cv[4] < cv[3]


def test_hulls_are_kept_whole(public_data):
    yacht = srm_gui.read_table(public_data / "tables" / "yacht_hydrodynamics.data")
    hulls = np.arange(308) // 14
    found = srm_gui.analyze(yacht.iloc[:, 5:6], yacht.iloc[:, 6], group=hulls, folds=30).to_dict()
    assert (found["cv"], found["folds"]) == ("grouped", 22)
