"""Kinds of setting. Each turns typed text or a Python value into a checked value, and back into text."""

import csv
import math
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real as RealNumber
from typing import Any

from srm_gui import limits
from srm_gui.errors import InputError


def number(value: Any) -> float:
    """A finite number, typed with either decimal mark."""
    if isinstance(value, str):
        text = re.sub(r"[\s_']", "", value).replace("−", "-")
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise InputError(f"could be {text.replace(',', '')} or {text.replace(',', '.')}: type one of these")
        value = float(text.replace(",", "."))
    if not math.isfinite(value):
        raise ValueError
    return float(value)


def typed(value: float) -> str:
    """The shortest text that gives the number back."""
    return repr(float(value)).removesuffix(".0")


class ValueType:
    expected = "text"

    def clean(self, value: Any) -> Any:
        return str(value)

    def show(self, value: Any) -> str:
        return str(value)


@dataclass
class Whole(ValueType):
    low: int
    high: int

    def __post_init__(self) -> None:
        self.expected = f"a whole number from {self.low:,} to {self.high:,}"

    def clean(self, value: Any) -> int:
        if isinstance(value, str) and re.fullmatch(r"\d{1,3}([,.]\d{3})+|\d+", value.strip()):
            value = int(re.sub(r"\D", "", value))
        value = value if isinstance(value, int) else number(value)
        if value != int(value) or not self.low <= value <= self.high:
            raise ValueError
        return int(value)


@dataclass
class Real(ValueType):
    """Above 0, or from 0, and below `high`."""

    high: float = 1e300
    zero: bool = False

    def __post_init__(self) -> None:
        least = "a number from 0" if self.zero else "a number above 0"
        self.expected = least + (f" and below {self.high:g}" if self.high < 1e300 else "")

    def clean(self, value: Any) -> float:
        percent = isinstance(value, str) and value.strip().endswith("%")
        found = number(value.strip()[:-1]) / 100 if percent else number(value)
        if not (1e-300 < found < self.high or (self.zero and found == 0)):
            raise ValueError
        return found

    def show(self, value: Any) -> str:
        return typed(value)


@dataclass
class Choice(ValueType):
    labels: Mapping[str, str]
    custom: type | None = None  # Python callers may pass one of these instead

    def __post_init__(self) -> None:
        self.expected = "one of " + ", ".join(self.labels)

    def clean(self, value: Any) -> Any:
        if (self.custom and isinstance(value, self.custom)) or (type(value) is str and value in self.labels):
            return value
        return {re.sub("[-_ ]", "", name): name for name in self.labels}[re.sub("[-_ ]", "", value).lower()]


@dataclass
class Mark(ValueType):
    """A piece of text with usual values, which may be given by their names."""

    names: Mapping[str, str]

    @property
    def labels(self) -> dict[str, str]:
        return {mark: name if mark == name else name.capitalize() for name, mark in self.names.items()}

    def clean(self, value: Any) -> str:
        return str(self.names.get(str(value).lower(), value))

    def show(self, value: Any) -> str:
        return next((name for name, mark in self.names.items() if mark == value), str(value))


class ColumnName(Mark):
    """The name of a column, or one of the usual values."""


@dataclass
class PositionOrRule(ValueType):
    rules: Collection[str]

    def __post_init__(self) -> None:
        self.expected = "a position from 1, or one of " + ", ".join(self.rules)

    def clean(self, value: Any) -> int | str:
        if isinstance(value, str) and not value.strip().isdigit():
            return str(Choice(dict.fromkeys(self.rules, "")).clean(value))
        return Whole(1, limits.POSITIONS.most).clean(value)


@dataclass
class Several(ValueType):
    """One of the given combinations, written with commas, plus signs or blanks between its parts."""

    labels: Mapping[str, str]

    def __post_init__(self) -> None:
        self.expected = "one of " + "; ".join(self.labels)

    def clean(self, value: Any) -> str:
        def parts(text: str) -> frozenset[str]:
            return frozenset(re.findall(r"[a-z]+\d*", re.sub(r"[-_ ](?=\d)|\band\b", "", text.lower())))

        return {parts(name): name for name in self.labels}[
            parts(value if isinstance(value, str) else ",".join(value))
        ]


