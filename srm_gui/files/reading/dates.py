"""Dates and times as seconds since 1970, with one order of day and month for a whole column."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srm_gui.arrays import Floats
from srm_gui.files.reading.cells import MONTHS, as_date, by_shape


class Dates:
    """The texts of one column, looked at as dates in both orders."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.values = {order: np.full(len(texts), np.nan) for order in (True, False)}
        dotted = False
        for shape, indices, digits in by_shape(texts):
            if match := as_date(shape):
                two_ways = "one" in match.groupdict()
                dotted |= two_ways and match["mark"] == "."
                seconds = _seconds(match, digits, day_first=True)
                self.values[True][indices] = seconds
                self.values[False][indices] = _seconds(match, digits, False) if two_ways else seconds
        one, other = self.values[True], self.values[False]
        lead = int(np.isnan(other).sum() - np.isnan(one).sum())
        # Nobody who writes dates with points puts the month first.
        self.day_first = lead > 0 if lead else dotted or None
        differing = np.flatnonzero((one != other) & ~(np.isnan(one) & np.isnan(other)))
        self.doubtful = int(differing[0]) if len(differing) else None


def _seconds(match: re.Match[str], digits: NDArray[Any], day_first: bool) -> Floats:
    parts = match.groupdict()

    def field(name: str, default: int = 0) -> Any:
        if not parts.get(name):
            return default
        start, end = match.span(name)
        value = digits[:, start].astype(np.int64)
        for position in range(start + 1, end):
            value = value * 10 + digits[:, position]
        return value

    year, hour, minute, second = (field(name) for name in ("year", "hour", "minute", "second"))
    if len(parts["year"]) == 2:
        year = year + np.where(year < 69, 2000, 1900)
    if "one" in parts:
        day, month = (field("one"), field("other")) if day_first else (field("other"), field("one"))
    else:
        day, month = field("day", 1), field("month", MONTHS.get(parts.get("name", "").lower(), 0))
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].lower() == "pm")
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    first, following = (m.astype("datetime64[D]").astype(np.int64) for m in (months, months + 1))
    valid = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first) & (year >= 1000)
    valid &= (hour <= 24) & (minute < 60) & (second <= 60)
    zone = (field("zone") * 60 + field("zone_minute")) * (-1 if parts["side"] == "-" else 1)
    seconds = (first + day - 1) * 86400 + hour * 3600 + (minute - zone) * 60 + second
    return np.where(valid, seconds + field("fraction") / 10 ** len(parts["fraction"] or ""), np.nan)
