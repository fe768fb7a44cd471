"""Edits of the settings that keep the analyst's other choices meaningful."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from srm_gui.study.data.table import Table
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import WEIGHTS, Settings

_STRUCTURE = (
    "target",
    "task",
    "inputs",
    "family",
    "sizes",
    "basis",
    "basis_size",
    "transform",
    "intercept",
    "srm_only",
)
# Each choice, and what it was made about.
DEPENDS_ON = {
    "use": (*_STRUCTURE, "use_family"),
    "use_family": _STRUCTURE,
    "threshold": ("target", "task"),
    "loss": ("target", "task"),
    "sizes": ("family",),
    "basis": ("family",),
    "basis_size": ("family",),
}


def without_stale_choices(before: Settings, after: Settings, given: Collection[str] = ()) -> Settings:
    """A position that was chosen in one structure means nothing in another. What is `given` anew stays."""
    changed = {name for name in options(Settings) if getattr(before, name) != getattr(after, name)}
    stale = [name for name, causes in DEPENDS_ON.items() if changed.intersection(causes)]
    return _with_defaults(after, set(stale) - changed - set(given))


def _with_defaults(settings: Settings, names: Collection[str]) -> Settings:
    defaults: dict[str, Any] = {name: options(Settings)[name].default for name in names}
    return replace(settings, **defaults)


def _exclusions(settings: Settings) -> dict[int, str]:
    reasons = settings.exclude_reasons[: len(settings.exclude)]
    return {int(row): reason for row, reason in zip_longest(settings.exclude, reasons, fillvalue="")}


def _with_exclusions(settings: Settings, exclusions: Mapping[int, str]) -> Settings:
    rows = sorted(exclusions)
    reasons = tuple(exclusions[row] for row in rows)
    return replace(settings, exclude=tuple(rows), exclude_reasons=reasons if any(reasons) else ())


def excluding(settings: Settings, reasons: Mapping[int, str]) -> Settings:
    """Rows count from 1."""
    return _with_exclusions(settings, {**_exclusions(settings), **reasons})


def including(settings: Settings, rows: Collection[int]) -> Settings:
    return _with_exclusions(settings, {row: why for row, why in _exclusions(settings).items() if row not in rows})


def for_new_table(settings: Settings, old: Table, new: Table) -> Settings:
    """After a table was read again. A row stays excluded only if it is still the same row."""
    named = {settings.target, settings.group, settings.time, settings.weights}
    named.update(settings.inputs or (), settings.log_inputs or ())
    if not named <= {None, *WEIGHTS, *new.names}:
        roles = "target", "inputs", "group", "time", "weights", "log_inputs", "task", "cv"
        settings = without_stale_choices(settings, _with_defaults(settings, roles))
    shared = [name for name in old.names if name in new.names]

    def cells(table: Table, row: int) -> list[str] | None:
        if not shared or row > table.rows:
            return None
        return [table[name].text(table[name].values[row - 1]) for name in shared]

    moved = [row for row in settings.exclude if not cells(new, row) or cells(new, row) != cells(old, row)]
    return including(settings, moved)
