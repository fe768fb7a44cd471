"""The header: a line is one only if it fits the columns below it."""

import re
from itertools import pairwise

from srm_gui.files.reading.profile import Profile, steps_of
from srm_gui.files.reading.separators import ALIGNED, BLANKS, CELL, COMMENT, GAPS, Row
from srm_gui.study.data.parsing.cells import VALUES, CellType

_PROSE = re.compile(r" (?:the|of|and|from|is|are|by|with|der|und|vom|des|del) ")


def find_header(above: list[Row], below: list[Row], profile: Profile) -> Row | None:
    """The header among the rows `above` some rows of data, or the first of those if its numbers are names."""
    names = [row for row in above[-40:] if _fits(row, above[-40:], below[0], profile)][-8:]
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
        return min(distinct, profile.extent) - max(0, len(list(filter(None, cells))) - profile.width) / 10

    header = max(reversed(names), key=merit, default=None)
    wide = [row for row in below[:10] if 2 * len(row.filled) > profile.used]
    if not wide or (header and wide[0].cells[0] and len(header.filled) + 1 >= len(wide[0].filled)):
        return header
    return wide[0] if len(below) > 1 and _has_numbers_as_names(wide[0], [*wide, below[-1]][1], profile) else header


def could_be_names(row: Row, profile: Profile) -> bool:
    filled = len(_names(row, profile)) if profile.separator == BLANKS else len(row.filled)
    wide = 2 * filled + (not row.cells[0]) > profile.used
    short_of_row_names = filled + 1 == profile.width == len(row.cells) + 1 == 2 and 0 not in profile.typed
    beside_jottings = len(profile.full) > 1 and profile.full <= set(row.filled)
    misplaced = profile.words(row) or len(row.cells) != profile.width
    return bool((wide or short_of_row_names or beside_jottings) and misplaced and not profile.is_data(row))


def _fits(row: Row, above: list[Row], first: Row, profile: Profile) -> bool:
    """The less exactly a line matches the columns, the more it must stand alone, and right above them."""
    if not could_be_names(row, profile) or not (CellType.WORD in row.types or row.extent >= profile.extent > 1):
        return False
    if row.cells[0].endswith((":", "=")) and len(row.filled) == 2 and row.text[-1] not in ":=":
        return False  # a setting
    near = [other for other in above if not profile.is_units(other)]
    later = [other for other in near if other.number > row.number]
    if profile.separator in ALIGNED:
        return _fits_aligned(row, later, first, profile)
    alike = [other for other in near if other.extent == row.extent]  # as in a list of settings
    worded = [own for own in later if profile.words(own) and not COMMENT.match(own.line)]
    titles = sum(bool(profile.values(own)) or not could_be_names(own, profile) for own in worded)
    if row.extent < profile.extent:
        return (
            len(alike) < 2
            and not titles
            and first.extent >= profile.extent
            and (row.extent > 2 or not first.apart)
        )
    if row is not above[-1] and set(row.types[max(profile.used, profile.extent) :]) & set(VALUES):
        return False  # the instrument's name, a date and a serial number
    if row.extent > profile.width + 1:
        return len(alike) < 2 and not titles
    if profile.values(row):
        return not titles and sum(bool(profile.values(own)) for own in alike) < 3
    return titles < (1 if row.extent > profile.width or (len(alike) > 1 and profile.used <= 2) else 3)


def _fits_aligned(row: Row, later: list[Row], first: Row, profile: Profile) -> bool:
    """Between blanks any sentence has cells, so a header needs a word for each column."""
    names = _names(row, profile)
    banner = 2 * sum(not any(map(str.isalnum, name)) for name in names) > len(names)
    if banner or (_PROSE.search(row.text) and not any(" " in name for name in names)):
        return False
    if COMMENT.match(row.cells[0]):
        indent, first_end = len(re.split(r"[^#%/\s]", row.line)[0]), len(re.split(r"\S\s", first.line)[0])
        return len(names) == profile.width and indent <= max(3, first_end + 1) and len(later) < 3
    if len(row.cells) == profile.width:
        return len(later) < 3 and sum(not COMMENT.match(own.line) for own in later) < 2
    least = min(profile.width - 1, max(profile.typed, default=0) + 1)
    whole = first.extent >= min(least, profile.extent) or len(names) > profile.width
    return least <= len(names) <= profile.widest and whole and not later


def _has_numbers_as_names(row: Row, following: Row, profile: Profile) -> bool:
    """Years or wavelengths head columns too. Unlike data, they run in order."""
    numbers = [cell for cell, found in zip(row.cells, row.types, strict=True) if found is CellType.NUMBER]
    steps, next_steps = steps_of(numbers), steps_of(profile.values(following))
    if (len(numbers) > 1 and not steps) or len(row.filled) + 1 < 0.9 * profile.used:
        return False
    if profile.words(row):  # “Country, 2019, Notes”, but not “1, 2.5, lost”
        whole = len(row.cells) == profile.width and all(map(str.isdigit, numbers))
        return row.cells[0] not in profile.values(row) and (bool(steps) or whole)
    if not steps or next_steps == steps:
        return False
    if re.fullmatch(r"(19|20)\d\d", numbers[0]):
        return all(step == round(step) and abs(step) <= 10 for step in steps)
    if set(steps) == {1} and (numbers[0] == "0" or (numbers[0] == "1" and not row.cells[0])):  # pandas, or a plate
        return len(steps) > 1 or (numbers[0] == "0" and not row.cells[0])
    labelled = row.cells[0] != numbers[0] and len(steps) > 2 and len(set(steps)) == 1
    return (labelled or len(steps) > 7) and not next_steps


def _names(header: Row, profile: Profile) -> list[str]:
    """Its cells, without the “#” or “Data:” that introduces them. Between blanks, “Mass (g)” is one name."""
    names, first, aligned = header.cells, header.cells[0], profile.separator in ALIGNED
    marker = first.endswith(":") or (first and not first.strip("#%/"))
    if marker and len(names) > 1 and (len(names) == profile.width + 1 or (aligned and COMMENT.match(first))):
        names = names[1:]
    elif not first.startswith("# of"):
        names = [first.lstrip("#%" if first[1:2].islower() else "#").strip() or first, *names[1:]]
    if profile.separator == BLANKS and len(names) > profile.width:
        cuts = re.findall(r"\S+(?: [(\[]\S*[)\]])?", " ".join(names)), CELL[GAPS].findall(header.line.lstrip("#%"))
        names = next((cut for cut in cuts if len(cut) == profile.width), names)
    return [name.removesuffix(",") or name for name in names] if aligned else names


def headings(header: Row | None, data: list[Row], profile: Profile) -> list[str]:
    """One for each cell of a row; "" where the header has none."""
    width, typed = profile.width, profile.typed
    if header is None:
        return [""] * (width if profile.separator in ALIGNED else max(width, *(len(row.cells) for row in data)))
    names = _names(header, profile)
    if len(names) + 1 == width and 2 * sum(row.extent == width for row in data) > len(data):
        for at in typed:  # the blank in a date has cut off its time
            if (typed[at], typed.get(at + 1), profile.separator) == (CellType.DATE, CellType.CLOCK, BLANKS):
                return [*names[: at + 1], *names[at:]]
        # No name stands above R's row names, nor above the times of spectra. Neither ever repeats.
        firsts = [row.cells[0] for row in data]
        unnamed = 0 not in typed or all(map(str.isdigit, firsts)) or header.types[0] < typed[0]
        if unnamed and len(set(firsts)) == len(firsts):
            return ["", *names]
    return names + [""] * (width - len(names))
