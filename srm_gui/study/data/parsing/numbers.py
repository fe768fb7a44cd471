"""Numbers as people write them, with one decimal mark and one unit for a whole column."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from srm_gui.arrays import Floats
from srm_gui.study.data.parsing.cells import CURRENCY, as_number, by_shape, is_infinite


@lru_cache(maxsize=4096)
def _marks(shape: str) -> str:
    """The decimal marks with which a shape is a number, where the choice matters."""
    matches = {mark: match for mark in ".," if (match := as_number(shape, mark)) and not match["words"]}
    return "".join(mark for mark, match in matches.items() if match["digits"].strip("9 '"))


class Numbers:
    """The texts of one column, looked at as numbers. `counts` says how often each occurs."""

    def __init__(self, texts: Sequence[str], counts: NDArray[np.intp]) -> None:
        self._counts = counts
        self._groups = list(by_shape(texts))
        self.flagged: int | None = None  # a text such as 4208 p, once it has been parsed
        self.doubtful: int | None = None  # a text such as 1,234
        votes = Counter[str]()
        for shape, indices, digits in self._groups:
            marks = _marks(shape)
            if len(marks) == 1:
                votes[marks] += int(counts[indices].sum())
            elif marks:
                zero = digits[:, shape.index("9")] == 0  # 0,125 has no thousands
                if zero.any():
                    votes["," if "," in shape else "."] += int(counts[indices[zero]].sum())
                elif self.doubtful is None:
                    self.doubtful = int(indices[0])
        self.decimal = max(".,", key=votes.__getitem__) if votes else None

    def parse(self, decimal: str, bare: int = 0) -> tuple[Floats, str]:
        """Each text's number or NaN, and the unit. The column has `bare` more numbers, without a unit."""
        values = np.full(len(self._counts), np.nan)
        found, units, (flagged, worded) = [], Counter({"": bare}), np.zeros((2, len(values)), bool)
        for shape, indices, digits in self._groups:
            if match := as_number(shape, decimal):
                worded[indices] = bool(match["words"])
                unit = match["currency"] or match["unit"] or ""
                units[unit] += int(self._counts[indices].sum())
                found.append((match, unit, indices, digits))
            elif is_infinite(shape):
                values[indices] = np.inf
        usual = units.most_common(1)[0][0]
        # People leave a unit off here and there. Without its % sign, though, a number could mean two things.
        allowed = {usual} if usual == "%" else {usual, ""}
        if not usual:
            allowed.update([unit for unit, _ in units.most_common() if re.fullmatch(CURRENCY, unit)][:1])
        for match, unit, indices, digits in found:
            lettered = not usual and unit in ("d", "s")  # among bare numbers, these are flags too
            flagged[indices] = lettered or bool(match["flag"])
            if unit in allowed or lettered:
                values[indices] = _values(match, digits, decimal)
            elif not unit:  # nothing is nothing in any unit
                values[indices[_values(match, digits, decimal) == 0]] = 0
        if self._counts[worded].sum() > 2 * (bare + self._counts[~worded & ~np.isnan(values)].sum()):
            values[worded], flagged[worded] = np.nan, False
        if flagged.any():
            self.flagged = int(flagged.argmax())
            # Where nothing but the flags tells a few cells apart, as in “10 a” and “10 b”, they are labels.
            if not bare and flagged[~np.isnan(values)].all() and len(np.unique(values)) <= 0.7 * len(values) < 70:
                values[:] = np.nan
        self._drop_slips(values, decimal)
        return values, max(allowed)

    def _drop_slips(self, values: Floats, decimal: str) -> None:
        """Among 0,917 and 1,179, neither 0.393 nor 1.048 has thousands: the other decimal mark has slipped in."""
        sure = [np.abs(values[indices]) for shape, indices, _ in self._groups if f"{decimal}999" in shape]
        largest = np.fmax.reduce(np.concatenate([[np.nan], *sure]))
        for shape, indices, digits in self._groups:
            if len(_marks(shape)) == 2 and decimal not in shape:
                slips = (digits[:, shape.index("9")] == 0) | (np.abs(values[indices]) > 100 * max(largest, 0.1))
                values[indices[slips]] = np.nan


def _values(match: re.Match[str], digits: NDArray[Any], decimal: str) -> Floats:
    shape = match.string
    kept = [i for i in range(*match.span("digits")) if shape[i] != match["group"]]
    plain = "".join(shape[i] for i in kept).replace(decimal, ".").replace("D", "e")
    # Moving the exponent keeps 12.3% the same float as 0.123.
    shifted = match["unit"] == "%" and "e" not in plain.lower()
    template = np.frombuffer((plain + "e-2" * shifted).encode(), np.uint8)
    characters = np.tile(template, (len(digits), 1))
    places = np.flatnonzero(template == ord("9"))
    characters[:, places] = digits[:, np.array(kept)[places]] + ord("0")
    with np.errstate(over="ignore"):
        values = characters.view(f"S{len(template)}")[:, 0].astype(float)
    if match["unit"] == "%" and not shifted:
        values /= 100
    negative = match["sign"] == "-" or match["open"] or match["inner"] or match["after"]
    return -values if negative else values
