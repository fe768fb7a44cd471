"""What a row of data looks like in one file, and so what is a header, a total or a remark."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from srm_gui.files.reading.cells import UNIT, Sort, as_date, as_number, shape_of
from srm_gui.files.reading.separators import Row, usual_width

TOTALS = (
    *("total", "totals", "grand total", "subtotal", "sub-total", "sum", "totale", "totaal", "somme"),
    *("summe", "gesamt", "gesamtsumme", "insgesamt", "zwischensumme"),
)
TOTAL = re.compile(rf"(?:{'|'.join(TOTALS)}):?|(?:grand |sub-?)?totals?\b.{{1,24}}", re.IGNORECASE)
MEANS = ("mean", "average", "avg", "mittelwert", "moyenne", "średnia")
_OTHER_STATISTICS = (
    r"median|min(?:imum)?|max(?:imum)?|range|count|n|variance|%? ?(?:rsd|cv) ?%?|s\.?d|s\.?e\.?m?|std|stabw"
    r"|(?:standard|std?)\.? ?(?:dev(?:iation)?|err(?:or)?)|standardabweichung|[eé]cart.type"
)
_ENDING = r"\.?(?: ?\(.{1,12}\))?:?"
MEAN = re.compile(rf"(?:{'|'.join(MEANS)}){_ENDING}", re.IGNORECASE)
STATISTIC = re.compile(rf"(?:{'|'.join(MEANS)}|{_OTHER_STATISTICS}){_ENDING}", re.IGNORECASE)
_UNIT = re.compile(rf"[(\[].*[)\]]|[Uu]nits?:?|{UNIT}|(?:1|{UNIT})/\S+|deg ?[CF]|date|text|count|number")
_REMARK = re.compile(r"^(?:[#*(©]|//)|:(?: |$)")


def is_bare_total(label: str) -> bool:
    return label.casefold().rstrip(":") in TOTALS


class Profile:
    def __init__(self, rows: Sequence[Row], separator: str) -> None:
        self.separator = separator
        self.width = usual_width(rows)
        regular = [row for row in rows if len(row.cells) == self.width]
        valued = [index for index, row in enumerate(regular) if Sort.VALUE in row.sorts]
        # A title or a footer with a number in it does not make a column of numbers.
        body = regular[valued[0] : valued[-1] + 1] if 5 * len(valued) >= len(regular) > 0 else regular
        self.columns = [[row.cells[index] for row in body] for index in range(self.width)]
        tallies = [Counter(sorts) for sorts in zip(*(row.sorts for row in body), strict=True)]
        self.typed = {i for i, tally in enumerate(tallies) if tally[Sort.VALUE] > 1.5 * tally[Sort.WORD]}
        self.used = sum(tally[Sort.EMPTY] < len(body) for tally in tallies)
        self.full = {i for i, tally in enumerate(tallies) if 2 * tally[Sort.EMPTY] < len(body)}

    def _among_values(self, row: Row, sort: Sort) -> list[str]:
        return [row.cells[i] for i in row.filled if row.sorts[i] is sort and i in self.typed]

    def values(self, row: Row) -> list[str]:
        return self._among_values(row, Sort.VALUE)

    def words(self, row: Row) -> list[str]:
        """The words that stand where numbers or dates belong."""
        return self._among_values(row, Sort.WORD)

    def is_data(self, row: Row) -> bool:
        return row.filled[-1] < self.width and len(self.values(row)) >= max(1, len(self.words(row)))

    def could_be_names(self, row: Row) -> bool:
        filled = len(row.filled)
        wide = 2 * filled > self.used or (filled + 1 == self.used and not row.cells[0])
        short_of_row_names = filled + 1 == self.width == len(row.cells) + 1 == 2 and 0 not in self.typed
        beside_jottings = len(self.full) > 1 and self.full <= set(row.filled)
        return (wide or short_of_row_names or beside_jottings) and not self.is_data(row)

    def is_units(self, row: Row) -> bool:
        if self.used > 1 and set(row.cells) <= {"", "-", "–"}:  # no column has a unit
            return True
        words = [row.cells[i] for i in row.filled if row.sorts[i] is Sort.WORD]
        units = sum(bool(_UNIT.fullmatch(word)) for word in words)
        return 2 * units >= len(words) > 0 and units > len(self.values(row)) and bool(self.words(row))

    def has_numbers_as_names(self, row: Row, following: Row) -> bool:
        """Years or wavelengths head columns too. Unlike data, they run in order."""
        if self._dresses_its_numbers(row):
            return True
        steps = _steps(self.values(row))
        if steps is None or len(row.filled) + 1 < self.used:
            return False
        if self.words(row):
            return True
        if not steps or _steps(self.values(following)) == steps:
            return False
        start = self.values(row)[0]
        if re.fullmatch(r"(19|20)\d\d", start):
            return all(step == round(step) and abs(step) <= 10 for step in steps)
        if start == "0" and set(steps) == {1}:  # as pandas numbers unnamed columns
            return len(steps) > 1 or not row.cells[0]
        labelled = row.sorts[0] is not Sort.VALUE and len(steps) > 2 and len(set(steps)) == 1
        return (labelled or len(steps) > 7) and _steps(self.values(following)) is None

    def _dresses_its_numbers(self, row: Row) -> bool:
        """“450 nm”, “24h” or “2020-01” above columns of bare numbers."""
        places = [at for at in row.filled if row.sorts[at] is Sort.VALUE and at in self.typed]
        return all(
            _is_dressed(row.cells[at]) and sum(map(_is_dressed, self.columns[at][:30])) < 2 < len(self.columns[at])
            for at in places
        )

    def is_summary(self, row: Row, *, last: bool, apart: bool = False) -> bool:
        """Whether a row holds totals or means. “Total” and “Average” can be ordinary labels too."""
        words = [index for index in row.filled if row.sorts[index] is Sort.WORD]
        if not words or words[0] >= self.width:
            return False
        word = row.cells[words[0]]
        total = bool(TOTAL.fullmatch(word))
        if not total and not STATISTIC.fullmatch(word):
            return False
        if words[0] in self.typed:
            return words[0] == row.filled[0]
        if len(words) > 1 or not self.typed or not last:
            return False
        if total and not apart and not is_bare_total(word):
            return False  # “Total protein”: only its numbers can tell
        labels = self.columns[words[0]]
        if sum(bool(TOTAL.fullmatch(label) if total else label == word) for label in labels) > 1:
            return apart or word.casefold().startswith("grand") or labels.count(word) < 2
        among_names = len(set(labels)) == len(labels) > 5
        return total or apart or (among_names and bool(MEAN.fullmatch(word) or word.casefold() == "median"))

    def is_remark(self, row: Row, *, apart: bool = False) -> bool:
        """Whether a row at the edge of the table is prose, and not data with cells missing."""
        first, values, words = row.filled[0], len(self.values(row)), len(self.words(row))
        if row.sorts[first] is not Sort.WORD:
            return False
        if row.filled[-1] >= self.width:
            return values <= words
        if first in self.typed:
            if len(row.filled) < self.used:
                return values <= words
            return not values and (words == self.used or bool(_REMARK.search(row.cells[first])))
        if self.used < 2 or not (words or 2 * len(row.filled) <= self.used or row.cells[first][-1] == ":"):
            return False
        text, labels = row.cells[first], [label for label in self.columns[first] if label != row.cells[first]]
        if _REMARK.search(text) and not any(map(_REMARK.search, labels)):
            return True
        if values:
            return apart and len(row.cells) < self.width
        longest = max((len(label.split()) for label in labels), default=0)
        return len(text.split()) > longest + 1 or (apart and (" " in text or len(row.cells) < self.width))


def _is_dressed(cell: str) -> bool:
    shape = shape_of(cell)
    number = as_number(shape, ".") or as_number(shape, ",")
    return bool(number["unit"] if number else as_date(shape))


def _steps(cells: list[str]) -> list[float] | None:
    """The differences between numbers that only rise or only fall."""
    try:
        steps = [b - a for a, b in pairwise(float(cell.replace(",", ".")) for cell in cells)]
    except ValueError:
        return None
    return steps if all(0 < s < 1e9 for s in steps) or all(-1e9 < s < 0 for s in steps) else None
