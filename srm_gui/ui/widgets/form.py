"""A form made from declared options: each one's type of value decides its control."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QWidget

from srm_gui.report.markup import markup
from srm_gui.study.setup.options import Option, options
from srm_gui.study.setup.value_types import Choice, ColumnName, Flag, Mark, Names, Several
from srm_gui.ui.widgets.basics import AUTO, Chooser, Label, Message, row, tip
from srm_gui.ui.widgets.buttons import Fold
from srm_gui.ui.widgets.fields import UNSET, TextField, Ticks

LABEL_WIDTH = "Transform target "
Field = TextField | Chooser | QCheckBox | Ticks


class Form(QWidget):
    def __init__(
        self, record: type, names: Sequence[str], then: Callable[..., None], *, ticked: Sequence[str] = ()
    ) -> None:
        """`then` gets each accepted edit as a keyword. The `ticked` lists of names are chosen, not typed."""
        super().__init__()
        self.declared, self.then, self.ticked = options(record), then, ticked
        self.fields: dict[str, Field] = {}
        self.messages: dict[str, Message] = {}
        self.reasons: dict[str, Label] = {}
        self.columns: Sequence[str] = ()  # of the table, for the settings that name one
        self.choices: dict[str, Mapping[Any, str]] = {}
        self.sections: dict[Fold, tuple[QWidget, Sequence[str]]] = {}
        self.irrelevant: set[str] = set()
        self.rows = QFormLayout(self, verticalSpacing=4, horizontalSpacing=6)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in names:
            self._add(name, self.declared[name])

    def add_section(self, title: str, section: str, *, unfolded: bool = True) -> Fold:
        """All the settings that are declared for a section, under a heading that folds them away."""
        names = [name for name, declared in self.declared.items() if declared.section == section]
        fold = Fold(title, lambda _: self._lay_out(), unfolded=unfolded)
        heading = row(fold, None)
        heading.setContentsMargins(0, 6, 0, 0)
        self.rows.addRow(heading)
        for name in names:
            self._add(name, self.declared[name])
        self.sections[fold] = heading, names
        self._lay_out()
        return fold

    def _add(self, name: str, declared: Option) -> None:
        kind = declared.kind

        def then(value: Any) -> None:
            self.then(**{name: value})

        field: Field
        if isinstance(kind, Flag) and declared.default is not None:
            field = QCheckBox(declared.label)
            field.clicked.connect(lambda checked: then(checked))
            self.rows.addRow(field)
        else:
            if isinstance(kind, Choice | Mark | Flag | Several):
                field = Chooser(declared.label, then)
                self.choices[name] = kind.labels
            elif isinstance(kind, Names) and name in self.ticked:
                field = Ticks(then)
            else:
                field = TextField(declared, then, partial(self._complain, name))
            label = QLabel(markup(declared.label), textFormat=Qt.TextFormat.RichText)
            label.setToolTip(tip(declared.help))
            label.setMinimumWidth(max(self.fontMetrics().horizontalAdvance(LABEL_WIDTH), label.sizeHint().width()))
            label.setBuddy(field)
            self.rows.addRow(label, field)
        field.setAccessibleName(declared.label)
        field.setAccessibleDescription(declared.help)
        field.setToolTip(tip(declared.help))
        self.fields[name] = field

    def _insert_under(self, name: str, label: Label) -> None:
        self.rows.insertRow(self.rows.getWidgetPosition(self.fields[name])[0] + 1, label)  # type: ignore[index]

    def _complain(self, name: str, text: str) -> None:
        if text and name not in self.messages:
            self.messages[name] = Message()
            self._insert_under(name, self.messages[name])
        if name in self.messages:
            self.messages[name].problem(text)
            self._lay_out()

    def explain(self, reasons: Mapping[str, str]) -> None:
        """Under each of these settings, why it was chosen; and under the others, nothing."""
        for name in self.fields:
            text = reasons.get(name, "")
            if text and name not in self.reasons:
                self.reasons[name] = Label(scale=0.92, muted=True)
                self._insert_under(name, self.reasons[name])
            if name in self.reasons and self.reasons[name].words != text:
                self.reasons[name].say(text)
        self._lay_out()

    def offer(self, name: str, choices: Mapping[Any, str]) -> None:
        """Choices that depend on the data, in place of the declared ones."""
        self.choices[name] = choices

    def reveal(self, **relevant: bool) -> None:
        """Show only the settings that apply."""
        self.irrelevant = (self.irrelevant - relevant.keys()) | {name for name, own in relevant.items() if not own}
        self._lay_out()

    def _lay_out(self) -> None:
        hidden = set(self.irrelevant)
        for fold, (heading, names) in self.sections.items():
            self._show_row(heading, not self.irrelevant.issuperset(names))
            hidden.update(() if fold.unfolded else names)
        for name, field in self.fields.items():
            self._show_row(field, name not in hidden)
        for name, label in (*self.messages.items(), *self.reasons.items()):
            self._show_row(label, name not in hidden and bool(label.words))

    def _show_row(self, widget: QWidget, visible: bool) -> None:
        if self.rows.isRowVisible(widget) != visible or (not visible and not widget.isHidden()):
            self.rows.setRowVisible(widget, visible)
            widget.setVisible(visible)

    def commit(self) -> bool:
        """Take what is typed but not yet entered. False if any of it is wrong."""
        fields = (field for field in self.fields.values() if isinstance(field, TextField) and not field.isHidden())
        return all([field.commit() for field in fields])  # noqa: C419  (each must show its own mistake)

    def forget_typing(self) -> None:
        """So that the next values replace whatever was typed and not taken."""
        for field in self.fields.values():
            if isinstance(field, TextField):
                field.value = UNSET

    def show_values(self, record: Any, settled: Any = None) -> None:
        """`settled` holds what the automatic values came to."""
        for name, field in self.fields.items():
            value, found = getattr(record, name), getattr(settled, name, None)
            if isinstance(field, TextField):
                field.show_value(value, found)
            elif isinstance(field, QCheckBox):
                field.setChecked(value)
            elif isinstance(field, Ticks):
                field.show_value(value or found or (), list(self.choices.get(name, self.columns)))
            else:
                field.offer(self._choices(name, value, found))
                field.select(value)

    def _choices(self, name: str, value: Any, found: Any) -> dict[Any, str]:
        choices, declared = dict(self.choices[name]), self.declared[name]
        if isinstance(declared.kind, ColumnName):
            choices |= {column: column for column in self.columns if column not in choices}
        if value is not None:
            choices.setdefault(value, str(value))
        if declared.default is not None:
            return choices
        automatic = declared.unset or "Automatic"
        if value is None and found is not None:
            automatic = f"{choices.get(found, found)}{AUTO}"
        return {None: automatic} | {
            own: text for own, text in choices.items() if text != automatic or own == value
        }
