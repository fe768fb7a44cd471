"""What one cell can be: a number, a date, a mark for a missing value, or a word.

Patterns are matched against a cell's *shape*, in which every digit is 9. A million cells have few
shapes, so each cell is checked, and yet numpy does all the work that grows with their number.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from srm_gui.work import check_cancelled

# Missing in any column. In a column of labels only these spellings count: “Na” is sodium.
MARKS = (
    *("NA", "N/A", "n/a", "n.a.", "N.A.", "NaN", "nan", "NaT", "<NA>", "NULL", "null", "\\N"),
    *("?", "-", "--", "---", "–", "—", "."),
    *("#N/A", "#NV", "#DIV/0!", "#VALUE!", "#WERT!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
# Missing among numbers and dates, but possible as labels.
NUMBER_MARKS = (*MARKS, "None", "none", "missing", "nil", "ND", "n.d.", "k.A.", "−")
_BLANKED = re.compile(r"[*?.#]+|: ?[a-z]{0,3}")  # an overflowed field, or a statistics office's gap with its flag
_FOLDED_MARKS = {mark.casefold() for mark in NUMBER_MARKS}

_SIMPLE_UNIT = (
    r"(?:[pnµμumcdhkMG]?(?:g|m|s|l|L|V|A|W|Wh|J|N|Pa|Hz|B|bar|mol|M|Ω|ohm|cal)|°[CF]?|K|deg|rad|t|h|d"
    r"|min|secs?|hrs?|hours?|days?|weeks?|months?|years?|yrs?|lbs?|oz|ft|in|mi|mph|mpg|hp|psi|rpm"
    r"|pp[mb]|dB|ha|pcs|mmHg)[²³]?"
)
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)"
UNIT = rf"(?:%|{CURRENCY}|{_SIMPLE_UNIT}(?:/{_SIMPLE_UNIT})?)"

# What may follow a number without changing it: 20.3*, 4208 p, 7 (very much), 1 = never, 5.1 ± 0.2.
# Other words may make it a name, as in “2-propanol” or “1. White”, unless it stands among bare numbers.
_FLAG = r"""\s?[*#†‡!?¹²³]+|\s(?:[a-fnprsuz]{1,3}|[EHPRU]|9\))|(?<=[.,]9)[epE]|(?<=[.,]99)[epE]|\s?±\s?[9.,]+
    |\s[(\[].+[)\]]|\([^9]+\)|\(9+\)|(?:\s?[=:]|\s-)\s?[^\W\d]{2}.+
    |(?P<words>[-.\s]\s?(?!(?i:[mb]il|mio|mrd|tsd|thous))[^\W\d]{3}[^9]*)"""
_NUMBER = rf"""
    \s*(?P<open>\()?(?P<sign>[-+])?\s?(?P<currency>{CURRENCY})?\s?(?P<inner>[-(])?
    (?P<digits>(?=DECIMAL?9)
        (?:9*|9{{1,3}}(?P<group>[GROUP\ '])(?:999?(?P=group))*999)(?:DECIMAL9*)?(?:[eE][-+]?9+|D[-+]99)?)
    (?P<after>-)?\s?(?P<unit>{UNIT})?(?P<close>\))?(?P<flag>{_FLAG})??\s*"""
_NUMBERS = {
    decimal: re.compile(_NUMBER.replace("DECIMAL", f"[{decimal}]").replace("GROUP", group), re.VERBOSE)
    for decimal, group in (".,", ",.")
}

_MONTH_NAMES = (
    "january januar janvier janv enero ene", "february februar février févr febrero",
    "march märz mrz mär mars marzo", "april avril avr abril abr", "may mai mayo", "june juni juin junio",
    "july juli juillet juil julio", "august août agosto ago", "september sept septembre septiembre",
    "october oktober okt octobre octubre", "november novembre noviembre",
    "december dezember dez décembre déc diciembre dic",
)  # fmt: skip
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in (names[:3], *names.split())}
_NAME = rf"(?P<name>{'|'.join(MONTHS)})\.?"
_TIME = r"""(?:(?:[T:_]|,?\ +)(?P<hour>99?)[:h]?(?P<minute>99)(?::?(?P<second>99)(?:[.,](?P<fraction>9{1,9}))?)?
    \ ?(?P<half>[ap]m)?\ ?(?:Z|UTC|GMT)?(?:(?P<side>[-+])(?P<zone>99):?(?P<zone_minute>99)?)?)?"""
_DATES = [
    re.compile(rf"\s*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\ )?{day}{_TIME}\s*", re.VERBOSE | re.I)
    for day in (
        r"(?P<year>9999)(?P<mark>[-/._]|\.\ )(?P<month>99?)(?P=mark)(?P<day>99?)\.?",
        r"(?P<year>9999)[年년]\ ?(?P<month>99?)[月월]\ ?(?:(?P<day>99?)[日일])?",
        r"(?P<year>9999)[-M](?P<month>99)",
        r"(?P<one>99?)(?P<mark>[-/.]|\.\ )(?P<other>99?)(?P=mark)(?P<year>9999|99)",
        rf"(?P<day>99?)(?:\.|st|nd|rd|th)?[-/\ ]?{_NAME}[-/\ ]?(?P<year>9999|99)",
        r"(?P<year>9999)(?P<month>99)(?P<day>99)(?=[T:\ ]9)",
        rf"{_NAME}[-\ ](?:(?P<day>99?)(?:st|nd|rd|th)?,?[-\ ])?(?P<year>9999)",
    )
]
CLOCK_SHAPE = re.compile(r"\s*([-−])?(?:(9+):)?(9+):(99)(?:[.,](9{1,9}))?\s*")

# One character for one, so that a position in the shape is a position in the cell.
_SHAPE = str.maketrans("0123456789０１２３４５６７８９．，（）−–‐－\xa0\u202f\u2009’", "9" * 20 + ".,()----   '")
_ASCII_SHAPE = bytes.maketrans(b"0123456789", b"9" * 10)
_LONGEST = 64
_BATCH = 40_000


class CellType(IntEnum):
    EMPTY = 0
    MARK = 1  # missing, infinite, or beyond a limit
    NUMBER = 2
    QUANTITY = 3  # a number with a unit
    DATE = 4
    CLOCK = 5
    WORD = 6


VALUES = (CellType.NUMBER, CellType.QUANTITY, CellType.DATE, CellType.CLOCK)


def is_mark(text: str) -> bool:
    return text.strip().casefold() in _FOLDED_MARKS or bool(_BLANKED.fullmatch(text.strip()))


def cell_types(cells: Sequence[str]) -> list[CellType]:
    """Many at once, which is several times faster than one by one."""
    return list(map(_type_of_shape, "\0".join(cells).encode().translate(_ASCII_SHAPE).decode().split("\0")))


@lru_cache(maxsize=4096)
def _type_of_shape(shape: str) -> CellType:
    shape = shape[: _LONGEST + 1].translate(_SHAPE)
    if not shape.strip():
        return CellType.EMPTY
    if is_mark(shape) or is_infinite(shape) or re.fullmatch(r"[<>≤≥]=? ?[9.,]+", shape):
        return CellType.MARK
    if (number := as_number(shape, ".") or as_number(shape, ",")) and not number["words"]:
        return CellType.QUANTITY if number["unit"] else CellType.NUMBER
    return CellType.DATE if as_date(shape) else CellType.CLOCK if CLOCK_SHAPE.fullmatch(shape) else CellType.WORD


def is_infinite(text: str) -> bool:
    return text.strip().lstrip("+-").casefold() in ("inf", "infinity", "∞")


@lru_cache(maxsize=4096)
def as_number(shape: str, decimal: str) -> re.Match[str] | None:
    match = _NUMBERS[decimal].fullmatch(shape) if len(shape) <= _LONGEST else None
    return match if match and ("(" in (match["open"], match["inner"])) == bool(match["close"]) else None


@lru_cache(maxsize=4096)
def as_date(shape: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(shape) for pattern in _DATES)), None)


def by_shape(texts: Sequence[str]) -> Iterator[tuple[str, NDArray[np.intp], NDArray[Any]]]:
    """Each shape, the indices of texts that have it, and their digits (one row of positions per text)."""
    for start in range(0, len(texts), _BATCH):
        check_cancelled()
        batch = "\0".join(texts[start : start + _BATCH])
        shapes = batch.encode().translate(_ASCII_SHAPE).decode().split("\0")
        codes, distinct = pd.factorize(np.array(shapes, dtype=object))
        # The low four bits of a digit are its value, for full-width digits too.
        digits = np.frombuffer(batch.encode("utf-32-le"), np.uint8)[::4] & 15
        lengths = np.array([len(shape) + 1 for shape in distinct])[codes]
        offsets = np.cumsum(lengths) - lengths
        groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        for shape, group in zip(distinct, groups, strict=True):
            if len(shape) <= _LONGEST:
                windows = np.lib.stride_tricks.sliding_window_view(digits, len(shape))
                yield shape.translate(_SHAPE), start + group, windows[offsets[group]]
