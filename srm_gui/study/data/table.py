"""A table as the analysis sees it: named columns of floats, and where they came from."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Literal

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.stored import stored
from srm_gui.study.setup.options import option
from srm_gui.study.setup.value_types import Flag, Mark, Names, Whole

Kind = Literal["number", "category", "date", "text"]


def kind_of_labels(distinct: int, present: int) -> Kind:
    """Labels that repeat are categories; labels that hardly do are names or free text."""
    return "category" if distinct <= 2 or distinct <= min(100, present / 2) else "text"


_PAIRS = (
    ("yes y true 1 ja j oui wahr tak", "no n false 0 nein non falsch nie"),
    ("male m", "female f"),
    ("positive pos +", "negative neg -"),
)


def synonyms(labels: Collection[str]) -> dict[str, str]:
    """If all labels are spellings of one pair, such as yes and no: each spelling in lower case, and its word."""
    for pair in _PAIRS:
        words = {spelling: side.split()[0] for side in pair for spelling in side.split()}
        if all(label.strip().casefold() in words for label in labels):
            return words
    return {}


# The units of times without a date, which are counted in their last part.
CLOCK, SHORT_CLOCK = CLOCKS = "h:m:s", "h:m or m:s"


@stored("column")
@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers, seconds since 1970, or indices into `labels`. NaN is missing."""

    name: str
    kind: Kind
    values: Floats
    labels: tuple[str, ...] = ()
    unit: str = ""  # as it was written in the cells

    @property
    def labelled(self) -> bool:
        return self.kind in ("category", "text")

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    @property
    def present(self) -> Floats:
        return self.values[~np.isnan(self.values)] if self.missing else self.values

    def text(self, value: float) -> str:
        """One of this column's values, as a user would write it."""
        if np.isnan(value):
            return ""
        if self.labelled:
            return self.labels[int(value)]
        if self.kind == "date":
            moment = str(np.datetime64(round(value * 1000), "ms")).replace("T", " ")
            return moment.removesuffix(".000").removesuffix(" 00:00:00")
        return f"{value:.15g}"


SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "blanks": " ",
    "wide gaps": "  ",
    "bar": "|",
}  # blanks: any run of them
ENCODINGS = {
    "Unicode: UTF-8": "utf-8",
    "Unicode: UTF-16": "utf-16",
    "Western European: cp1252": "cp1252",
    "Polish, Czech, Hungarian: cp1250": "cp1250",
    "Polish, Czech, Hungarian: iso-8859-2": "iso-8859-2",
    "Russian, Ukrainian, Bulgarian: cp1251": "cp1251",
    "Greek: cp1253": "cp1253",
    "Turkish: cp1254": "cp1254",
    "Hebrew: cp1255": "cp1255",
    "Arabic: cp1256": "cp1256",
    "Baltic: cp1257": "cp1257",
    "Thai: cp874": "cp874",
    "Japanese: cp932": "cp932",
    "Chinese, simplified: gb18030": "gb18030",
    "Chinese, traditional: cp950": "cp950",
    "Korean: cp949": "cp949",
    "Western European, DOS: cp850": "cp850",
    "Western European, Mac: mac-roman": "mac-roman",
}


# fmt: off
@stored("read-options")
@dataclass(frozen=True)
class ReadOptions:
    """The choices in reading a file. `None` leaves a choice to the reader."""

    sheet: str | None = option(None, "Sheet", Mark({}), "The sheet of a workbook.")
    header_row: int | None = option(
        None, "Header row", Whole(0, limits.ROWS.most), "The row of column names, or 0 if there is none.")
    first_row: int | None = option(None, "First data row", Whole(1, limits.ROWS.most), "Where the values begin.")
    last_row: int | None = option(None, "Last data row", Whole(1, limits.ROWS.most), "Where the values end.")
    separator: str | None = option(None, "Separator", Mark(SEPARATORS), "What parts the cells of a row.")
    decimal: str | None = option(None, "Decimal mark", Mark({"point": ".", "comma": ","}), "A point or a comma.")
    encoding: str | None = option(
        None, "Encoding", Mark({name: name for name in ENCODINGS.values()}), "The code page of a text file.")
    missing: tuple[str, ...] | None = option(
        None, "Missing marks", Names(), "What marks a missing value, besides an empty cell: NA,?,-999.")
    missing_codes: bool = option(
        True, "Codes such as −99 are missing", Flag(), "Whether codes far outside a column’s values are missing.")
    day_first: bool | None = option(None, "Day first", Flag(), "Whether 01/02/2024 is in February.")
    year_first: bool | None = option(None, "Year first", Flag(), "Whether 23.05.20 is in 2023.")
    kinds: tuple[tuple[str, Kind], ...] = ()
    # fmt: on


@stored("origin")
@dataclass(frozen=True)
class Origin:
    """The file behind a table: enough to read it again, and to see whether it has changed."""

    path: str
    checksum: str  # SHA-256 of the file's bytes
    options: ReadOptions = field(default_factory=ReadOptions)  # as the user chose them
    understood: ReadOptions = field(default_factory=ReadOptions)  # as they came out


@stored("table")
@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # what the reader understood and left out
    origin: Origin | None = None

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def gappy(self) -> frozenset[str]:
        """The names of the columns with missing values."""
        return frozenset(column.name for column in self.columns if column.missing)

    def select(self, names: Iterable[str]) -> list[Column]:
        known = self._by_name
        return [known.get(name) or self[name] for name in names]

    def __getitem__(self, name: str) -> Column:
        """The column of that name. Letter case and outer blanks matter only where they tell two apart."""
        if column := self._by_name.get(name):
            return column
        alike = [c for c in self.columns if c.name.strip().casefold() == name.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
        near = get_close_matches(name, self.names, n=1)
        listed = ", ".join(self.names[:12]) + (", …" if len(self.columns) > 12 else "")
        hint = f"Did you mean “{near[0]}”?" if near else f"Its columns are {listed}."
        raise InputError(f"The table has no column “{name}”. {hint}")
