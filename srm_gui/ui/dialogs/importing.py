"""Reading a table, with a preview in which each of the reader's choices can be changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QTabWidget, QWidget

from srm_gui.errors import InputError
from srm_gui.study.data.table import ENCODINGS, Kind, ReadOptions, Table
from srm_gui.study.setup.options import options
from srm_gui.ui.dialogs import asking
from srm_gui.ui.runner import Job, Runner
from srm_gui.ui.widgets.basics import Chooser, Label, Message, column, row
from srm_gui.ui.widgets.form import Form
from srm_gui.ui.widgets.grid import DataGrid
from srm_gui.work import Progress
lazy from srm_gui.files.reading import RawPreview, Reading, raw_preview, read, read_pasted

FileOrText = Path | str  # a file, or pasted text
Then = Callable[[Table, ReadOptions], None]


def _read(source: FileOrText, choices: ReadOptions, progress: Progress) -> Reading:
    progress("Reading the table", 0)
    return read(source, choices, progress) if isinstance(source, Path) else read_pasted(source, choices, progress)


def _raw_preview(source: FileOrText, choices: ReadOptions) -> RawPreview:
    if isinstance(source, str):
        return RawPreview((), tuple(source[:100_000].splitlines()[:2000]))
    try:
        return raw_preview(source, choices)
    except InputError:
        return RawPreview((), ())


class Importer:
    def __init__(self, window: QWidget, runner: Runner) -> None:
        self.window, self.runner = window, runner

    def read(self, source: FileOrText, choices: ReadOptions, then: Then) -> None:
        """Read at once. Only a table that cannot be read as it stands goes to the preview."""

        def failed(cause: str) -> None:
            def offer(seen: RawPreview) -> None:
                if any(line.strip() for line in seen.lines) or len(seen.sheets) > 1:
                    self.preview(source, choices, then)
                else:
                    asking.tell(self.window, "The table could not be read", cause)

            self.runner.start("open", Job(lambda _: _raw_preview(source, choices), offer, lambda _: None))

        self.runner.start(
            "open", Job(partial(_read, source, choices), lambda found: then(found.table, choices), failed)
        )

    def preview(self, source: FileOrText, choices: ReadOptions, then: Then) -> None:
        dialog = ImportDialog(self.window, self.runner, source, choices)
        dialog.accepted.connect(lambda: then(dialog.table, dialog.choices) if dialog.table else None)
        dialog.open()


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, runner: Runner, source: FileOrText, choices: ReadOptions) -> None:
        super().__init__(parent)
        self.runner, self.source, self.choices = runner, source, choices
        self.table: Table | None = None
        self.setWindowTitle(f"Import {source.name if isinstance(source, Path) else 'the pasted table'}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1040, 620)

        self.form = Form(ReadOptions, list(options(ReadOptions)), self._choose)
        self.form.offer("encoding", {code: language for language, code in ENCODINGS.items()})
        self.block, self.block_label = (
            Chooser("Block of the file", self._choose_block),
            Label("Block of the file:"),
        )
        self.block.hide()
        self.block_label.hide()
        self.kind, self.kind_label = Chooser("Kind of the selected column", self._choose_kind), Label()
        self.kind.offer({kind: kind.capitalize() for kind in get_args(Kind)})
        self.grid, self.raw = DataGrid("The table as it is understood"), QPlainTextEdit(readOnly=True)
        self.grid.column_chosen.connect(self._show_kind)
        self.raw.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.raw.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.raw.setTabChangesFocus(True)
        self.raw.setAccessibleName("The file as it is")
        self.tabs, self.message = QTabWidget(), Message()
        self.tabs.addTab(self.grid, "As &understood")
        self.tabs.addTab(self.raw, "As in the &file")
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: runner.cancel("preview"))

        side = column(self.block_label, self.block, self.form, self.kind_label, self.kind, None)
        side.setFixedWidth(21 * self.fontMetrics().height())
        column(row(side, column(self.tabs, self.message), stretch=1), self.buttons, into=self, margin=10)
        self._refresh()

    def _choose(self, **changes: Any) -> None:
        if "sheet" in changes:
            changes |= dict.fromkeys(("header_row", "first_row", "last_row"))
        changes.setdefault("kinds", ())  # another layout has other columns
        self.choices = replace(self.choices, **changes)
        self._refresh()

    def _choose_block(self, rows: str) -> None:
        header_row, first_row = map(int, rows.split())
        self._choose(header_row=header_row, first_row=first_row, last_row=None)

    def _choose_kind(self, kind: Kind) -> None:
        if self.table and (name := self.grid.chosen_name):
            self._choose(kinds=tuple((dict(self.choices.kinds) | {name: kind}).items()))

    def _show_kind(self) -> None:
        if self.table and (name := self.grid.chosen_name):
            self.kind_label.say(f"Read the selected column, “{name}”, as:")
            self.kind.select(self.table[name].kind)

    def _refresh(self) -> None:
        source, choices = self.source, self.choices

        def work(progress: Progress) -> tuple[RawPreview, Reading | str]:
            try:
                return _raw_preview(source, choices), _read(source, choices, progress)
            except InputError as error:
                return _raw_preview(source, choices), str(error)

        self._offer(None)
        self.runner.start("preview", Job(work, lambda found: self._show(*found), self.message.problem))

    def _offer(self, table: Table | None) -> None:
        self.table = table
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(table is not None)

    def _show(self, seen: RawPreview, found: Reading | str) -> None:
        self.raw.setPlainText("\n".join(f"{at:4}  {line[:400]}" for at, line in enumerate(seen.lines, 1)))
        self.form.offer("sheet", {name: name for name in seen.sheets})
        self.form.reveal(sheet=bool(seen.sheets), separator=not seen.sheets, encoding=not seen.sheets)
        self.form.show_values(self.choices, None if isinstance(found, str) else found.understood)
        self.kind.setEnabled(not isinstance(found, str))
        if isinstance(found, str):
            self.message.problem(found)
            self.grid.show_table(None)
            self.tabs.setCurrentWidget(self.raw)
            return
        table = found.table
        self._offer(table)
        blocks = {
            f"{header} {first}": text[0].upper() + text[1:] for (header, first), text in found.blocks.items()
        }
        shown = f"{found.understood.header_row} {found.understood.first_row}"
        self.block.offer(blocks if shown in blocks else {shown: "The rows set below"} | blocks)
        self.block.select(shown)
        for widget in (self.block, self.block_label):
            widget.setVisible(len(blocks) > 1)
        self.grid.show_table(table, [own.kind for own in table.columns])
        self.tabs.setCurrentWidget(self.grid)
        self.message.note(
            "\n".join([f"{table.rows:,} rows and {len(table.columns):,} columns.", *table.notes[:6]])
        )
        self._show_kind()
