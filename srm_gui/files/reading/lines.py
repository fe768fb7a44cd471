"""UTF-8 text as numbered lines, worked on in chunks so that no step takes long."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from srm_gui.arrays import Indices

CHUNK = 4_000_000  # bytes


class Lines:
    """Lines count from 1. A quoted cell may span several: the first then holds all, the others nothing."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        parts = list(filter(None, pieces))
        self.data = b"".join(parts if not parts or parts[-1].endswith(b"\n") else [*parts, b"\n"])
        self.codes = np.frombuffer(self.data, np.uint8)
        feeds, closed, inside = [np.array([-1])], [np.array([True])], 0
        for start in range(0, len(self.data), CHUNK):
            quotes = self.quotes(start, start + CHUNK, inside=inside)
            feeds.append(np.flatnonzero(self.codes[start : start + CHUNK] == ord("\n")) + start)
            closed.append(np.searchsorted(quotes, feeds[-1]) % 2 == inside)
            inside = (inside + len(quotes)) % 2
        ends, whole = np.concatenate(feeds) + 1, np.concatenate(closed)
        whole[np.flatnonzero(whole)[-1] :] = True  # a quotation mark that is never closed
        self.ends = np.minimum.accumulate(np.where(whole, ends, len(self.data))[::-1])[::-1]

    def __len__(self) -> int:
        return len(self.ends) - 1

    def __getitem__(self, number: int) -> str:
        return self.data[self.ends[number - 1] : self.ends[number]].decode().removesuffix("\n")

    def quotes(self, start: int, end: int, separator: str = ",", inside: int = 0) -> Indices:
        """Where quoted cells open and close. The mark in 5" nail does neither."""
        if self.data.find(b'"', start, end) < 0:
            return np.empty(0, np.intp)
        marks = np.flatnonzero(self.codes[start:end] == ord('"')) + start
        cuts = np.isin(np.arange(256), list(f",;\t|\n{separator}".encode()))
        before = self.codes[marks - 1]
        if (cuts.take(before[inside::2]) | (before[inside::2] == ord('"'))).all():
            return marks
        opens = cuts.take(before) | (before == ord(" ")) & np.isin(self.codes[marks - 2], list(b",;"))
        kept: list[int] = []
        for mark, may_open in zip(marks.tolist(), opens.tolist(), strict=True):
            if may_open or len(kept) % 2 != inside or kept[-1:] == [mark - 1]:
                kept.append(mark)
        return np.array(kept, np.intp)

    def chunks(self, first: int, last: int) -> list[range]:
        """The numbers from `first` to `last`. pandas has a cost per chunk and column, so long lines get more."""
        size = min(max(CHUNK, 300 * len(self.data) // len(self)), 5 * CHUNK)
        cuts = np.searchsorted(self.ends, np.arange(self.ends[first - 1], self.ends[last], size)[1:]) + 1
        return [range(*span) for span in pairwise(sorted({first, *cuts.tolist(), last + 1}))]

    def substituted(self, pattern: bytes, text: bytes) -> Lines:
        spans = ((self.ends[chunk.start - 1], self.ends[chunk.stop - 1]) for chunk in self.chunks(1, len(self)))
        return Lines(re.sub(pattern, text, self.data[start:end]) for start, end in spans)
