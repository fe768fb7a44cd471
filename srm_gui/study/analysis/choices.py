"""Every choice that is left to the data, made before anything is fitted."""

from dataclasses import dataclass, field, replace

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.errors import InputError
from srm_gui.learning.family import Family
from srm_gui.study.analysis.columns import Roles, choose_roles
from srm_gui.study.analysis.rows import keep, usable_rows
from srm_gui.study.data.table import Column, Table
from srm_gui.study.detection.replicates import same_sets
from srm_gui.study.detection.sampling import Sampling, Scheme
from srm_gui.study.detection.series import marks_season
from srm_gui.study.detection.standards import AMOUNT_NAME, noise_weights, residual_weights
from srm_gui.study.setup.settings import Settings
from srm_gui.wording import capitalised, counted, listing

REPLICATE_SET = "Replicate set"  # the column that is added where no other tells which rows are replicates
MOST_NAMED_STANDARDS = 12
THREE_LEVELS = "Three levels are too few to test the curve between them, where it may err more. Measure a fourth."


@dataclass(frozen=True, eq=False)
class Choices:
    table: Table  # as it is analysed; `exclude` counts its rows
    settings: Settings  # with the columns' roles, the task, the scheme and the weights settled
    design: str = ""  # standards, curve, spectra, surface or series
    wavelengths: Floats | None = None  # for each input; NaN for one that is no part of the spectrum
    target_guessed: bool = False
    scheme_reason: str = ""  # a few words that follow “because”; empty if the user chose the scheme
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # what may make the answer wrong
    left_out: dict[str, str] = field(default_factory=dict)  # the columns that are no inputs, and why
    reasons: dict[str, str] = field(default_factory=dict)  # a sentence for each setting that the data chose
    target_candidates: tuple[str, ...] = ()  # the likeliest first; empty if the user chose the target
    remainder: Table | None = None  # of a subsample: the rows that give its true risks


def settle(table: Table, settings: Settings) -> Choices:
    """Settling the same table again with the settings that this gives changes none of them."""
    derived = settings.group == REPLICATE_SET and REPLICATE_SET not in table.names
    asked = replace(settings, group=None) if derived else settings
    roles = choose_roles(table, asked, find_group=not derived)
    settled = roles.settings
    choices = Choices(
        table=roles.table,
        settings=replace(settled, cv=settled.cv or "k-fold", weights=settled.weights or "none"),
        target_guessed=roles.target_guessed,
        notes=tuple(roles.notes),
        warnings=tuple(roles.warnings),
        left_out=roles.left_out,
        reasons=roles.reasons,
        target_candidates=roles.target_candidates,
    )
    # Otherwise nothing can be fitted, and posing the problem says why.
    if settled.inputs and settled.target not in (*settled.inputs, settled.group, settled.time):
        used = usable_rows(roles.table, settled)[0]
        sampling = _sampling(roles.table, settled, used)
        scheme = _replicates(sampling, derived=True) if derived else _scheme(roles, asked, sampling, used)
        choices = _with_scheme(choices, asked, scheme, used)
        choices = _with_design(choices, sampling, roles.wavelengths)
        if asked.weights is None and not isinstance(asked.family, Family):  # a user's estimator may take none
            choices = _with_weights(choices, sampling)
    if choices.left_out:
        left_out = listing([f"{name} ({why})" for name, why in choices.left_out.items()])
        choices = replace(choices, notes=(*choices.notes, f"Not used as inputs: {left_out}."))
    return choices


def level_input(table: Table, settings: Settings) -> str:
    """The input whose levels the scheme `levels` leaves out."""
    for name in settings.inputs or ():
        if not table[name].labelled:
            return name
    raise InputError("To leave a level out, an input must hold numbers. Choose another scheme.")


def _sampling(table: Table, settings: Settings, used: Mask) -> Sampling:
    assert settings.target is not None and settings.inputs is not None
    taken = {settings.target, settings.weights, *settings.inputs}
    target, *inputs = keep(table.select([settings.target, *settings.inputs]), used)
    others = keep([column for column in table.columns if column.name not in taken], used)
    return Sampling(target, inputs, others, classes=settings.task == "classification")


def _scheme(roles: Roles, asked: Settings, sampling: Sampling, used: Mask) -> Scheme:
    group, time = roles.settings.group, roles.settings.time
    if time:
        return Scheme("forward", f"“{time}” orders the rows in time", time=time, group=group)
    if group and (asked.group or asked.cv or not _names_standards(sampling, *keep([roles.table[group]], used))):
        return Scheme("grouped", f"rows with the same “{group}” belong together", group=group)
    if asked.cv == "grouped":
        return _replicates(sampling, derived=False)
    return Scheme("", "") if asked.cv else sampling.scheme()


