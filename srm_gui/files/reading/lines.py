"""Text as numbered lines, held in blocks so that no step takes long."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

_BLOCK = 2_000_000
_LINE_END = re.compile(r"\r*\n|\r")


@dataclass(frozen=True)
class Lines:
    """Each block ends with a line feed. Lines count from 1."""

    blocks: list[str]

    @staticmethod
    def of(text: str) -> "Lines":
        # The parser has a cost per block and column, so long lines get larger blocks.
        probe = text[-_BLOCK // 10 :]
        size = min(max(_BLOCK, 300 * len(probe) // (probe.count("\n") + 1)), 10 * _BLOCK)
        blocks, start = [], 0
        while start < len(text):
            cut = _LINE_END.search(text, start + size)
            end = cut.end() if cut else len(text)
            block = text[start:end].replace("\0", "").replace("\ufeff", "").rstrip("\x1a")
            if "\r" in block:
                block = block.replace("\r\n", "\n").replace("\r", "\n")
            blocks.append(block if block.endswith("\n") else block + "\n")
            start = end
        return Lines(blocks)

    @cached_property
    def _counts(self) -> list[int]:
        return [block.count("\n") for block in self.blocks]

    def __len__(self) -> int:
        return sum(self._counts)

    def between(self, first: int, last: int) -> Iterator[tuple[int, int, str]]:
        """The lines `first` to `last` in blocks, each with its first line's number and its count."""
        number = 1
        for block, count in zip(self.blocks, self._counts, strict=True):
            skip, spare = max(first - number, 0), max(number + count - 1 - last, 0)
            if skip + spare < count:
                if skip:
                    block = block.split("\n", skip)[-1]
                if spare:
                    block = block.rsplit("\n", spare + 1)[0] + "\n"
                yield number + skip, count - skip - spare, block
            number += count

    def take(self, first: int, count: int) -> list[str]:
        blocks = self.between(first, first + count - 1)
        return [line for _, _, block in blocks for line in block[:-1].split("\n")]

    def sample_size(self, most: int) -> int:
        """How many lines can be looked at cell by cell in a moment."""
        return min(most, max(12, 100_000 * self._counts[0] // len(self.blocks[0])))
