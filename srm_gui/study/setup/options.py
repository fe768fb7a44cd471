"""A setting, declared once as a field of a record."""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from srm_gui.errors import InputError
from srm_gui.study.setup.value_types import ValueType


@dataclass(frozen=True)
class Option:
    """One setting, from which its form field, its flag and its checks all follow."""

    label: str
    kind: ValueType
    help: str
    default: Any
    unset: str = ""  # what `None` means, where it does not mean “automatic”
    section: str = "bounds"  # of the window's form; empty for a setting with a control of its own

    def clean(self, value: Any) -> Any:
        if value is None or (isinstance(value, str) and not value):
            return self.default
        try:
            return self.kind.clean(value)
        except InputError as error:
            cause = str(error)
            raise InputError(cause if cause[0].isupper() else f"{self.label}: “{value}” {cause}.") from None
        except ValueError, TypeError, KeyError, AttributeError, ArithmeticError:
            raise InputError(f"{self.label} must be {self.kind.expected}, not “{value!s:.60}”.") from None


def option(
    default: Any, label: str, kind: ValueType, help: str, unset: str = "", *, section: str = "bounds"
) -> Any:
    return field(default=default, metadata={"option": Option(label, kind, help, default, unset, section)})


def options(record: Any) -> dict[str, Option]:
    """Of a record, or of its class."""
    return dict(_declared(record if isinstance(record, type) else type(record)))


@cache
def _declared(kind: Any) -> tuple[tuple[str, Option], ...]:
    return tuple((item.name, item.metadata["option"]) for item in fields(kind) if item.metadata)


class Checked:
    """A frozen dataclass of options, whose values are checked as it is made."""

    def __post_init__(self) -> None:
        for name, declared in options(self).items():
            if (value := getattr(self, name)) is not declared.default:
                object.__setattr__(self, name, declared.clean(value))
