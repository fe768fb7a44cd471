"""Digits that are no quantity: identifiers, and the codes that stand for a missing value."""

import re
from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats

CODE_SHAPE = re.compile(r"0\d+|\d{16,}|\d+E\d+")  # what a float would change
MISSING_CODE = re.compile(  # one digit over and over, the end of a machine's range, or a custom
    r"-?([7-9])\1+(\.\1+)?|-9(\.9+)?|-?9{2,}[78]|-?3276[78]|65535|-?1e\+20|-?[\d.]+e\+3\d"
    r"|-(1|[12]00|[6-8]999|9900|999\.25)"
)
KEY_NAME = re.compile(r"(?:\b|_)(?i:id|code|name|well|clone|plate|lot|batch|key)$|[a-z]I[Dd]$|^(?i:sample)$")
_QUANTITY_NAME = re.compile(
    r"(time|year|mon|day|week|hour|min|sec|age|count|cycle|temp|press|dir|jahr|tag|stunde).*"
    r"|ms|mm|dd|hh|hr|mo|yy|doy|.*[(\[].+",
    re.IGNORECASE,
)


def are_identifiers(name: str, texts: Sequence[str]) -> bool:
    """Whether cells name things, as 01002, 1E2 among 1F2, and numbers of more digits than a float holds do."""
    cells = [cell for text in texts[:: 1 + len(texts) // 5_000] if (cell := text.strip())[:1].isdigit()]
    codes = list(filter(CODE_SHAPE.fullmatch, cells))
    if not codes or not all(map(str.isalnum, cells)) or _QUANTITY_NAME.fullmatch(name):
        return False
    if any(code[0] == "0" and code.isdigit() for code in codes):  # without a name, 01 is a month or an hour
        return not name.startswith("Column ") or max(map(len, cells)) > 4
    if KEY_NAME.search(name) or any(re.fullmatch(r"\d+[A-DF-Z]\d+", cell) for cell in cells):
        return True
    long = {code for code in codes if code.isdecimal()}
    inexact = sum(len(code.rstrip("0")) > 15 for code in long)
    return 2 * inexact > len(cells) or len({f"{float(code):.15g}" for code in long}) < len(long)


def missing_codes(values: Floats, known: Sequence[float]) -> list[float]:
    """The usual codes that stand far outside a column's other values. `known` ones need not repeat."""
    if not any(MISSING_CODE.fullmatch(f"{end:g}") for end in (np.fmin.reduce(values), np.fmax.reduce(values))):
        return []
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    usual = np.zeros(len(levels), bool)
    for end in (range(len(levels)), range(len(levels))[::-1]):
        for at in end[:3]:
            if not MISSING_CODE.fullmatch(f"{levels[at]:g}"):
                break
            usual[at] = True
    others = levels[~usual]
    found = []
    for code, count in zip(levels[usual].tolist(), counts[usual], strict=True):
        sure = code in known or code <= -999
        if not len(others):
            outside = sure
        elif code == -1:  # an ordinary number too, unless it piles up under values that stop at zero
            outside = others[0] >= 0 and len(others) > 20 and count > 3 * counts[~usual][0]
        elif code in (77, 88):  # a survey's, beside a short scale
            outside = others[0] >= 0 and others[-1] <= 10
        else:
            gap, spread = max(others[0] - code, code - others[-1]), others[-1] - others[0]
            far = gap > 1.5 * spread and abs(code) > 2 * max(np.sign(code) * others[[0, -1]])
            prices = np.mean([f"{other:g}".endswith("9") for other in others[:20]]) > 0.5
            negative = code < 0 <= others[0] and len(others) >= 10
            outside = (negative or (far and not prices)) and (code not in (-100, -200) or len(others) >= 10)
        if outside and (sure or count > 1):
            found.append(code)
    return found
