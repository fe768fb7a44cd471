from srm_gui.study.data.table import ReadOptions
from srm_gui.ui.dialogs.importing import ImportDialog
from srm_gui.ui.runner import Runner
from tests.reading.helpers import shown


def test_another_block_and_encoding_are_one_choice_each(qtbot, tmp_path):
    text = "t;x\n1;2\n2;4\n3;5\n\nFit\nНаклон;Ошибка\n7;8\n9;1\n"
    (tmp_path / "t.csv").write_text(text, "cp1251")
    dialog = ImportDialog(None, Runner(), tmp_path / "t.csv", ReadOptions())
    qtbot.addWidget(dialog)

    def choose(chooser, words):
        qtbot.waitUntil(lambda: dialog.table is not None)
        chooser.setCurrentIndex(next(at for at in range(chooser.count()) if words in chooser.itemText(at)))
        chooser.activated.emit(chooser.currentIndex())
        qtbot.waitUntil(lambda: dialog.table is not None)

    choose(dialog.form.fields["encoding"], "Russian")
    assert shown(dialog.table) == "t=1|2|3 x=2|4|5"
    choose(dialog.block, "Наклон")
    assert shown(dialog.table) == "Наклон=7|9 Ошибка=8|1"
