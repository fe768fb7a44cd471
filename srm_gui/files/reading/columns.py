"""The table's columns: their names, the fast route for plain numbers, and what only a whole table shows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui.files.reading.body import PlainNumbers, read_body
from srm_gui.files.reading.layout import Layout
from srm_gui.study.data.parsing.cells import VALUES, CellType, is_mark
from srm_gui.study.data.parsing.codes import CODE_SHAPE, KEY_NAME, missing_codes
from srm_gui.study.data.parsing.columns import ColumnParser, View
from srm_gui.study.data.parsing.labels import tidy
from srm_gui.study.data.parsing.numbers import Numbers, decimal_of
from srm_gui.study.data.parsing.raw import RawColumn, UnparsedCells
from srm_gui.study.data.parsing.wording import listed, some
from srm_gui.study.data.table import Column, Kind
from srm_gui.work import Progress, cancellable, check_cancelled, part

_PLAIN = {mark: re.compile(rf"[-+]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.A) for mark in ".,"}
_SUBJECT = re.compile(r"(subject|patient|participant|animal|donor|sample|specimen)[\W_]*(id|n\w+|code)?\W*", re.I)


def read_columns(name: str, layout: Layout, parser: ColumnParser, progress: Progress) -> list[Column]:
    names = _distinct_names(layout.headings, parser.notes)
    kinds, sample = _chosen_kinds(names, parser.options.kinds), layout.table.rows
    quoted = [row.line for row in sample if '"' in row.line]
    if parser.label_marks is None and 2 * len(quoted) > len(sample) and not any('"NA"' in line for line in quoted):
        parser.label_marks = ("NA",) if any("NA" in row.cells for row in sample) else None  # as R writes gaps
    plain, doubtful = _plain_numbers(layout, kinds, parser)
    cells = read_body(name, layout, plain, part(progress, 0, 0.9))
    with cancellable(lambda: progress(f"Reading {name}", 0.9)):
        views = [parser.view(own, kind) for own, kind in zip(cells, kinds, strict=True)]
        keeps = parser.decimal in (None, plain.decimal)
        kept = [i for i in plain.columns if keeps and _stays_plain(cells[i], views[i], plain.decimal, parser)]
        if again := [index for index in set(plain.columns) - set(kept) if cells[index].parsed]:
            second = read_body(name, layout, replace(plain, columns=kept), part(progress, 0.9, 0.9))
            for index in again:
                cells[index], views[index] = second[index], parser.view(second[index], kinds[index])
        if doubtful and kept and not parser.decimal:
            parser.note_assumed_mark(doubtful)
        columns = []
        for column in zip(names, cells, views, kinds, strict=True):
            check_cancelled()
            columns.append(parser.column(*column))
    if parser.options.missing_codes:
        columns = _without_codes(columns, parser.notes)
    empty = [at for at, own in enumerate(columns) if own.missing == len(own.values) and not kinds[at]]
    if named := [names[at] for at in empty if layout.headings[at]]:
        parser.notes.append(f"Left out for having no values: {listed(named)}.")
    return [column for at, column in enumerate(columns) if at not in set(empty)] if empty else columns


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


def _chosen_kinds(names: list[str], kinds: Sequence[tuple[str, Kind]]) -> list[Kind | None]:
    """A choice for a column that this file lacks is no fault: options are used again on other files."""
    exact = dict(kinds)
    loose = {name.strip().casefold(): kind for name, kind in kinds if name not in names}
    return [exact.get(name) or loose.get(name.casefold()) for name in names]


def _plain_numbers(layout: Layout, kinds: list[Kind | None], parser: ColumnParser) -> tuple[PlainNumbers, str]:
    """What the sample shows pandas can parse, and a number in it whose point may set off thousands."""
    rows, profile = layout.table.rows, layout.table.profile
    columns, doubtful = {}, ""
    for index in (index for index in profile.typed if kinds[index] in (None, "number")):
        cells = [row.cells[index] for row in rows if index < len(row.cells) and row.types[index] in VALUES]
        coded, cells = not kinds[index] and any(map(CODE_SHAPE.fullmatch, cells)), cells[:: 1 + len(cells) // 40]
        if not coded:
            columns[index] = cells
        proofs = Counter(filter(None, map(decimal_of, cells)))
        if proofs["."] or proofs[","]:
            parser.decimals[max(".,", key=proofs.__getitem__)] += 1
        elif proofs:
            doubtful = next((cell for cell in cells if "." in cell), doubtful)
    decimal = parser.decimal or "."
    plain = [index for index, cells in columns.items() if all(map(_PLAIN[decimal].fullmatch, cells))]
    # Each mark costs pandas time, and the rarer ones are recognised later.
    marks = [
        "",
        "NA",
        "NaN",
        *filter(is_mark, {cell for row in rows if CellType.MARK in row.types for cell in row.cells}),
    ]
    return (
        PlainNumbers((), ".", []) if decimal == profile.separator else PlainNumbers(plain, decimal, marks)
    ), doubtful


def _stays_plain(cells: RawColumn, view: View, decimal: str, parser: ColumnParser) -> bool:
    """Whether what pandas could not parse is only a few stray words, and no other format."""
    if not isinstance(view, Numbers) or view.decimal not in (None, decimal):
        return not cells.texts
    values, unit = view.parse(decimal, cells.parsed)
    return not unit and UnparsedCells(cells, values, parser.marks).few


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
