"""The verdict, the methods and the numbers say what is so."""

import doctest
import gc
import re
import shlex
import weakref

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import srm_gui
from srm_gui import api, keywords
from srm_gui.cli import main
from srm_gui.files.reading import read
from srm_gui.report import document, methods, numbers
from srm_gui.report.command import commands
from srm_gui.report.content import Sheet, Text
from srm_gui.report.spreadsheet_formula import spreadsheet_formula
from srm_gui.report.verdict import verdict
from srm_gui.study import result as results
from srm_gui.study.analyse import analyse
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.table import ReadOptions
from srm_gui.study.project import Project, ReportOptions
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import Settings
from tests.samples import mixed, wavy


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (6070.4, 3, "6,070"),
        (1023049.0, 4, "1,023,000"),
        (8.095537e7, 4, "80,960,000"),
        (0.00017, 4, "0.00017"),
        (2.4999, 3, "2.50"),
        (5, 4, "5"),
        (-999.96, 4, "−1,000"),
        (4.7e13, 3, "4.7×10¹³"),
        (6.04e-15, 2, "6.0×10⁻¹⁵"),
        (0, 4, "0"),
        (np.inf, 4, "–"),
    ],
)
def test_numbers_as_people_write_them(value, digits, text):
    assert numbers.number(value, digits) == text


@given(st.floats(-1e300, 1e300), st.integers(2, 8))
def test_a_written_number_reads_back_to_its_digits(value, digits):
    plain = numbers.number(value, digits).replace("×10", "e").replace(",", "")
    plain = plain.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    assert float(plain) == pytest.approx(value, rel=0.51 * 10.0 ** (1 - digits), abs=1e-300)


def words(project):
    blocks = document.report(project)
    cells = [cell for block in blocks if isinstance(block, Sheet) for row in block.texts() for cell in row]
    return " ".join([block.text for block in blocks if isinstance(block, Text)] + cells)


def test_the_analysts_choice_is_reported_and_predicts():
    source = srm_gui.Simulation("cubic", 100)
    result = srm_gui.analyze(source, sizes=range(6), use=2)
    said, text = verdict(result), words(Project(source, result.settings, result))
    assert "a straight line" in said.headline and "degree 3" in said.aside
    assert "recommended a polynomial of degree 3; we used a straight line" in text
    assert result.predict([0.1, 0.9]) == pytest.approx(result.predict([0.1, 0.9], k=2))
    assert result.to_dict()["selected"]["used"] == 2 and result.risk_interval[0] > result.fit.cv_risk[3]
    assert srm_gui.analyze(source, sizes=range(6), use="BIC").used == result.selected["bic"]


def test_a_choice_that_is_not_cross_validations_is_explained():
    explained = 0
    for sample in range(25):
        result = srm_gui.analyze(srm_gui.Simulation("sine", 30, 0.4, sample=sample))
        evidence, least = verdict(result).evidence, result.selected["cv"]
        assert numbers.number(result.fit.cv_risk[result.recommended - 1]) in evidence
        assert (" because " in evidence) == (least != result.recommended)
        assert ("sizes, C_k is least with" in evidence) == (least == result.recommended)
        explained += least != result.recommended
    assert explained


def test_the_end_of_a_structure_is_named_even_where_it_cannot_be_extended():
    x, y = wavy(100, 2)
    result = srm_gui.analyze(x, y + 5 * x[:, 1], family="columns")
    assert result.recommended == 3 and "still falling" in verdict(result).edge
    assert verdict(srm_gui.analyze(srm_gui.Simulation("cubic", 100), sizes=range(8))).edge == ""


def test_a_default_structure_extends_itself_while_its_risk_falls():
    x = np.random.default_rng(0).random(600)
    result = srm_gui.analyze(x, np.sin(30 * x) + 0.02 * np.sin(977 * x), family="polynomial")
    assert result.sizes[-1] > 16 and result.fit.cv_risk.min() < 0.001


def test_a_season_that_the_model_leaves_out_is_named():
    rng, t = np.random.default_rng(0), np.arange(96.0)

    def warnings(y):
        return " ".join(srm_gui.analyze({"t": t, "y": y}, "y", time="t", family="polynomial").fit.warnings)

    assert "every 12 rows" in warnings(t + 30 * np.sin(t * np.pi / 6) + 7 * rng.standard_normal(96))
    assert not any("cycle" in warnings(rng.standard_normal(96).cumsum()) for _ in range(10))


