"""The kinds of record that a project file may hold, each under a tag that never changes."""

from collections.abc import Callable
from typing import Any

RECORDS: dict[str, Any] = {}


def stored[T: type](tag: str) -> Callable[[T], T]:
    """Mark a frozen dataclass as storable. The file names it by `tag`, so the class may be renamed or moved."""

    def register(kind: T) -> T:
        RECORDS[tag] = kind
        return kind

    return register
