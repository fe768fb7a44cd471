"""Which columns are the inputs when the user has not said."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from srm_gui.study.data.screening import unfit
from srm_gui.study.data.table import Column
from srm_gui.study.detection.giveaways import find_giveaways
from srm_gui.study.detection.standards import MOST_LEVELS, MOST_READINGS

RESPONSE_NAME = re.compile(r"[yY]\d")
LEVEL_NAME = re.compile(r"(cal\w*[\W_]*)?(level|standard|std|cal|calibrator|point)[\W_]*(no|nr|number)?\W*", re.I)
NEARLY_EMPTY = 0.9


def default_inputs(
    columns: Sequence[Column], target: Column, spectrum: Collection[str], *, classes: bool, drop_gaps: bool
) -> tuple[list[Column], dict[str, str]]:
    """The columns to use, and for each of the others the reason why not."""
    reasons = {c.name: why for c in columns if (why := unfit(c) or ("a date" if c.kind == "date" else None))}
    if RESPONSE_NAME.fullmatch(target.name):
        reasons |= {c.name: "another response" for c in columns if RESPONSE_NAME.fullmatch(c.name)}
    if spectrum and target.name not in spectrum:
        # The other properties of a sample come from the slow assays that the spectrum is to replace.
        reasons = {
            c.name: reasons.get(c.name, "no part of the spectrum") for c in columns if c.name not in spectrum
        }
        reasons |= {c.name: "empty" for c in columns if c.missing == len(c.values)}
    inputs = [c for c in columns if c.name not in reasons] or [c for c in columns if "response" in reasons[c.name]]
    # With nothing else, a date or a counter is the axis that the user means.
    inputs = inputs or [c for c in columns if reasons[c.name] in ("a date", "a time of day")][:1]
    inputs = inputs or [c for c in columns if reasons[c.name] == "row numbers"][:1]

    def leave_out(found: dict[str, str]) -> bool:
        """Unless nothing would remain."""
        if not 0 < len(found) < len(inputs):
            return False
        inputs[:] = [column for column in inputs if column.name not in found]
        reasons.update(found)
        return True

    leave_out(_too_empty(inputs, target, drop_gaps))
    # A subtotal gives the target away only once its parts have gone.
    while not spectrum and leave_out(find_giveaways(inputs, target, classes=classes)):
        pass
    leave_out(_level_names(inputs))
    used = {column.name for column in inputs}
    return inputs, {name: why for name, why in reasons.items() if name not in used}


def _too_empty(inputs: Sequence[Column], target: Column, drop_gaps: bool) -> dict[str, str]:
    gappy = sorted((column for column in inputs if column.missing), key=lambda column: column.missing)
    complete, found = ~np.isnan(target.values), {}
    rows = complete.sum()
    for column in gappy[1:] if len(gappy) == len(inputs) else gappy:
        remaining = complete & ~np.isnan(column.values)
        if remaining.sum() <= (rows / 2 if drop_gaps else (1 - NEARLY_EMPTY) * rows):
            found[column.name] = f"{column.missing / len(column.values):.0%} empty"
        elif drop_gaps:
            complete = remaining
    return found


def _level_names(inputs: Sequence[Column]) -> dict[str, str]:
    """Columns such as Std 1, Std 2, … that add nothing to the one amount beside them."""
    if not 2 <= len(inputs) <= 4 or len(inputs[0].values) > MOST_READINGS:
        return {}
    names = [c for c in inputs if c.labelled or (LEVEL_NAME.fullmatch(c.name) and not (c.present % 1).any())]
    amounts = [column for column in inputs if column not in names]
    if len(amounts) != 1:
        return {}
    known = ~np.isnan(amounts[0].values)  # the other rows are unknowns
    levels, first, level = np.unique(amounts[0].values[known], return_index=True, return_inverse=True)
    if len(levels) > MOST_LEVELS:
        return {}
    idle = [
        column
        for column, labels in ((c, np.nan_to_num(c.values[known], nan=-1)) for c in names)
        if (labels == labels[first][level]).all() and (len(levels) <= len(level) / 1.5 or np.ptp(labels) == 0)
    ]
    return {column.name: f"it only names the levels of “{amounts[0].name}”" for column in idle}