def test_a_result_that_has_been_described_is_freed_without_the_collector():
    result = srm_gui.analyze(*wavy(60, 2))
    verdict(result)
    fit = weakref.ref(result.fit)
    gc.disable()
    try:
        del result
        assert fit() is None
    finally:
        gc.enable()


def test_noise_gets_no_model():
    rng = np.random.default_rng(0)
    said = verdict(srm_gui.analyze(rng.random((100, 20)), rng.standard_normal(100)))
    assert said.headline.startswith("Nothing beats the baseline") and "R²" not in said.facts[1].detail


def test_the_method_takes_three_sentences_and_names_what_was_done():
    result = srm_gui.analyze(mixed(), "p<n", weights="1/y", loss="absolute", exclude=[5], family="ridge")
    text = methods.paragraph(result)
    assert len(re.findall(r"\.(?: [A-Z]|$)", text)) == 3
    assert all(part in text for part in ("89 rows", "weighted by 1/y", "absolute error", "filled", "10-fold"))


@pytest.mark.usefixtures("qapp")
def test_a_report_has_the_ticked_sections_and_no_raw_numbers():
    result = srm_gui.analyze(mixed().assign(y=lambda f: f.pop("p<n") * 1e6), "y", family="polynomial")
    project = Project(result.fit.source, result.settings, result, report=ReportOptions("T", "Ann", "Run 7"))
    text = re.sub(r"[0-9a-f]{64}", "", words(project))
    assert "Ann" in text and "Run 7" in text and not re.search(r"\de[+-]\d|\d{7}", text)
    ticked = Project(result.fit.source, result.settings, result, report=ReportOptions(sections="methods"))
    assert [b.text for b in document.report(ticked) if getattr(b, "style", "") == "heading"] == ["Methods"]


@pytest.mark.parametrize("name", ["Peak area, %", "$(cost) `x`"])
def test_the_command_gives_the_result_again(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"subject_id": np.arange(120) // 4, "x": rng.random(120)})
    frame.assign(**{name: frame.x + rng.random(120)}).to_csv("my table.csv", index=False)
    table = read(tmp_path / "my table.csv", ReadOptions()).table
    result = analyse(Subsample(table, 40, sample=3), Settings(target=name, family="polynomial", intercept=False))
    lines = commands(result)
    line = next(iter(lines.values()))
    assert "\n" not in line and (len(lines) == 1) == ("$" not in name) == ("'" not in line)
    assert main([*shlex.split(line)[1:], "--json"]) == 0
    assert str(result.to_dict()["cv_risk"]) in capsys.readouterr().out


SPREADSHEET = {"IF": lambda test, a, b: a if test else b, "LN": np.log, "EXP": np.exp, "COS": np.cos}
SPREADSHEET |= {"MAX": max, "MIN": min, "PI": lambda: np.pi}


@pytest.mark.parametrize(
    "settings",
    [
        {"family": "polynomial", "sizes": [2]},
        {"family": "spline", "sizes": [3], "transform": "log"},
        {"family": "ridge", "log_inputs": ["θ & φ"]},
        {"family": "tree", "sizes": [5]},
    ],
)
def test_the_spreadsheet_formula_gives_the_predictions(settings):
    frame = mixed().drop(columns="day")
    result = srm_gui.analyze(frame, "p<n", **settings)
    python = re.sub(r'([A-C]2)(?:&"")?=', r"\1==", spreadsheet_formula(result, result.used)[1:]).replace("^", "**")
    for at in range(10):  # one of which has a gap
        cells = {f"{letter}2": value for letter, value in zip("ABC", frame.iloc[at].fillna(""), strict=False)}
        assert eval(python, SPREADSHEET | cells) == pytest.approx(result.predict(frame.iloc[[at]])[0], rel=1e-9)


def test_help_and_completion_know_every_setting():
    assert set(keywords.SettingKeywords.__annotations__) - {"parameter", "descending", "groups"} == set(
        options(Settings)
    )
    assert all(f"{name} : " in srm_gui.analyze.__doc__ for name in options(Settings))
    public = [own for name, own in vars(srm_gui.Result).items() if name[0] != "_" and name != "contest"]
    assert all(own.__doc__ for own in public)


@pytest.mark.parametrize("module", [api, results])
def test_the_docstrings_examples_hold(module):
    failed, tried = doctest.testmod(module, extraglobs={"srm_gui": srm_gui})
    assert tried and not failed
