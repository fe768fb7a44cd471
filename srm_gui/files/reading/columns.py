"""The table's columns: their names, and what only a whole table shows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui import limits
from srm_gui.files.reading.body import read_body
from srm_gui.files.reading.layout import Layout
from srm_gui.study.data.parsing.codes import KEY_NAME, missing_codes
from srm_gui.study.data.parsing.columns import ColumnParser
from srm_gui.study.data.parsing.labels import tidy
from srm_gui.study.data.parsing.wording import listed, some
from srm_gui.study.data.table import Column
from srm_gui.work import Progress, cancellable, check_cancelled

_SUBJECT = re.compile(r"(subject|patient|participant|animal|donor|sample|specimen)[\W_]*(id|n\w+|code)?\W*", re.I)


def read_columns(name: str, layout: Layout, parser: ColumnParser, progress: Progress) -> list[Column]:
    limits.ROWS.check(len(parser.row_numbers), f"“{name}”")
    limits.CELLS.check(len(parser.row_numbers) * len(layout.headings), f"“{name}”")
    names, sample = _distinct_names(layout.headings, parser.notes), layout.table.rows
    # A choice for a column that this file lacks is no fault: options are used again on other files.
    exact = dict(parser.options.kinds)
    loose = {own.strip().casefold(): kind for own, kind in exact.items() if own not in names}
    kinds = [exact.get(own) or loose.get(own.casefold()) for own in names]
    quoted = [row.line for row in sample if '"' in row.line]
    if parser.label_marks is None and 2 * len(quoted) > len(sample) and not any('"NA"' in line for line in quoted):
        parser.label_marks = ("NA",) if any("NA" in row.cells for row in sample) else None  # as R writes gaps
    cells, views = read_body(layout, kinds, parser, progress)
    with cancellable(lambda: progress(f"Reading {name}", 0.9)):
        columns = []
        for column in zip(names, cells, views, kinds, strict=True):
            check_cancelled()
            columns.append(parser.column(*column))
    if parser.options.missing_codes:
        columns = _without_codes(columns, parser.notes)
    empty = {at for at, own in enumerate(columns) if own.missing == len(own.values) and not kinds[at]}
    if named := [names[at] for at in sorted(empty) if layout.headings[at]]:
        parser.notes.append(f"Left out for having no values: {listed(named)}.")
    return [column for at, column in enumerate(columns) if at not in empty]


def _distinct_names(headings: Sequence[str], notes: list[str]) -> list[str]:
    given = [tidy(heading) or f"Column {index}" for index, heading in enumerate(headings, 1)]
    taken, copies, names = set(given), Counter[str](), []
    for name in given:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        names.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
    if renamed := [name for name in names if name not in taken]:
        notes.append(f"Repeated column names are numbered: {listed(renamed)}.")
    return names


def _without_codes(columns: list[Column], notes: list[str]) -> list[Column]:
    """A code that repeats in one column is known in the others."""
    numbers = [column for column in columns if column.kind == "number" and not KEY_NAME.search(column.name)]
    found = {column: missing_codes(column.values, ()) for column in numbers}
    known = [code for codes in found.values() for code in codes]
    if not known:
        return columns
    found = {column: codes for column in numbers if (codes := missing_codes(column.values, known))}
    cleaned = {c: replace(c, values=np.where(np.isin(c.values, found[c]), np.nan, c.values)) for c in found}
    places = [f"{cleaned[column].missing - column.missing:,} in “{column.name}”" for column in found]
    shown = some([f"{code:g}" for code in sorted(set(known))])
    notes.append(f"Cells of {shown} lie far outside the other values, and count as missing: {some(places)}.")
    return [cleaned.get(column, column) for column in columns]


def filled_down(column: Column, notes: list[str], *, first: bool) -> Column:
    """A subject's name is often written once for all its rows."""
    values = column.values
    named = _SUBJECT.fullmatch(column.name) or (first and KEY_NAME.search(column.name))
    if not named or 3 * column.missing < len(values) or np.isnan(values[0]):
        return column
    if (column.present % 1).any() or not 2 < len(np.unique(column.present)) == len(column.present):
        return column
    notes.append(f"In “{column.name}”, an empty cell is taken to repeat the one above.")
    return replace(column, values=column.present[np.cumsum(~np.isnan(values)) - 1])
