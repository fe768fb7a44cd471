"""Provisional answers, and the analyst's own choices."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from srm_gui.files import projects
from srm_gui.study import analyse
from srm_gui.study.contest import Contest
from srm_gui.study.experiments import bench
from srm_gui.ui.dialogs import asking
from tests.samples import mixed
from tests.window.desk import desk as desk
from tests.window.desk import project_file as project_file


@pytest.fixture
def contest(desk, project_file, monkeypatch, qtbot):
    """A user whose contest of two families has published the first, and waits for `user.finish`."""
    user, finish, fit_all = desk(project_file), threading.Event(), analyse.fit_all
    user.finish, user.started = finish, []

    def held(source, settings, progress, publish):
        user.started.append(settings)
        fits = [fit_all(source, replace(settings, family=name), progress, None) for name in ("ridge", "pcr")]
        publish(Contest(tuple(fits[:1]), np.ones(1), np.zeros(1), 0, pending=("PCR",)))
        while not finish.wait(0.005):
            progress("Held", 0.5)
        return Contest(tuple(fits), np.array([0.3, 0.7]), np.array([0.1, 0.0]), 1)

    monkeypatch.setattr(analyse, "fit_all", held)
    user.before = user.workspace.result
    user.workspace.configure(family=None)
    qtbot.waitUntil(lambda: user.workspace.provisional, timeout=30_000)
    return user


def test_a_provisional_answer_is_shown_but_never_saved_or_undone_to(contest, project_file, qtbot):
    own = contest.workspace
    assert own.result.fit.family.name == "ridge" and not own.project.current
    contest.opener.save()
    qtbot.waitUntil(lambda: not own.unsaved)
    assert projects.load(project_file).result.fit.family.name == "polynomial"
    own.edit(report=replace(own.project.report, title="Mine"))
    contest.finish.set()
    final = contest.wait()
    assert final.fit.family.name == "pcr" and own.project.current
    own.undo()
    assert contest.wait().fit is final.fit and len(contest.started) == 1


def test_an_export_waits_for_the_final_answer(contest, tmp_path, monkeypatch, qtbot):
    monkeypatch.setattr(asking, "file_to_save", lambda *_: tmp_path / "tables.xlsx")
    contest.exporter.table(contest.workspace.table, "predictions")
    assert "provisional" in contest.answer("Cancel")
    contest.exporter.tables()
    qtbot.wait(80)
    assert not contest.workspace.runner.writing and not (tmp_path / "tables.xlsx").exists()
    contest.finish.set()
    qtbot.waitUntil((tmp_path / "tables.xlsx").exists, timeout=30_000)


def test_a_cancelled_contest_stays_provisional_until_it_is_run(contest):
    own = contest.workspace
    own.runner.cancel_visible()
    own.edit(report=replace(own.project.report, title="Mine"))
    assert own.provisional and not own.running and own.storable.result is contest.before
    contest.exporter.tables()
    assert "provisional" in contest.answer("OK")
    contest.finish.set()
    own.run()
    assert not contest.wait().provisional


def test_the_latest_request_wins(contest):
    own = contest.workspace
    own.configure(folds=4)
    assert not own.provisional and own.result.settings.folds == 3  # it is of the request before
    own.configure(folds=5)
    contest.finish.set()
    assert contest.wait().fit.folds == 5 and own.project.current


def test_a_choice_made_meanwhile_shows_at_once_and_restarts_nothing(contest):
    own = contest.workspace
    own.use_model(2)
    assert own.result.used == own.shown == 2 and own.provisional
    contest.finish.set()
    final = contest.wait()
    assert (final.fit.family.name, final.used, len(contest.started)) == ("ridge", 2, 1) and own.project.current


def test_undo_covers_the_model_in_use_exclusions_and_names(desk, project_file):
    user = desk(project_file)
    own, states = user.workspace, []

    def state():
        found = user.wait()
        names = [own.project.name_of(run) for run in own.project.runs]
        return found.settings.use, found.fit.rows, found.settings.exclude_reasons, names

    for edit in (
        lambda: own.use_model(3),
        lambda: own.exclude_rows([4, 6], "spilled, twice"),
        lambda: own.include_rows([4]),
        lambda: own.keep([own.result]),
        lambda: own.name_run(own.result, "Cubic"),
    ):
        states.append(state())
        edit()
    assert state() == (3, 89, ("spilled, twice",), ["Cubic"]) and own.result.used == 3
    user.opener.save()
    user.wait()
    saved = projects.load(project_file)
    assert saved.name_of(saved.runs[0]) == "Cubic" and saved.result.settings.exclude == (7,)
    for expected in reversed(states):
        own.undo()
        assert state() == expected


def test_a_position_in_use_does_not_outlive_its_structure(desk, project_file):
    user = desk(project_file)
    user.workspace.use_model(3)
    user.workspace.configure(sizes=(1, 2))
    assert user.wait().settings.use is None and not user.workspace.problem


@pytest.mark.parametrize("change", ["target", "table"])
def test_an_earlier_learning_curve_is_not_current(desk, project_file, table_file, change):
    user = desk(project_file)
    own = user.workspace
    own.edit(curve=bench.learning_curve(own.project.source, own.settings, 1))
    assert own.project.current_curve
    if change == "target":
        own.configure(target="θ & φ")
    else:
        mixed(seed=1).to_csv(table_file, index=False)
        user.opener.reread()
    user.wait()
    assert own.project.current and own.project.current_curve is None
    own.undo()
    assert own.project.current_curve