class Flag(ValueType):
    expected = "True or False"

    @property
    def labels(self) -> dict[bool, str]:
        return {True: "Yes", False: "No"}

    def clean(self, value: Any) -> bool:
        said = value.lower() if isinstance(value, str) else value
        return {True: True, "yes": True, False: False, "no": False}[said]


class Names(ValueType):
    """Typed with commas between them, and with quotes around one that holds a comma."""

    expected = "a list of names"

    def clean(self, value: Any) -> tuple[str, ...]:
        if isinstance(value, str):
            value = filter(None, next(csv.reader([value.replace("\n", " ")], skipinitialspace=True)))
        return tuple(map(str, value if isinstance(value, Iterable) else [value]))

    def show(self, value: Any) -> str:
        return ",".join('"' + name.replace('"', '""') + '"' if re.search('[,"]', name) else name for name in value)


class Span(ValueType):
    expected = "low:high with low below high, or none"

    def clean(self, value: Any) -> tuple[float, ...]:
        if isinstance(value, str):
            value = () if value.strip().lower() == "none" else re.split("[:;]", value)
        ends = tuple(map(number, value))
        if ends and (len(ends) != 2 or ends[0] >= ends[1]):
            raise ValueError
        return ends

    def show(self, value: Any) -> str:
        return ":".join(map(typed, value)) or "none"


class Numbers(ValueType):
    expected = "a range such as 1:10, 10:250:30 or 0.001:10:x10, or a list such as 1,2,5"

    def clean(self, value: Any) -> tuple[float, ...]:
        if isinstance(value, RealNumber):
            value = [value]
        found: list[float] = []
        if hasattr(value, "__len__") and not isinstance(value, str):
            limits.POSITIONS.check(len(value), "This structure")
        for item in self._parse(value) if isinstance(value, str) else value:
            found.append(number(item))
            limits.POSITIONS.check(len(found), "This structure")
        if not found:
            raise ValueError
        return tuple(found)

    def _parse(self, text: str) -> Iterable[float]:
        text = re.sub(r"\s*(:|\.\.)\s*|(?<=\d)([-–]| [-–] )(?=\d)", ":", text.strip(" []{}()"))
        # Where semicolons or bare blanks part the items, a comma inside one is a decimal mark.
        apart = ";" in text or (" " in text and ", " not in text and " ," not in text)
        for item in filter(None, re.split(r"[;\s]+" if apart else r"[,\s]+", text)):
            yield from self._range(*item.split(":")) if ":" in item else [number(item)]

    def _range(self, first: str, last: str, by: str = "1") -> Iterable[float]:
        low, high = sorted([number(first), number(last)])
        geometric = by[:1] in "x×*"
        step = abs(number(by[1:] if geometric else by))
        steps = math.log(high / low) / math.log(step) if geometric else (high - low) / step
        limits.POSITIONS.check(steps + 1, "This structure")
        for at in range(math.floor(steps + 1e-9) + 1):
            yield float(f"{low * step**at if geometric else low + step * at:.12g}")

    def show(self, value: Any) -> str:
        if len(value) > 3 and value[1] > value[0]:
            steps = [f":{value[1] - value[0]:.9g}", *[f":x{value[1] / (value[0] or 1):.9g}"] * (value[0] > 0)]
            for step in steps:
                text = f"{typed(value[0])}:{typed(value[-1])}" + step * (step != ":1")
                with suppress(ValueError, ArithmeticError):
                    if self.clean(text) == tuple(value):
                        return text
        return ",".join(map(typed, value))


class RowNumbers(ValueType):
    expected = "row numbers from 1, such as 3,7,12:15"

    def clean(self, value: Any) -> tuple[int, ...]:
        if isinstance(value, str):
            value = Numbers().clean(value)
        row = Whole(1, limits.ROWS.most)
        return tuple(map(row.clean, value if isinstance(value, Iterable) else [value]))

    def show(self, value: Any) -> str:
        return ",".join(map(str, value))
