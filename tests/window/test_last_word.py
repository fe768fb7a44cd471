"""The analyst's own choices: of the model, the rows, the scheme, the target and the threshold."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

from srm_gui.ui.pages.families import FamiliesPage
from srm_gui.ui.pages.model import ModelPage
from srm_gui.ui.pages.residuals import ResidualsPage
from srm_gui.ui.pages.table import TablePage
from tests.samples import wavy

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def curve(start, tmp_path):
    """A parabola, whose row 13 is mistyped."""
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 10, 40).round(2)
    frame = pd.DataFrame({"load": x, "response": (x**2 + rng.normal(0, 2, 40)).round(2)})
    frame.loc[12, "response"] = 300
    frame.to_csv(tmp_path / "curve.csv", index=False)
    user = start(tmp_path / "curve.csv")
    user.wait()
    return user


def test_any_position_or_rule_can_be_used_and_given_back(curve):
    window, advised = curve.window, curve.workspace.result
    card, footer = window.results.card, window.footer
    other = advised.recommended + 1
    assert not footer.use_button.isEnabled() and not card.back_button.isVisible()
    curve.choose(footer.position, other)
    curve.click(footer.use_button)
    result = curve.wait()
    assert (result.used, result.fit) == (other, advised.fit) and advised.phrase(other) in card.headline.words
    curve.click(card.back_button)
    assert curve.wait().used == curve.workspace.shown == advised.recommended

    curve.workspace.configure(family="knn")
    advised = curve.wait()
    rule = next(rule for rule, k in advised.selected.items() if k != advised.recommended)
    window.results.grids["rules"].selectRow(list(advised.selected).index(rule))
    curve.click(window.results.rule_button)
    assert curve.wait().settings.use == rule


def test_a_click_on_a_family_and_one_on_use_make_it_the_model(curve, qtbot):
    page, advised = curve.window.turn_to(FamiliesPage), curve.workspace.result
    curve.wait()
    errors = page.plot.figure.panels[0]
    assert len(errors.x.ticks) == len(advised.rivals) > 2
    at, wanted = next((at, own) for at, own in enumerate(page.ranking.results) if own.fit is not advised.fit)
    assert page.grid.sheet.rows[at][0] == errors.x.ticks[at]
    spot = page.plot.shown[0].view.mapViewToScene(QPointF(np.mean(errors.y.limits), at + 1))
    qtbot.mouseClick(page.plot.viewport(), LEFT, pos=spot.toPoint())
    curve.click(page.use_button)
    assert curve.wait().fit is wanted.fit and curve.workspace.result.overruled
    curve.menu("Use the recommended model")
    assert curve.wait().fit is advised.fit


def test_a_kept_run_takes_a_name(curve):
    curve.menu("Keep this run")
    curve.wait()
    page = curve.window.page
    curve.type(page.name, "Before <the> repair")
    curve.wait()
    assert "Before <the> repair" in page.grid.sheet.rows[0][0]
    assert "Before <the> repair" in page.plot.figure.panels[0].x.ticks[0]


def test_a_point_is_named_selected_everywhere_excluded_and_taken_back(curve, qtbot):
    window, workspace = curve.window, curve.workspace
    plot = window.turn_to(ModelPage).plot
    curve.wait()
    spot = plot.shown[0].view.mapViewToScene(QPointF(workspace.table["load"].values[12], 300))
    assert plot.readout(spot).splitlines()[::2] == ["Row 13", "response = 300"]
    qtbot.mouseClick(plot.viewport(), LEFT, pos=spot.toPoint())
    residuals = window.turn_to(ResidualsPage).plot
    curve.wait()
    ringed = [ring.getData()[1] for frame in residuals.shown for ring in frame.rings]
    assert any(len(heights) == 1 and heights[0] > 150 for heights in ringed)
    cells = window.turn_to(TablePage).grid.cells
    assert cells.marked == {12}

    curve.type(window.footer.reason, "Typed wrongly, see log")
    result = curve.wait()
    assert (result.settings.exclude, result.settings.exclude_reasons) == ((13,), ("Typed wrongly, see log",))
    assert result.fit.rows == 39 and cells.index(12, 0).data(Qt.ItemDataRole.FontRole).strikeOut()
    curve.menu("Undo")
    assert curve.wait().fit.rows == 40 and not cells.struck


def test_looking_at_another_model_offers_it_in_place_of_the_selected_row(curve):
    workspace, footer = curve.workspace, curve.window.footer
    workspace.select_rows({12})
    assert not footer.use_button.isVisible()
    workspace.show_position(next(k for k in workspace.result.positions if k != workspace.shown))
    assert footer.use_button.isVisible() and footer.use_button.isEnabled()


def test_another_file_opens_on_the_first_page(curve, tmp_path):
    curve.window.turn_to(TablePage)
    curve.window.services.opener.open(tmp_path / "curve.csv")
    curve.wait()
    assert curve.window.page.title == "Risks"


def test_the_verdict_changes_the_scheme(curve):
    card = curve.window.results.card
    card.schemes["loo"].trigger()
    assert curve.wait().fit.scheme == "loo" and "leave-one-out" in card.scheme.words


def test_a_guessed_target_asks_for_one_click(start, tmp_path):
    x, _ = wavy(30)
    pd.DataFrame(x, columns=["alpha", "beta", "gamma"]).to_csv(tmp_path / "unclear.csv", index=False)
    user = start(tmp_path / "unclear.csv")
    fit, notices = user.wait().fit, user.window.notices
    guess = fit.settings.target
    assert guess in notices.question.words
    user.click(notices.yes_button)
    assert user.wait().settings.target == guess and not notices.guess.isVisible()
    assert user.workspace.result.fit is fit and user.workspace.project.current


def test_the_threshold_slides_and_is_one_step_to_undo(start, tmp_path):
    x, y = wavy(120, 1, "two classes")
    pd.DataFrame({"x": x[:, 0], "class": y}).to_csv(tmp_path / "classes.csv", index=False)
    user = start(tmp_path / "classes.csv")
    fit, page = user.wait().fit, user.window.turn_to(ResidualsPage)
    user.wait()
    before = page.sheet.grid.sheet.rows
    page.slider.setSliderDown(True)
    for value in (40, 30, 10):
        page.slider.setValue(value)
    user.wait()
    assert page.sheet.grid.sheet.rows != before and user.workspace.settings.threshold == 0.5
    page.slider.setSliderDown(False)
    assert (user.wait().settings.threshold, user.workspace.result.fit) == (0.1, fit)
    user.menu("Undo")
    user.wait()
    assert page.slider.value() == 50 and page.sheet.grid.sheet.rows == before


def test_a_range_of_inputs_is_ticked_at_once(start, tmp_path, qtbot):
    x, y = wavy(30, 5)
    pd.DataFrame(x, columns=list("abcde")).assign(response=y).to_csv(tmp_path / "five.csv", index=False)
    user = start(tmp_path / "five.csv")
    user.wait()
    inputs = user.window.data.inputs
    name, box = inputs.visualItemRect(inputs.item(1)).center(), inputs.visualItemRect(inputs.item(3)).center()
    box.setX(8)
    qtbot.mouseClick(inputs.viewport(), LEFT, pos=name)
    qtbot.mouseClick(inputs.viewport(), LEFT, Qt.KeyboardModifier.ShiftModifier, pos=box)
    assert user.workspace.settings.inputs == ("a", "e")
    qtbot.keyClick(inputs, Qt.Key.Key_Space)
    assert user.workspace.settings.inputs == tuple("abcde")


def test_sizes_typed_for_a_model_with_no_intercept_do_not_give_it_one(start, tmp_path):
    hours = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 16])
    level = (2 * np.exp(-1.8 * hours) + 0.4 * np.exp(-0.2 * hours)) * np.random.default_rng(0).normal(1, 0.02, 12)
    pd.DataFrame({"time": hours, "concentration": level}).to_csv(tmp_path / "decay.csv", index=False)
    user = start(tmp_path / "decay.csv")
    form = user.window.parameters.form
    assert not user.wait().fit.settings.intercept and "has none" in form.reasons["intercept"].words
    user.type(form.fields["sizes"], "1,2")
    result = user.wait()
    assert len(result.positions) == 2 and not result.fit.settings.intercept
