import os
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from srm_gui.files import projects
from srm_gui.ui.dialogs import asking
from srm_gui.ui.dialogs.figure import FigureDialog
from srm_gui.ui.dialogs.importing import ImportDialog
from tests.samples import mixed
from tests.study.test_format_1 import FOLDER


def set_folds(user, folds):
    user.type(user.window.parameters.form.fields["folds"], str(folds))
    return user.wait()


def test_an_empty_file_is_named_and_the_result_stays(user, tmp_path):
    before = user.workspace.result
    (tmp_path / "blank.csv").touch()
    user.open(tmp_path / "blank.csv")
    assert "empty" in user.answer("OK") and user.workspace.result is before


def test_a_new_project_never_stores_the_old_ones_result(user, tmp_path):
    before = user.workspace.result
    (tmp_path / "flat.csv").write_text("x,y\n1,2\n1,2\n1,2\n1,2\n")
    assert user.open(tmp_path / "flat.csv") is before and "constant" in user.window.banner.message.words
    user.menu("Save", tmp_path / "flat.srm")
    user.wait()
    assert projects.load(tmp_path / "flat.srm").result is None


def test_an_ambiguous_file_is_settled_in_the_preview(user, tmp_path):
    lines = [f"{1 + i % 7},{100 + 7 * i}\t{i * i}" for i in range(20)]
    (tmp_path / "vague.tsv").write_text("\n".join(["mass\ty", *lines]))
    user.open(tmp_path / "vague.tsv")
    dialog = user.dialog(ImportDialog)
    ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    assert "1,100" in dialog.message.words and not ok.isEnabled()
    user.choose(dialog.form.fields["decimal"], ",")
    user.wait()
    user.click(ok)
    assert user.wait().fit.table["mass"].values[0] == 1.1


def test_a_pasted_range_is_analysed_and_counts_as_unsaved(user):
    QApplication.clipboard().setText(mixed().iloc[:, [0, 4]].to_csv(sep="\t", decimal=",", index=False))
    user.menu("Paste a table")
    assert user.wait().fit.settings.inputs == ("stężenie <mg/l>",) and user.window.isWindowModified()


def test_undo_and_redo_bring_back_results_and_the_saved_state(user):
    first, second = user.workspace.result, set_folds(user, 4)
    assert user.window.isWindowModified()
    user.menu("Undo")
    assert user.workspace.result is first and not user.window.isWindowModified()
    assert user.window.parameters.form.fields["folds"].text() == ""
    user.menu("Redo")
    assert user.workspace.result is second


def test_unsaved_work_is_asked_about_then_saved_and_reopened(
    user, start, tmp_path, table_file, monkeypatch, qtbot
):
    result = set_folds(user, 4)
    user.open(table_file)
    user.answer("Cancel")
    assert user.workspace.result is result and not user.window.close()
    monkeypatch.setattr(asking, "file_to_save", lambda *_: tmp_path / "work.srm")
    user.answer("Save")
    qtbot.waitUntil(user.window.isHidden)
    assert start(tmp_path / "work.srm").wait().to_dict() == result.to_dict()


def test_a_failed_save_is_told_and_the_work_stays_unsaved(user, tmp_path):
    set_folds(user, 4)
    user.menu("Save", tmp_path / "gone" / "work.srm")
    assert "Could not write" in user.answer("OK") and user.window.isWindowModified()


def test_a_changed_table_is_reloaded_with_the_same_settings(user, table_file):
    set_folds(user, 4)
    mixed(50).to_csv(table_file, index=False)
    user.window.services.opener.check_table()
    user.wait()
    user.click(user.window.banner.reload_button)
    assert (user.wait().fit.rows, user.workspace.result.fit.folds) == (50, 4)


CRASH = """
import sys, time
from pathlib import Path
from PySide6.QtWidgets import QApplication
from srm_gui.files import projects
from srm_gui.ui import workspace as workspace_module
from srm_gui.ui.window import Window

def hang(*_, **__):
    time.sleep(600)

def until(condition):
    while not condition():
        application.processEvents()
        time.sleep(0.01)

application = QApplication([])
window, path = Window(), Path(sys.argv[1])
window.begin(path)
workspace = window.workspace
until(lambda: workspace.result)
if sys.argv[2] == "run":
    workspace_module.analyse = hang
workspace.configure(folds=7)
until(lambda: window.services.opener.recovery.own.original[0] == path)
if sys.argv[2] == "save":
    projects.np.lib.format.write_array = hang
    window.services.opener.save()
    until(lambda: list(path.parent.glob("*.part")))
print(flush=True)
hang()
"""


@pytest.mark.parametrize("during", ["run", "save"])
def test_work_is_recovered_after_a_kill(user, start, tmp_path, during):
    path = tmp_path / "work.srm"
    user.menu("Save", path)
    user.wait()
    before = path.read_bytes()
    with subprocess.Popen(
        [sys.executable, "-c", CRASH, path, during], stdout=subprocess.PIPE, env=os.environ
    ) as crashed:
        try:
            assert crashed.stdout.readline()
            assert user.window.services.opener.recovery.abandoned() is None  # it still runs
        finally:
            crashed.kill()
    assert path.read_bytes() == before
    again = start()
    assert "work.srm" in again.answer("Recover")
    assert again.wait().fit.folds == 7 and again.workspace.path == path and again.window.isWindowModified()


@pytest.mark.parametrize("name", ["numbers", "two-classes"])
def test_a_project_of_release_one_shows_on_every_page_and_can_be_run_again(start, name):
    user = start(FOLDER / f"{name}.srm")
    stored = user.wait()
    for page in user.window.pages:
        user.window.turn_to(type(page))
        assert user.wait() is stored
    assert stored.risk_interval is None and not user.window.isWindowModified()
    user.menu("Run")
    assert user.wait().risk_interval and user.workspace.result.fit.cv_risk == pytest.approx(stored.fit.cv_risk)


def test_exports(user, tmp_path, table_file, monkeypatch):
    user.menu("Report as PDF", tmp_path / "report.pdf")
    user.menu("All tables as a workbook", tmp_path / "tables.xlsx")
    user.menu("Copy this figure")
    user.menu("This figure")
    dialog = user.dialog(FigureDialog)
    dialog.words.fields["title"].setText("Mine")
    dialog.measures.fields["dpi"].setText("127")
    monkeypatch.setattr(asking, "file_to_save", lambda *_: tmp_path / "plot.png")
    dialog.accept()
    user.wait()
    assert (tmp_path / "report.pdf").read_bytes()[:4] == b"%PDF" and (tmp_path / "tables.xlsx").read_bytes()[
        :2
    ] == b"PK"
    assert QImage(str(tmp_path / "plot.png")).width() == 900 and not QApplication.clipboard().image().isNull()
    assert user.window.page.plot.figure.title == "Mine"
    user.workspace.configure(family="knn")
    user.wait()
    assert user.window.page.plot.figure.title != "Mine"

    before = table_file.read_bytes()
    monkeypatch.setattr(asking, "file_to_save", lambda *_: table_file)
    user.window.results.grids["positions"].actions()[1].trigger()
    assert "never overwritten" in user.answer("OK") and table_file.read_bytes() == before
