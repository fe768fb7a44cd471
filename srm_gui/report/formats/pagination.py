"""Boxes onto pages, so that no heading or row is stranded, and figures take up the slack."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtGui import QPainter

HEIGHT = 960  # pixels at 96 to the inch, within margins of 18 mm


@dataclass(frozen=True)
class Box:
    """Something that is never split. It is drawn from (0, 0), and told its height."""

    height: float
    draw: Callable[[QPainter, float], None]
    above: float = 0
    clings: bool = False  # to the next box
    header: Box | None = None  # drawn again if this box begins a page
    stretch: float = 0  # how much taller it may grow
    ends_page: bool = False  # if that is over half full


def paginate(boxes: Sequence[Box]) -> list[list[tuple[float, Box]]]:
    """For each page, its boxes and where each begins."""
    pages: list[list[Box]] = [[]]
    y = 0.0
    for at, box in enumerate(boxes):
        if box.ends_page:
            y = HEIGHT if y > HEIGHT / 2 else y
            continue
        last = next((end for end in range(at, len(boxes)) if not boxes[end].clings), at)
        needed = sum(own.above + own.height for own in boxes[at : last + 1])
        if y and y + (needed if needed <= HEIGHT else box.above + box.height) > HEIGHT:
            pages.append([replace(box.header, above=0)] if box.header else [])
            y = box.header.height if box.header else 0
        pages[-1].append(box if y else replace(box, above=0))
        y += pages[-1][-1].above + box.height
    return [_filled(page) for page in pages]


def _filled(page: Sequence[Box]) -> list[tuple[float, Box]]:
    spare = max(HEIGHT - 1 - sum(box.above + box.height for box in page), 0)
    growth = min(1, spare / (sum(box.stretch for box in page) or 1))
    placed, y = [], 0.0
    for box in page:
        placed.append((y + box.above, box := replace(box, height=box.height + growth * box.stretch)))
        y += box.above + box.height
    return placed
