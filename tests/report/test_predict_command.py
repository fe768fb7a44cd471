import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from srm_gui.files import projects
from tests.report.test_command_line import srm as srm
from tests.samples import mixed

MODEL = "analyze data.csv --target p<n --family polynomial --sizes 1:3"


def test_predictions_have_intervals_and_are_scored(srm, tmp_path):
    srm(f"{MODEL} --save work.srm")
    (new := mixed(seed=4).round({"p<n": 0})).to_csv("new.csv", index=False)
    printed = srm("predict work.srm new.csv --output out.csv --output out.xlsx")
    result = projects.load(tmp_path / "work.srm").result
    expected = np.column_stack([result.predict(new), *result.predict_interval(new)])
    for table in (pd.read_csv("out.csv"), pd.read_excel("out.xlsx", engine="openpyxl")):
        np.testing.assert_allclose(table[["prediction", "low", "high"]], expected)
    assert f"{np.sqrt(np.mean((expected[:, 0] - new['p<n']) ** 2)):.3f}" in printed
    assert srm("predict work.srm new.csv") == (tmp_path / "out.csv").read_text("utf-8-sig")
    for source in ("new.csv", "data.csv"):
        assert "never overwritten" in srm(f"predict work.srm new.csv --output {source}", 2)


def test_signals_give_amounts(srm, tmp_path):
    amounts = np.repeat([1.0, 2, 5, 10, 20, 50], 3)
    area = 100 + 40 * amounts + np.random.default_rng(0).normal(0, 2, 18)
    pd.DataFrame({"Amount": amounts, "Area": area}).to_csv("standards.csv", index=False)
    (tmp_path / "unknowns.csv").write_text("Sample,Area\nA,500\nB,1300\nC,9000\n")
    srm("analyze standards.csv --family polynomial --sizes 1 --save line.srm")
    a, b, c = csv.DictReader(io.StringIO(srm("predict line.srm unknowns.csv --inverse")))
    for row, amount in ((a, 10), (b, 30)):
        assert float(row["low"]) < amount < float(row["high"]) < amount + 0.5
    assert c["note"] and not c["estimate"]
    assert "Unknowns" in srm("analyze line.srm --predict unknowns.csv --inverse")
    assert "--predict" in srm("analyze line.srm --inverse", 2)


def test_a_report_takes_predictions_and_the_analysts_words(srm, tmp_path):
    mixed(20, seed=4).to_csv("new.csv", index=False)
    words = "--title 'Lot 7' --analyst Ada --notes 'After the repair.' --sections predictions"
    srm(f"{MODEL} --predict new.csv {words} --report r.html --save work.srm")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert all(text in page for text in ("Lot 7", "Ada", "After the repair.", "RMSEP")) and "Methods" not in page
    project = projects.load(tmp_path / "work.srm")
    assert (project.report.analyst, project.new_rows.rows) == ("Ada", 20)
    assert "no section “pictures”" in srm(f"{MODEL} --sections pictures --report r.html", 2)


def test_the_analysts_choice_refits_nothing_and_predicts(srm, tmp_path, monkeypatch):
    srm("analyze data.csv --target p<n --folds 3 --save work.srm")
    monkeypatch.setattr("srm_gui.study.analyse.fit_all", None)
    last = json.loads(srm("analyze work.srm --json"))["families"][-1]
    found = json.loads(srm(f"analyze work.srm --use-family {last['name']} --use 1 --json --save work.srm"))
    assert (found["family"], found["selected"]["used"]) == (last["family"], 1)
    printed = pd.read_csv(io.StringIO(srm("predict work.srm data.csv")))
    expected = projects.load(tmp_path / "work.srm").result.predict(mixed(), k=1)
    assert printed["prediction"].to_numpy() == pytest.approx(expected)
