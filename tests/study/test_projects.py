import errno
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import srm_gui
from srm_gui import InputError, limits
from srm_gui.files import projects, writing
from srm_gui.study.data.table import Origin
from srm_gui.study.project import Project
from tests.samples import EVERY_FAMILY, mixed

KEPT = Path(__file__).parent / "format-1.srm"


def project_of(result):
    return Project(result.fit.source, result.settings, result)


@pytest.fixture
def saved(tmp_path):
    projects.save(project_of(srm_gui.analyze(mixed(), "p<n", family="polynomial")), tmp_path / "work.srm")
    return tmp_path / "work.srm"


@pytest.mark.parametrize("target", ["p<n", "=batch"])
@pytest.mark.parametrize("family", EVERY_FAMILY)
def test_a_reopened_project_gives_identical_results_and_predictions(family, target, tmp_path):
    inputs = ["stężenie <mg/l>"] if family in ("sigmoid", "exponentials") else None
    if inputs and target == "=batch":
        target = "θ & φ"  # these curves are for numbers alone
    result = srm_gui.analyze(mixed(), target, family=family, inputs=inputs, folds=3)
    projects.save(project_of(result), tmp_path / "work.srm")
    project = projects.load(tmp_path / "work.srm")
    assert project.current and project.result.to_dict() == result.to_dict()
    for k in (1, len(result.positions)):
        np.testing.assert_array_equal(project.result.predict(mixed(seed=1), k), result.predict(mixed(seed=1), k))


def test_a_file_of_format_one_opens_whole():
    """The file is never made again: it stands for what users have saved."""
    project, expected = projects.load(KEPT), json.loads(KEPT.with_suffix(".json").read_text("utf-8"))
    assert project.current and project.captions["risks"].title == "Własny tytuł"
    assert project.source.origin.options.separator == ";"
    assert project.result.to_dict()["cv_risk"] == expected["cv_risk"]
    assert [len(outcome) for outcome in (*project.outcomes, *project.curve.outcomes[:1])] == [3, 3, 2]
    for run, predictions in zip(project.runs, expected["predictions"], strict=True):
        models = run.fit.models
        found = models.predict(models.read(run.fit.table), len(run.positions)).outputs[:3]
        assert found == pytest.approx(np.array(predictions))
    assert {run.fit.family.name for run in project.runs} >= set(expected["families"])


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["project.json"])
    change(document)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(document)}).items():
            archive.writestr(name, content)
    return path


def test_a_newer_file_is_refused(saved):
    with pytest.raises(InputError, match="newer srm-gui"):
        projects.load(rewritten(saved, lambda document: document.update(format=projects.FORMAT + 1)))


def test_only_known_records_are_made(saved):
    with pytest.raises(InputError, match="damaged"):
        projects.load(rewritten(saved, lambda document: document["records"][0].update(type="Popen")))


def test_an_edited_number_is_refused(saved):
    assert projects.load(rewritten(saved, lambda document: None)).current

    def edit(document):
        next(record for record in document["records"] if record["type"] == "variable")["fields"]["high"] += 1

    with pytest.raises(InputError, match="edited by hand"):
        projects.load(rewritten(saved, edit))


def test_an_oversized_file_is_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "PROJECT_SIZE", limits.Limit(0, "MB", "Shrink it."))
    with pytest.raises(InputError, match="limit is 0"):
        projects.load(saved)


def test_damage_is_never_silent(saved):
    whole, expected = saved.read_bytes(), projects.load(saved).result.to_dict()
    rng, refused = np.random.default_rng(0), 0
    for at in rng.integers(len(whole), size=60):
        saved.write_bytes(whole[:at] if at % 4 == 0 else whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert projects.load(saved).result.to_dict() == expected
        except InputError:
            refused += 1
    assert refused > 40


def test_a_write_that_fails_midway_leaves_the_old_file(saved, monkeypatch):
    before, project = saved.read_bytes(), projects.load(saved)

    def full_disk(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(np.lib.format, "write_array", full_disk)
    with pytest.raises(InputError, match="No space left"):
        projects.save(project, saved)
    assert saved.read_bytes() == before and list(saved.parent.iterdir()) == [saved]


def test_a_kill_during_a_save_leaves_the_old_file(saved):
    before = saved.read_bytes()
    code = (
        "import sys, time, pathlib; from srm_gui.files import projects; path = pathlib.Path(sys.argv[1])\n"
        "def stall(text, share): share > .5 and (print(flush=True), time.sleep(60))\n"
        "projects.save(projects.load(path), path, stall)"
    )
    with subprocess.Popen([sys.executable, "-c", code, saved], stdout=subprocess.PIPE) as program:
        assert program.stdout.readline()
        program.kill()
    assert saved.read_bytes() == before and len(list(saved.parent.iterdir())) == 2
    projects.save(projects.load(saved), saved)
    assert list(saved.parent.iterdir()) == [saved]


def test_a_missing_folder_and_the_source_are_refused(tmp_path):
    with pytest.raises(InputError, match="Could not write"):
        writing.write(tmp_path / "nowhere" / "a.csv", b"")
    source = tmp_path / "data.csv"
    source.write_bytes(b"x,y")
    (os.link if sys.platform == "win32" else os.symlink)(source, tmp_path / "link.csv")
    with pytest.raises(InputError, match="never overwritten"):
        writing.write(tmp_path / "link.csv", b"", [Origin(str(source), "")])
    assert source.read_bytes() == b"x,y"
