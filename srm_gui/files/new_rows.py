"""Reading a table to predict for. A few new rows say little about their format, so the model's own table does."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from srm_gui.errors import InputError
from srm_gui.files.reading import Reading, read
from srm_gui.study.data.table import ReadOptions
from srm_gui.study.project import origin_of
from srm_gui.study.result import Result
from srm_gui.work import Progress


def choices_for(result: Result, path: Path, given: ReadOptions, progress: Progress) -> ReadOptions:
    """The user's `given` choices, with those that the model settles."""
    kinds = {variable.name: variable.kind for variable in result.fit.models.encoding.inputs} | dict(given.kinds)
    choices = replace(given, kinds=tuple(kinds.items()))
    if "date" not in kinds.values():  # other dates only pass through, so their order is of no account
        choices = replace(choices, day_first=True)
    trials, origin = [choices], origin_of(result.fit.source)
    if origin:
        before = origin.understood
        choices = replace(choices, missing=before.missing if given.missing is None else given.missing)
        order = before.day_first if choices.day_first is None else choices.day_first
        alike = replace(choices, decimal=given.decimal or before.decimal, day_first=order)
        # By itself 1.500 reads as one and a half, so that must be tried second where the comma was the mark.
        trials = [alike, choices] if before.decimal == "," else [choices, alike]

    readings: list[tuple[ReadOptions, Reading]] = []
    for trial in trials:
        with suppress(InputError):
            found = read(path, trial, progress)
            foreign = trial.decimal != given.decimal and trial.decimal == found.understood.separator
            readings += [] if foreign else [(trial, found)]
        if readings and not _gaps(readings[-1][1], kinds):
            break
    if not readings:
        return choices  # reading with them names the cause
    choices, found = min(readings, key=lambda pair: _gaps(pair[1], kinds))
    # What reading would change passes through as it is written: keys with leading zeros, dates, and “<0.5”.
    inputs = {name.casefold() for name in kinds}
    others = (c for c in found.table.columns if not c.labelled and c.name.casefold() not in inputs)
    kept = [c.name for c in others if c.kind == "date" or c.missing or c.unit or not (c.present % 1).any()]
    kinds |= dict.fromkeys(kept, "text")
    return replace(choices, kinds=tuple(kinds.items()), day_first=found.understood.day_first)


def _gaps(found: Reading, names: Collection[str]) -> int:
    wanted = {name.casefold() for name in names}
    return sum(column.missing for column in found.table.columns if column.name.casefold() in wanted)
