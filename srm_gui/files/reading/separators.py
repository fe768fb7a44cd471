"""Cutting lines into cells, and the choice of the separator that does it best."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from srm_gui.errors import InputError
from srm_gui.files.reading.lines import Lines
from srm_gui.study.data.parsing.cells import VALUES, CellType, cell_types

BLANKS, GAPS = ALIGNED = " ", "  "  # any run of blanks; two or more, so that a cell may hold single ones
# Blanks also occur inside cells, so they must do clearly better than a real separator.
_CANDIDATES = {"\t": 1.0, ";": 1.0, ",": 1.0, "|": 1.0, BLANKS: 0.7, GAPS: 0.69}
CELL = {
    BLANKS: re.compile(r'"(?:[^"]|"")*"|[^ \t\r]+'),
    GAPS: re.compile(r'"(?:[^"]|"")*"|[^ \t\r]+(?: [^ \t\r]+)*'),
}
COMMENT = re.compile(r"#|%(?:%|\s|$)|//")
_RULE = re.compile(r"[-=_+|:\s]*(?:---|===|___)[-=_+|:\s]*|```\w*")
_TWO_COMMAS = re.compile(r"(?:-?\d+,\d+, +)+-?\d+,\d+ *")  # one with a blank parts cells, one without is decimal
_RUN_TOGETHER = r"(\d)(?:(?=-\d*\.\d)|\*(?=\*\*))"  # a field has taken up the blank before it
_UNCUT_NUMBERS = re.compile(r"[-+\d.,]+ +[-+\d., ]+")


class Row:
    def __init__(self, number: int, line: str, cells: list[str]) -> None:
        self.number, self.line, self.cells = number, line, cells
        self.types, self.text = cell_types(cells), " ".join(filter(None, cells))
        self.filled = [index for index, cell in enumerate(cells) if cell]
        self.extent = self.filled[-1] + 1
        self.apart = False  # it follows an empty line
        self.weight = 1  # it stands for itself, and for the lines after it that were not looked at


def split(lines: Lines, numbers: Iterable[int], separator: str) -> list[Row]:
    """The rows that are not empty. Lines that are only drawn, such as ------, count as empty."""
    rows = []
    for number in numbers:
        line = lines[number]
        if separator in ALIGNED:
            cells = [cell.strip('"') for cell in CELL[separator].findall(line)]
        elif '"' in line and (len(line) < 100_000 or max(map(len, line.split('"'))) < 100_000):  # csv's limit
            cells = next(csv.reader([line.replace("\n", " ")], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.split(separator)
        if any(cells := [cell.strip() for cell in cells]) and not (len(line) < 2000 and _RULE.fullmatch(line)):
            rows.append(Row(int(number), line, cells))
    return rows


def aligned(lines: Lines, numbers: Sequence[int], separator: str, width: int) -> Iterator[str]:
    """Lines of aligned text with tabs instead. The cells of a short row go where they stand in a whole one."""
    pattern = CELL[separator]
    whole = next((lines[number] for number in numbers if len(pattern.findall(lines[number])) == width), "")
    for number in numbers:
        cells = pattern.findall(line := lines[number])
        whole = line if len(cells) == width else whole
        if len(cells) < width and ("  " in line or "\t" in line):  # single blanks can only lack the last cells
            found = [(*match.span(), match[0]) for match in pattern.finditer(line) if match[0].strip("*")]
            places = [match.span() for match in pattern.finditer(whole)]
            placed = [next((text for a, b, text in found if a < end and start < b), "") for start, end in places]
            if list(filter(None, placed)) == [text for _, _, text in found]:
                cells = placed
            elif "  " in line.strip():
                raise InputError(
                    f"Row {number} has {len(cells)} cells for {width} columns, and its blanks do not show "
                    "which is missing. Write NA in the gap."
                )
        yield "\t".join(cells[:width]) + "\n"


def usual_width(rows: Sequence[Row]) -> int:
    """The number of cells in a row of data. Rows with values outweigh a long preamble of prose."""
    weights = Counter[int]()
    for row in rows:
        weights[len(row.cells)] += row.weight * (1 + 4 * sum(map(VALUES.__contains__, row.types[:12])))
    return max(weights, key=lambda width: (weights[width], width), default=1)


def settle(lines: Lines, start: int, given: str | None) -> tuple[Lines, str]:
    """The separator, and the lines without the commas or semicolons that would be taken for one."""
    count = min(60, max(8, 20_000 * len(lines) // len(lines.data)))  # long lines take longer
    picks = sorted({start + round((len(lines) - start) * (at / count) ** 2) for at in range(count + 1)})
    if not given and 2 * sum(bool(_TWO_COMMAS.fullmatch(lines[number])) for number in picks) > len(picks):
        return lines.substituted(b", +", b";"), ";"
    separator = "\t" if given in ("\\t", "tab") else given or _choose(lines, picks)
    if separator != GAPS and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'):
        raise InputError(f"“{separator}” cannot separate cells. Give one character, such as , or ; or |.")
    # A spreadsheet that opened the file with the wrong separator pads the lines with that one.
    stray = ",;".replace(separator, "")
    if 5 * sum(lines[number].endswith(tuple(stray)) for number in picks) > len(picks):
        lines = lines.substituted(f"[{stray}]+\n".encode(), b"\n")
    if separator == BLANKS:
        widths = {len(re.sub(_RUN_TOGETHER, r"\1 ", lines[number]).split()) for number in picks}
        if len(widths) < len({len(lines[number].split()) for number in picks}):
            lines = lines.substituted(_RUN_TOGETHER.encode(), rb"\1 ")
    return lines, separator


def _choose(lines: Lines, numbers: Sequence[int]) -> str:
    """The separator that gives rows of one width, whose cells look whole."""
    whole = [line.strip('"') for number in numbers if (line := lines[number].strip())]
    words = [found is CellType.WORD for found in cell_types(whole)]
    if len(whole) > 1 and words[0] and not any(words[1:]) and not re.search("[,;\t|]", whole[0]):
        return "\t"  # one name above values such as 1,5
    text = "".join(lines[number] for number in numbers)
    scores = {
        separator: weight * _score(split(lines, numbers, separator))
        for separator, weight in _CANDIDATES.items()
        if separator in text
    }
    best = max(scores, key=scores.__getitem__, default="\t")
    return best if scores.get(best, 0) > (0.3 if best in ALIGNED else 0.05) else "\t"


def _score(rows: list[Row]) -> float:
    rows = [row for row in rows if not COMMENT.match(row.cells[0])] or rows
    width = usual_width(rows)
    regular = [row for row in rows if len(row.cells) == width]
    if width < 2:
        return 0.0
    cells = [cell for row in regular[:: 1 + len(regular) // 30] for cell in row.cells[:30] if cell]
    # A line counts by its digits, so that a long preamble does not outvote the data.
    weights = [1 + min(30, sum(map(row.line.count, "0123456789"))) for row in rows]
    share = fmean([((len(row.cells) == width) + (len(row.cells) > 1)) / 2 for row in rows], weights)
    headed = 1.25 if len(rows[0].cells) == width else 1.0
    return share * headed * (0.5 if len(regular) == 1 else 1) * sum(map(_wholeness, cells)) / max(len(cells), 1)


def _wholeness(cell: str) -> float:
    if cell_types([cell]) != [CellType.WORD]:
        return 1.0
    if "\t" in cell or _UNCUT_NUMBERS.fullmatch(cell):
        return 0.0
    return 0.15 if ";" in cell or "|" in cell else 0.3 if "," in cell or "  " in cell else 0.5
