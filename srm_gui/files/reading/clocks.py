"""Times without a date, such as 0:02:30, as numbers."""

import re
from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.files.reading.cells import by_shape

_CLOCK = re.compile(r"\s*(?:(9+):)?(9+):(99)(?:[.,](9{1,9}))?\s*")
_TIME_NAME = re.compile(r"time|zeit|temps|tiempo|czas|duration|elapsed|^r?t\b|mm:ss|hh:mm", re.IGNORECASE)


def clock_values(name: str, texts: Sequence[str], *, chosen: bool) -> Floats | None:
    """Each text in units of its last part, or NaN. 1:20 may be a dilution, so it needs the name of a time."""
    if not any(":" in text for text in texts[:5]):
        return None
    found = [(clock, at, own) for shape, at, own in by_shape(texts) if (clock := _CLOCK.fullmatch(shape))]
    values, short = np.full(len(texts), np.nan), np.zeros(len(texts), bool)
    for match, indices, digits in found:
        first, middle, last, fraction = (
            digits[:, start:end] @ 10.0 ** np.arange(end - start)[::-1] if start >= 0 else 0
            for start, end in map(match.span, (1, 2, 3, 4))
        )
        seconds = (first * 60 + middle) * 60 + last + fraction / 10 ** len(match[4] or "")
        values[indices], short[indices] = np.where(np.less(last, 60), seconds, np.nan), not match[1]
    read = ~np.isnan(values)
    long = values[read & ~short]
    # Beside 12:30:15, 12:30 has hours; beside 1:02:04, 55:10 has none.
    if len(long) and np.median(long) > 3 * 3600:
        values[short] *= 60
    evident = 2 * read.sum() >= len(texts) and (len(long) or _TIME_NAME.search(name))
    return values if evident or (found and chosen) else None
