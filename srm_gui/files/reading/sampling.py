"""The rows worth a close look: a spread of all, and each place where the lines change their shape."""

import numpy as np

from srm_gui.arrays import Indices, Mask
from srm_gui.files.reading.lines import Lines
from srm_gui.files.reading.separators import ALIGNED, Row, split
from srm_gui.work import parallel_map

_VALUE, _WORD, _MARK = 1, 2, 3  # what a cell seems to be from its first byte
_SEEMS = np.full(256, _WORD, np.uint8)
_SEEMS[list(b"0123456789+-.,$(")] = _VALUE
_SEEMS[list(b"<>?*:")] = _MARK


def sample_rows(lines: Lines, separator: str, wanted: list[int]) -> tuple[list[Row], Indices, Indices]:
    """Those rows, and by line number each line's extent (its cells up to the last filled one) and its words."""
    scans = parallel_map(lambda chunk: _scan(lines, chunk, separator), lines.chunks(1, len(lines)))
    facts = np.concatenate([np.zeros((5, 1), np.int32), *scans], axis=1)
    extents = facts[0].astype(np.intp)
    numbers = np.flatnonzero(extents)
    places = np.r_[np.searchsorted(numbers, wanted), _changes(numbers, *facts[1:].take(numbers, axis=1))]
    near = np.r_[places, places + 1, np.add.outer(places[:200], range(-8, 9)).ravel()]
    count = min(200, max(12, 40_000 * len(lines) // len(lines.data)))  # long lines take longer
    spread = np.r_[numbers[:count], numbers[:: 1 + 2 * len(numbers) // count], numbers[-count // 5 :]]
    picks = np.union1d(numbers[near[(near >= 0) & (near < len(numbers))]], spread)
    rows = split(lines, picks, separator)
    extents[np.setdiff1d(picks, [row.number for row in rows])] = 0  # lines that are only drawn
    numbers = np.flatnonzero(extents)
    gaps = np.diff(numbers, prepend=0) - 1
    after = np.flatnonzero(gaps)
    gaps[after[lines.ends[numbers[after] - 1] == lines.ends[numbers[after] - 2]]] = 0  # a cell spans these lines
    spaced = len(gaps) > 4 and np.median(gaps[:1_000]) > 0  # then a single empty line means nothing
    places = np.searchsorted(numbers, [row.number for row in rows])
    usual = np.minimum(spaced, gaps[places - 1])
    apart = gaps[places] > np.where(places, usual, 0)
    for row, own, weight in zip(rows, apart.tolist(), np.diff(places, append=len(numbers)).tolist(), strict=True):
        row.apart, row.weight = own, weight
    return rows, extents, facts[3]


def _changes(numbers: Indices, width: Indices, values: Indices, words: Indices, opening: Indices) -> Indices:
    """The places after an empty line, and those with words or gaps where a neighbour has values."""
    after_gap = np.diff(numbers, prepend=0) > 1
    weak, strong = after_gap.copy(), after_gap & (np.diff(width, prepend=0) != 0)
    for own, beside in ((slice(1, None), slice(-1)), (slice(-1), slice(1, None))):
        fewer = (2 * values[own] <= values[beside]) & (values[beside] > 0)
        strong[own] |= (words[own] > words[beside]) & (fewer | (opening[own] == _WORD))
        weak[own] |= fewer
    # Where a long file is odd all over, that is its shape.
    return np.flatnonzero(strong if weak.sum() > 1_000 else strong | weak)[: max(5_000, len(numbers) // 10)]


def _scan(lines: Lines, chunk: range, separator: str) -> Indices:
    """For each line, roughly: its extent, its cells, its values, its words, and what it opens with."""
    ends = lines.ends[chunk.start - 1 : chunk.stop]
    text, quotes = lines.codes[ends[0] : ends[-1]], lines.quotes(int(ends[0]), int(ends[-1]), separator) - ends[0]
    if separator in ALIGNED:
        starts = np.flatnonzero((text > 32) & np.r_[True, text[:-1] <= 32])
    else:
        starts = np.flatnonzero(np.r_[True, (text[:-1] == ord(separator)) | (text[:-1] == 10)][: len(text)])
    if len(quotes) > 1:
        starts = starts[np.searchsorted(quotes[: len(quotes) // 2 * 2], starts) % 2 == 0]
    bounds, first = np.searchsorted(starts, ends - ends[0]), text.take(starts)
    padded = np.flatnonzero((first == 32) | (first == 34))
    while len(padded):
        starts[padded] += 1
        first[padded] = found = text[starts[padded]]
        padded = padded[(found == 32) | (found == 34)]
    kinds = _SEEMS.take(first) * ((first != 10) & (first != ord(separator[0])))
    words = np.flatnonzero(kinds == _WORD)
    kinds[words[np.isin(first[words], list(b"Nn#")) & np.isin(text[starts[words] + 1], list(b"AaDdNUu/."))]] = (
        _MARK
    )

    def count(cells: Mask) -> Indices:
        return np.diff(np.searchsorted(np.flatnonzero(cells), bounds))

    width, last = np.diff(bounds), bounds[1:] - 1
    trailing = np.flatnonzero(filled := width - count(kinds == 0))
    while len(trailing := trailing[kinds[last[trailing]] == 0]):
        last[trailing] -= 1
    extent, opening = np.where(filled, last + 1 - bounds[:-1], 0), np.append(kinds, np.uint8(0))[bounds[:-1]]
    return np.array([extent, width, width - count(kinds != _VALUE), count(kinds == _WORD), opening], np.int32)
