"""A form made from declared options."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLineEdit, QWidget

from srm_gui.errors import InputError
from srm_gui.report.markup import markup
from srm_gui.study.setup.options import Choice, Flag, Mark, Option, Whole, options
from srm_gui.ui.widgets.basics import Chooser, Message, outlined, tip

LABEL_WIDTH = "Neighbourhood Δ"
UNSET = object()


class TextField(QLineEdit):
    """Takes what is typed as it is, with either decimal mark. A spin box would silently change it."""

    def __init__(self, declared: Option, then: Callable[[Any], None], complain: Callable[[str], None]) -> None:
        super().__init__(maxLength=100_000)
        self.declared, self.then, self.complain = declared, then, complain
        self.value: Any = UNSET
        self.editingFinished.connect(self.commit)

    def show_value(self, value: Any, settled: Any) -> None:
        kind = self.declared.kind
        self.setPlaceholderText(
            (self.declared.unset or "automatic") if settled in (None, "") else kind.show(settled)
        )
        if value != self.value:  # else the user may be typing, or mending a mistake
            self.value = value
            self.setText("" if value is None else kind.show(value))
            self.setCursorPosition(0)
            self.complain("")

    def commit(self) -> bool:
        try:
            value = self.declared.clean(self.text().strip())
        except InputError as error:
            self.complain(str(error))
            return False
        self.complain("")
        if self.isModified():
            self.setText(self.text())  # which ends the field's own history of edits
        if not self.text().strip() and value is not None:
            self.setText(self.declared.kind.show(value))
        if self.value is not UNSET and value != self.value:
            self.value = value
            self.then(value)
        return True

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Undo and Redo are the project's. A line edit would claim their keys.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if step and isinstance(self.declared.kind, Whole):
            with suppress(InputError):
                start = self.declared.clean(self.text().strip() or self.placeholderText()) or 0
                self.setText(str(self.declared.clean(start + step)))
                self.commit()
        else:
            super().keyPressEvent(event)


class Form(QWidget):
    def __init__(self, record: type, names: Sequence[str], then: Callable[..., None]) -> None:
        """`then` gets each accepted edit as a keyword."""
        super().__init__()
        self.declared, self.then = options(record), then
        self.fields: dict[str, TextField | Chooser | QCheckBox] = {}
        self.messages: dict[str, Message] = {}
        self.choices: dict[str, Mapping[Any, str]] = {}
        self.rows = QFormLayout(self, verticalSpacing=4, horizontalSpacing=6)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in names:
            self._add(name, self.declared[name])

    def _add(self, name: str, declared: Option) -> None:
        kind = declared.kind

        def then(value: Any) -> None:
            self.then(**{name: value})

        field: TextField | Chooser | QCheckBox
        if isinstance(kind, Flag) and declared.default is not None:
            field = outlined(QCheckBox(declared.label))
            field.clicked.connect(lambda checked: then(checked))
            self.rows.addRow(field)
        else:
            if isinstance(kind, Choice | Mark | Flag):
                field = Chooser(declared.label, then)
                self.choices[name] = kind.labels
            else:
                field = TextField(declared, then, lambda text: self._complain(name, text))
            label = QLabel(markup(declared.label), textFormat=Qt.TextFormat.RichText)
            label.setToolTip(tip(declared.help))
            label.setMinimumWidth(self.fontMetrics().horizontalAdvance(LABEL_WIDTH))
            label.setBuddy(field)
            self.rows.addRow(label, field)
        field.setAccessibleName(declared.label)
        field.setAccessibleDescription(declared.help)
        field.setToolTip(tip(declared.help))
        self.fields[name] = field

    def _complain(self, name: str, text: str) -> None:
        if text and name not in self.messages:
            self.messages[name] = Message()
            self.rows.insertRow(self.rows.getWidgetPosition(self.fields[name])[0] + 1, self.messages[name])  # type: ignore[index]
        if name in self.messages:
            self.messages[name].problem(text)
            self.rows.setRowVisible(self.messages[name], bool(text))

    def offer(self, name: str, choices: Mapping[Any, str]) -> None:
        """Choices that depend on the data, such as a table's columns."""
        self.choices[name] = choices

    def reveal(self, **shown: bool) -> None:
        """Show only the settings that apply."""
        for name, visible in shown.items():
            if self.rows.isRowVisible(self.fields[name]) != visible:
                self.rows.setRowVisible(self.fields[name], visible)

    def commit(self) -> bool:
        """Take what is typed but not yet entered. False if any of it is wrong."""
        fields = (field for field in self.fields.values() if isinstance(field, TextField) and not field.isHidden())
        return all([field.commit() for field in fields])  # noqa: C419  (each must show its own mistake)

    def show_values(self, record: Any, settled: Any = None) -> None:
        """`settled` holds what the automatic values came to."""
        for name, field in self.fields.items():
            value, found = getattr(record, name), getattr(settled, name, None)
            if isinstance(field, TextField):
                field.show_value(value, found)
            elif isinstance(field, QCheckBox):
                field.setChecked(value)
            else:
                choices, declared = dict(self.choices[name]), self.declared[name]
                if value is not None:
                    choices.setdefault(value, str(value))
                if declared.default is None:
                    automatic = declared.unset or "Automatic"
                    if value is None and found is not None:
                        automatic = f"{choices.get(found, found)} (auto)"
                    choices = {None: automatic} | choices
                field.offer(choices)
                field.select(value)