def _names_standards(sampling: Sampling, group: Column) -> bool:
    levels = sampling.levels
    if not levels or not levels.standards or not 3 < levels.count <= MOST_NAMED_STANDARDS:
        return False
    return same_sets(np.unique(sampling.inputs[0].values, return_inverse=True)[1], group)


def _replicates(sampling: Sampling, *, derived: bool) -> Scheme:
    found = sampling.replicates()
    if found is None:
        raise InputError(
            "Grouped validation needs a group column or replicates: give one column the role “group”."
        )
    return replace(found, group=None) if derived else found


def _with_scheme(choices: Choices, asked: Settings, scheme: Scheme, used: Mask) -> Choices:
    table, settings, group = choices.table, choices.settings, scheme.group
    left_out = {name: why for name, why in choices.left_out.items() if name not in (group, scheme.time)}
    if settings.group and settings.group != group:
        left_out[settings.group] = "it only names the standards"
    inputs = settings.inputs
    if scheme.sets is not None and group is None:
        table, group = _with_sets(table, scheme.sets, used), REPLICATE_SET
    elif scheme.sets is not None and asked.inputs is None:  # a replicate's name says nothing of a new sample
        inputs = tuple(name for name in inputs or () if name != group) or inputs
    guessed = asked.inputs is None and asked.time is None
    if guessed and inputs and scheme.time and all(marks_season(table[name]) for name in inputs):
        inputs = tuple(dict.fromkeys([scheme.time, *inputs]))  # nothing else could carry a trend
    settings = replace(settings, cv=asked.cv or scheme.cv, group=group, time=scheme.time, inputs=inputs)
    notes, reason = choices.notes, "" if asked.cv else scheme.reason
    if group and not asked.group:
        groups = counted(len(np.unique(table[group].values[used])), "group")
        notes = (*notes, f"{capitalised(scheme.reason)}, so none of the {groups} is split.")
    chosen = [name for name in ("cv", "group", "time") if getattr(settings, name) and not getattr(asked, name)]
    reasons = choices.reasons | dict.fromkeys(chosen, f"{capitalised(scheme.reason)}.")
    return replace(
        choices,
        table=table,
        settings=settings,
        scheme_reason=reason,
        notes=notes,
        left_out=left_out,
        reasons=reasons,
    )


def _with_sets(table: Table, sets: Indices, used: Mask) -> Table:
    numbers = np.full(table.rows, 1.0 + sets[0])  # for the rows that are not analysed
    numbers[used] = 1 + sets
    columns = [column for column in table.columns if column.name != REPLICATE_SET]
    return replace(table, columns=(*columns, Column(REPLICATE_SET, "number", numbers)))


def _with_design(choices: Choices, sampling: Sampling, places: dict[str, float]) -> Choices:
    settings, design = choices.settings, ""
    names = settings.inputs or ()
    if places:
        return replace(choices, design="spectra", wavelengths=np.array([places.get(n, np.nan) for n in names]))
    if settings.time or settings.cv in ("forward", "blocked"):
        design = "series"
    elif sampling.surface:
        design = "surface"
    # The visits of a subject repeat its input too, and are no standards.
    elif sampling.levels and (not settings.group or AMOUNT_NAME.search(names[0])):
        design = "standards" if sampling.levels.standards else "curve"
        if sampling.levels.count == 3:
            choices = replace(choices, warnings=(*choices.warnings, THREE_LEVELS))
    return replace(choices, design=design)


def _with_weights(choices: Choices, sampling: Sampling) -> Choices:
    if choices.design not in ("standards", "curve") or not sampling.levels:
        return choices
    x, y, weights = sampling.inputs[0].values, sampling.target.values, None
    if sampling.levels.replicated:
        weights = noise_weights(x, y)
    elif choices.design == "standards" and x.min() >= 0:
        weights = residual_weights(x, y)
    if weights is None:
        return choices
    level = sampling.inputs[0] if "x" in weights else sampling.target
    shown = weights.replace("2", "²")
    rows = "replicates" if sampling.levels.replicated else "standards"
    note = f"The {rows} scatter more at higher “{level.name}”, so rows are weighted by {shown}."
    return replace(
        choices,
        settings=replace(choices.settings, weights=weights),
        notes=(*choices.notes, note),
        reasons=choices.reasons | {"weights": f"The {rows} scatter more at higher levels."},
    )
