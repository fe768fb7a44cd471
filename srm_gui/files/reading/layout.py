"""Where in the lines the table is: its header, its first row and its last."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.reading import separators
from srm_gui.files.reading.cells import Sort
from srm_gui.files.reading.footer import find_footer
from srm_gui.files.reading.lines import Lines
from srm_gui.files.reading.profile import Profile
from srm_gui.files.reading.separators import BLANKS, GAPS, Row, split
from srm_gui.files.reading.wording import left_out
from srm_gui.study.data.table import ReadOptions

_EXCEL_HINT = re.compile(r'"?sep=([ -!#-~\t])"?[,;\t]*', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Row | None
    units: list[Row]  # the rows between the header and the data
    headings: list[str]  # one for each cell of a row; "" where the header has none
    first_row: int
    last_row: int
    sample: list[Row]  # the first rows of data
    profile: Profile
    notes: list[str]
    bare_na: bool  # labels are in quotes but NA is not, as R writes a missing value


def find_layout(name: str, lines: Lines, options: ReadOptions) -> Layout:
    header_row, first_row = options.header_row, options.first_row
    _check_rows(name, len(lines), header_row, first_row)
    hint = _EXCEL_HINT.fullmatch(lines.take(1, 1)[0])
    top = 2 if hint else 1
    start = first_row or header_row or top
    head = lines.take(start, lines.sample_size(600))
    separator = separators.checked(options.separator or (hint[1] if hint else separators.choose(head)))
    rows = split(head, separator, start)
    limits.COLUMNS.check(max((len(row.cells) for row in rows), default=0), f"“{name}”")
    below = [row for row in rows if row.number != header_row]
    if not below:
        raise no_data(name)
    profile = Profile(below, separator)
    near = max(top, start - 20)
    earlier = split(lines.take(near, start - near), separator, near)

    if header_row is not None:
        header = next(iter(split(lines.take(header_row, 1), separator, header_row)), None)
        if header_row and header is None:
            raise InputError(f"Row {header_row} of “{name}” is empty. Choose another header row.")
        if header and rows[0].number == header_row:
            header = rows[0]  # whole, even if a name in it spans lines
    elif first_row:
        header = _names_above(earlier, profile) or _names_far_above(lines, top, first_row, separator, profile)
    else:
        header = _find_header(rows, profile)
    data = [row for row in rows if not header or row.number > header.number]
    if not first_row:
        data = data[_rows_before_data(data, header, profile) :]
    if not data:
        raise no_data(name)
    first_row = first_row or data[0].number

    footer = find_footer(lines, separator, data[0].number, profile)
    last_row = footer[0].number - 1 if footer else len(lines)
    data = [row for row in data if row.number <= last_row]
    before = [row for row in earlier + rows if row.number < first_row]
    units = [row for row in before if header and row.number > header.number]
    titles = [row for row in before if not header or row.number < header.number]
    skipped = header.number + 1 if header else top
    if skipped < near:  # not all of them were looked at
        notes = [f"Left out before the first row of data: rows {skipped:,} to {first_row - 1:,}."]
    else:
        notes = left_out("above the table", [(row.number, row.text) for row in titles])
        notes += left_out("under the header", [(row.number, row.text) for row in units])
    notes += left_out("below the table", [(row.number, row.text) for row in footer])
    if header_row is None and header is None:
        notes.append("No header was found, so the columns are numbered. Set the header row if there is one.")
    elif header_row is None and header and profile.is_data(header):
        notes.append(f"Row {header.number} is taken as the header. If it is data, set the header row to 0.")
    headings = _headings(header, data, separator, profile)
    if header and separator == BLANKS and not headings[-1]:
        notes.append("The header has fewer names than a row has cells. Check that each heads the right column.")
    if len(headings) == 1 and not options.separator and any("," in row.text for row in data):
        notes.append("The table is read as one column. If its commas separate cells, set the separator.")
    in_quotes = 2 * sum('"' in line for line in head) > len(head) and not any('"NA"' in line for line in head)
    bare_na = in_quotes and any("NA" in row.cells for row in data)
    return Layout(separator, header, units, headings, first_row, last_row, data, profile, notes, bare_na)


def no_data(name: str) -> InputError:
    return InputError(f"“{name}” has no rows of data. Check the file, and the choice of sheet and header row.")


def _check_rows(name: str, count: int, header_row: int | None, first_row: int | None) -> None:
    if not count:
        raise InputError(f"“{name}” is empty. Choose a file or sheet that holds a table.")
    for label, number, least in (("header row", header_row, 0), ("first row", first_row, 1)):
        if number is not None and not least <= number <= count:
            raise InputError(f"“{name}” has no row {number}. Set the {label} between {least} and {count:,}.")
    if header_row and first_row and first_row <= header_row:
        raise InputError(f"The first row of data ({first_row}) must come after the header row ({header_row}).")


def _find_header(rows: list[Row], profile: Profile) -> Row | None:
    fitting = [index for index, row in enumerate(rows) if profile.is_data(row)]
    if not fitting:  # a table of words: nothing but its place marks the header
        return next((row for row in rows if len(row.filled) >= 0.75 * profile.used), rows[0])
    header, since = None, 0
    for seen, (previous, index) in enumerate(pairwise([-1, *fitting])):
        names = _names_above(rows[previous + 1 : index], profile)
        passed = [rows[i] for i in fitting[since:seen]]
        if names and len(passed) <= len(fitting) - seen and _ends_preamble(names, header, passed, profile):
            header, since = names, seen
    first = next((i for i in fitting[:-1] if 2 * len(rows[i].filled) > profile.used), None)
    if first is None or (header and len(header.filled) + 1 >= len(rows[first].filled)):
        return header
    return rows[first] if profile.has_numbers_as_names(rows[first], rows[first + 1]) else header


def _names_far_above(lines: Lines, top: int, first_row: int, separator: str, profile: Profile) -> Row | None:
    """The header of a table whose first rows of data the user skips."""
    rows = split(lines.take(top, min(first_row - top, lines.sample_size(600))), separator, top)
    return _find_header(rows, profile) if any(map(profile.is_data, rows)) else None


def _ends_preamble(names: Row, header: Row | None, passed: list[Row], profile: Profile) -> bool:
    """Whether a row of words is the header, although rows with values (`passed`) came before it."""
    if passed and header and profile.values(names) and not profile.words(names):
        return False  # a row of data with a cell too many
    if not passed or (header and len(names.filled) > len(header.filled) + (not header.cells[0])):
        return True
    if header and names.text.casefold() == header.text.casefold():
        return False
    clean = sum(2 * len(row.filled) > profile.used and not profile.words(row) for row in passed)
    apart = passed[-1].number + 1 < names.number or passed[-1].cells[0].endswith(":")
    if profile.used == 2 and 0 not in profile.typed and apart:
        return True  # a list of settings looks just like such a table
    distinct = len(set(profile.words(names))) > 1
    return (not clean and (apart or distinct)) or (header is None and (clean < 2 or apart or distinct))


def _names_above(rows: list[Row], profile: Profile) -> Row | None:
    """The header among the rows that stand right above data."""
    rows = [row for row in rows[-8:] if profile.could_be_names(row) and Sort.WORD in row.sorts]
    for index, (above, row) in enumerate(pairwise(rows)):
        if profile.is_units(row) and row.number - above.number <= 2 and len(above.filled) + 1 >= len(row.filled):
            rows = rows[: index + 1]
            break
    if profile.typed:
        rows = [row for row in rows if profile.words(row) or len(row.cells) != profile.width]
    # Of two equal rows the lower is the header if the upper may be a title or a setting.
    # Otherwise the lower holds units, or is data with stray words.
    titled = profile.separator == BLANKS or profile.used == len(profile.typed) <= 2
    if len(rows) == 2 and rows[0].number + 1 == rows[1].number and not titled:
        rows.reverse()

    def merit(row: Row) -> int:
        names = _unmarked(row.cells, profile.width)
        distinct = len(set(names) - {""}) + (not names[0]) - names[0].endswith(":")
        return min(distinct, profile.width) - max(0, len(row.filled) - len(row.cells) + len(names) - profile.width)

    return max(reversed(rows), key=merit, default=None)


def _unmarked(cells: list[str], width: int) -> list[str]:
    """A header without the “#” or “Data:” that introduces it."""
    if len(cells) == width + 1 and (cells[0].endswith(":") or not cells[0].strip("#%/")) and cells[0]:
        return cells[1:]
    return [cells[0].lstrip("#").strip() or cells[0], *cells[1:]] if cells[0][:4] != "# of" else cells


