"""The rows worth a close look: a spread of all, and each place where the lines change their shape."""

from itertools import product

import numpy as np

from srm_gui.arrays import Indices
from srm_gui.files.reading.lines import Lines
from srm_gui.files.reading.profile import MEANS, TOTALS
from srm_gui.files.reading.separators import ALIGNED, Row, split
from srm_gui.work import parallel_map

# What a cell seems to be from its first two bytes. Summed over a line, each keeps its own 20 bits.
_VALUE, _WORD, _MARK = 1, 1 << 20, 1 << 40
_SEEMS = np.full((256, 256), _WORD)
_SEEMS[list(b"0123456789+-.,$(")] = _VALUE
_SEEMS[list(b"<>?*:")] = _MARK
_SEEMS[np.ix_(list(b"Nn#"), list(b"AaDdNUuV/."))] = _MARK
_SUMMARY = np.zeros((256, 256), bool)
for _start in (word.encode() for word in (*TOTALS, *MEANS, "sd", "std", "rsd", "%rsd", "cv", "%cv")):
    for _pair in product((_start[0], _start.upper()[0]), (_start[1], _start.upper()[1])):
        _SUMMARY[_pair] = True


def sample_rows(lines: Lines, separator: str, wanted: list[int]) -> tuple[list[Row], Indices]:
    """Those rows, and by line number each line's extent: its cells up to the last filled one."""
    scans = parallel_map(lambda chunk: _scan(lines, chunk, separator), lines.chunks(1, len(lines)))
    facts = np.concatenate([np.zeros((5, 1), np.int32), *scans], axis=1)
    extents = facts[0].astype(np.intp)
    numbers = np.flatnonzero(extents)
    _, width, values, words, summary = facts[:, numbers]
    odd = np.diff(numbers, prepend=0) > 1
    if odd.sum() > 1_000:  # empty lines are common here, and matter only where the width changes
        odd &= np.diff(width, prepend=0) != 0
    for own, beside in ((slice(1, None), slice(-1)), (slice(-1), slice(1, None))):
        unlike = (words[own] > words[beside]) | (width[own] != width[beside])
        odd[own] |= unlike & ((2 * values[own] <= values[beside]) & (values[beside] > 0) | (summary[own] > 0))
    # Where a tenth of a long file is odd, that is its shape.
    places = np.r_[np.searchsorted(numbers, wanted), np.flatnonzero(odd)[: max(5_000, len(numbers) // 10)]]
    near = np.r_[np.add.outer(places, range(-1, 2)).ravel(), np.add.outer(places[:200], range(-8, 9)).ravel()]
    picks = np.union1d(numbers[near[(near >= 0) & (near < len(numbers))]], lines.sample(numbers))
    rows = split(lines, picks, separator)
    extents[np.setdiff1d(picks, [row.number for row in rows])] = 0  # lines that are only drawn
    numbers = np.flatnonzero(extents)
    gaps = np.diff(numbers, prepend=0) - 1
    gaps[lines.ends[numbers - 1] == lines.ends[np.maximum(numbers - 2, 0)]] = 0  # after a cell that spans lines
    spacing = (
        len(gaps) > 4 and np.median(gaps[:1_000]) > 0
    )  # where all rows are, a single empty line means nothing
    apart = (gaps > spacing) | (np.diff(gaps, prepend=0) > 0)
    places = np.searchsorted(numbers, [row.number for row in rows])
    for row, place, weight in zip(rows, places, np.diff(places, append=len(numbers)).tolist(), strict=True):
        row.apart, row.weight = bool(apart[place]), weight
    return rows, extents


def _scan(lines: Lines, chunk: range, separator: str) -> Indices:
    """For each line, roughly: its extent, its cells, its values, its words, and whether it opens as a summary."""
    ends, codes = lines.ends[chunk.start - 1 : chunk.stop], lines.codes
    text = codes[ends[0] : ends[-1]]
    if separator in ALIGNED:
        starts = np.flatnonzero((text > 32) & np.r_[True, text[:-1] <= 32]) + ends[0]
    else:
        starts = np.r_[0, np.flatnonzero((text == ord(separator)) | (text == 10)) + 1][:-1] + ends[0]
    quotes = lines.quotes(int(ends[0]), int(ends[-1]), separator)
    if len(quotes) > 1:
        starts = starts[np.searchsorted(quotes[: len(quotes) // 2 * 2], starts) % 2 == 0]
    bounds, first = np.searchsorted(starts, ends), codes[starts]
    padded = np.flatnonzero((first == 32) | (first == 34))
    while len(padded):
        starts[padded] += 1
        first[padded] = found = codes[starts[padded]]
        padded = padded[(found == 32) | (found == 34)]
    pairs = first.astype(np.uint16) << 8 | codes.take(starts + 1, mode="clip")
    seems = _SEEMS.copy()
    seems[[10, ord(separator[0])]] = 0
    kinds = seems.take(pairs)
    sums = np.diff(np.r_[0, np.cumsum(kinds)][bounds])
    last, width = bounds[1:] - 1, np.diff(bounds)
    trailing = np.flatnonzero(sums)
    while len(trailing := trailing[kinds[last[trailing]] == 0]):
        last[trailing] -= 1
    summary = _SUMMARY.take(np.r_[pairs, 0][bounds[:-1]])
    extent = np.where(sums, last + 1 - bounds[:-1], 0)
    return np.array([extent, width, sums % _WORD, sums % _MARK // _WORD, summary], np.int32)
