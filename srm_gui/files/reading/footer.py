"""The rows under a table: its totals, statistics and remarks."""

from srm_gui.files.reading.cells import Sort
from srm_gui.files.reading.lines import Lines
from srm_gui.files.reading.profile import MEAN, Profile, is_bare_total
from srm_gui.files.reading.separators import Row, split


def find_footer(lines: Lines, separator: str, first_row: int, profile: Profile) -> list[Row]:
    start = max(first_row, len(lines) - lines.sample_size(200))
    tail = lines.take(start, len(lines))
    if start > first_row and sum(line.count('"') for line in tail) % 2:  # cut inside a quoted cell
        skip = next(index for index, line in enumerate(tail) if line.count('"') % 2) + 1
        tail, start = tail[skip:], start + skip
    rows = split(tail, separator, start)
    # Rows are apart from the table if they follow its last empty line, and none is a whole row of data.
    apart_from = len(rows)
    for index in range(len(rows) - 1, 0, -1):
        row = rows[index]
        if profile.is_data(row) and len(row.filled) >= profile.used and not profile.is_summary(row, last=True):
            break
        if row.number > rows[index - 1].number + 1 + rows[index - 1].text.count("\n"):
            apart_from = index
    end = _summary_block(rows, profile)
    while end > 1:
        row, apart = rows[end - 1], end > apart_from
        after_total = any(profile.is_summary(above, last=True) for above in rows[max(1, end - 4) : end - 1])
        if not (
            profile.is_summary(row, last=True, apart=apart or after_total) or profile.is_remark(row, apart=apart)
        ):
            break
        end -= 1
    return rows[end:]


def _summary_block(rows: list[Row], profile: Profile) -> int:
    """Where the closing rows of statistics begin. Among known ones may stand others, such as “LOD” or “R²”."""
    for start in range(max(2, len(rows) - 15), len(rows) - 1):
        block = rows[start:]
        known = [row for row in block if profile.is_summary(row, last=True, apart=True)]
        labels = {row.cells[row.filled[0]] for row in block if row.sorts[row.filled[0]] is Sort.WORD}
        if (
            block[0] in known
            and 2 * len(known) >= len(labels) == len(block)
            and (len(known) > 1 or block[0].number > rows[start - 1].number + 1)
            and labels.isdisjoint(row.cells[row.filled[0]] for row in rows[:start])
            and any(MEAN.fullmatch(label) or is_bare_total(label) for label in labels)
        ):
            return start
    return len(rows)
