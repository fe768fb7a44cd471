"""The files in format-1/ were saved by release 1.0, beside what it computed from them. None is ever made again."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import srm_gui
from srm_gui import InputError
from srm_gui.files import projects
from srm_gui.report import document
from srm_gui.study.analyse import analyse

FOLDER = Path(__file__).parent / "format-1"
ANALYSED = ["numbers", "two-classes", "three-classes", "simulated", "out-of-date"]
FAMILIES = ["polynomial", "spline", "cosine", "rbf", "columns", "stepwise", "pcr", "ridge", "lasso", "knn", "tree"]


def results_of(project):
    return list(filter(None, (project.result, *project.runs)))


def assert_holds(found, expected, where=""):
    """All that was there then is the same now; there may be more."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, f"{where}/{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected) or where.endswith("neighbourhoods"), where
        for at, value in enumerate(expected):
            assert_holds(found[at], value, f"{where}/{at}")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-12), where
    else:
        assert found == expected, where


def assert_unchanged(project, name):
    expected = json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
    new = srm_gui.read_table(FOLDER / "new.csv")
    for result, then in zip(results_of(project), expected["results"], strict=True):
        assert_holds(result.to_dict(), then["numbers"], result.fit.family.name)
        fit = result.fit
        rows = {c.name: c.values[:3] for c in fit.table.columns} if name == "simulated" else new
        predict = result.predict_proba if fit.settings.task == "classification" else result.predict
        for k, outputs in zip(result.positions, then["outputs"], strict=True):
            found = np.asarray(predict(rows, k), float).reshape(len(outputs), -1)
            np.testing.assert_allclose(found, np.array(outputs, float), rtol=1e-9, atol=1e-12)
    assert_holds([outcome.to_dict() for outcome in project.outcomes], expected["outcomes"])
    assert_holds(project.curve and project.curve.to_dict(), expected["curve"])


@pytest.mark.parametrize("name", [*ANALYSED, "unrun"])
def test_numbers_and_predictions_are_unchanged_also_once_saved_anew(name, tmp_path):
    project = projects.load(FOLDER / f"{name}.srm")
    assert project.current == (name not in ("out-of-date", "unrun"))
    assert_unchanged(project, name)
    projects.save(project, tmp_path / "anew.srm")
    assert_unchanged(projects.load(tmp_path / "anew.srm"), name)


@pytest.mark.parametrize("name", ANALYSED[:3])
def test_every_family_is_there_and_can_be_reported(name):
    project = projects.load(FOLDER / f"{name}.srm")
    assert [run.fit.family.name for run in project.runs[:11]] == FAMILIES
    assert project.captions["risks"].title == "Mine" and project.plan.rows == 100
    assert replace(project, result=project.runs[0]).current_curve is project.curve
    assert project.result.fit.scheme == "grouped" and project.current_curve is None
    assert document.report(project) and document.report(project, whole=True)
    for run in project.runs:
        assert document.report(replace(project, result=run, runs=(), outcomes=(), curve=None))


@pytest.mark.parametrize("name", ANALYSED[3:])
def test_the_others_can_be_reported(name):
    assert document.report(projects.load(FOLDER / f"{name}.srm"))


@pytest.mark.parametrize("name", ANALYSED[:4])
def test_the_stored_settings_still_mean_the_stored_analysis(name):
    stored = projects.load(FOLDER / f"{name}.srm").result
    again = analyse(stored.fit.source, stored.settings)
    assert (again.fit.family, again.fit.rows) == (stored.fit.family, stored.fit.rows)
    np.testing.assert_allclose(again.fit.fold_risks[:, 0], stored.fit.fold_risks[:, 0], rtol=1e-5)
    concluded = analyse(stored.fit.source, replace(stored.settings, delta=2), earlier=stored)
    assert concluded.fit is stored.fit and concluded.recommended == stored.recommended


def edits(records):
    """For each field of each kind of record: without it, and with other values of its own and of other types."""
    for at in {record["type"]: at for at, record in enumerate(records)}.values():
        for name, value in records[at]["fields"].items():
            others = [None, "x", -1, 999, [], {"array": 0}, {"record": 0}]
            if isinstance(value, dict) and "map" in value:
                others += [{"map": dict.fromkeys(value["map"], other)} for other in (99, {"array": 0})]
                others.append({"map": {}})
            fields = records[at]["fields"]
            yield at, {key: own for key, own in fields.items() if key != name}
            yield from ((at, fields | {name: other}) for other in others if other != value)


def open_edited(name, tmp_path, every):
    with zipfile.ZipFile(FOLDER / f"{name}.srm") as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    stored = json.loads(members["project.json"])
    for at, fields in list(edits(stored["records"]))[::every]:
        records = [*stored["records"]]
        records[at] = records[at] | {"fields": fields}
        with zipfile.ZipFile(tmp_path / "edited.srm", "w") as archive:
            for member, content in (members | {"project.json": json.dumps(stored | {"records": records})}).items():
                archive.writestr(member, content)
        try:
            yield (
                projects.load(tmp_path / "edited.srm"),
                (records[at]["type"], fields, stored["records"][at]["fields"]),
            )
        except InputError as error:
            assert "edited by hand" in str(error)


@pytest.mark.parametrize("name", ["out-of-date", "simulated"])
def test_a_file_edited_by_hand_is_refused_at_once_or_works(name, tmp_path):
    for project, edit in open_edited(name, tmp_path, every=7):
        assert project.result is None or document.report(project, whole=True), edit
