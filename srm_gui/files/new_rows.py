"""Reading a table to predict for. A few new rows say little about their format, so the model's own table does."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from srm_gui.errors import InputError
from srm_gui.files.reading import Reading, read, read_pasted
from srm_gui.study.data.encoding import Variable
from srm_gui.study.data.table import CLOCKS, Column, ReadOptions, Table
from srm_gui.study.project import origin_of
from srm_gui.study.result import Result
from srm_gui.work import Progress
lazy from srm_gui.study.data.parsing.cells import is_mark
lazy from srm_gui.study.data.parsing.codes import missing_codes
lazy from srm_gui.study.data.parsing.columns import parse_texts


def choices_for(
    result: Result, source: Path | str, given: ReadOptions, progress: Progress, *, inverse: bool = False
) -> ReadOptions:
    """The user's `given` choices for a file or pasted text, with those that the model settles.

    With `inverse`, the table holds values of the target, perhaps as replicates under other names.
    """
    target = result.fit.models.target
    variables = (target,) if inverse else result.fit.models.encoding.inputs
    kinds = {variable.name: variable.kind for variable in variables} | dict(given.kinds)
    choices = replace(given, kinds=tuple(kinds.items()), missing_codes=False)
    if "date" not in kinds.values():  # other dates only pass through, so their order is of no account
        choices = replace(choices, day_first=True)
    trials, origin = [choices], origin_of(result.fit.source)
    if origin:
        before = origin.understood
        choices = replace(choices, missing=before.missing if given.missing is None else given.missing)
        if given.year_first is None and before.year_first:
            choices = replace(choices, year_first=True)
        order = before.day_first if choices.day_first is None else choices.day_first
        alike = replace(choices, decimal=given.decimal or before.decimal, day_first=order)
        # By itself 1.500 reads as one and a half, so that must be tried second where the comma was the mark.
        trials = [alike, choices] if before.decimal == "," else [choices, alike]

    readings: list[tuple[ReadOptions, Reading]] = []
    for trial in trials:
        with suppress(InputError):
            found = read(source, trial, progress) if isinstance(source, Path) else read_pasted(source, trial)
            foreign = trial.decimal != given.decimal and trial.decimal == found.understood.separator
            readings += [] if foreign else [(trial, found)]
        if readings and not _gaps(readings[-1][1], kinds):
            break
    if not readings:
        return choices  # reading with them names the cause
    choices, found = min(readings, key=lambda pair: _gaps(pair[1], kinds))
    columns = {column.name.casefold(): column for column in found.table.columns}
    pairs = [(own, columns[own.name.casefold()]) for own in (*variables, target) if own.name.casefold() in columns]
    for variable, column in pairs:
        _check_unit(variable, column, formatted=found.understood.sheet is not None)
    if given.missing_codes and (not origin or origin.options.missing_codes) and (codes := _codes(pairs)):
        choices = replace(choices, missing=(*(found.understood.missing or ()), *codes))
    # What reading would change passes through as it is written: keys with leading zeros, dates, and “<0.5”.
    inputs = {name.casefold() for name in (*kinds, target.name)}
    others = (c for c in found.table.columns if not (inverse or c.labelled or c.name.casefold() in inputs))
    kept = [c.name for c in others if c.kind == "date" or c.missing or c.unit or not (c.present % 1).any()]
    kinds |= dict.fromkeys(kept, "text")
    dates = found.understood
    return replace(choices, kinds=tuple(kinds.items()), day_first=dates.day_first, year_first=dates.year_first)


def typed(variables: Sequence[Variable], texts: Sequence[Sequence[str]]) -> Table:
    """A table of typed cells, one list for each variable. An empty cell is missing."""
    columns = []
    for variable, cells in zip(variables, texts, strict=True):
        kind = "text" if variable.kind == "category" else variable.kind
        column = parse_texts(variable.name, np.arange(len(cells)), list(cells), kind, ReadOptions(missing=()))
        for cell, value in zip(cells, column.values, strict=True):
            if np.isnan(value) and cell.strip() and not is_mark(cell):
                raise InputError(f"“{cell}” is not a {kind} like the others of “{variable.name}”. Correct it.")
        _check_unit(variable, column, formatted=False)
        columns.append(column)
    return Table("Typed values", tuple(columns))


def _check_unit(variable: Variable, column: Column, *, formatted: bool) -> None:
    """A unit that changes a number, as % does, must be written if and only if the model's was.

    A workbook is `formatted`: it shows 20% for the 0.2 that it holds.
    """
    name, largest = variable.name, np.abs(column.present).max(initial=0)
    if variable.levels or column.labelled or column.unit == variable.unit or not largest:
        return
    if variable.unit == "%" and not (formatted and largest <= max(1, 2 * variable.high)):
        raise InputError(f"The model was fitted on percentages of “{name}”. Write these with their sign, as 20%.")
    if variable.unit in CLOCKS:
        raise InputError(f"The model was fitted on times of “{name}” as {variable.unit}. Write these in that way.")
    if column.unit in CLOCKS or (column.unit == "%" and max(variable.high, -variable.low) > 1):
        raise InputError(f"“{name}” is in {column.unit} here, but was not when the model was fitted. Convert it.")


def _codes(pairs: Sequence[tuple[Variable, Column]]) -> list[str]:
    """The codes for a missing value: a few new rows cannot show them, but the model's own ranges do."""
    numbers = [(variable, column.present) for variable, column in pairs if variable.kind == "number"]
    found = set[float]()
    for variable, values in numbers:
        outside = values[(values < variable.low) | (values > variable.high)]
        fitted = np.linspace(variable.low, variable.high, 10)
        sure = np.unique(outside[(outside < 0) | (outside >= 999)])  # a lone 99 may well be meant
        found.update(missing_codes(np.r_[fitted, outside], sure.tolist()))
    return [f"{code:g}" for code in found if not any(own.low <= code <= own.high for own, _ in numbers)]


def _gaps(found: Reading, names: Collection[str]) -> int:
    wanted = {name.casefold() for name in names}
    return sum(column.missing for column in found.table.columns if column.name.casefold() in wanted)
