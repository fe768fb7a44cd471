"""Which columns are fit to be the target and the inputs, when the user has not said."""

import re
from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.study.data.table import CLOCK, Column, Table

TARGET_NAME = re.compile(r"y|target|response|outcome|output|label|class|result", re.IGNORECASE)
RESPONSE_NAME = re.compile(r"[yY]\d")
KEY_NAME = re.compile(r"(.*[\W_])?(?i:id|uuid|row[\W_]?(names?|id|no|num(ber)?))\W*|.*[a-z](Id|ID)")
COUNTER_NAME = re.compile(
    r"(.*[\W_])?(no|nr|lp|num|number|index|idx|row|obs|case|record|sample|serial|key|code)\W*"
    r"|#|unnamed.*|column 1",
    re.I,
)
QUANTITY_NAME = re.compile(
    r"[a-z]\d*|.*[(\[].+[)\]]|(time|year|day|week|month|hour|minute|second|age|dose|step|cycle|temp|conc|depth|"
    r"height|length|dist|pos|level|size|count|freq|angle|load|epoch|thread|iteration|generation|"
    r"carbon|atomic|mass|wave|chain|copy).*|ph",
    re.IGNORECASE,
)
SUBJECT_NAME = re.compile(
    r"(subject|patient|participant|animal|donor|sample|specimen)[\W_]*(no|nr|num|number|name|code|label)?\W*",
    re.IGNORECASE,
)
REMARK_NAME = re.compile(r"(comment|note|remark|bemerkung|kommentar|notiz|uwag|remarque)\w{0,3}\W*", re.IGNORECASE)


def names_subjects(name: str) -> bool:
    return bool(KEY_NAME.fullmatch(name) or SUBJECT_NAME.fullmatch(name))


def unfit(column: Column) -> str | None:
    """Why a column tells nothing about anything."""
    values = column.present
    if not len(values):
        return "empty"
    if (values[:20] == values[0]).all() and (values == values[0]).all():
        return "constant"
    if column.kind == "text":
        return "free text or names"
    if column.labelled and REMARK_NAME.fullmatch(column.name):
        return "remarks"
    if column.unit == CLOCK and values.min() > np.ptp(values) / 2 and (np.diff(values) >= 0).all():
        return "a time of day"  # elapsed time starts near zero, and durations come in no order
    whole = column.kind != "date" and (values[:20] % 1 == 0).all() and (values % 1 == 0).all()
    if whole and KEY_NAME.fullmatch(column.name):
        return "an identifier"
    if not whole or len(values) <= 3 or QUANTITY_NAME.fullmatch(column.name):
        return None
    counts = values.min() in (0, 1) and (np.abs(np.diff(values)) == 1).all()
    named = COUNTER_NAME.fullmatch(column.name) and column.name != "NO"  # nitric oxide
    serial = named and np.median(np.diff(np.sort(values))) <= 2
    return "row numbers" if (counts or serial) and len(np.unique(values)) == len(values) else None


def default_group(table: Table, taken: Sequence[str | None]) -> str | None:
    """An identifier that repeats: its rows are one subject's, and a split between them would leak."""
    for column in table.columns:
        if column.name not in taken and names_subjects(column.name) and column.missing <= table.rows / 10:
            whole = column.kind != "date" and not (column.present % 1).any()
            if whole and 5 <= len(np.unique(column.present)) <= 0.8 * len(column.present):
                return column.name
    return None


def default_target(table: Table, taken: Sequence[str | None] = ()) -> str:
    """A column that is named as one; else the last, or the first where the table ends in its rows' names."""
    free = [c for c in table.columns if c.name not in taken]
    fit = [c for c in free if c.kind != "date" and c.missing <= table.rows / 2 and not unfit(c)]
    if not fit:
        raise InputError("No column can be the target: each is empty, constant, a date, a key or free text.")
    spatial = {"x", "y", "z"} <= {name.casefold() for name in table.names}
    if named := [c for c in fit if TARGET_NAME.fullmatch(c.name) and not (spatial and len(c.name) == 1)]:
        return named[-1].name
    if fit[-1] is free[-1]:
        return fit[-1].name
    last, numbers = free[-1], [c for c in fit if c.kind == "number"]
    if last.kind == "text" and not last.missing and not REMARK_NAME.fullmatch(last.name) and len(numbers) > 2:
        return numbers[0].name
    return fit[-1].name


