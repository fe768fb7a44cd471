"""Every choice that is left to the data, made before anything is fitted."""

from dataclasses import dataclass, field, replace

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.errors import InputError
from srm_gui.study.analysis.columns import Roles, choose_roles
from srm_gui.study.analysis.rows import usable_rows
from srm_gui.study.data.table import Column, Table
from srm_gui.study.detection.replicates import same_sets
from srm_gui.study.detection.sampling import Sampling, Scheme
from srm_gui.study.detection.standards import AMOUNT_NAME, noise_weights
from srm_gui.study.detection.wavelengths import find_wavelengths
from srm_gui.study.setup.settings import Settings
from srm_gui.wording import capitalised, counted, listing

REPLICATE_SET = "Replicate set"  # the column that is added where no other tells which rows are replicates
MOST_NAMED_STANDARDS = 12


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
    table, settings, left_out = roles.table, roles.settings, dict(roles.left_out)
    notes, reasons = list(roles.notes), dict(roles.reasons)
    scheme, design = _named_scheme(roles, asked), ""
    if settings.inputs and settings.target not in (*settings.inputs, settings.group, settings.time):
        used = usable_rows(table, settings)[0]
        sampling = _sampling(table, settings, used)
        if (
            roles.found_group
            and not asked.cv
            and _names_standards(sampling, _rows_of(table[roles.found_group], used))
        ):
            left_out[roles.found_group] = "it only names the standards"
            settings, scheme = replace(settings, group=None), None
        if derived or (asked.cv == "grouped" and not settings.group):
            scheme = _replicates(sampling, derived)
        scheme = scheme or sampling.scheme()
        table, settings = _with_scheme(table, settings, scheme, used, own_inputs=asked.inputs is not None)
        settings = replace(settings, cv=asked.cv or scheme.cv)
        design = _design(sampling, settings)
        if settings.weights is None and (weights := _weights(sampling, design)):
            settings = replace(settings, weights=weights)
            level = sampling.inputs[0] if "x" in weights else sampling.target
            notes.append(
                f"The replicates scatter more at higher “{level.name}”, so rows are weighted by "
                f"{weights.replace('2', '²')}. Set the weights to none to undo that."
            )
            reasons["weights"] = "The replicates scatter more at higher levels."
    scheme = scheme or Scheme("k-fold", "")
    reason = "" if asked.cv else scheme.reason
    settings = replace(settings, cv=asked.cv or scheme.cv, weights=settings.weights or "none")
    if settings.group and not asked.group and not derived:
        groups = counted(len(np.unique(table[settings.group].present)), "group")
        notes.append(
            f"{capitalised(scheme.reason)}, so none of the {groups} is split. Choose a scheme to undo that."
        )
    for name in ("cv", "group", "time"):
        if reason and getattr(settings, name) and not getattr(asked, name):
            reasons[name] = f"{capitalised(reason)}."
    left_out = {name: why for name, why in left_out.items() if name not in (settings.group, settings.time)}
    if left_out:
        notes.append(f"Not used as inputs: {listing([f'{name} ({why})' for name, why in left_out.items()])}.")
    places = find_wavelengths([table[name] for name in settings.inputs or ()])
    return Choices(
        table=table,
        settings=settings,
        design="spectra" if places else design,
        wavelengths=np.array([places.get(name, np.nan) for name in settings.inputs or ()]) if places else None,
        target_guessed=roles.target_guessed,
        scheme_reason=reason,
        notes=tuple(notes),
        warnings=tuple(roles.warnings),
        left_out=left_out,
        reasons=reasons,
        target_candidates=roles.target_candidates,
    )


def choose_columns(table: Table, settings: Settings) -> tuple[Settings, dict[str, str]]:
    choices = settle(table, settings)
    return choices.settings, choices.left_out


def level_input(table: Table, settings: Settings) -> str:
    """The input whose levels the scheme `levels` leaves out."""
    for name in settings.inputs or ():
        if not table[name].labelled:
            return name
    raise InputError("To leave a level out, an input must hold numbers. Choose another scheme.")


def _named_scheme(roles: Roles, asked: Settings) -> Scheme | None:
    """The scheme that needs no look at the values."""
    if asked.time:
        return Scheme("forward", f"“{roles.settings.time}” orders the rows in time")
    if roles.settings.group:
        return Scheme("grouped", f"rows with the same “{roles.settings.group}” belong together")
    return Scheme("", "") if asked.cv else None


def _rows_of(column: Column, used: Mask) -> Column:
    return column if used.all() else replace(column, values=column.values[used])


def _sampling(table: Table, settings: Settings, used: Mask) -> Sampling:
    assert settings.target is not None and settings.inputs is not None
    taken = {settings.target, settings.weights, *settings.inputs}
    return Sampling(
        _rows_of(table[settings.target], used),
        [_rows_of(table[name], used) for name in settings.inputs],
        [_rows_of(column, used) for column in table.columns if column.name not in taken],
        classes=settings.task == "classification",
    )


def _names_standards(sampling: Sampling, group: Column) -> bool:
    levels = sampling.levels
    if not levels or not levels.standards or levels.count > MOST_NAMED_STANDARDS:
        return False
    return same_sets(np.unique(sampling.inputs[0].values, return_inverse=True)[1], group)


def _replicates(sampling: Sampling, by_name: bool) -> Scheme:
    found = sampling.replicates()
    if found is None:
        raise InputError(
            "Grouped validation needs a group column or replicates: give one column the role “group”."
        )
    return replace(found, group=None) if by_name else found


def _with_scheme(
    table: Table, settings: Settings, scheme: Scheme, used: Mask, *, own_inputs: bool
) -> tuple[Table, Settings]:
    settings = replace(settings, time=settings.time or scheme.time, group=settings.group or scheme.group)
    others = tuple(name for name in settings.inputs or () if name != scheme.group)
    if scheme.group and others and not own_inputs:
        settings = replace(settings, inputs=others)
    if scheme.sets is None or scheme.group:
        return table, settings
    numbers = np.full(table.rows, 1.0 + scheme.sets[0])  # for the rows that are not analysed
    numbers[used] = 1 + scheme.sets
    columns = [column for column in table.columns if column.name != REPLICATE_SET]
    table = replace(table, columns=(*columns, Column(REPLICATE_SET, "number", numbers)))
    return table, replace(settings, group=REPLICATE_SET)


def _design(sampling: Sampling, settings: Settings) -> str:
    if settings.time or settings.cv in ("forward", "blocked"):
        return "series"
    if sampling.surface:
        return "surface"
    if len(sampling.inputs) > 1 or sampling.classes or sampling.inputs[0].kind != "number":
        return ""
    # The visits of a subject repeat its input too, and are no standards.
    if sampling.levels and (not settings.group or AMOUNT_NAME.search(sampling.inputs[0].name)):
        return "standards" if sampling.levels.standards else "curve"
    return ""


def _weights(sampling: Sampling, design: str) -> str | None:
    if design in ("standards", "curve") and sampling.levels and sampling.levels.replicated:
        return noise_weights(sampling.inputs[0].values, sampling.target.values)
    return None
