"""From a table and settings to a sample and a structure, with every open choice made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Mask
from srm_gui.errors import InputError
from srm_gui.learning.families import FAMILIES
from srm_gui.learning.family import Family
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.learning.sample import Sample
from srm_gui.study.data import screening
from srm_gui.study.data.encoding import Encoding, Variable
from srm_gui.study.data.table import Column, Table
from srm_gui.study.setup.settings import Settings


@dataclass(frozen=True, eq=False)
class Problem:
    table: Table
    settings: Settings  # with the target, inputs, task and family settled
    used: Mask  # the complete rows
    target: Variable
    encoding: Encoding
    sample: Sample
    left_out: dict[str, str]  # columns that were not taken as inputs, and why
    notes: list[str]

    def column(self, name: str) -> Column:
        return keep(self.table[name], self.used)


def keep(column: Column, rows: Mask) -> Column:
    return column if rows.all() else replace(column, values=column.values[rows])


def family_of(settings: Settings) -> Family:
    assert settings.family is not None
    return settings.family if isinstance(settings.family, Family) else FAMILIES[settings.family]


def on_basis(settings: Settings, sample: Sample, train_rows: int) -> Family:
    """The family, on its basis if it has been given one."""
    family = family_of(settings)
    if settings.basis is None:
        return family
    expansion = FAMILIES[settings.basis]
    if not isinstance(family, PenalisedFamily) or not isinstance(expansion, SmoothFamily):
        raise InputError(f"Only ridge and the lasso take a basis, and the family is {family.name}.")
    return family.on(expansion, settings.basis_size, sample, train_rows)


def choose_columns(table: Table, settings: Settings) -> tuple[Settings, dict[str, str]]:
    """Settle the columns' roles, by the table's own spelling of their names."""
    group, time = (name and table[name].name for name in (settings.group, settings.time))
    chosen = None if settings.inputs is None else list(dict.fromkeys(table[n].name for n in settings.inputs))
    target = table[settings.target or screening.default_target(table, [group, time, *(chosen or ())])]
    if not (group or time or settings.cv):
        group = screening.default_group(table, [target.name, *(chosen or ())])
    left_out: dict[str, str] = {}
    if chosen is None:
        inputs, left_out = screening.default_inputs(table, target, [group, time])
        chosen = [column.name for column in inputs] or ([time] if time else [])
    return replace(settings, target=target.name, inputs=tuple(chosen), group=group, time=time), left_out


def pose(table: Table, settings: Settings, *, unit_cube: bool = False) -> Problem:
    limits.ROWS.check(table.rows, "The table")
    asked, (settings, left_out) = settings, choose_columns(table, settings)
    assert settings.target is not None and settings.inputs is not None
    if settings.target in (*settings.inputs, settings.group, settings.time):
        raise InputError(f"“{settings.target}” is the target, so it cannot have another role too.")
    if not settings.inputs:
        why = f" Left out: {listing([f'{n} ({w})' for n, w in left_out.items()])}." if left_out else ""
        raise InputError(f"There is no input to predict “{settings.target}” from. Choose at least one.{why}")
    roles = [table[name] for name in (settings.target, *settings.inputs, settings.group, settings.time) if name]
    used, notes = _complete_rows(roles)
    target, *inputs = (keep(column, used) for column in roles[: 1 + len(settings.inputs)])
    task = _task(target, settings)
    outcome = Variable.of(target, as_levels=task == "classification")
    variables = tuple(map(Variable.of, inputs))
    if settings.family is None:
        settings = replace(settings, family=_suitable_family(variables, outcome, len(target.values), settings))
    encoding = Encoding(variables, family_of(settings).every_level)
    limits.COLUMNS.check(len(encoding.source), "With its categories spelled out, the table")
    x, y = encoding.matrix(encoding.read(inputs)), outcome.read(target)
    y = y.astype(np.intp) if outcome.levels else y
    sample = Sample(x, y, len(outcome.levels), encoding.source, encoding.indicator, unit_cube, settings.seed)
    if settings.group and not asked.group:
        notes.append(f"Rows with the same “{settings.group}” are kept together. Choose a scheme to undo that.")
    if left_out:
        notes.append(f"Not used as inputs: {listing([f'{n} ({why})' for n, why in left_out.items()])}.")
    if suspects := [f"“{column.name}”" for column, _ in screening.giveaways(inputs, target)]:
        notes.append(
            f"{'Each of ' * (len(suspects) > 1)}{listing(suspects)} alone all but fixes “{target.name}”. An input "
            "that is derived from the target, or is not known when you predict, gives it away: leave that out."
        )
    return Problem(table, replace(settings, task=task), used, outcome, encoding, sample, left_out, notes)


def listing(items: Sequence[str], most: int = 8) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def _complete_rows(columns: Sequence[Column]) -> tuple[Mask, list[str]]:
    used = np.ones(len(columns[0].values), bool)
    gappy = sorted({column for column in columns if column.missing}, key=lambda c: (-c.missing, c.name))
    for column in gappy:
        used &= ~np.isnan(column.values)
    rows, where = int(used.sum()), listing([f"{c.missing:,} in {c.name}" for c in gappy], 5)
    if rows < 3:
        cause = f" Values are missing: {where}." if gappy else ""
        raise InputError(f"An analysis needs at least 3 complete rows, and there are {rows}.{cause}")
    return used, [f"Left out {len(used) - rows:,} of {len(used):,} rows for missing values: {where}."] * bool(
        gappy
    )


def _task(target: Column, settings: Settings) -> str:
    low, high = target.values.min(), target.values.max()
    if low == high:
        raise InputError(
            f"The target “{target.name}” is constant ({target.text(low)}): there is nothing to predict."
        )
    two_values = ((target.values == low) | (target.values == high)).all()
    task = settings.task or ("classification" if target.labelled or two_values else "regression")
    if task == "regression" and target.labelled:
        raise InputError(f"“{target.name}” holds labels, so it can be classified but not regressed on.")
    if task == "classification":
        classes = len(np.unique(target.values))
        limits.CLASSES.check(classes, f"The target “{target.name}”")
        if classes > max(2, len(target.values) / 2):
            raise InputError(
                f"“{target.name}” has {classes} classes in {len(target.values)} rows: too few of each. "
                "If they are numbers, set the column's kind to number, and the task to regression."
            )
        if settings.clip:
            raise InputError("Clipping applies to regression, not to classes. Set it to none.")
    return task


def _suitable_family(inputs: Sequence[Variable], target: Variable, rows: int, settings: Settings) -> str:
    """Polynomials where the rows can carry at least a quadratic; else ridge, which needs no order."""
    numeric = sum(not variable.levels for variable in inputs)
    terms = (numeric + 1) * (numeric + 2) // 2 + sum(max(len(v.levels) - 1, 0) for v in inputs)
    affordable = terms * max(1, len(target.levels) - 1) <= min(300, 0.25 * rows) or len(inputs) <= 2
    return "polynomial" if numeric and affordable and not settings.basis else "ridge"
