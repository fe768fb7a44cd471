import csv
import io
import json
import os
import shlex
import subprocess
import sys

import numpy as np
import pytest

import srm_gui
from srm_gui.cli import main
from srm_gui.files import projects
from srm_gui.report.command import commands
from tests.learning.test_published import BOOK
from tests.samples import mixed


@pytest.fixture
def srm(capsys, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    mixed().to_csv("data.csv", index=False)

    def run(line, status=0):
        try:
            code = main(shlex.split(line))
        except SystemExit as stop:
            code = stop.code
        printed = capsys.readouterr()
        assert code == status, printed.err
        return printed.err if status else printed.out

    return run


def test_auto_gives_the_books_errors(srm, public_data):
    auto = shlex.quote(str(public_data / "published" / "Auto.csv"))
    printed = srm(f"analyze {auto} --target mpg --inputs horsepower --family polynomial --sizes 1:10 --cv loo")
    assert all(f"{error:.3f}" in printed for error in BOOK)
    found = json.loads(srm(f"analyze {auto} --target mpg --inputs horsepower --sizes 1:10 --cv loo --json"))
    assert found["cv_risk"] == pytest.approx(BOOK, abs=5e-6)


def test_the_answer_names_its_target_and_says_if_that_is_a_guess(srm):
    mixed().set_axis(list("abcdefghij")[: mixed().shape[1]], axis=1).to_csv("plain.csv", index=False)
    guessed, named = (srm(f"analyze plain.csv --family ridge {more}") for more in ("", "--target a"))
    assert guessed.startswith("Predicting ") and "! The target is a guess" in guessed
    assert named.startswith("Predicting a from ") and "is a guess" not in named


def test_python_gives_the_same_numbers(srm):
    found = json.loads(srm("analyze data.csv --target p<n --family spline --clip=-1:4 --seed 3 --json"))
    assert (
        found
        == srm_gui.analyze(srm_gui.read_table("data.csv"), "p<n", family="spline", clip=(-1, 4), seed=3).to_dict()
    )


@pytest.mark.parametrize(
    "line",
    [
        "data.csv --target p<n --group =batch --eta 0,1 --no-estimate-bound --separator comma --kind day=text",
        "data.csv --target p<n --family lasso --basis spline --rows 50 --sample 2",
        "subjects.csv --family ridge --rows 40 --sample 3",
        "data.csv --target p<n --sizes 1:3 --exclude 4 --exclude 9 --use 1 --intercept no --loss absolute",
        "--simulate paper --rows 80 --system-seed 4 --sizes 5:25:5 --clip none",
    ],
)
def test_the_reported_command_reproduces_the_result(srm, line, tmp_path):
    subjects = mixed().iloc[:, [0, 4]]
    subjects.insert(0, "subject", [f"S{row % 18}" for row in range(90)])
    subjects.to_csv("subjects.csv", index=False)
    first = srm(f"analyze {line} --json --save work.srm")
    assert "subjects" not in line or json.loads(first)["cv"] == "grouped"
    command, *_ = commands(projects.load(tmp_path / "work.srm").result).values()
    assert srm(command.removeprefix("srm ") + " --json") == first


def test_a_project_needs_neither_its_table_nor_a_refit(srm, monkeypatch):
    first = srm("analyze data.csv --target p<n --json --save work.srm")
    os.remove("data.csv")
    monkeypatch.setattr("srm_gui.study.analyse.fit_all", None)
    assert srm("analyze work.srm --json") == first


def test_predict_matches_by_name_and_marks_extrapolation(srm, tmp_path):
    srm("analyze data.csv --target p<n --save work.srm")
    new = mixed().iloc[:5, ::-1].copy()
    new.iloc[1, -1], new.iloc[2, 2] = 99, "elsewhere"
    new.to_csv("new.csv", index=False, sep=";", decimal=",")
    rows = list(csv.DictReader(io.StringIO(srm("predict work.srm new.csv --k 2"))))
    expected = projects.load(tmp_path / "work.srm").result.predict(new, k=2)
    np.testing.assert_allclose([float(row["prediction"] or "nan") for row in rows], expected)
    assert [row["extrapolated"] for row in rows] == ["no", "yes", "yes", "no", "no"]
    assert "from 1" in srm("predict work.srm new.csv --k 0", 2)
    assert "from 1 to" in srm("predict work.srm new.csv --k 99", 2)


def test_the_other_commands(srm):
    assert json.loads(srm("inspect data.csv --json"))["columns"][1]["missing"] == 2
    assert "90 rows, 5 columns" in srm("inspect data.csv")
    assert json.loads(srm("plan --folds 3 --error 0.05 --json"))["rows_needed"] == 4732
    assert "Decision tree" in srm("compare data.csv --target p<n --folds 3")
    assert "True R" in srm("curve --simulate sine --rows 30 --repetitions 2")
    found = json.loads(srm("experiment --paper-row 1 --repetitions 2 --seed 1 --json"))
    assert found["repetitions"] == 2 and len(found["scenario_2"]["stated"]) == 3
    assert "Scenario" in srm("experiment data.csv --target p<n --rows 40 --repetitions 2")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyze nothing.csv --target y", "nothing.csv"),
        ("analyze data.csv --target pn", "Did you mean “p<n”"),
        ("analyze data.csv --target p<n --eta 2", "below 1"),
        ("analyze data.csv --target p<n --report out.txt", "must end in .pdf"),
        ("analyze data.csv --target p<n --plot data.csv", "never overwritten"),
        ("analyze data.csv --target p<n --save no/work.srm", "no folder"),
        ("analyze data.csv --colour red", "unrecognized"),
        ("predict data.csv data.csv", "not an srm-gui project"),
        ("experiment --paper-row 9", "rows 1 to 8"),
        ("experiment --paper-row 1 --repetitions 0", "at least 1"),
    ],
)
def test_mistakes_give_one_message_and_status_two(srm, line, cause):
    message = srm(line, 2)
    assert cause in message and message.count("\n") == 1


