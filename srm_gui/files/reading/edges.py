"""Where a block's data begin and end: after units and settings, and before statistics, remarks and codes."""

from srm_gui.files.reading.profile import MEAN, TOTALS, Profile, is_summary, numbers_of, steps_of
from srm_gui.files.reading.separators import Row
from srm_gui.study.data.parsing.cells import CellType


def without_heading(rows: list[Row], header: Row | None, profile: Profile) -> list[Row]:
    """Without the units under a header or, where there is none, without titles and settings."""

    def precedes(row: Row) -> bool:
        words, values = profile.words(row), len(profile.values(row))
        if header is None:
            surplus = CellType.NUMBER in row.types[profile.width :] or (words and len(row.cells) != profile.width)
            return bool(surplus) or len(row.cells) < 0.8 * profile.width or profile.is_remark(row, apart=True)
        return profile.is_units(row) or len(set(words)) > max(1, values) or (len(words) > 1 and not values)

    rows = rows[next((at for at, row in enumerate(rows) if not precedes(row)), len(rows)) :]
    # Under a header, a row of numbers is trusted, unless it has a caption or counts the columns.
    doubtful = [
        at
        for at, row in enumerate(rows[:6])
        if not header or row.cells[0] in profile.words(row) or set(steps_of(profile.values(row))) == {1}
    ]
    return rows[max((at + 1 for at in doubtful if _is_foreign(rows[at : at + 30], profile)), default=0) :]


def without_footer(rows: list[Row], profile: Profile) -> list[Row]:
    """A footer begins with a row that is plainly none of data; after it, a likely remark is enough."""
    start = end = _statistics_start(rows, profile)
    while start > 1 and profile.is_remark(rows[start - 1], apart=True):
        start -= 1
    rows = rows[: next((at for at in range(start, end) if profile.is_remark(rows[at], apart=rows[at].apart)), end)]
    if len(rows) < 9:
        return rows
    last = rows[-1]  # a standard may be repeated at the end, so there a row must also be set off in some way
    closing = last.apart or last.cells[0] in profile.words(last) or last.cells.count(last.cells[0]) > 2
    return rows[:-1] if closing and _is_foreign(rows[:-30:-1], profile) else rows


def _is_foreign(rows: list[Row], profile: Profile) -> bool:
    """Whether the first row is out of line in most columns, and has a mark of its own that it is no data.

    To be out of line is not enough: so are a blank, the highest standard and an outlier.
    """
    row, strange, values = rows[0], [True] * len(profile.words(rows[0])), profile.values(rows[0])
    counts, code = set(steps_of(values)) == {1}, len(values) > 2 and len(set(values)) == 1 and len(values[0]) > 1
    marked = bool(strange) or (counts and len(values) > 2) or (code and any(numbers_of(values)))
    for at in [at for at in row.filled if row.types[at] is profile.typed.get(at) is CellType.NUMBER][:12]:
        cells = [own.cells[at] for own in rows if at < len(own.cells) and own.types[at] is CellType.NUMBER]
        if len(numbers := numbers_of(cells)) < 9:
            continue
        (value, *others), steps = numbers, steps_of(cells[1:])
        axis = bool(steps) and max(steps, key=abs) / min(steps, key=abs) < 3  # a time, counter or wavelength
        if axis and 0 < (others[0] - value) / (others[1] - others[0]) < 10:
            return False
        marked |= axis and value != 0
        whole = [cell for cell in cells if cell.lstrip("-").isdigit()] == cells[:1]
        far = abs(value - others[0]) > 5 * (max(others) - min(others))
        strange.append(whole or far or (axis and not strange))
    return marked and len(rows) > 8 and 2 * sum(strange) > len(strange) > 1


def _statistics_start(rows: list[Row], profile: Profile) -> int:
    """Where the closing rows of statistics begin. Among known ones may stand others, such as “LOD” or “R²”."""
    words = [[row.cells[at] for at in row.filled if row.types[at] is CellType.WORD] for row in rows[-200:]]
    labels = [own[0] if own else "" for own in words]
    for start in range(-min(15, len(labels) - 1), 0):
        first, earlier, misplaced = rows[start], labels[:start], labels[start] in profile.words(rows[start])
        if not (is_summary(labels[start]) and profile.typed and (misplaced or len(words[start]) == 1)):
            continue
        later = [labels[at] for at in range(start + 1, 0) if not profile.is_remark(rows[at], apart=True)]
        closing = [labels[start], *later]
        known = list(filter(is_summary, closing))
        if not all(closing) or len(set(closing)) < len(closing) or len(closing) > 2 * len(known):
            continue
        # “Average” may be a grade, “Max” a person, and “Total protein” an analyte.
        total, mean = any(own.casefold().rstrip(":") in TOTALS for own in known), any(map(MEAN.fullmatch, known))
        unique = len(known) > 1 if later else total or len(set(earlier)) == len(earlier) > 4
        evident = first.apart or misplaced or (unique and set(closing).isdisjoint(earlier))
        if evident and (total or mean or (first.apart and not later)):
            return len(rows) + start
    return len(rows)
