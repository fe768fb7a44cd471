"""Round values along an axis, and how they are written."""

import math
from collections.abc import Sequence

import numpy as np

DAY = 86_400
TIME_STEPS = (1, 10, 60, 600, 3600, 6 * 3600, DAY, 7 * DAY)
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def round_values(low: float, high: float, count: float) -> list[float]:
    """Up to about `count` multiples of 1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10((high - low) / count))
    step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power >= (high - low) / count)
    return [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]


def tick_texts(values: Sequence[float], *, aligned: bool = True) -> list[str]:
    """One axis's ticks, all written alike. `aligned` gives them as many decimals each."""
    sizes = [abs(value) for value in values if value] or [1.0]
    if max(sizes) >= 1e9 or min(sizes) < 1e-5:
        return [_with_power(value) for value in values]
    decimals = [len(np.format_float_positional(float(f"{value:.12g}")).partition(".")[2]) for value in values]
    if aligned:
        decimals = [max(decimals, default=0)] * len(values)
    comma = "," if max(sizes) >= 1e4 else ""  # years and wavelengths have none
    return [f"{value + 0:{comma}.{own}f}".replace("-", "−") for value, own in zip(values, decimals, strict=True)]


def _with_power(value: float) -> str:
    if not value:
        return "0"
    digits, power = f"{value:.11e}".split("e")
    digits, ten = digits.rstrip("0").rstrip("."), "10" + str(int(power)).translate(RAISED)
    return ten if digits == "1" else f"{digits}×{ten}".replace("-", "−")


def date_ticks(low: float, high: float, count: float) -> dict[float, str]:
    wanted = (high - low) / count
    if step := next((step for step in TIME_STEPS if step >= wanted), None):
        moments = np.arange(math.ceil(low / step) * step, high, step).astype("datetime64[s]")
        cut = slice(0, 10) if step >= DAY else slice(5, 16) if step >= 3600 else slice(11, 19)
    else:
        months = next((m for m in (1, 3, 6) if m * 30 * DAY >= wanted), 12 * math.ceil(wanted / (365 * DAY)))
        first, last = (np.datetime64(int(end), "s").astype("datetime64[M]").astype(int) for end in (low, high))
        moments = np.arange((first // months + 1) * months, last + 1, months).astype("datetime64[M]")
        cut = slice(0, 7 if months < 12 else 4)
    return {float(m.astype("datetime64[s]").astype(int)): str(m).replace("T", " ")[cut] for m in moments}
