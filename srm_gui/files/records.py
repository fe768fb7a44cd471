"""Stored records to JSON and back. Each value that comes back is checked against its field's annotation."""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeAliasType, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from srm_gui.errors import InputError
from srm_gui.stored import RECORDS

Record = dict[str, Any]
"""As JSON has it: {"type": tag, "fields": {name: value}}."""


def pack(root: object) -> tuple[list[Record], list[NDArray[Any]]]:
    """The records that `root` holds, then itself; and their arrays. What is shared is stored once."""
    tags = {kind: tag for tag, kind in RECORDS.items()}
    records: list[Record] = []
    arrays: list[NDArray[Any]] = []
    references: dict[int, dict[str, int]] = {}

    def packed(value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not math.isfinite(value):
            return {"number": repr(value)}
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, tuple):
            return [packed(item) for item in value]
        if isinstance(value, dict):
            return {"map": {key: packed(item) for key, item in value.items()}}
        if id(value) in references:
            return references[id(value)]
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return references.setdefault(id(value), {"array": len(arrays) - 1})
        if type(value) not in tags:
            raise InputError(
                f"An analysis with your own estimator or splits ({type(value).__name__}) cannot be stored."
            )
        content = {item.name: packed(getattr(value, item.name)) for item in fields(value)}
        records.append({"type": tags[type(value)], "fields": content})
        return references.setdefault(id(value), {"record": len(records) - 1})

    packed(root)
    return records, arrays


def unpack(records: list[Record], array: Callable[[int], NDArray[Any]]) -> list[Any]:
    """Every record, made. A field that is absent takes its default; whatever else is amiss raises."""
    made: dict[int, Any] = {}

    def unpacked(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(unpacked, value))
            case {"map": content}:
                return {key: unpacked(item) for key, item in content.items()}
            case {"record": int(number)}:
                return made[number]
            case {"array": int(number)}:
                return array(number)
            case {"number": "inf" | "-inf" | "nan" as text}:
                return float(text)
            case dict():
                raise TypeError("a value of no known form")
        return value

    for number, record in enumerate(records):
        kind = RECORDS[record["type"]]
        values = {name: unpacked(value) for name, value in record["fields"].items()}
        for name, value in values.items():
            if not _conforms(value, _annotations(kind)[name]):
                raise TypeError(f"{record['type']}.{name} holds a value of another type")
        made[number] = kind(**values)
    return list(made.values())


@cache
def _annotations(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind)


def _conforms(value: Any, annotation: Any) -> bool:
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if isinstance(origin, TypeAliasType):
        return _conforms(value, origin.__value__)
    if origin is Any:
        return True
    if origin is UnionType:
        return any(_conforms(value, one) for one in arguments)
    if origin is Literal:
        return value in arguments
    if origin is float:
        return isinstance(value, int | float)
    if not isinstance(value, origin):
        return False
    if origin is np.ndarray:
        return bool(value.dtype.kind in "biuf")
    if origin in (dict, Mapping):
        return all(_conforms(key, arguments[0]) and _conforms(item, arguments[1]) for key, item in value.items())
    if origin is tuple and arguments[-1] is Ellipsis:
        # One of each plain type stands for all, as a column may have a million labels.
        different = {type(item) if arguments[0] in (str, float) else id(item): item for item in value}
        return all(_conforms(item, arguments[0]) for item in different.values())
    if origin is tuple:
        return len(value) == len(arguments) and all(map(_conforms, value, arguments, strict=True))
    return True
