"""UTF-8 text as numbered lines, handed out in blocks so that no step takes long."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from srm_gui.work import parallel_map

_BLOCK = 4_000_000


@dataclass(frozen=True)
class Block:
    """Whole lines: `count` of them from number `first`, which are the bytes `start` to `end`."""

    first: int
    count: int
    start: int
    end: int


class Lines:
    """Lines count from 1. Each ends with a line feed, which may follow a carriage return."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._blocks, lone_returns = self._cut()
        if lone_returns:
            self._data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            self._blocks, _ = self._cut()

    def _cut(self) -> tuple[list[Block], bool]:
        data = self._data
        # The parser has a cost per block and column, so long lines get larger blocks.
        self._line_length = 1 + min(len(data), _BLOCK) // (data.count(b"\n", 0, _BLOCK) + 1)
        size = min(max(_BLOCK, 300 * self._line_length), 5 * _BLOCK)
        cuts = [0]
        while cuts[-1] < len(data):
            cuts.append(data.find(b"\n", cuts[-1] + size) + 1 or len(data))

        def scan(span: tuple[int, int]) -> tuple[int, bool]:
            codes = np.frombuffer(data, np.uint8)[slice(*span)]
            feeds = codes == ord("\n")
            lone = data.find(b"\r", *span) >= 0 and ((codes[:-1] == ord("\r")) > feeds[1:]).any()
            return int(np.count_nonzero(feeds)) + (not feeds[-1]), bool(lone)

        spans = list(pairwise(cuts))
        scans = list(parallel_map(scan, spans))
        blocks, first = [], 1
        for span, (count, _) in zip(spans, scans, strict=True):
            blocks.append(Block(first, count, *span))
            first += count
        return blocks, any(lone for _, lone in scans)

    def __len__(self) -> int:
        return sum(block.count for block in self._blocks)

    def between(self, first: int, last: int) -> list[Block]:
        found = []
        for block in self._blocks:
            skip, spare = max(first - block.first, 0), max(block.first + block.count - 1 - last, 0)
            if skip == spare == 0:
                found.append(block)
            elif skip + spare < block.count:
                codes = np.frombuffer(self._data, np.uint8)[block.start : block.end - 1]
                edges = np.r_[0, np.flatnonzero(codes == ord("\n")) + 1, len(codes) + 1] + block.start
                start, end = int(edges[skip]), int(edges[-1 - spare])
                found.append(Block(block.first + skip, block.count - skip - spare, start, end))
        return found

    def content(self, block: Block) -> bytes:
        # Fixed-width exports pad with NUL, and DOS ends a file with Ctrl-Z.
        data = self._data[block.start : block.end].replace(b"\0", b"").rstrip(b"\x1a")
        return data if self._data[block.end - 1] == ord("\n") else data + b"\n"

    def take(self, first: int, count: int) -> list[str]:
        text = b"".join(map(self.content, self.between(first, first + count - 1))).decode()
        return [line.rstrip("\r").lstrip("\ufeff") for line in text.split("\n")[:-1]]

    def sample_size(self, most: int) -> int:
        """How many lines can be looked at cell by cell in a moment."""
        return min(most, max(12, 100_000 // self._line_length))
