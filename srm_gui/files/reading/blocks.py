"""A file is a run of blocks of like-shaped rows, with other lines between them."""

from dataclasses import dataclass
from itertools import pairwise, takewhile

from srm_gui.files.reading.edges import without_footer, without_heading
from srm_gui.files.reading.header import could_be_names, find_header
from srm_gui.files.reading.profile import Profile, steps_of
from srm_gui.files.reading.separators import BLANKS, COMMENT, Row
from srm_gui.study.data.parsing.cells import CellType
from srm_gui.study.data.parsing.wording import quoted


@dataclass
class Block:
    header: Row | None
    rows: list[Row]  # those of its rows of data that were looked at
    profile: Profile

    def __str__(self) -> str:
        names = f" ({quoted(self.header.text)})" if self.header else ""
        return f"rows {self.rows[0].number} to {self.rows[-1].number}{names}"

    @property
    def top(self) -> int:
        return (self.header or self.rows[0]).number

    @property
    def is_list(self) -> bool:
        """Whether it has one value to a name, as a list of settings does."""
        return self.profile.used <= 2 and 0 not in self.profile.typed

    @property
    def purity(self) -> float:
        """The share of its rows that are plainly data, and no prose that happens to hold a number."""
        rows = self.rows[:: 1 + len(self.rows) // 50]
        whole = [row for row in rows if len(row.cells) == self.profile.width or self.profile.separator != BLANKS]
        return sum(self.profile.is_data(row) and self.profile.is_typical(row) for row in whole) / len(rows)

    @property
    def size(self) -> float:
        """Its cells. Values count a little more, so that a plate's readings outweigh its layout."""
        cells = sum(row.weight * (self.profile.used + len(self.profile.values(row)) / 8) for row in self.rows)
        return self.purity * cells / (1 if not self.is_list else 2 if self.header else 5)

    @property
    def is_table(self) -> bool:
        """Whether it is worth offering beside the one that is read."""
        enough = len(self.rows) > (1 if self.header and not self.is_list else 4)
        return enough and self.purity > 0.8 and bool(self.header or not self.is_list)


def find_blocks(rows: list[Row], separator: str, depth: int = 3) -> list[Block]:
    """The blocks of the commonest shape, and then those of other shapes in what is left; in the file's order."""
    profile = Profile([row for row in rows if row.line[:2] not in ("# ", "#\t", "% ", "* ")], separator)
    if not profile.typed:
        return []
    blocks: list[Block] = []
    gaps: list[list[Row]] = [[]]  # the rows before each block, and after the last
    stops = [_interrupts(row, profile) for row in rows]
    cuts = [at for at in range(1, len(rows)) if rows[at].apart or stops[at] or stops[at - 1]]
    for start, end in pairwise([0, *cuts, len(rows)]):
        run, row = rows[start:end], rows[start]
        follows = blocks and not gaps[-1] and profile.is_data(row) and row.cells[0] not in profile.words(row)
        if stops[start] or not (follows or any(map(profile.is_typical, run))):
            gaps[-1] += run
        elif blocks and _continues(blocks[-1], gaps[-1], run):
            blocks[-1].rows += gaps[-1] + run
            gaps[-1] = []
        elif not any(len(row.cells) == profile.width and row.extent >= profile.extent for row in run):
            gaps[-1] += run  # of another shape
        else:
            header = find_header(gaps[-1], run, profile)
            under = [row for row in gaps[-1] + run if row.number > header.number] if header else run
            gaps[-1] = [row for row in gaps[-1] if not header or row.number < header.number]
            blocks.append(Block(header, under, profile))
            gaps.append([])
    for block, gap in zip(blocks, gaps[1:], strict=True):
        block.rows += takewhile(lambda row: not row.apart and not profile.is_remark(row), gap)
        if not block.header and (header := find_header([], block.rows, profile)):  # years, above a title
            block.header, block.rows = header, block.rows[block.rows.index(header) + 1 :]
        block.rows = without_heading(without_footer(block.rows, profile), block.header, profile)
    blocks = [block for block in blocks if any(map(profile.values, block.rows))]
    if blocks and depth > 1:
        blocks += [other for gap in gaps if len(gap) > 2 for other in find_blocks(gap, separator, depth - 1)]
    return sorted(blocks, key=lambda block: block.top)


def _interrupts(row: Row, profile: Profile) -> bool:
    """Whether a row is a title, a remark or a header, or at any rate has no values to show that it is data."""
    if profile.is_data(row):
        return len(row.cells) < profile.width and profile.is_remark(row, apart=row.apart)
    lone = len(row.filled) == 1 < profile.used and not profile.has_labels(row)
    return lone or could_be_names(row, profile) or profile.is_remark(row)


def _continues(block: Block, between: list[Row], run: list[Row]) -> bool:
    """Whether a run of rows takes a block up again, after the lines between them."""
    profile, header = block.profile, block.header
    apart = any(row.apart for row in [*between, run[0]])
    remarks = [row for row in between if profile.is_remark(row, apart=row.apart)]
    titles = [row for row in remarks if not (could_be_names(row, profile) or COMMENT.match(row.line))]
    titles = titles or (remarks if len(remarks) > 4 else [])  # so many comments open a section
    names = find_header([row for row in between if apart or not COMMENT.match(row.line)], run, profile)
    repeated = bool(names and header and names.text.casefold() == header.text.casefold())
    if names and not repeated:  # unless it is a row of data with words such as “lost”
        words = profile.words(names)
        lost = CellType.MARK in names.types or profile.has_labels(names) or len(set(words)) == 1 < len(words)
        evident = apart or len(words) == len(names.filled) > 2 or not (header or len(block.rows) > 2)
        if titles or (evident and not lost):
            return False
    if not titles:
        widths = {len(row.cells) for row in block.rows[-20:]}
        return not apart or len(run) < 2 or len(widths) > 1 or any(len(row.cells) in widths for row in run)
    # Under a title, a time or a counter either goes on or starts again.
    axis = [row.cells[row.filled[0]] for row in block.rows[-8:] if profile.is_data(row)]
    if len(axis) > 3 and steps_of(axis):
        following = run[1] if run[0] is names and len(run) > 1 else run[0]
        start = following.cells[following.filled[0]]
        return start == axis[-1] or bool(steps_of([*axis, start]))
    return not repeated and len(titles) < 3 and max(row.extent for row in run) >= profile.extent
