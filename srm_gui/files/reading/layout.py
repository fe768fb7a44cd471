"""Where in the lines the table is: its header, its rows of data, and what is left out."""

import re
from dataclasses import dataclass

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Indices, Mask
from srm_gui.errors import InputError
from srm_gui.files.reading import separators
from srm_gui.files.reading.blocks import Block, find_blocks
from srm_gui.files.reading.header import headings, rows_before_data
from srm_gui.files.reading.lines import Lines
from srm_gui.files.reading.profile import COMMENT, Profile
from srm_gui.files.reading.sampling import sample_rows
from srm_gui.files.reading.separators import BLANKS, Row, split
from srm_gui.files.reading.summaries import without_footer
from srm_gui.study.data.parsing.cells import VALUES
from srm_gui.study.data.parsing.wording import quoted, some
from srm_gui.study.data.table import ReadOptions

_EXCEL_HINT = re.compile(r'"?sep=([ -!#-~\t])"?[,;\t]*', re.IGNORECASE)
_TWO_COMMAS = re.compile(r"(?:-?\d+,\d+, +)+-?\d+,\d+ *")  # one with a blank parts cells, one without is decimal


@dataclass(frozen=True)
class Layout:
    lines: Lines
    table: Block
    headings: list[str]
    extents: Indices  # by line number; 0 for each line that is no row of data
    blocks: dict[tuple[int, int], str]  # the file's tables by header row and first row, each described
    notes: list[str]


def find_layout(name: str, lines: Lines, options: ReadOptions) -> Layout:
    header_row, first_row, last_row = options.header_row, options.first_row, options.last_row
    _check_rows(name, len(lines), options)
    hint = _EXCEL_HINT.fullmatch(lines[1])
    start = min(first_row or header_row or (2 if hint else 1), len(lines))
    picks = lines.sample(np.arange(start, len(lines) + 1)).tolist()
    if (
        2 * sum(bool(_TWO_COMMAS.fullmatch(lines[number])) for number in picks) > len(picks)
        and not options.separator
    ):
        lines = lines.substituted(b", +", b";")
    separator = separators.checked(options.separator or (hint[1] if hint else separators.choose(lines, picks)))
    lines = _without_stray_separators(lines, picks, separator)
    sample = sample_rows(lines, separator, [start, header_row or 1, last_row or 1])
    limits.COLUMNS.check(sample.extents.max(), f"“{name}”")
    rows = [row for row in sample.rows if not (hint and row.number == 1)]
    if not rows:
        raise no_data(name)
    blocks = find_blocks(rows, separator) or [_table_of_words(rows, separator)]
    found = _chosen(blocks, options)
    header = found.header if found and found.top < (first_row or np.inf) else None
    if header_row is not None:
        header = next((row for row in rows if row.number == header_row), None)
        if header_row and header is None:
            raise InputError(f"Row {header_row} of “{name}” is empty. Choose another header row.")
    low = first_row or (header.number + 1 if header else found.top if found else start)
    filled = np.flatnonzero(sample.extents)[bool(hint) :]
    after = next((row.number for row in rows if found and row.number > found.rows[-1].number), np.inf)
    high = last_row or filled[filled < after][-1]  # the lines that were not looked at are like those above
    data = [row for row in rows if low <= row.number <= high]
    profile = found.profile if found and not (header_row or first_row) else Profile(data, separator)
    data = data[0 if first_row else rows_before_data(data, header, profile) :]
    if not data:
        raise no_data(name)
    table, first = Block(header, data, profile), data[0].number
    names = headings(header, data, profile)

    def note(where: str, numbers: Indices) -> list[str]:
        named = [f"row {row.number} ({quoted(row.text)})" for row in split(lines, numbers[:3], separator)]
        return [f"Left out {where}: {some(named, len(numbers))}."] if named else []

    heading = [row for row in rows if table.top - 3 < row.number < first][:6]
    repeats = {row.text.casefold() for row in heading if row is header or profile.words(row)}
    skipped = np.array([row.number for row in data if _is_skipped(row, repeats, profile)], np.intp)
    extents = sample.extents.copy()
    extents[:first] = extents[high + 1 :] = extents[skipped] = 0
    notable = [block for block in blocks if block is found or block.is_table]
    described = {(b.header.number if b.header else 0, b.rows[0].number): _described(b) for b in notable}
    others = [_described(block) for block in notable if block.top > high or block.rows[-1].number < first]
    notes = [
        *note("above the table", filled[filled < table.top]),
        *note("under the header", filled[(filled > table.top) & (filled < first)]),
        *note("among the data", skipped),
        *note("below the table", filled[filled > high]),
        *note(
            "after the last column, the remarks of",
            _with_remarks(lines, extents > len(names), len(names), profile),
        ),
    ]
    if others:
        notes.insert(0, f"Rows {first} to {high} are read. To read {some(others)}, choose the block or its rows.")
    if header_row is None and header is None:
        notes.append("No header was found, so the columns are numbered. Set the header row if there is one.")
    elif header_row is None and header and profile.is_data(header):
        notes.append(f"Row {header.number} is taken as the header. If it is data, set the header row to 0.")
    if header and separator == BLANKS and not names[-1]:
        notes.append("The header has fewer names than a row has cells. Check that each heads the right column.")
    if len(names) == 1 and not options.separator and any("," in row.text for row in data):
        notes.append("The table is read as one column. If its commas separate cells, set the separator.")
    return Layout(lines, table, names, extents, described, notes)


