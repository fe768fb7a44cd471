"""Numbers as people write them, for the screen and for reports. Exports keep every digit instead."""

import math
import re

import numpy as np

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float | None, digits: int = 4) -> str:
    """To `digits` significant digits: 6,070, 0.00017, 2.50 or 5×10¹³. A value that needs fewer gets fewer."""
    if value is None or not math.isfinite(value):
        return "–"
    mantissa, _, power = f"{abs(value):.{digits - 1}e}".partition("e")
    rounded, exponent = float(f"{mantissa}e{power}"), int(power)
    if -6 < exponent < 9:
        text, scale = f"{rounded:,.{max(digits - 1 - exponent, 0)}f}", ""
    else:
        text, scale = mantissa, "×10" + str(exponent).translate(_SUPERSCRIPTS)
    if "." in text and math.isclose(rounded, abs(value), rel_tol=1e-12):
        text = text.rstrip("0").removesuffix(".")
    return ("−" if value < 0 else "") + text + scale


def measured(value: float | None) -> str:
    """A value of the user's own data: a whole number such as a year stays as it was written."""
    if value is not None and abs(value) < 10_000 and value == round(value):
        return f"{round(value)}".replace("-", "−")
    return number(value, 6 if value is None or not 1e6 <= abs(value) < 1e9 else 9)


def within(text: str) -> str:
    """A formula's term, with the long numbers in it cut to five digits, or to their whole part."""

    def shorter(found: re.Match[str]) -> str:
        return np.format_float_positional(float(found[0]), max(5, len(found[1]) + 1), fractional=False, trim="-")

    return re.sub(r"(?<![\w.])(\d+)\.\d{6,}(?![\w.])", shorter, text)


def span(low: float, high: float, digits: int = 3) -> str:
    """“2.5 to 3.2”, with more digits if the ends need them to differ."""
    while digits < 8 and low != high and number(low, digits) == number(high, digits):
        digits += 1
    return f"{number(low, digits)} to {number(high, digits)}"


def percent(chance: float) -> str:
    """A probability, never rounded to a certainty."""
    if chance >= 0.995:
        return ">99%"
    if chance < 0.0005:
        return "<0.1%"
    return f"{chance:.1%}" if chance < 0.095 else f"{chance:.0%}"


def chance(value: float) -> str:
    """A probability in a table, where it has a digit more."""
    if 0.0005 <= value < 0.9995 or value > 1 - 1e-12:
        return f"{value:.1%}"
    return "<0.1%" if value < 0.5 else ">99.9%"


def share(value: float) -> str:
    """A ratio in percent, such as a relative error or an extra risk."""
    size = abs(value)
    if size >= 10:
        return ">1000%" if value > 0 else "<−1000%"
    if 0 < size < 0.00005:
        return "<0.01%"
    decimals = 0 if size >= 0.095 or size == 0 else 1 if size >= 0.00095 else 2
    return f"{value:.{decimals}%}".replace("-", "−")
