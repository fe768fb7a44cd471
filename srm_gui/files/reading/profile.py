"""What a row of data looks like in one file, and so what is a row of units or a remark."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, pairwise

from srm_gui.files.reading.separators import ALIGNED, Row, usual_width
from srm_gui.study.data.parsing.cells import UNIT, VALUES, CellType

TOTALS = (
    *("total", "totals", "grand total", "subtotal", "sub-total", "sum", "totale", "totaal", "somme"),
    *(
        "summe",
        "gesamt",
        "gesamtsumme",
        "insgesamt",
        "zwischensumme",
        "suma",
        "summa",
        "razem",
        "итого",
        "всего",
        "合計",
        "合计",
    ),
)
TOTAL = re.compile(rf"(?:{'|'.join(TOTALS)}):?|(?:grand |sub-?)?totals?\b.{{1,24}}", re.IGNORECASE)
_MEANS = "mean|average|avg|mittelwert|moyenne|średnia|média|promedio|gemiddelde|среднее|平均"
_OTHER_STATISTICS = (
    r"median|min(?:imum)?|max(?:imum)?|range|count|n|variance|%? ?(?:rsd|cv) ?%?|s\.?d|s\.?e\.?m?|std|stabw"
    r"|(?:standard|std?)\.? ?(?:dev(?:iation)?|err(?:or)?)|standardabweichung|[eé]cart.type"
)
_ENDING = r"\.?(?: ?\(.{1,12}\))?:?"
MEAN = re.compile(rf"(?:{_MEANS}){_ENDING}", re.IGNORECASE)
_STATISTIC = re.compile(rf"(?:{_MEANS}|{_OTHER_STATISTICS}){_ENDING}", re.IGNORECASE)
_UNIT = re.compile(rf"[(\[{{].*[)\]}}]|[Uu]nits?:?|{UNIT}|(?:1|{UNIT})/\S+|deg ?[CF]|date|text|count|number")
_REMARK = re.compile(r"^(?:[#*(©]|//|===|---|(?:END|EOF)(?:\b|_)|\[.*\]$)|:(?: |$)")


def is_summary(label: str) -> bool:
    return bool(_STATISTIC.fullmatch(label) or TOTAL.fullmatch(label))


class Profile:
    def __init__(self, rows: Sequence[Row], separator: str) -> None:
        self.separator = separator
        self._seen: dict[int, tuple[list[str], list[str]]] = {}
        self.width = usual_width(rows)
        regular = [row for row in rows if len(row.cells) == self.width]
        regular = regular[:500] + regular[500 :: 1 + len(regular) // 500]
        valued = [row for row in regular if any(found in VALUES for found in row.types)]
        # A title or a footer with a number in it does not make a column of numbers.
        body = regular
        if 5 * len(valued) >= len(regular) > 0:
            extents = Counter[int]()
            for row in valued:
                extents[row.extent] += row.weight
            usual = max(extents, key=lambda extent: (extent - 0.9) * (extents[extent] - 0.9))
            first, *_, last = [row.number for row in valued if row.extent >= usual] * 2
            body = [row for row in regular if first <= row.number <= last]
        tallies = [Counter(types) for types in zip(*(row.types for row in body), strict=True)]
        # The columns of numbers or dates, each with the usual type of its cells.
        self.typed = {
            index: max(VALUES, key=tally.__getitem__)
            for index, tally in enumerate(tallies)
            if sum(tally[found] for found in VALUES) > 1.5 * tally[CellType.WORD]
        }
        labelled = set(range(self.width)) - set(self.typed)
        self.labels = {at: Counter(row.cells[at] for row in valued or body) for at in labelled}
        self.used = sum(tally[CellType.EMPTY] < len(body) for tally in tallies)
        self.full = {i for i, tally in enumerate(tallies) if 2 * tally[CellType.EMPTY] < len(body)}
        self.extent = max(self.full, default=0) + 1
        self.widest = max(
            [self.width, *(row.extent for row in rows if row.extent > self.width and self.is_data(row))]
        )

    def values(self, row: Row) -> list[str]:
        """The cells that are numbers or dates as their columns' are. People leave a unit off here and there."""
        return self._sorted(row)[0]

    def words(self, row: Row) -> list[str]:
        """The cells that stand where numbers or dates belong, and are something else: “lost”, or “450 nm”."""
        return self._sorted(row)[1]

    def _sorted(self, row: Row) -> tuple[list[str], list[str]]:
        if row.number not in self._seen:
            values, words = self._seen[row.number] = [], []
            for cell, found, usual in zip(row.cells, row.types, map(self.typed.get, count()), strict=False):
                if usual and found > CellType.MARK:
                    fits = found is usual or (found, usual) == (CellType.NUMBER, CellType.QUANTITY)
                    (values if fits else words).append(cell)
        return self._seen[row.number]

    def has_labels(self, row: Row) -> bool:
        """Whether a row holds a label that is common in its column."""
        return any(self.labels[at][row.cells[at]] > 2 for at in row.filled if at in self.labels)

    def is_data(self, row: Row) -> bool:
        words = len(self.words(row))
        return len(self.values(row)) >= max(1, words) and not (words and row.extent > self.width)

    def is_typical(self, row: Row) -> bool:
        """Whether a row is beyond doubt one of the table's."""
        words = self.words(row)
        return not words or (3 * len(words) < len(self.values(row)) and words[0] != row.cells[0])

    def is_units(self, row: Row) -> bool:
        if self.used > 1 and set(row.cells) <= {"", "-", "–"}:  # no column has a unit
            return True
        if all(row.types[i] is CellType.QUANTITY for i in row.filled):  # such as the temperature of each reading
            return len(self.words(row)) > len(self.values(row)) / 2
        words = [row.cells[i] for i in row.filled if row.types[i] is CellType.WORD]
        units = sum(bool(_UNIT.fullmatch(word)) for word in words)
        return 2 * units >= len(words) > 0 and units > len(self.values(row)) and bool(self.words(row))

    def is_remark(self, row: Row, *, apart: bool = False) -> bool:
        """Whether a row at the edge of the table is prose, and not data with cells missing."""
        first, values, words = row.filled[0], len(self.values(row)), len(self.words(row))
        if row.types[first] is not CellType.WORD:
            return len(row.cells) == 1 and self.width > 3 and self.separator in ALIGNED
        if row.extent > self.width or (words > values and len(row.cells) < self.width):
            return values <= words
        if first in self.typed:
            if len(row.filled) < self.used:
                return values <= words
            return not values and (words == self.used or bool(_REMARK.search(row.cells[first])))
        if self.used < 2 or not (words or 2 * len(row.filled) <= self.used or row.cells[first][-1] == ":"):
            return False
        text, labels = row.cells[first], self.labels[first].keys() - {row.cells[first], ""}
        if _REMARK.search(text) and not any(map(_REMARK.search, labels)):
            return True
        if values:
            return apart and len(row.cells) < self.width
        # A title is longer than the labels of its column, or unlike labels that are all alike or all repeat.
        length, lengths = len(text.split()), {len(label.split()) for label in labels} or {0}
        odd = len(labels) > 9 and len(lengths) == 1 and length not in lengths
        new = text not in self.labels[first] and self.labels[first].total() > 5 * len(labels) > 0
        return apart or odd or new or length > max(lengths) + 1


def numbers_of(cells: list[str]) -> list[float]:
    """None at all unless each is a plain number."""
    try:
        return [float(cell.replace(",", ".")) for cell in cells]
    except ValueError:
        return []


def steps_of(cells: list[str]) -> list[float]:
    """The differences between numbers that only rise or only fall."""
    steps = [b - a for a, b in pairwise(numbers_of(cells))]
    return steps if all(0 < s < 1e9 for s in steps) or all(-1e9 < s < 0 for s in steps) else []
