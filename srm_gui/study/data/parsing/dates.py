"""Dates as seconds since 1970, with one order of day, month and year for a whole column; and times of day."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srm_gui.arrays import Floats
from srm_gui.study.data.parsing.cells import CLOCK_SHAPE, MONTHS, as_date, by_shape
from srm_gui.study.data.parsing.raw import RawColumn
from srm_gui.study.data.table import CLOCK, SHORT_CLOCK

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = "day first", "month first", "year first"
_DATE_NAME = re.compile(r"(?<![a-z])(?i:dat(e|um)|fecha|datetime|timestamp)(?![a-z])|[a-z]Date")
_TIME_NAME = re.compile(r"time|zeit|temps|tiempo|czas|hora|duration|elapsed|^r?t\b|mm:ss|hh:mm", re.IGNORECASE)


class Dates:
    """The texts of one column, looked at as dates in each order."""

    def __init__(self, cells: RawColumn) -> None:
        self._cells, dotted = cells, False
        self.values = {order: np.full(len(cells.texts), np.nan) for order in ORDERS}
        for shape, indices, digits in by_shape(cells.texts):
            if match := as_date(shape):
                open_order = "one" in match.groupdict()
                dotted |= open_order and "." in match["mark"]
                for order in ORDERS:
                    if open_order or order == DAY_FIRST:
                        seconds = _written(match, digits, order)
                    self.values[order][indices] = seconds
        self._failures = {order: int(np.isnan(values).sum()) for order, values in self.values.items()}
        lead = self._failures[MONTH_FIRST] - self._failures[DAY_FIRST]
        # Nobody who writes dates with points puts the month first.
        self.proven = MONTH_FIRST if lead < 0 else DAY_FIRST if lead or dotted else None

    def differing(self, one: str, other: str) -> NDArray[np.bool_]:
        return np.asarray(np.nan_to_num(self.values[one]) != np.nan_to_num(self.values[other]))

    def better(self, usual: str, other: str) -> str | None:
        """Of two orders, the one that reads more dates, or makes the rows run in order. None if neither does."""
        if self._failures[usual] != self._failures[other] or not self.differing(usual, other).any():
            return min(usual, other, key=self._failures.__getitem__)
        rows = [self.values[order][self._cells.codes] for order in (usual, other)]
        steps = [np.diff(moments[~np.isnan(moments)]) for moments in rows]
        turns, moves = [min((step < 0).sum(), (step > 0).sum()) for step in steps], np.count_nonzero(steps[0])
        if moves > 3 and 3 * min(turns) < max(turns) and 10 * min(turns) <= moves:
            return usual if turns[0] < turns[1] else other
        steady = [moves > 3 and np.abs(step).max() <= 43_200 for step in steps]  # a logger's, with no day left out
        if steady[0] != steady[1]:
            return usual if steady[0] else other
        if other != YEAR_FIRST:
            return None
        # Days taken for years scatter a few weeks over decades. Without times, though, they may be years.
        spans = [np.nanmax(moments) - np.nanmin(moments) for moments in rows]
        if spans[0] <= 1.5 * spans[1]:
            return usual
        return other if spans[0] > 10 * spans[1] and (turns[0] or (steps[0] % 86_400).any()) else None


def _field(digits: NDArray[Any], span: tuple[int, int]) -> Any:
    """The number at a place in each text; 0 for a part that they lack."""
    return sum(digits[:, at].astype(np.int64) * 10 ** (span[1] - 1 - at) for at in range(*span))


def _written(match: re.Match[str], digits: NDArray[Any], order: str) -> Floats:
    parts = match.groupdict()
    fields = {name: _field(digits, match.span(name)) for name in parts if (parts[name] or "9")[0] == "9"}
    year, hour = fields["year"], fields["hour"]
    day = fields["day"] if parts.get("day") else 1
    month = fields.get("month", MONTHS.get(parts.get("name", "").lower(), 0))
    if "one" in parts:
        day, month = (fields["other"], fields["one"]) if order == MONTH_FIRST else (fields["one"], fields["other"])
        if order == YEAR_FIRST:
            year, day = day, year if len(parts["year"]) == len(parts["one"]) == 2 else 0
    if len(parts["year"]) == 2:
        year = year + np.where(year < 69, 2000, 1900)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    zone = (fields["zone"] * 3600 + fields["zone_minute"] * 60) * (-1 if parts["side"] == "-" else 1)
    fraction = fields["fraction"] / 10 ** len(parts["fraction"] or "")
    return np.asarray(_seconds(year, month, day, hour, fields["minute"], fields["second"]) - zone + fraction)


def _seconds(year: Any, month: Any, day: Any = 1, hour: Any = 0, minute: Any = 0, second: Any = 0) -> Floats:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    first, following = np.array([months, months + np.timedelta64(1, "M")], "datetime64[D]").astype(np.int64)
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first) & (year >= 1000)
    valid &= (hour <= 24) & (minute < 60) & (second <= 60)
    return np.asarray(np.where(valid, (first + day - 1) * 86400 + hour * 3600 + minute * 60 + second, np.nan))


def as_dates(name: str, values: Floats, *, chosen: bool) -> Floats | None:
    """The dates, if the numbers are such as 20211215 or 202112151030, or a spreadsheet's day numbers."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    named = chosen or bool(_DATE_NAME.search(name) and not re.search("jd|julian", name, re.IGNORECASE))
    if named and (0 if chosen else 20_000) < low <= high < 80_000:
        return np.asarray(np.round((values - 25_569) * 86_400, 3))
    pairs = next((pairs for pairs in range(1, 6) if 1700 <= low / 100**pairs <= high / 100**pairs < 2100), 0)
    if not pairs or (values % 1 > 0).any():
        return None
    whole = np.nan_to_num(values).astype(np.int64)
    seconds: Floats = _seconds(whole // 100**pairs, *(whole // 100**at % 100 for at in reversed(range(pairs))))
    plausible = named or len(np.unique(whole)) > (12 if pairs == 1 else 2)
    return np.asarray(seconds) if plausible and np.array_equal(np.isnan(seconds), np.isnan(values)) else None


def clock_values(name: str, texts: list[str], *, chosen: bool) -> tuple[Floats, str] | None:
    """Each text in units of its last part, and that unit. 1:20 may be a dilution, so it needs a time's name."""
    if not any(":" in text for text in texts[:5]):
        return None
    values, short = np.full(len(texts), np.nan), np.zeros(len(texts), bool)
    for shape, indices, digits in by_shape(texts):
        if match := CLOCK_SHAPE.fullmatch(shape):
            first, middle, last, fraction = (_field(digits, match.span(group)) for group in (2, 3, 4, 5))
            total = (first * 60 + middle) * 60 + last + fraction / 10 ** len(match[5] or "")
            values[indices] = np.where(last < 60, -total if match[1] else total, np.nan)
            short[indices] = not match[2]
    read = ~np.isnan(values)
    long = values[read & ~short]
    # Beside 12:30:15, 12:30 has hours; beside 1:02:04, 55:10 has none.
    if len(long) and np.median(long) > 3 * 3600:
        values[short] *= 60
    evident = 2 * read.sum() >= len(texts) and (len(long) or _TIME_NAME.search(name))
    return (values, CLOCK if len(long) else SHORT_CLOCK) if evident or (read.any() and chosen) else None
