"""Each column's name, kind and format, decided from all of its cells."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import islice

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.files.reading.body import Body, Cells, Plain
from srm_gui.files.reading.cells import NUMBER_MARKS, Sort, as_date, shape_of, sort_of
from srm_gui.files.reading.clocks import clock_values
from srm_gui.files.reading.dates import Dates
from srm_gui.files.reading.labels import label_column, tidy
from srm_gui.files.reading.layout import Layout
from srm_gui.files.reading.numbers import Numbers, decimal_of
from srm_gui.files.reading.strays import Strays
from srm_gui.files.reading.wording import listed, quoted, some
from srm_gui.study.data.table import CLOCK, Column, Kind, ReadOptions
from srm_gui.work import check_cancelled

_PLAIN = {mark: re.compile(rf"[-+]?(?:\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.A) for mark in ".,"}


def name_columns(headings: Sequence[str], notes: list[str]) -> list[str]:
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


class Interpreter:
    """Turns cells into columns. What one column proves about the file settles the doubts of another."""

    def __init__(self, layout: Layout, options: ReadOptions, *, workbook: bool) -> None:
        self.notes: list[str] = []
        self.decimals = Counter[str]()  # columns that prove each decimal mark
        self.orders = Counter[bool]()  # columns that prove day first, or month first
        self._layout, self._options, self._workbook = layout, options, workbook
        self._names = name_columns(layout.headings, self.notes)
        self._kinds = _chosen_kinds(self._names, options.kinds)
        self._given_marks = {mark.strip() for mark in options.missing or ()}
        self._label_marks = ("NA",) if options.missing is None and layout.bare_na else options.missing
        self._doubtful_point: str | None = None
        self.plain = self._plain_columns()

    def _plain_columns(self) -> Plain:
        sample = self._layout.sample[:: 1 + len(self._layout.sample) // 60]
        values = {
            index: [row.cells[index] for row in sample if row.sorts[index : index + 1] == [Sort.VALUE]]
            for index in sorted(self._layout.profile.typed)
            if self._kinds.get(index, "number") == "number"
        }
        self._kinds |= {
            index: "category"
            for index, cells in values.items()
            if index not in self._kinds and cells and all(re.fullmatch(r"\d{16,}", cell) for cell in cells)
        }
        values = {index: cells for index, cells in values.items() if self._kinds.get(index) != "category"}
        for cells in values.values():
            proofs = Counter(filter(None, map(decimal_of, cells)))
            if proofs["."] or proofs[","]:
                self.decimals[max(".,", key=proofs.__getitem__)] += 1
            elif proofs:
                self._doubtful_point = next((cell for cell in cells if "." in cell), self._doubtful_point)
        decimal = self._options.decimal or self._file_decimal() or "."
        if decimal == self._layout.separator:
            return Plain((), ".", [])
        columns = {index for index, cells in values.items() if all(map(_PLAIN[decimal].fullmatch, cells))}
        # Each mark costs pandas time, and the rarer ones are recognised later.
        marks = {cell for row in sample for cell in row.cells if cell in NUMBER_MARKS}
        return Plain(columns, decimal, ["", "NA", "NaN", *marks])

    def _file_decimal(self) -> str | None:
        if self._workbook:
            return "."  # as its numbers were turned into text
        lead = self.decimals["."] - self.decimals[","]
        return None if not lead else "." if lead > 0 else ","

    def columns(self, body: Body, as_text: Callable[[Collection[int]], Body]) -> list[Column]:
        """`as_text` reads the rows again, and leaves the given columns unparsed."""
        self._rows = body.row_numbers
        cells = list(body.columns)
        views = {index: self._view(index, cells[index]) for index in range(len(cells))}
        again = {index for index in self.plain.columns if not self._stays_plain(cells[index], views[index])}
        if not self._options.decimal and self._file_decimal() not in (None, self.plain.decimal):
            again = set(self.plain.columns)
        if again:
            second = as_text(again)
            for index in again:
                cells[index] = second.columns[index]
                views[index] = self._view(index, cells[index])
        parsed = set(self.plain.columns) - again
        unproven = parsed and not self._options.decimal and not self.decimals
        if self._doubtful_point and unproven and self._layout.separator == ";":
            self.notes.append(_assumed(self._doubtful_point, "a decimal point"))
        columns, empty = [], []
        for index, name in enumerate(self._names):
            check_cancelled()
            column = self._column(index, cells[index], views[index], parsed=index in parsed)
            if column.missing < len(column.values) or index in self._kinds:
                columns.append(column)
            elif self._layout.headings[index]:
                empty.append(name)
        if empty:
            self.notes.append(f"Left out for having no values: {listed(empty)}.")
        return columns

    def _view(self, index: int, cells: Cells) -> Numbers | Dates | None:
        """The column's texts as numbers or as dates, unless a spread of them shows that they are words."""
        kind = self._kinds.get(index)
        if not cells.texts or kind in ("category", "text"):
            return None
        check_cancelled()
        probe = np.unique(np.linspace(0, len(cells.texts) - 1, 100).astype(int))
        tally = Counter[str]()
        for text, count in zip((cells.texts[i] for i in probe), cells.counts[probe].tolist(), strict=True):
            sort = sort_of(text)
            tally["date" if sort is Sort.VALUE and as_date(shape_of(text)) else sort.name] += count
        if kind is None and index not in self.plain.columns and not tally["date"] + tally["VALUE"]:
            return None
        if kind is None and len(cells.texts) > 1000 and tally["WORD"] > 9 * (tally["date"] + tally["VALUE"]):
            return None
        if kind == "date" or (kind is None and tally["date"] > tally["VALUE"]):
            dates = Dates(cells.texts)
            self.orders.update([] if dates.day_first is None else [dates.day_first])
            return dates
        numbers = Numbers(cells.texts, cells.counts)
        if numbers.decimal and tally["VALUE"] > tally["WORD"]:
            self.decimals[numbers.decimal] += 1
        return numbers

    def _stays_plain(self, cells: Cells, view: Numbers | Dates | None) -> bool:
        """Whether what pandas could not parse is only a few stray words, and no other format."""
        if not cells.texts:
            return True
        if not isinstance(view, Numbers) or view.decimal not in (None, self.plain.decimal):
            return False
        bare = int(np.count_nonzero(~np.isnan(cells.values)))
        values, unit = view.parse(self.plain.decimal, bare)
        return not unit and Strays(cells, values, self._given_marks, bare).few

    def _column(self, index: int, cells: Cells, view: Numbers | Dates | None, *, parsed: bool) -> Column:
        name, chosen = self._names[index], self._kinds.get(index)
        clock = (
            None
            if parsed or chosen not in (None, "number")
            else clock_values(name, cells.texts, chosen=bool(chosen))
        )
        if view is None and clock is None:
            if not cells.texts:
                return self._finish(name, cells.values)
            return label_column(name, cells, chosen, self._label_marks, self.notes)
        kind: Kind = "date" if isinstance(view, Dates) else "number"
        doubt, unit = None, ""
        if clock is not None:
            kind, values, unit = "number", clock, CLOCK
        elif isinstance(view, Dates):
            lead = self.orders[True] - self.orders[False]
            orders = (self._options.day_first, view.day_first, lead > 0 if lead else None)
            order = next((order for order in orders if order is not None), None)
            values = view.values[order is not False]
            doubt = view.doubtful if order is None else None
        elif view:
            decimal = self._options.decimal or view.decimal or self._file_decimal()
            bare = int(np.count_nonzero(~np.isnan(cells.values)))
            values, unit = view.parse(self.plain.decimal if parsed else decimal or ".", bare)
            doubt = view.doubtful if decimal is None and not parsed else None
        strays = Strays(cells, values, self._given_marks)
        found = [f"{quoted(text)} in row {self._rows[row]}" for row, text in islice(cells.find(strays.mask), 3)]
        if chosen and strays.count and not strays.good and not parsed:
            raise InputError(f"“{name}” holds no {kind}s, but {some(found, strays.count)}. Choose another kind.")
        if not (chosen or parsed or strays.few or strays.among_measurements):
            if strays.good >= strays.count:
                self.notes.append(
                    f"“{name}” is read as labels, because of {some(found, strays.count)}. "
                    f"Set its kind to {kind} to have such cells count as missing."
                )
            return label_column(name, cells, None, self._label_marks, self.notes)
        if doubt is not None:
            self._settle(name, kind, *next(cells.find(np.arange(len(values)) == doubt)))
        if strays.count:
            self.notes.append(f"In “{name}”, what is not a {kind} counts as missing: {some(found, strays.count)}.")
        if unit == "%":
            self.notes.append(f"The percentages in “{name}” are read as fractions: 25% is 0.25.")
        elif unit == CLOCK:
            self.notes.append(
                f"The times in “{name}” are counted in their last unit: 1:30 is 90, 1:00:00 is 3600."
            )
        elif unit:
            self.notes.append(f"The numbers in “{name}” are read without their unit, {unit}.")
        if self._given_marks:
            values[[text.strip() in self._given_marks for text in cells.texts]] = np.nan
        filled = cells.filled_with(values)
        return Column(name, kind, filled) if kind == "date" else self._finish(name, filled, unit)

    def _settle(self, name: str, kind: Kind, row: int, text: str) -> None:
        """Refuse a column that reads in two ways, unless the separator speaks for one."""
        place = f"{quoted(text)} in row {self._rows[row]} of “{name}”"
        if kind == "date":
            raise InputError(
                f"{place} could have the day or the month first, and no other date shows which. "
                "Set the date order: day first or month first."
            )
        if "," in text and self._layout.separator != ",":
            raise InputError(
                f"{place} could have a decimal comma or a thousands comma, and no other number shows which. "
                "Set the decimal mark: “,” or “.”."
            )
        if "," in text or self._layout.separator == ";":
            self.notes.append(_assumed(text, "a thousands comma" if "," in text else "a decimal point"))

    def _finish(self, name: str, values: Floats, unit: str = "") -> Column:
        for mark in self._given_marks:
            if _PLAIN["."].fullmatch(mark := mark.replace(",", ".")):
                values[values == float(mark)] = np.nan
        if len(infinite := np.flatnonzero(np.isinf(values))):
            values[infinite] = np.nan
            rows = some([f"row {number}" for number in self._rows[infinite[:3]]], len(infinite))
            self.notes.append(f"In “{name}”, infinite values count as missing: {rows}.")
        if re.search(r"\bdat(e|um)\b", name, re.I) and 20_000 < np.fmin.reduce(values) < 60_000:
            self.notes.append(
                f"“{name}” seems to hold a spreadsheet’s day numbers, and is read as numbers. "
                "For dates, format the column as dates before saving."
            )
        return Column(name, "number", values, unit=unit)


def _assumed(text: str, mark: str) -> str:
    return f"Numbers such as {quoted(text)} are read with {mark}. If that is wrong, set the decimal mark."


def _chosen_kinds(names: list[str], kinds: Sequence[tuple[str, Kind]]) -> dict[int, Kind]:
    """A choice for a column that this file lacks is no fault: options are used again on other files."""
    exact = dict(kinds)
    loose = {name.strip().casefold(): kind for name, kind in kinds if name not in names}
    found = ((index, exact.get(name) or loose.get(name.casefold())) for index, name in enumerate(names))
    return {index: kind for index, kind in found if kind}