def test_reports_need_no_display(tmp_path):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    words = ["analyze", "--simulate", "sine", "--report", "r.pdf", "--plot", "p.svg"]
    code = "import sys; from srm_gui.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, *words], cwd=tmp_path, env=bare, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("00123;02;1.500;01/02/2024", 11.5),
        ("00123;NA;1500;02/02/2024", 21.5),
        ("00123;01;2000.5;02/02/2024", 2.0005),
        ("00123;01;-999;02/02/2024", np.nan),
        ("00123;01;;02/02/2024", np.nan),
    ],
)
def test_one_new_row_is_read_as_the_models_table_was(srm, tmp_path, row, expected):
    lines = ["lot;mass;day;y"]
    for at in range(36):
        mass, lot = 1000.5 + 50 * (at * 7 % 36), at % 3
        spelled = f"{mass:_}".replace(".", ",").replace("_", ".")
        y = f"{mass / 1000 + 10 * lot:.4f}".replace(".", ",")
        lines.append(f"{['01', '02', 'NA'][lot]};{spelled};{at % 28 + 1}/02/2024;{y}")
    (tmp_path / "old.csv").write_text("\n".join(lines))
    (tmp_path / "new.csv").write_text(f"id;lot;mass;day\n{row}\n")
    reading = "--kind lot=category --missing=-999"
    srm(
        f"analyze old.csv {reading} --inputs lot,mass,day --family polynomial --sizes 1 --gaps drop --save old.srm"
    )
    (found,) = csv.DictReader(io.StringIO(srm("predict old.srm new.csv")))
    assert (found["id"], float(found["prediction"] or "nan")) == ("00123", pytest.approx(expected, nan_ok=True))


def test_new_rows_keep_their_other_cells_and_must_be_in_the_models_unit(srm, tmp_path):
    rows = "".join(f"{at + 5} mg,{['No', 'Yes'][at % 2]},{2 * (at + 5) + 100 * (at % 2)}\n" for at in range(20))
    (tmp_path / "old.csv").write_text("Mass,Stirred,y\n" + rows)
    srm("analyze old.csv --sizes 1 --save old.srm")
    (tmp_path / "new.csv").write_text(
        "Mass,Stirred,Day,Lead\n10,Y,01/02/2024,<0.5\n" + "9,n,02/02/2024,0.70\n" * 3
    )
    first, second, *_ = csv.DictReader(io.StringIO(srm("predict old.srm new.csv")))
    assert (first["Day"], first["Lead"], second["Lead"]) == ("01/02/2024", "<0.5", "0.70")
    assert [float(row["prediction"]) for row in (first, second)] == pytest.approx([120, 18])
    (tmp_path / "new.csv").write_text("Mass,Stirred\n10 g,Yes\n")
    assert "is in g here, but the model was fitted in mg" in srm("predict old.srm new.csv", 2)


def test_elapsed_time_is_an_input_and_the_time_of_day_is_not(srm, tmp_path):
    rows = "".join(f"14:{at:02}:10,0:{at * 7 % 30:02}:00,{at * 7 % 30 + at % 3}\n" for at in range(30))
    (tmp_path / "run.csv").write_text("Clock,Elapsed,y\n" + rows)
    assert json.loads(srm("analyze run.csv --json"))["inputs"] == ["Elapsed"]
    frame, printed = srm_gui.read_table("run.csv"), json.loads(srm("analyze run.csv --json"))
    for given in ((frame, "y"), (frame.drop(columns="y"), frame["y"])):
        assert srm_gui.analyze(*given).to_dict()["cv_risk"] == printed["cv_risk"]
    (tmp_path / "laps.csv").write_text(
        "a,b,lap time\n" + "".join(f"{at % 4},{at % 5},1:3{at % 7}.2\n" for at in range(30))
    )
    assert json.loads(srm("analyze laps.csv --json"))["target"] == "lap time"