def no_data(name: str) -> InputError:
    return InputError(f"“{name}” has no rows of data. Check the file, and the choice of sheet and header row.")


def _check_rows(name: str, count: int, options: ReadOptions) -> None:
    if not count:
        raise InputError(f"“{name}” is empty. Choose a file or sheet that holds a table.")
    header_row, first_row, last_row = options.header_row, options.first_row, options.last_row
    for label, number, least in (("header", header_row, 0), ("first", first_row, 1), ("last", last_row, 1)):
        if number is not None and not least <= number <= count:
            raise InputError(f"“{name}” has no row {number}. Set the {label} row between {least} and {count:,}.")
    if header_row and first_row and first_row <= header_row:
        raise InputError(f"The first row of data ({first_row}) must come after the header row ({header_row}).")
    if last_row and last_row < (first_row or (header_row or 0) + 1):
        raise InputError(f"The last row of data ({last_row}) must not come before the first.")


def _without_stray_separators(lines: Lines, picks: list[int], separator: str) -> Lines:
    """A spreadsheet that opened the file with the wrong separator pads the lines with that one."""
    stray = {";": ",", ",": ";"}.get(separator, ",;")
    if 5 * sum(lines[number].endswith(tuple(stray)) for number in picks) <= len(picks):
        return lines
    return lines.substituted(f"[{stray}]+\n".encode(), b"\n")


def _table_of_words(rows: list[Row], separator: str) -> Block:
    """Without numbers, nothing but its place marks the header."""
    profile = Profile(rows, separator)
    header = next((row for row in rows if len(row.filled) >= 0.75 * profile.used), rows[0])
    return Block(header, without_footer(rows[rows.index(header) + 1 :], profile) or [header], profile)


def _chosen(blocks: list[Block], options: ReadOptions) -> Block | None:
    """The block at the rows that the user gave; else the first of those that are about the largest."""
    if start := options.first_row or (options.header_row and options.header_row + 1):
        return next((block for block in blocks if block.rows[-1].number >= start), None)
    blocks = [block for block in blocks if block.top <= (options.last_row or np.inf)]
    largest = max((block.size for block in blocks), default=0)
    return next((block for block in blocks if block.size >= 0.8 * largest), None)


def _described(block: Block) -> str:
    names = f" ({quoted(block.header.text)})" if block.header else ""
    return f"rows {block.rows[0].number} to {block.rows[-1].number}{names}"


def _is_skipped(row: Row, repeats: set[str], profile: Profile) -> bool:
    """Whether a row among the data is a repeated header, a comment, a title or a subtotal."""
    if row.text.casefold() in repeats:
        return bool(profile.typed) or profile.used > 1
    if COMMENT.match(row.cells[0]):
        return profile.is_remark(row) or (row.cells[0] in ("#", "%") and profile.separator == BLANKS)
    short = len(row.cells) < profile.width
    title = short if profile.values(row) else len(row.filled) < profile.used
    placed = row.filled[0] in profile.typed or row.apart or (short and row.filled[0] not in profile.full)
    return profile.is_summary(row, last=False) or (title and placed and profile.is_remark(row, apart=row.apart))


def _with_remarks(lines: Lines, long: Mask, width: int, profile: Profile) -> Indices:
    """The rows with words after their last number. Any other cell too many may have shifted the rest."""
    numbers = []
    for row in split(lines, np.flatnonzero(long), profile.separator):
        if row.extent > width:
            surplus = row.types[next(at for at in row.filled if at >= width)]
            if surplus in VALUES or width - 1 not in profile.typed or profile.words(row):
                raise InputError(
                    f"Row {row.number} has {row.extent} cells, but the table has {width} columns. "
                    "Put quotes around a cell that holds the separator, or set the separator or the last row."
                )
            numbers.append(row.number)
    return np.array(numbers, np.intp)
