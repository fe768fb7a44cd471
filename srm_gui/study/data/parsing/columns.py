"""Each column's kind and format, decided from all of its cells."""

from collections import Counter
from contextlib import suppress

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.errors import InputError
from srm_gui.study.data.parsing.cells import VALUES, CellType, cell_types
from srm_gui.study.data.parsing.codes import are_identifiers
from srm_gui.study.data.parsing.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, Dates, as_dates, clock_values
from srm_gui.study.data.parsing.labels import label_column
from srm_gui.study.data.parsing.numbers import Numbers
from srm_gui.study.data.parsing.raw import RawColumn, UnparsedCells
from srm_gui.study.data.parsing.wording import quoted, some
from srm_gui.study.data.table import CLOCKS, Column, Kind, ReadOptions

View = Numbers | Dates | None


class ColumnParser:
    """What one column proves about the file settles the doubts of another, so view them all before parsing any."""

    def __init__(self, options: ReadOptions, row_numbers: Indices, separator: str = "\t") -> None:
        self.options, self.row_numbers, self._separator = options, row_numbers, separator
        self.notes: list[str] = []
        self.decimals = Counter[str]()  # columns that prove each decimal mark
        self.orders = Counter[str]()  # columns that prove each order of a date's parts
        self.label_marks = options.missing
        self.marks = {mark.strip() for mark in options.missing or ()}

    @property
    def decimal(self) -> str | None:
        lead = self.decimals["."] - self.decimals[","]
        return self.options.decimal or (None if not lead else "." if lead > 0 else ",")

    def view(self, cells: RawColumn, kind: Kind | None) -> View:
        """The column's texts as numbers or as dates, unless a spread of them shows that they are words."""
        if not cells.texts or kind in ("category", "text"):
            return None
        probe, found = slice(None, None, 1 + len(cells.texts) // 100), Counter[CellType]()
        for own, count in zip(cell_types(cells.texts[probe]), cells.counts[probe].tolist(), strict=True):
            found[own] += count
        values, words = sum(found[own] for own in VALUES), found[CellType.WORD]
        if kind is None and not cells.parsed and (not values or (len(cells.texts) > 1000 and words > 9 * values)):
            return None
        if kind != "number" and 2 * found[CellType.DATE] > values + cells.parsed:
            dates = Dates(cells)
            self.orders.update([dates.proven] if dates.proven else [])
            return dates
        numbers = Numbers(cells.texts, cells.counts)
        if numbers.decimal and values > words:
            self.decimals[numbers.decimal] += 1
        return numbers

    def column(self, name: str, cells: RawColumn, view: View, chosen: Kind | None) -> Column:
        if not cells.texts:
            return self._finish(name, cells.values, chosen)
        if view is None:
            return label_column(name, cells, chosen, self.label_marks, self.notes)
        if not (chosen or cells.parsed) and are_identifiers(name, cells.texts):
            self.notes.append(f"“{name}” holds codes, and is read as labels. For quantities, set its kind.")
            return label_column(name, cells, None, self.label_marks, self.notes)
        kind: Kind = "date" if isinstance(view, Dates) or chosen == "date" else "number"
        doubt, unit = None, ""
        if isinstance(view, Dates):
            values, doubt = self._dates(name, cells, view)
        elif not cells.parsed and (clock := clock_values(name, cells.texts, chosen=chosen == "number")):
            values, unit = clock
        else:
            values, unit = view.parse(self.options.decimal or view.decimal or self.decimal or ".", cells.parsed)
            if view.doubtful is not None and not (view.decimal or self.decimal or cells.parsed):
                doubt = self._decimal_doubt(name, cells, view.doubtful)
        unparsed = UnparsedCells(cells, values, self.marks)
        found = self._places(cells, unparsed.mask)
        if chosen and unparsed.count and not unparsed.good:
            raise InputError(f"“{name}” holds no {kind}s, but {found}. Choose another kind.")
        if not (chosen or cells.parsed or (unparsed.good and (unparsed.few or unparsed.among_measurements))):
            if unparsed.good >= unparsed.count > 0:
                self.notes.append(
                    f"“{name}” is read as labels, because of {found}. "
                    f"Set its kind to {kind} to have such cells count as missing."
                )
            return label_column(name, cells, None, self.label_marks, self.notes)
        if doubt:
            raise InputError(doubt)
        if unparsed.count:
            self.notes.append(f"In “{name}”, what is not a {kind} counts as missing: {found}.")
        if self.marks:
            values[[text.strip() in self.marks for text in cells.texts]] = np.nan
        if isinstance(view, Dates):
            return Column(name, "date", cells.filled_with(values))
        if view.flagged is not None:
            flagged = quoted(cells.texts[view.flagged])
            self.notes.append(f"In “{name}”, numbers such as {flagged} are read without their flags.")
        return self._finish(name, cells.filled_with(values), chosen, unit)

    def _places(self, cells: RawColumn, chosen: Mask, most: int = 3) -> str:
        places = np.flatnonzero(chosen[cells.codes])[:most]
        found = [
            f"{quoted(cells.texts[cells.codes[at]])} in row {self.row_numbers[cells.rows[at]]}" for at in places
        ]
        return some(found, int(cells.counts[chosen].sum()) if most > 1 else 1) if found else ""

    def _dates(self, name: str, cells: RawColumn, dates: Dates) -> tuple[Floats, str | None]:
        """Each text's date, and the question to ask if they read in two ways."""
        day_first, year_first = self.options.day_first, self.options.year_first
        lead = self.orders[DAY_FIRST] - self.orders[MONTH_FIRST]
        order = dates.proven or (DAY_FIRST if lead > 0 else MONTH_FIRST if lead else None)
        if day_first is not None:
            order = DAY_FIRST if day_first else MONTH_FIRST
        usual, other = DAY_FIRST, MONTH_FIRST
        found = order or dates.better(usual, other)
        if year_first is None and day_first is None:
            early = dates.better(found or usual, YEAR_FIRST)
            if early == YEAR_FIRST or (found and not early):
                usual, other, found = found or usual, YEAR_FIRST, early
        elif year_first and not np.isnan(dates.values[YEAR_FIRST]).all():
            order = found = YEAR_FIRST
        place = self._places(cells, dates.differing(usual, other), 1)
        if not found:
            return dates.values[usual], (
                f"{place} of “{name}” could have the {usual} or the {other}, and no other date shows which. "
                f"Set the date order: {usual} or {other}."
            )
        if found != order and place:
            self.orders[found] += 1
            self.notes.append(f"Dates such as {place} of “{name}” are read with the {found}, which fits the rest.")
        return dates.values[found], None

    def _decimal_doubt(self, name: str, cells: RawColumn, at: int) -> str | None:
        """The question to ask about a number such as 1,234, unless the separator speaks for one reading."""
        if "," in cells.texts[at] and self._separator != ",":
            return (
                f"{self._places(cells, np.arange(len(cells.texts)) == at, 1)} of “{name}” could have a decimal "
                "comma or a thousands comma, and no other number shows which. Set the decimal mark: “,” or “.”."
            )
        self.note_assumed_mark(cells.texts[at])
        return None

    def note_assumed_mark(self, text: str) -> None:
        if "," in text or self._separator == ";":
            mark = "a thousands comma" if "," in text else "a decimal point"
            self.notes.append(
                f"Numbers such as {quoted(text)} are read with {mark}. If that is wrong, set the decimal mark."
            )

    def _finish(self, name: str, values: Floats, chosen: Kind | None, unit: str = "") -> Column:
        for mark in self.marks:
            with suppress(ValueError):
                values[values == float(mark.replace(",", "."))] = np.nan
        if len(infinite := np.flatnonzero(np.isinf(values))):
            values[infinite] = np.nan
            rows = some([f"row {number}" for number in self.row_numbers[infinite[:3]]], len(infinite))
            self.notes.append(f"In “{name}”, infinite values count as missing: {rows}.")
        dates = None if chosen == "number" or unit else as_dates(name, values, chosen=bool(chosen))
        if dates is not None:
            column, at = Column(name, "date", dates), np.isnan(dates).argmin()
            self.notes.append(f"“{name}” is read as dates: {values[at]:.15g} is {column.text(dates[at])}.")
            return column
        if chosen == "date" and not np.isnan(values).all():
            raise InputError(f"“{name}” holds no dates, but numbers. Choose another kind.")
        if unit == "%":
            self.notes.append(f"The percentages in “{name}” are read as fractions: 25% is 0.25.")
        elif unit in CLOCKS:
            self.notes.append(f"The times in “{name}” are counted in their last part: 1:30 is 90, 1:00:00 3600.")
        elif unit:
            self.notes.append(f"The numbers in “{name}” are read without their unit, {unit}.")
        return Column(name, "number", values, unit=unit)


def parse_texts(name: str, codes: Indices, texts: list[str], kind: Kind | None, options: ReadOptions) -> Column:
    """One column by itself. Each code is an index into `texts`, or −1 for an empty cell."""
    rows = np.arange(len(codes))
    cells = RawColumn(np.full(len(rows), np.nan), [(rows, codes, [text.replace("\0", "") for text in texts])])
    parser = ColumnParser(options, rows + 1)
    return parser.column(name, cells, parser.view(cells, kind), kind)
