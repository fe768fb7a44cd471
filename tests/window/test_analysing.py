import pytest
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QWidget

import srm_gui
from srm_gui.study.examples import EXAMPLES
from srm_gui.ui import workspace
from srm_gui.ui.pages.experiment import ExperimentPage
from srm_gui.ui.pages.families import FamiliesPage
from srm_gui.ui.pages.model import ModelPage
from srm_gui.ui.pages.table import TablePage
from tests.learning.test_published import BOOK

SINE = "A noisy sine (simulated)"
LEFT = Qt.MouseButton.LeftButton


def test_the_first_start_shows_the_papers_example(start):
    user = start()
    result = user.wait()
    assert result.phrase(result.recommended) in user.window.results.card.headline.words
    assert user.window.welcome.open_button.isVisible() and user.window.welcome.examples_button.menu().actions()
    names = {series.name for panel in user.window.page.plot.figure.panels for series in panel.series}
    assert {
        "Cross-validation C_k",
        "Bound V_k",
        "True risk R",
        "Empirical R_emp",
        "Theorem 1",
    } <= names
    assert not user.window.isWindowModified()


def test_auto_by_clicks_gives_the_books_errors(start, public_data, qtbot):
    user = start()
    window = user.window

    def pick_the_file():
        dialog = user.dialog(QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(public_data / "published" / "Auto.csv"))
        user.click(next(b for b in dialog.findChildren(QAbstractButton) if b.text() == "&Open"))

    QTimer.singleShot(0, pick_the_file)
    user.click(next(b for b in window.findChildren(QAbstractButton) if b.text() == "Open"))
    user.wait()
    inputs = window.data.inputs
    (item,) = inputs.findItems("horsepower", Qt.MatchFlag.MatchExactly)
    for click in (qtbot.mouseClick, qtbot.mouseDClick):
        click(inputs.viewport(), LEFT, pos=inputs.visualItemRect(item).center())
    user.wait()
    user.choose(window.parameters.form.fields["family"], "polynomial")
    user.type(window.parameters.form.fields["sizes"], "1:10")
    user.choose(window.parameters.form.fields["cv"], "loo")
    user.wait()
    cells = window.results.grids["positions"].cells
    assert [cells.index(row, 2).data() for row in range(10)] == [f"{error:.3f}" for error in BOOK]
    assert not window.welcome.isVisible()


def test_the_window_gives_pythons_numbers_and_copies_them(user, table_file, qtbot):
    expected = srm_gui.analyze(srm_gui.read_table(table_file), "p<n").to_dict()
    assert user.workspace.result.to_dict() == expected
    user.click(user.window.results.grids["positions"].viewport())
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    lines = QApplication.clipboard().text().splitlines()
    assert [float(line.split("\t")[2].replace(",", ".")) for line in lines[1:]] == expected["cv_risk"]
    assert "p&lt;n" in user.window.results.card.subject.toolTip()


def test_a_mistyped_setting_is_named_where_it_is(user):
    form, before = user.window.parameters.form, user.workspace.result
    user.click(user.window.parameters.bounds)
    user.type(form.fields["eta"], "1,5")
    assert "below 1" in form.messages["eta"].words and form.messages["eta"].isVisible()
    assert user.wait() is before
    user.type(form.fields["eta"], "1e-2")
    assert user.wait().settings.eta == 0.01 and user.workspace.result.fit is before.fit
    assert not form.messages["eta"].isVisible()


def test_an_impossible_setting_keeps_the_last_good_result(user):
    before, banner = user.workspace.result, user.window.banner
    user.type(user.window.parameters.form.fields["folds"], "500")
    assert user.wait() is before
    assert banner.isVisible() and "more folds (500) than rows (90)" in banner.message.words
    user.menu("Undo")
    assert user.workspace.project.current and not banner.isVisible()


def test_cancelling_leaves_the_old_result_marked_out_of_date(user, gate, qtbot):
    before, window = user.workspace.result, user.window
    user.type(window.parameters.form.fields["folds"], "5")
    qtbot.waitUntil(window.status.cancel_button.isVisible)
    user.click(window.status.cancel_button)
    assert not user.workspace.running and user.workspace.result is before
    assert "out of date" in window.banner.message.words
    gate.set()
    user.click(window.banner.run_button)
    assert user.wait().fit.folds == 5 and not window.banner.isVisible()


def test_the_latest_edit_during_a_run_wins(user, gate):
    for folds in "345":
        user.type(user.window.parameters.form.fields["folds"], folds)
    gate.set()
    assert user.wait().fit.folds == 5 and user.workspace.project.current


def test_closing_during_a_run_ends_its_thread(start, gate, qtbot):
    user = start()
    qtbot.waitUntil(lambda: user.workspace.running)
    job = user.workspace.runner.jobs["analysis"]
    assert user.window.close() and not job.thread.is_alive()


def test_after_a_slow_analysis_edits_wait_for_run(user, monkeypatch):
    monkeypatch.setattr(workspace, "QUICK", 0)
    fields = user.window.parameters.form.fields
    user.type(fields["folds"], "4")
    user.wait()
    user.workspace.configure(eta=0.1)
    assert user.wait().settings.eta == 0.1
    user.type(fields["folds"], "5")
    assert user.wait().fit.folds == 4 and user.window.banner.run_button.isVisible()
    user.menu("Run")
    assert user.wait().fit.folds == 5


def test_a_click_on_the_plot_shows_that_model(user, qtbot):
    plot = user.window.page.plot
    view = plot.shown[-1].view
    qtbot.mouseClick(plot.viewport(), LEFT, pos=view.mapViewToScene(QPointF(4, 0.05)).toPoint())
    page = user.window.turn_to(ModelPage)
    result = user.wait()
    assert result.phrase(4) in page.plot.figure.title
    assert [row[0] for row in page.formula.sheet.rows] == result.fit.models.formula(4).terms


