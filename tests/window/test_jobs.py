"""Whole jobs, from the data to the answer that is handed in."""

import docx
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from srm_gui.report import document
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.dialogs import asking
from srm_gui.ui.dialogs.report import ReportDialog
from srm_gui.ui.pages.laboratory import LaboratoryPage
from srm_gui.ui.pages.model import ModelPage
from srm_gui.ui.pages.predict import PredictPage
from srm_gui.ui.widgets.typed import signals


@pytest.fixture
def standards(start, tmp_path):
    """Areas of 10 + 3 × the amount, give or take 1%."""
    rows = [f"{x},{(10 + 3 * x) * noise:.2f}" for x in (5, 10, 50, 100, 500, 1000) for noise in (0.99, 1, 1.01)]
    (tmp_path / "standards.csv").write_text("\n".join(["Concentration,Area", *rows]))
    user = start(tmp_path / "standards.csv")
    user.wait()
    return user


def visible_fields(user):
    return {name for name, field in user.window.parameters.form.fields.items() if field.isVisible()}


def test_unknowns_are_typed_and_reach_the_report(standards, tmp_path, monkeypatch):
    user, page = standards, standards.window.turn_to(PredictPage)
    area, sample = page.card.values.fields
    user.qtbot.keyClicks(area, "309 311,0")
    user.qtbot.keyClicks(sample, "Well 7")
    user.wait()
    assert float(page.card.answer.lines[0][1].words) == pytest.approx(100, rel=0.005)
    user.click(page.card.add_button)
    user.type(area, "1510 9000")
    user.wait()
    assert page.predicted.table["estimate"].values.tolist() == pytest.approx(
        [100, 500, float("nan")], 0.005, nan_ok=True
    )

    user.menu("Report")
    dialog = user.dialog(ReportDialog)
    user.qtbot.keyClicks(dialog.analyst, "A. Nowak")
    dialog.sections["methods"].setChecked(False)
    monkeypatch.setattr(asking, "file_to_save", lambda *_: tmp_path / "report.docx")
    user.click(dialog.formats[".docx"])
    user.wait()
    written = docx.Document(tmp_path / "report.docx")
    texts = [paragraph.text for paragraph in written.paragraphs]
    assert "Well 7" in {cell.text for table in written.tables for row in table.rows for cell in row.cells}
    assert any("A. Nowak" in text for text in texts) and document.SECTIONS["methods"] not in texts


def test_cells_pasted_among_the_unknowns_are_signals(standards):
    page, table = standards.window.turn_to(PredictPage), standards.workspace.table
    QApplication.clipboard().setText("Sample\tArea\nA\t160\nB\t610\n")
    standards.window.activateWindow()
    standards.qtbot.waitUntil(page.card.values.fields[0].hasFocus)
    standards.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    standards.wait()
    assert standards.workspace.table is table
    standards.type(page.card.values.fields[0], "910")
    standards.wait()
    assert page.predicted.table["estimate"].values.tolist() == pytest.approx([50, 200, 300], rel=0.005)
    assert [page.sheet.grid.cells.index(row, 0).data().strip() for row in range(3)] == ["A", "B", ""]


def test_typed_signals_part_where_people_part_them():
    assert signals("1,5 2,5;3, 4.5\t6,") == ["1,5", "2,5", "3", "4.5", "6"] and signals(" ") == []


def test_typed_values_give_pythons_prediction_and_a_mistake_is_named(user):
    card, result = user.window.turn_to(PredictPage).card, user.workspace.result
    user.wait()
    user.qtbot.keyClicks(card.values.fields[0], "x")
    user.wait()
    assert card.values.variables[0].name in card.message.words and not card.add_button.isEnabled()
    user.type(card.values.fields[0], "4,5")
    user.wait()
    variables, cells = card.values.cells()
    row = {own.name: user.workspace.project.new_rows[own.name] for own in variables}
    expected = result.predictions(result.fit.models.encoding.read(list(row.values()))).values[0]
    assert row[variables[0].name].values.tolist() == [4.5] and len(cells) == len(result.fit.settings.inputs)
    assert float(card.answer.lines[0][1].words) == pytest.approx(expected, rel=1e-3)
    assert "90%" in card.answer.lines[0][2].words


def test_a_table_with_the_target_is_scored(user, table_file):
    user.menu("Predict for a table", table_file)
    user.wait()
    page = user.window.page
    assert page.grid.table.rows == 90 and page.sheet.isVisible() and page.plot.figure


def test_the_formula_is_copied_for_a_spreadsheet(standards):
    page = standards.window.turn_to(ModelPage)
    standards.wait()
    standards.click(page.copy_button)
    assert QApplication.clipboard().text().startswith("=") and "A2" in QApplication.clipboard().text()


def test_pages_and_settings_appear_only_where_the_data_call_for_them(standards, table_file):
    window, tabs = standards.window, standards.window.tabs

    def labels():
        return {tabs.tabText(at) for at in range(tabs.count()) if tabs.isTabVisible(at)}

    assert {"Calibration", "Unknowns"} <= labels() and "Effects" not in labels()
    assert "intercept" in visible_fields(standards) and not {"gaps", "spectra"} & visible_fields(standards)
    assert window.parameters.form.reasons["weights"].isVisible()
    page = window.turn_to(LaboratoryPage)
    standards.wait()
    assert page.plot.figure and page.stack.sheets
    standards.open(table_file)
    assert {"Effects", "Predict"} <= labels() and "Calibration" not in labels() and window.page is not page
    assert "gaps" in visible_fields(standards) and "intercept" not in visible_fields(standards)


def test_every_declared_setting_has_its_field(start):
    window = start().window
    declared = {name for name, own in options(Settings).items() if own.section}
    assert declared == window.parameters.form.fields.keys() | window.data.form.fields.keys()


def test_the_theorems_and_the_neighbourhoods_need_no_scrolling(standards):
    standards.qtbot.wait(50)  # for the layout to settle
    results = standards.window.results
    area, grid = results.parentWidget().parentWidget(), results.grids["neighbourhoods"]
    assert standards.window.height() <= 730 and results.theorems.lines[1][0].words == "Theorem 2"
    assert grid.mapTo(results, QPoint(0, grid.height())).y() <= area.viewport().height()
    assert not area.horizontalScrollBar().maximum()
    area.verticalScrollBar().setValue(100)
    standards.workspace.configure(seed=1)
    standards.wait()
    assert area.verticalScrollBar().value() == 0
