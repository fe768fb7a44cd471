"""Rows among the data that are not data: empty ones, repeated headers, subtotals and comments."""

from collections.abc import Iterator

import numpy as np

from srm_gui.files.reading.layout import Layout
from srm_gui.files.reading.profile import MEANS, TOTALS
from srm_gui.files.reading.separators import BLANKS, Row, split

_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8)


def without_asides(block: bytes, first: int, layout: Layout) -> tuple[bytes, list[int], list[Row]]:
    """The block without such rows, their indices in it, and those of them that are worth a note."""
    headers = [_folded(row) for row in (layout.header, *layout.units) if row]
    kept, dropped, asides = [], [], []
    taken = seen = quotes = 0
    for index, start, end in _suspects(block, layout):
        quotes, seen = quotes + block.count(b'"', seen, start), start
        line = block[start:end].decode().rstrip("\r\n").lstrip("\ufeff")
        rows = split([line], layout.separator, first + index)
        in_quotes = line.count('"') % 2 or (rows and quotes % 2)
        if not in_quotes and all(_is_aside(row, headers, layout) for row in rows):
            kept.append(block[taken:start])
            dropped.append(index)
            asides += rows
            taken = end
    return b"".join([*kept, block[taken:]]), dropped, asides


def _folded(row: Row) -> list[str]:
    return [cell.casefold() for cell in row.cells if cell]


def _is_aside(row: Row, headers: list[list[str]], layout: Layout) -> bool:
    profile = layout.profile
    if _folded(row) in headers:
        return bool(profile.words(row)) or (not profile.typed and profile.used > 1)
    if row.cells[0].startswith("#"):
        return profile.is_remark(row) or (row.cells[0] == "#" and layout.separator == BLANKS)
    return profile.is_summary(row, last=False)


def _suspects(block: bytes, layout: Layout) -> Iterator[tuple[int, int, int]]:
    """The index, start and end of the few lines whose opening makes them worth a closer look."""
    codes = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero(codes == ord("\n")) + 1
    starts = np.r_[0, ends[:-1]]
    padding = np.zeros(256, dtype=bool)
    # The bytes of a no-break space and of a byte-order mark are padding too.
    padding[list(f'{layout.separator} \t\r"\xa0\ufeff'.encode())] = True
    openings, padded = starts.copy(), np.flatnonzero(padding[codes[starts]])
    while len(padded):
        openings[padded] += 1
        padded = padded[padding[codes[openings[padded]]]]
    initials = _LOWER[codes[openings]]
    present = np.bincount(initials, minlength=256)
    names = [row.cells[row.filled[0]] for row in (layout.header, *layout.units) if row]
    statistics = (*MEANS, "sd", "std", "stdev", "rsd", "%rsd", "cv", "%cv") if 0 in layout.profile.typed else ()
    suspect = np.zeros(len(ends), dtype=bool)
    for opening in ("\n", "#", "---", ":--", "===", "```", *TOTALS, *statistics, *names):
        letters = opening.encode().lower()[:20]
        if present[letters[0]]:
            found = np.flatnonzero(initials == letters[0])
            for offset, letter in enumerate(letters[1:], 1):
                found = found[_LOWER[codes.take(openings[found] + offset, mode="clip")] == letter]
            if opening in names and len(letters) < 20:  # “id” does not open “id17”
                found = found[padding[codes.take(openings[found] + len(letters), mode="clip")]]
            suspect[found] = True
    found = np.flatnonzero(suspect)
    return zip(found.tolist(), starts[found].tolist(), ends[found].tolist(), strict=True)
