import errno
import shutil
import tempfile
import threading

import pytest
from PySide6.QtCore import QSysInfo

from srm_gui import InputError
from srm_gui.files import projects
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.experiment import Experiment
from srm_gui.ui import recovery, tasks, workspace
from srm_gui.ui.dialogs import asking
from tests.samples import mixed
from tests.window.desk import desk as desk
from tests.window.desk import project_file as project_file


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(recovery, "PAUSE", 10)
    monkeypatch.setattr(recovery, "RETRY", 10)


def keep_a_run(user, folds):
    user.workspace.configure(folds=folds)
    user.workspace.keep([user.wait()])


def kept_folds(path):
    return [run.fit.folds for run in projects.load(path).runs]


def test_a_save_never_drops_what_another_window_saved(desk, project_file, monkeypatch):
    first, second = desk(project_file), desk(project_file)
    for folds in (4, 5):  # its own saves raise no question
        keep_a_run(first, folds)
        first.opener.save()
        first.wait()
    keep_a_run(second, 6)
    second.opener.save()
    monkeypatch.setattr(asking, "file_to_save", lambda *_: project_file.with_name("mine.srm"))
    assert "another window" in second.answer("Save as…")
    second.wait()
    assert (kept_folds(project_file), kept_folds(second.workspace.path)) == ([4, 5], [6])


def test_undoing_an_edit_leaves_an_experiment_whole_and_running(desk, project_file, monkeypatch, qtbot):
    user, go_on, run = desk(project_file), threading.Semaphore(0), bench.run
    own = user.workspace

    def stepwise(experiment, progress, publish):
        whole = run(experiment, progress, workers=1)
        for outcome in (run(Experiment(whole.experiment.source, whole.experiment.settings, 1)), whole):
            publish(outcome)
            assert go_on.acquire(timeout=60)

    monkeypatch.setattr(bench, "run", stepwise)
    tasks.run_experiments(own, lambda: [Experiment.of(own.project.source, own.settings, 3)], pytest.fail)
    qtbot.waitUntil(lambda: bool(own.project.outcomes), timeout=60_000)
    own.configure(delta=2)
    own.configure(delta=3)
    own.undo()
    go_on.release(2)
    user.wait()
    for travel, delta in ((own.undo, 1), (own.redo, 2), (own.redo, 3), (own.undo, 2), (own.undo, 1)):
        travel()
        assert (own.settings.delta, [len(outcome) for outcome in own.project.outcomes]) == (delta, [3])
    own.undo()
    assert own.project.outcomes == ()
    own.redo()
    assert len(own.project.outcomes[0]) == 3


def test_a_slow_result_is_asked_about_though_it_was_never_saved(desk, table_file, monkeypatch):
    mixed().iloc[:, [0, 4]].to_csv(table_file, index=False)
    user = desk()
    monkeypatch.setattr(workspace, "QUICK", 0)
    user.opener.open(table_file)
    user.wait()
    user.opener.once_safe(pytest.fail)
    assert "Save the changes" in user.answer("Cancel")


def test_a_failed_autosave_is_shown_and_tried_again(desk, project_file, monkeypatch, qtbot):
    user = desk(project_file)

    def full_disk(*_):
        raise InputError(f"Could not write: error {errno.ENOSPC}.")

    with monkeypatch.context() as patch:
        patch.setattr(projects, "save", full_disk)
        keep_a_run(user, 4)
        qtbot.waitUntil(lambda: "Autosave is not working" in user.workspace.autosave_problem)
    qtbot.waitUntil(lambda: not user.workspace.autosave_problem)
    assert kept_folds(crash(user, qtbot).path) == [4]


def crash(user, qtbot):
    """Leaves the user's autosave behind, and gives it."""
    autosave = user.opener.recovery.own

    def written():  # Windows opens no file while it is being replaced
        return not user.workspace.runner.jobs and autosave.path.exists() and kept_folds(autosave.path) == [4]

    qtbot.waitUntil(written, timeout=20_000)
    user.opener.recovery.own = None
    user.opener.recovery.close()
    autosave.release()
    return autosave


def test_work_is_autosaved_though_the_profile_cannot_be_written(desk, project_file, tmp_path, monkeypatch, qtbot):
    monkeypatch.setenv("SRM_GUI_HOME", str(project_file / "inside a file"))  # not even root can write there
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    keep_a_run(user := desk(project_file), 4)
    crash(user, qtbot)
    (again := desk()).opener.offer_recovery()
    again.answer("Recover")
    assert again.wait().fit.folds == 4 and again.workspace.path == project_file


@pytest.mark.parametrize("host", ["bench-2", QSysInfo.machineHostName()], ids=["other name", "same name"])
def test_an_autosave_locked_by_another_machine_is_offered_once(desk, project_file, qtbot, host):
    keep_a_run(user := desk(project_file), 4)
    autosave = crash(user, qtbot)
    autosave.path.with_suffix(".lock").write_bytes(f"4242\nsrm-gui\n{host}\n{'ab' * 16}\n\n".encode())
    (again := desk()).opener.offer_recovery()
    assert "another machine" in again.answer("Recover")
    assert again.wait().fit.folds == 4 and kept_folds(again.opener.recovery.own.path) == [4]
    assert desk().opener.recovery.abandoned() is None
    again.opener.save()  # the project is as it was, so there is no question
    again.wait()
    assert kept_folds(project_file) == [4]


def test_a_moved_table_is_not_overwritten_by_an_export(desk, project_file, table_file, tmp_path, monkeypatch):
    (moved := tmp_path / "moved").mkdir()
    table = shutil.move(table_file, moved / table_file.name)
    before, user = table.read_bytes(), desk(shutil.move(project_file, moved / project_file.name))
    monkeypatch.setattr(asking, "file_to_save", lambda *_: table)
    user.exporter.table(user.workspace.table, "predictions")
    assert "never overwritten" in user.answer("OK") and table.read_bytes() == before


def test_a_reload_keeps_only_those_exclusions_that_are_still_the_same_rows(desk, project_file, table_file):
    user = desk(project_file)
    user.workspace.exclude_rows([1], "bubble")
    user.workspace.exclude_rows([40], "spilled")
    mixed().drop(index=20).to_csv(table_file, index=False)
    user.opener.reread()
    assert user.wait().fit.rows == 88
    assert (user.workspace.settings.exclude, user.workspace.settings.exclude_reasons) == ((2,), ("bubble",))
