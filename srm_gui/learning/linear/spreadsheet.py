"""Pieces of a formula for a spreadsheet. They keep every digit, and {0}, {1}… stand for the columns."""

from collections.abc import Sequence

from srm_gui.arrays import Floats


def cell(column: int) -> str:
    return f"{{{column}}}"


def digits(value: float, *, signed: bool = False) -> str:
    return f"{float(value):{'+' if signed else ''}}".removesuffix(".0").upper()


def moved(column: int, origin: float) -> str:
    """The column less `origin`, as a factor."""
    return cell(column) if origin == 0 else f"({cell(column)}{digits(-origin, signed=True)})"


def sums(terms: Sequence[str], values: Floats) -> tuple[str, ...]:
    """For each column of `values`, the sum of value × term. The constant's term is empty."""

    def product(term: str, value: float) -> str:
        return digits(value, signed=True) + (f"*{term}" if term else "")

    return tuple(
        "".join(product(term, value) for term, value in zip(terms, own, strict=True) if value).lstrip("+") or "0"
        for own in values.T
    )
