"""The header: a line is one only if it fits the columns below it."""

import re
from itertools import pairwise

from srm_gui.errors import InputError
from srm_gui.files.reading.profile import COMMENT, Profile
from srm_gui.files.reading.separators import ALIGNED, BLANKS, Row
from srm_gui.study.data.parsing.cells import CellType

_PROSE = re.compile(r" (?:the|of|and|from|is|are|by|with) ")


def find_header(above: list[Row], below: list[Row], profile: Profile) -> Row | None:
    """The header among the rows `above` some rows of data, or the first of those if its numbers are names."""
    names = [row for row in above if _fits(row, above, below[0], profile)][-8:]
    for index, (upper, row) in enumerate(pairwise(names)):
        if profile.is_units(row) and row.number - upper.number <= 2 and len(upper.filled) + 1 >= len(row.filled):
            names = names[: index + 1]
            break
    # Of two equal rows the lower is the header if the upper may be a title or a setting.
    # Otherwise the lower holds units, or is data with stray words.
    titled = profile.separator == BLANKS or profile.used == len(profile.typed) <= 2
    if len(names) == 2 and names[0].number + 1 == names[1].number and not titled:
        names.reverse()

    def merit(row: Row) -> float:
        cells = _names(row, profile)
        distinct = len(set(cells[: profile.extent]) - {""}) + 0.95 * (not cells[0]) - cells[0].endswith(":")
        return min(distinct, profile.extent) - max(0, len(row.filled) - profile.used - 1) / 10

    header = max(reversed(names), key=merit, default=None)
    wide = [row for row in below[:10] if 2 * len(row.filled) > profile.used]
    if len(wide) < 2 or (header and len(header.filled) + 1 >= len(wide[0].filled)):
        return header
    return wide[0] if profile.has_numbers_as_names(wide[0], wide[1]) else header


def could_be_names(row: Row, profile: Profile) -> bool:
    filled = len(row.filled)
    wide = 2 * filled > profile.used or (filled + 1 == profile.used and not row.cells[0])
    short_of_row_names = filled + 1 == profile.width == len(row.cells) + 1 == 2 and 0 not in profile.typed
    beside_jottings = len(profile.full) > 1 and profile.full <= set(row.filled)
    misplaced = profile.words(row) or len(row.cells) != profile.width
    return bool((wide or short_of_row_names or beside_jottings) and misplaced and not profile.is_data(row))


def _fits(row: Row, above: list[Row], first: Row, profile: Profile) -> bool:
    if not could_be_names(row, profile) or not (CellType.WORD in row.types or row.extent >= profile.extent):
        return False
    near, aligned = [other for other in above[-20:] if not profile.is_units(other)], profile.separator in ALIGNED
    later = [other for other in near if other.number > row.number]
    if aligned and COMMENT.match(row.cells[0]):  # it needs a word for each column, from the first one on
        indent, first_end = (
            len(re.split(cut, own.line)[0]) for cut, own in ((r"[^#%/\s]", row), (r"\S\s", first))
        )
        fitting = len(_names(row, profile)) == profile.width and indent <= max(3, first_end + 1)
        return fitting and len(later) < 3 and not _PROSE.search(row.text)
    # One of a list of settings is no header, unless it fills the table's width and stands right above it.
    listed = sum(other.extent == row.extent for other in near) > 1
    others = [other for other in later if profile.words(other) and not COMMENT.match(other.line)]
    titles = sum(not could_be_names(other, profile) for other in others)
    setting, too_wide = row.cells[0].endswith(":") and not aligned, row.extent > profile.width + 1
    if (setting and too_wide) or (listed and (setting or too_wide)):
        return False
    if row.extent < profile.extent:
        return not (listed or titles or first.extent < profile.extent or (aligned and later))
    if (listed and profile.used <= 2) or len(_names(row, profile)) > profile.width or profile.values(row):
        return not titles and row in above[-20:]
    return titles < 3


def _names(header: Row, profile: Profile) -> list[str]:
    """Its cells, without the “#” or “Data:” that introduces them. “Mass (g)” is one name."""
    names, first, aligned = header.cells, header.cells[0], profile.separator in ALIGNED
    marker = first.endswith(":") or (first and not first.strip("#%/"))
    if marker and len(names) > 1 and (len(names) == profile.width + 1 or (aligned and COMMENT.match(first))):
        names = names[1:]
    elif not first.startswith("# of"):
        names = [first.lstrip("#").strip() or first, *names[1:]]
    if profile.separator == BLANKS and len(names) > profile.width:
        joined = re.findall(r"\S+(?: [(\[]\S*[)\]])?", " ".join(names))
        names = joined if len(joined) == profile.width else names
    return [name.removesuffix(",") or name for name in names] if aligned else names


def rows_before_data(rows: list[Row], header: Row | None, profile: Profile) -> int:
    """How many rows of units lie under the header or, without a header, how many titles."""
    for index, row in enumerate(rows):
        words = profile.words(row)
        if header is None:
            remark = profile.is_remark(row, apart=True) and not (profile.is_data(row) and row.cells[0][-1:] != ":")
            before = remark or len(row.cells) < 0.8 * profile.width or (words and len(row.cells) != profile.width)
        else:
            values = len(profile.values(row))
            unlabelled = not values and (len(words) > 1 or len(words) == len(row.filled) < profile.used)
            before = profile.is_units(row) or len(set(words)) > max(1, values) or unlabelled
        if not before:
            return index
    return len(rows)


def headings(header: Row | None, data: list[Row], profile: Profile) -> list[str]:
    """One for each cell of a row; "" where the header has none."""
    width = profile.width
    if header is None:
        return [""] * (width if profile.separator in ALIGNED else max(width, *(len(row.cells) for row in data)))
    names = _names(header, profile)
    if profile.separator == BLANKS and all(len(row.cells) < len(names) for row in data):
        raise InputError(
            f"The header in row {header.number} has {len(names)} words for {width} columns. "
            "Put names with blanks in quotes, or set the header row to 0."
        )
    if len(names) + 1 == width and 2 * sum(row.extent == width for row in data) > len(data):
        firsts = [row.cells[0] for row in data]
        # R writes no name above its row names, which are words or row numbers, and never repeat.
        if len(set(firsts)) == len(firsts) and (0 not in profile.typed or all(map(str.isdigit, firsts))):
            return ["", *names]
    return names + [""] * (width - len(names))
