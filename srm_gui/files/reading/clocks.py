"""Times without a date, such as 0:02:30, as numbers."""

import re
from collections import Counter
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
    forms = Counter[bool]()
    for match, indices, _ in found:
        forms[bool(match[1])] += len(indices)
    hours = forms[True] >= forms[False]
    evident = 2 * forms[hours] >= len(texts) and (hours or _TIME_NAME.search(name))
    if not (evident or (found and chosen)):
        return None
    values = np.full(len(texts), np.nan)
    for match, indices, digits in found:
        if bool(match[1]) == hours:
            first, middle, last, fraction = (
                digits[:, start:end] @ 10.0 ** np.arange(end - start)[::-1] if start >= 0 else 0
                for start, end in map(match.span, (1, 2, 3, 4))
            )
            seconds = (first * 60 + middle) * 60 + last + fraction / 10 ** len(match[4] or "")
            values[indices] = np.where(np.less(last, 60), seconds, np.nan)
    return values
