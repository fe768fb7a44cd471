"""The roles of a table's columns, with those that the user left open filled in."""

from dataclasses import dataclass, replace

from srm_gui.study.data.table import Column, Table
from srm_gui.study.detection.giveaways import find_giveaways, other_forms
from srm_gui.study.detection.inputs import default_inputs
from srm_gui.study.detection.side_by_side import Stacked, stack_replicates
from srm_gui.study.detection.subjects import repeating_identifier
from srm_gui.study.detection.targets import holds_classes, likely_targets
from srm_gui.study.detection.wavelengths import find_wavelengths
from srm_gui.study.setup.settings import WEIGHTS, Settings
from srm_gui.wording import listing


@dataclass(frozen=True, eq=False)
class Roles:
    table: Table
    settings: Settings  # with the target, the task, the inputs and a named group, as the table spells them
    target_guessed: bool
    target_candidates: tuple[str, ...]
    left_out: dict[str, str]
    reasons: dict[str, str]
    notes: list[str]
    warnings: list[str]
    wavelengths: dict[str, float]  # of the inputs that hold a spectrum


def choose_roles(table: Table, settings: Settings, *, find_group: bool) -> Roles:
    notes, reasons = [], {}
    if stacked := _stacked(table, settings):
        table, settings = stacked.table, replace(settings, target=stacked.signal)
        notes.append(
            f"{listing(stacked.readings)} are taken as replicates of one signal, “{stacked.signal}”, "
            "with a row for each reading."
        )
        reasons["target"] = "The columns of replicates are taken as one signal."
    group, time = (name and table[name].name for name in (settings.group, settings.time))
    weights = settings.weights if settings.weights in (None, *WEIGHTS) else table[str(settings.weights)].name
    chosen = (
        None if settings.inputs is None else list(dict.fromkeys(c.name for c in table.select(settings.inputs)))
    )
    taken = {group, time, weights, *(chosen or ())}
    free = [column for column in table.columns if column.name not in taken]
    spectrum = find_wavelengths(table.columns) if settings.target is None or chosen is None else {}

    candidates: list[Column] = []
    guessed = False
    if settings.target is None:
        candidates, guessed = likely_targets(free, spectrum)
        reasons["target"] = (
            "A guess from the order of the columns." if guessed else "No other column is as likely."
        )
    target = table[settings.target] if settings.target else candidates[0]
    task = settings.task or ("classification" if holds_classes(target) else "regression")
    if settings.task is None:
        reasons["task"] = _task_reason(target, task)
    free = [column for column in free if column is not target]

    found = None
    if find_group and not (group or time) and settings.cv in (None, "grouped"):
        found = repeating_identifier(free, target)
        free = [column for column in free if column is not found]
    left_out: dict[str, str] = {}
    classes = task == "classification"
    if chosen is None:
        inputs, left_out = default_inputs(
            free, target, spectrum, classes=classes, drop_gaps=settings.gaps == "drop"
        )
        axes = [name for name in (time, group) if name and not table[name].labelled]
        chosen = [column.name for column in inputs] or axes[:1]
    inputs = table.select(chosen)
    whole = spectrum and spectrum.keys() <= set(chosen)
    wavelengths = spectrum if whole else find_wavelengths(inputs)
    return Roles(
        table=table,
        settings=replace(
            settings,
            target=target.name,
            task=task,
            inputs=tuple(chosen),
            group=found.name if found else group,
            time=time,
            weights=weights,
        ),
        target_guessed=guessed,
        target_candidates=tuple(column.name for column in candidates),
        left_out=left_out,
        reasons=reasons,
        notes=notes,
        warnings=[] if spectrum or wavelengths else _warnings(inputs, target, classes),
        wavelengths=wavelengths,
    )


def _stacked(table: Table, settings: Settings) -> Stacked | None:
    """The standards with a row for each reading, unless a setting names one of the columns of readings."""
    stacked = stack_replicates(table)
    if stacked is None:
        return None
    weights = None if settings.weights in WEIGHTS else settings.weights
    named = [settings.group, settings.time, weights, *(settings.inputs or ())]
    known = {name.casefold() for name in stacked.table.names}
    if any(name and name.strip().casefold() not in known for name in named):
        return None
    if settings.target is None:
        return stacked
    return stacked if settings.target == stacked.signal and settings.target not in table.names else None


def _task_reason(target: Column, task: str) -> str:
    if task == "regression":
        return "The target is a quantity."
    return "The target holds labels." if target.labelled else "The target's few values are codes for classes."


def _warnings(inputs: list[Column], target: Column, classes: bool) -> list[str]:
    """On inputs that were chosen, or are the only ones, although they seem to give the target away."""
    advice = "An input that is derived from the target, or is not known when you predict, gives it away"
    if suspects := [f"“{column.name}”" for column, _ in other_forms(inputs, target)]:
        each = "Each of " if len(suspects) > 1 else ""
        return [f"{each}{listing(suspects)} alone all but fixes “{target.name}”. {advice}: leave that out."]
    if found := find_giveaways(inputs, target, classes=classes):
        suspects = [f"{name} ({why})" for name, why in found.items()]
        return [f"These inputs fix the target exactly: {listing(suspects)}. {advice}."]
    return []