def _rows_before_data(rows: list[Row], header: Row | None, profile: Profile) -> int:
    """How many rows of units lie under the header or, without a header, how many titles."""
    for index, row in enumerate(rows):
        words = profile.words(row)
        if header is None:
            aside = profile.is_remark(row, apart=True) and not (profile.is_data(row) and row.cells[0][-1:] != ":")
        else:
            unlabelled = len(words) == len(row.filled) and not profile.is_data(row) and profile.used > 1
            wordy = len(set(words)) > max(1, len(profile.values(row)))
            aside = profile.is_units(row) or wordy or unlabelled
        if not aside:
            return index
    return len(rows)


def _headings(header: Row | None, data: list[Row], separator: str, profile: Profile) -> list[str]:
    width = profile.width
    if header is None:
        widest = 0 if separator in (BLANKS, GAPS) else max(len(row.cells) for row in data)
        return [""] * max(width, widest)
    names = _unmarked(header.cells, width)
    if separator == BLANKS and len(names) > width:  # “Mass (g)” is one name
        joined = re.findall(r"\S+(?: [(\[]\S*[)\]])?", " ".join(names))
        names = joined if len(joined) == width else names
        if len(names) > width and all(len(row.cells) < len(names) for row in data):
            raise InputError(
                f"The header in row {header.number} has {len(names)} words for {width} columns. "
                "Put names with blanks in quotes, or set the header row to 0."
            )
    ends = Counter(row.filled[-1] + 1 == width for row in data)
    if len(names) + 1 == width and ends[True] > ends[False]:
        firsts = [row.cells[0] for row in data]
        # R writes no name above its row names, which are words or row numbers, and never repeat.
        if len(set(firsts)) == len(firsts) and (0 not in profile.typed or all(map(str.isdigit, firsts))):
            return ["", *names]
    return names + [""] * (width - len(names))
