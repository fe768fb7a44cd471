"""Where in the lines the table is: its header, its rows of data, and what is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Indices, Mask
from srm_gui.errors import InputError
from srm_gui.files.reading import separators
from srm_gui.files.reading.blocks import Block, find_blocks
from srm_gui.files.reading.edges import without_footer, without_heading
from srm_gui.files.reading.header import headings
from srm_gui.files.reading.lines import Lines
from srm_gui.files.reading.profile import Profile, is_summary
from srm_gui.files.reading.sampling import sample_rows
from srm_gui.files.reading.separators import BLANKS, COMMENT, Row, split
from srm_gui.study.data.parsing.cells import VALUES
from srm_gui.study.data.parsing.wording import quoted, some
from srm_gui.study.data.table import ReadOptions

_EXCEL_HINT = re.compile(r'"?sep=([ -!#-~\t])"?[,;\t]*', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    lines: Lines
    table: Block
    headings: list[str]
    extents: Indices  # by line number; 0 for each line that is no row of data
    words: Indices  # by line number, roughly
    blocks: dict[tuple[int, int], str]  # the file's tables by header row and first row, each described
    notes: list[str]


def find_layout(name: str, lines: Lines, options: ReadOptions) -> Layout:
    _check_rows(name, len(lines), options)
    hint = _EXCEL_HINT.fullmatch(lines[1])
    start = min(options.first_row or options.header_row or (2 if hint else 1), len(lines))
    lines, separator = separators.settle(lines, start, options.separator or (hint[1] if hint else None))
    rows, extents, words = sample_rows(lines, separator, [start, options.header_row or 1, options.last_row or 1])
    limits.COLUMNS.check(extents.max(), f"“{name}”")
    if hint:
        rows, extents[1] = rows[1:], 0
    if not rows:
        raise no_data(name)
    blocks = find_blocks(rows, separator) or [_table_of_words(rows, separator)]
    filled, found = np.flatnonzero(extents), _chosen(blocks, options)
    after = next((row.number for row in rows if found and row.number > found.rows[-1].number), np.inf)
    last = options.last_row or filled[filled < after][-1]  # lines that were not looked at are like those above
    table = _with_choices(name, found, [row for row in rows if row.number <= last], separator, options)
    first, profile, names = table.rows[0].number, table.profile, headings(table.header, table.rows, table.profile)

    heading = [row for row in rows if table.top - 3 < row.number < first][:6]
    repeats = {row.text.casefold() for row in heading if row is table.header or profile.words(row)}
    skipped = np.array([row.number for row in table.rows if _is_skipped(row, repeats, profile)], np.intp)
    extents[:first] = extents[last + 1 :] = extents[skipped] = 0
    left_out = {
        "above the table": filled[filled < table.top],
        "under the header": filled[(filled > table.top) & (filled < first)],
        "among the data": skipped,
        "below the table": filled[filled > last],
        "after the last column, the remarks of": _with_remarks(lines, extents > len(names), len(names), profile),
    }
    offered, notes = [block for block in blocks if block is found or block.is_table], []
    if others := [str(block) for block in offered if block.top > last or block.rows[-1].number < first]:
        notes.append(f"Rows {first} to {last} are read. To read {some(others)}, choose the block or its rows.")
    for where, numbers in left_out.items():
        if named := [f"row {row.number} ({quoted(row.text)})" for row in split(lines, numbers[:3], separator)]:
            notes.append(f"Left out {where}: {some(named, len(numbers))}.")
    described = {(own.header.number if own.header else 0, own.rows[0].number): str(own) for own in offered}
    return Layout(lines, table, names, extents, words, described, [*notes, *_doubts(table, names, options)])


def _with_choices(name: str, found: Block | None, rows: list[Row], separator: str, options: ReadOptions) -> Block:
    """The block that was found, with the header and the first row that the user set."""
    header_row, first_row = options.header_row, options.first_row
    header = found.header if found and found.top < (first_row or np.inf) else None
    if header_row is not None:
        header = next((row for row in rows if row.number == header_row), None)
        if header_row and header is None:
            raise InputError(f"Row {header_row} of “{name}” is empty. Choose another header row.")
    start = first_row or (header.number + 1 if header else found.top if found else 1)
    data = [row for row in rows if row.number >= start]
    profile = found.profile if found and not (header_row or first_row) else Profile(data, separator)
    if not (data := data if first_row else without_heading(data, header, profile)):
        raise no_data(name)
    return Block(header, data, profile)


def _doubts(table: Block, names: list[str], options: ReadOptions) -> Iterator[str]:
    if options.header_row is None and table.header is None:
        yield "No header was found, so the columns are numbered. Set the header row if there is one."
    elif options.header_row is None and table.header and table.profile.is_data(table.header):
        yield f"Row {table.top} is taken as the header. If it is data, set the header row to 0."
    if table.header and table.profile.separator == BLANKS and not names[-1]:
        yield "The header has fewer names than a row has cells. Check that each heads the right column."
    if len(names) == 1 and not options.separator and any("," in row.text for row in table.rows):
        yield "The table is read as one column. If its commas separate cells, set the separator."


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


def _table_of_words(rows: list[Row], separator: str) -> Block:
    """Without numbers, nothing but its place marks the header."""
    profile = Profile(rows, separator)
    header = next((row for row in rows if len(row.filled) >= 0.75 * profile.used), rows[0])
    return Block(header, without_footer(rows[rows.index(header) + 1 :] or [header], profile), profile)


def _chosen(blocks: list[Block], options: ReadOptions) -> Block | None:
    """The block at the rows that the user gave; else the first of those that are about the largest."""
    if start := options.first_row or (options.header_row and options.header_row + 1):
        return next((block for block in blocks if block.rows[-1].number >= start), None)
    blocks = [block for block in blocks if block.top <= (options.last_row or np.inf)]
    largest = max((block.size for block in blocks), default=0)
    return next((block for block in blocks if block.size >= 0.8 * largest), None)


def _is_skipped(row: Row, repeats: set[str], profile: Profile) -> bool:
    """Whether a row among the data is a repeated header, a comment, a title or a subtotal."""
    if row.text.casefold() in repeats:
        return bool(profile.typed) or profile.used > 1
    if COMMENT.match(row.cells[0]):
        return profile.is_remark(row) or (row.cells[0] in ("#", "%") and profile.separator == BLANKS)
    first, values = row.cells[row.filled[0]], profile.values(row)
    if first in profile.words(row) and is_summary(first):
        return True
    title = len(row.cells) < profile.width if values else len(row.filled) < profile.used
    placed = (
        row.filled[0] in profile.typed or row.apart or len(row.filled) == 1 or row.filled[0] not in profile.full
    )
    return title and placed and profile.is_remark(row, apart=row.apart)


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
