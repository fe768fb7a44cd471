"""What differs between a table, a subsample of one and a simulated system: the choices, and the true risks."""

from dataclasses import replace

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.loss import Loss
from srm_gui.study.analysis.choices import Choices, level_input, settle
from srm_gui.study.analysis.models import Models
from srm_gui.study.analysis.rows import row_weights
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.systems import SYSTEMS, Simulation
from srm_gui.study.data.table import Table
from srm_gui.study.setup.settings import Settings

DataSource = Table | Simulation | Subsample


def settle_source(source: DataSource, settings: Settings) -> Choices:
    if isinstance(source, Simulation):
        return _settle_simulation(source, settings)
    limits.ROWS.check(source.rows, "The table")
    return settle(source, settings) if isinstance(source, Table) else _settle_subsample(source, settings)


def _settle_simulation(source: Simulation, settings: Settings) -> Choices:
    table = source.draw()
    *inputs, target = table.names
    task = "classification" if SYSTEMS[source.system].classes else "regression"
    if settings.group or settings.time or settings.task not in (None, task):
        raise InputError("A simulated system sets its own task, and has no groups or times.")
    if settings.target not in (None, target) or settings.inputs not in (None, tuple(inputs)):
        raise InputError("A simulated system sets its own target and inputs.")
    if settings.weights not in (None, "none"):
        raise InputError("The rows of a simulated system all count alike. Set the weights to none.")
    settings = replace(settings, target=target, inputs=tuple(inputs), task=task, weights="none")
    if source.system != "paper":
        return Choices(table, replace(settings, cv=settings.cv or "k-fold"))
    family = settings.family or ("ridge" if settings.basis else "rbf")
    clip = (-1, 1) if settings.clip is None else settings.clip
    return Choices(table, replace(settings, family=family, clip=clip, cv=settings.cv or "monte-carlo"))


def _settle_subsample(source: Subsample, settings: Settings) -> Choices:
    """The whole table makes the choices, so that every sample of it answers the same question."""
    whole = settle(source.table, replace(settings, exclude=(), exclude_reasons=()))
    table, settled = whole.table, whole.settings
    if settled.cv in ("forward", "blocked"):
        order = settled.time or (settled.group if settled.cv == "blocked" else None)
        times = table[order].values if order else np.arange(1.0 * table.rows)
        drawn, rest = source.in_time(times if settled.time or not order else _first_rows(times))
    elif settled.cv == "levels":
        drawn, rest = source.by_levels(table[level_input(table, settled)].values)
    else:
        drawn, rest = source.at_random(table.rows, table[settled.group].values if settled.group else None)
    return replace(
        whole,
        table=source.part(table, drawn),
        settings=replace(settled, exclude=settings.exclude, exclude_reasons=settings.exclude_reasons),
        remainder=source.part(table, rest),
    )


def _first_rows(groups: Floats) -> Floats:
    _, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
    return np.asarray(first[inverse], float)


def true_risk(
    source: DataSource, choices: Choices, settings: Settings, models: Models, loss: Loss
) -> Floats | None:
    """Each position's risk on the rows that would be predicted next, where those are known."""
    rest = choices.remainder
    if isinstance(source, Simulation):
        logarithms = settings.transform == "log" or settings.log_inputs
        return source.true_risk(models.prepared if logarithms else models.path, models.clip, loss)
    if rest is None:
        return None
    # A weight means the same here as in C_k only if both are on the scale of the sample's.
    pairs = zip(choices.table.columns, rest.columns, strict=True)
    both = Table("", tuple(replace(a, values=np.append(a.values, b.values)) for a, b in pairs))
    weights = row_weights(both, settings)
    if weights is None:
        return models.risks(rest, loss)
    counts = (weights > 0) & ~np.isnan(both[models.target.name].values)
    drawn = np.arange(both.rows) < choices.table.rows
    risks = models.risks(rest, loss, weights[~drawn])
    return np.asarray(risks * (weights[counts & ~drawn].mean() / weights[counts & drawn].mean()))
