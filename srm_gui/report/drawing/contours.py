"""Lines of equal height on a grid."""

import numpy as np

from srm_gui.arrays import Floats


def contour(grid: Floats, level: float) -> Floats:
    """By marching squares: the ends of segments, in pairs, as shares of the sides of the grid's box.

    The grid's values stand at the centres of its cells.
    """
    places = np.stack(np.meshgrid(*((np.arange(n) + 0.5) / n for n in grid.shape), indexing="ij"), axis=-1)
    corners = [np.s_[:-1, :-1], np.s_[1:, :-1], np.s_[1:, 1:], np.s_[:-1, 1:]]
    start = np.stack([grid[corner] - level for corner in corners], axis=2)
    end = np.roll(start, -1, axis=2)
    crossed = ((start > 0) != (end > 0)) & np.isfinite(start).all(axis=2, keepdims=True)
    first = np.stack([places[corner] for corner in corners], axis=2)
    first, last = first[crossed], np.roll(first, -1, axis=2)[crossed]
    share = start[crossed] / (start[crossed] - end[crossed])
    return np.asarray(first + share[:, None] * (last - first))


def clearest(points: Floats, taken: list[Floats]) -> Floats:
    """Where to write on a line: its point farthest from the box's sides and from what is drawn there already."""
    room = np.minimum(points, 1 - points).min(axis=1)
    for other in taken:
        room = np.minimum(room, 0.7 * np.linalg.norm(points - other, axis=1))
    return np.asarray(points[room.argmax()])