def default_inputs(
    table: Table, target: Column, taken: Sequence[str | None]
) -> tuple[list[Column], dict[str, str]]:
    """The columns to use, and for each of the others the reason why not."""
    free = [c for c in table.columns if c is not target and c.name not in taken]
    reasons = {c.name: why for c in free if (why := unfit(c) or ("a date" if c.kind == "date" else None))}
    if RESPONSE_NAME.fullmatch(target.name):
        reasons |= {c.name: "another response" for c in free if RESPONSE_NAME.fullmatch(c.name)}
    inputs = [c for c in free if c.name not in reasons] or [c for c in free if "response" in reasons[c.name]]
    # With nothing else, a date or a counter is the axis that the user means.
    inputs = inputs or [c for c in free if reasons[c.name] in ("a date", "a time of day")][:1]
    inputs = inputs or [c for c in free if reasons[c.name] == "row numbers"][:1]
    for column, certain in giveaways(inputs, target):
        if certain and len(inputs) > 1:
            inputs.remove(column)
            reasons[column.name] = "it gives the target away"
    # Take the fullest columns first, and stop short of one that would cost half of the rows.
    complete, kept = ~np.isnan(target.values), sum(not c.missing for c in inputs)
    enough = complete.sum() / 2
    for column in sorted((c for c in inputs if c.missing), key=lambda c: c.missing):
        remaining = complete & ~np.isnan(column.values)
        if remaining.sum() > enough or not kept:
            complete, kept = remaining, kept + 1
        else:
            inputs.remove(column)
            reasons[column.name] = f"{column.missing / table.rows:.0%} empty"
    used = {c.name for c in inputs}
    return inputs, {name: why for name, why in reasons.items() if name not in used}


def giveaways(inputs: Sequence[Column], target: Column) -> list[tuple[Column, bool]]:
    """Inputs that all but fix the target, and whether each is surely the target in another form."""
    rows = np.flatnonzero(~np.isnan(target.values[:20_000]))
    if len(rows) < 12 or len(inputs) < 2:
        return []
    rows = np.random.default_rng(0).permutation(rows)[:2000]
    few = rows[:40][np.argsort(target.values[rows[:40]])]
    steps = np.diff(np.array([column.values[few] for column in inputs]), axis=1)
    # Along the sorted target, a giveaway hardly ever turns back, or moves only when the target does.
    turns = np.minimum((steps > 0).sum(axis=1), (steps < 0).sum(axis=1))
    own_moves = (np.abs(steps[:, np.diff(target.values[few]) == 0]) > 0).sum(axis=1)
    suspects = (turns <= len(few) // 10) | (target.labelled & (own_moves == 0))
    found = ((inputs[at], _gives_away(inputs[at], target, rows)) for at in np.flatnonzero(suspects).tolist())
    return [(column, certain) for column, certain in found if certain is not None]


def _gives_away(column: Column, target: Column, rows: Floats) -> bool | None:
    rows = rows[~np.isnan(column.values[rows])]
    x, y = column.values[rows], target.values[rows]
    (x_levels, x_ranks), (y_levels, y_ranks) = (np.unique(v, return_inverse=True) for v in (x, y))
    if len(rows) < 12 or len(x_levels) < 2 or len(y_levels) < 2:
        return None
    if column.labelled or target.labelled or len(y_levels) == 2:
        pairs = len(np.unique(x_ranks * len(rows) + y_ranks))
        return len(x_levels) == len(y_levels) if pairs == len(x_levels) <= len(rows) / 6 else None
    if _likeness(np.searchsorted(np.sort(x), x), np.searchsorted(np.sort(y), y)) < 0.998:
        return None
    words = [set(re.findall(r"[^\W\d_]{3,}", c.name.casefold())) for c in (column, target)]
    named_alike = bool(words[1]) and all(word in column.name.casefold() for word in words[1])
    named_alike |= bool(words[0]) and all(word in target.name.casefold() for word in words[0])
    logs = [_likeness(np.log(a), b) for a, b in ((x, y), (y, x)) if a.min() > 0]
    # A derived column may have been rounded, but only its name tells it from a very exact instrument.
    slack, log_slack = (1e-7, 1e-4) if named_alike else (1e-10, 1e-10)
    return _likeness(x, y) > 1 - slack or (max(logs, default=0) > max(1 - log_slack, _likeness(x, y)))


def _likeness(a: Floats, b: Floats) -> float:
    return float(abs(np.corrcoef(a, b)[0, 1]))
