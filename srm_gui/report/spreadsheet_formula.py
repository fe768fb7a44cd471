"""A model as a formula to paste into a spreadsheet, with every digit."""

import numpy as np
lazy from xlsxwriter.utility import xl_rowcol_to_cell

from srm_gui.study.data.encoding import Variable
from srm_gui.study.result import Result

LONGEST = 8_192  # characters, in Excel
UNIX_DAY = 25_569  # a spreadsheet's number for 1 January 1970


def spreadsheet_formula(result: Result, k: int) -> str | None:
    """For row 2 of a sheet whose columns stand as in the analysed table; `None` if the model has no such form.

    For two classes it gives the probability of the second.
    """
    fit, models = result.fit, result.fit.models
    formula = models.formula(k)
    if (
        formula is None
        or not formula.expressions
        or len(models.target.levels) > 2
        or fit.settings.spectra not in (None, "none")
    ):
        return None
    text = formula.expressions[-1].format(*_columns(result))
    if models.target.levels:
        return _fitting(text if formula.kind == "leaves" else f"1/(1+EXP(-({text})))")
    if fit.settings.transform == "log":
        text = f"EXP({text})"
    if models.clip:
        text = f"MIN(MAX({text},{models.clip[0]!r}),{models.clip[1]!r})"
    return _fitting(f"MAX(0,{text})" if models.never_negative else text)


def _fitting(text: str) -> str | None:
    return f"={text}" if len(text) < LONGEST else None


def _columns(result: Result) -> list[str]:
    """An expression for each column of the model's matrix."""
    fit, encoding = result.fit, result.fit.models.encoding
    logged, fills = {fit.table[name].name for name in fit.settings.log_inputs or ()}, fit.models.fills
    columns: list[str] = []
    for variable in encoding.inputs:
        cell = xl_rowcol_to_cell(1, fit.table.names.index(variable.name))
        if variable.levels:
            columns += [f'IF({cell}&""={_quoted(variable.levels[at])},1,0)' for at in encoding.marked(variable)]
        else:
            value = _value(variable, cell, None if fills is None else float(fills[len(columns)]))
            columns.append(f"LN({value})" if variable.name in logged else value)
        if variable.gappy:
            columns.append(f'IF({cell}="",1,0)')
    return columns


def _value(variable: Variable, cell: str, fill: float | None) -> str:
    value = f"({cell}-{UNIX_DAY})" if variable.kind == "date" else cell
    return (
        f'IF({cell}="",{fill!r},{value})' if variable.gappy and fill is not None and np.isfinite(fill) else value
    )


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