def test_the_structure_extends_at_its_end(start):
    user = start()
    user.menu(SINE)
    user.wait()
    user.type(user.window.parameters.form.fields["sizes"], "1:3")
    user.wait()
    user.click(user.window.results.card.extend_button)
    assert user.wait().fit.sizes.tolist() == [1, 2, 3, 4, 5, 6]


def test_a_role_is_given_in_the_table(user):
    page = user.window.turn_to(TablePage)
    page.grid.setCurrentIndex(page.grid.cells.index(0, 2))
    user.choose(page.role, "group")
    result = user.wait()
    assert (result.fit.scheme, result.fit.folds, len(result.fit.settings.inputs)) == ("grouped", 3, 2)
    assert page.grid.cells.heads[2] == "=batch\ngroup"


def test_a_simulated_systems_families_are_ranked_and_one_is_taken_up(start):
    user = start()
    user.menu(SINE)
    user.wait()
    user.menu("Try all families")
    user.wait()
    page = user.window.page
    assert len(page.grid.sheet.rows) == len(user.workspace.project.runs) > 3
    page.grid.selectRow(3)
    user.click(page.use_button)
    assert user.workspace.result is page.ranking.results[3] and user.workspace.project.current


def test_an_experiment_fills_in_survives_cancel_and_opens_a_repetition(user, qtbot):
    page = user.window.turn_to(ExperimentPage)
    user.type(page.forms[1].fields["repetitions"], "100000")
    user.menu("Start the experiment")
    qtbot.waitUntil(lambda: page.outcome is not None and len(page.outcome) > 3, timeout=60_000)
    user.menu("Cancel")
    outcome = page.outcome
    assert 3 < len(outcome) < 100_000 and not user.workspace.runner.foremost
    user.click(page.open_button)
    page.grid.selectRow(2)
    user.click(page.open_button)
    assert user.wait().fit.true_risk.tolist() == outcome.risks["true"][2].tolist()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.label)
def test_every_example_fills_every_page(start, example):
    user = start()
    user.menu(example.label)
    user.wait()
    assert user.workspace.project.current
    for page in filter(lambda page: page.label(), user.window.pages):
        user.window.turn_to(type(page))
        user.wait()
        assert page.plot.figure or page.plot.remark or page.hint.isVisible()
    assert user.window.minimumSizeHint().width() < 1100


def test_every_control_has_a_name(user):
    for page in user.window.pages:
        user.window.turn_to(type(page))
        for widget in user.window.findChildren(QWidget):
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                own = widget.accessibleName() or widget.parent().accessibleName()
                assert own or (isinstance(widget, QAbstractButton) and widget.text()), widget


def test_the_manual_opens_offline_and_is_searched(user):
    user.menu("Manual")
    manual = user.window.commands.manual
    assert manual.contents.count() > 5 and len(manual.browser.toPlainText()) > 500
    user.qtbot.keyClicks(manual.search, "Rademacher")
    assert manual.browser.textCursor().selectedText() == "Rademacher"


def test_undo_is_the_projects_unless_something_is_being_typed(user, qtbot):
    user.window.activateWindow()
    (field := user.window.parameters.form.fields["folds"]).setFocus()
    qtbot.waitUntil(field.hasFocus)
    user.type(field, "5")
    qtbot.keyClicks(field, "7")
    for folds in (5, None):
        qtbot.keyClick(field, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        assert user.workspace.settings.folds == folds and field.text() == str(folds or "")


def test_runs_on_another_target_lead_and_are_plotted_alone(user):
    page = user.window.turn_to(FamiliesPage)
    for changes in ({"target": "p<n"}, {"target": "=batch"}, {"srm_only": True}):
        user.workspace.configure(**changes)
        user.wait()
        user.click(page.keep_button)
    user.wait()
    assert [run.fit.settings.target for run in page.ranking.results] == ["=batch", "p<n"]
    (panel,) = page.plot.figure.panels
    assert "SRM only" in page.message.words and panel.y.label == "Brier's score" and len(panel.x.ticks) == 1


def test_the_shading_follows_the_listed_neighbourhood(user):
    def shaded():
        return user.window.page.plot.figure.panels[-1].series[0].x.mean()

    for srm_only in (True, False):
        user.workspace.configure(srm_only=srm_only)
        selected = user.wait().selected
    assert selected["cv"] != selected["srm"]
    assert (user.window.results.centre.value, shaded()) == ("cv", selected["cv"])
    user.choose(user.window.results.centre, "srm")
    assert shaded() == selected["srm"]


def test_the_target_can_be_set_aside(user):
    before, page = user.workspace.result.fit.settings, user.window.turn_to(TablePage)
    user.workspace.configure(loss_bound=3)
    user.wait()
    page.grid.setCurrentIndex(page.grid.model().index(0, user.workspace.table.names.index(before.target)))
    user.choose(page.role, "unused")
    after = user.wait().fit.settings
    assert (*after.inputs, after.target) == before.inputs
    assert user.workspace.settings.loss_bound is None  # it was in the old target's units


def test_a_learning_curve_of_an_earlier_analysis_is_not_shown(start):
    user = start()
    user.menu(SINE)
    user.wait()
    user.menu("Compute the learning curve")
    user.wait()
    page = user.window.page
    assert page.plot.figure and "earlier" not in page.advice.words
    user.workspace.configure(family="knn")
    for settled in (lambda: None, user.wait):  # neither while the analysis runs, nor after it
        settled()
        assert "earlier" in page.advice.words and not page.plot.figure and not page.grid.isVisible()
    user.menu("Undo")
    assert page.plot.figure
