"""Phrases that the jobs share."""

from srm_gui.report.content import Field

WEIGHTINGS = {"1/x2": "1/x²", "1/y2": "1/y²"}


def number(value: float, digits: int = 4) -> str:
    return Field("", form=f".{digits}g").show(value)


def interval(low: float, high: float) -> str:
    return f"{number(low, 3)} to {number(high, 3)}"


def p_value(chance: float) -> str:
    return "<0.0001" if chance < 1e-4 else number(chance, 2)
