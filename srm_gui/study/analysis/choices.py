"""Every choice that is left to the data, made before anything is fitted."""

from dataclasses import dataclass, replace

from srm_gui.arrays import Floats
from srm_gui.study.data import screening
from srm_gui.study.data.table import Table
from srm_gui.study.setup.settings import Settings
from srm_gui.wording import listing


@dataclass(frozen=True, eq=False)
class Choices:
    table: Table  # as it is analysed; `exclude` counts its rows
    settings: Settings  # with the columns' roles, the scheme and the weights settled; `pose` settles an open task
    design: str = ""  # standards, curve, spectra, surface or series
    wavelengths: Floats | None = None  # for each input; NaN for one that is no part of the spectrum
    target_guessed: bool = False
    scheme_reason: str = ""  # a few words; empty if the user chose the scheme
    notes: tuple[str, ...] = ()


def settle(table: Table, settings: Settings) -> Choices:
    asked, (settings, left_out) = settings, choose_columns(table, settings)
    notes = []
    if settings.group and not asked.group:
        notes.append(f"Rows with the same “{settings.group}” are kept together. Choose a scheme to undo that.")
    if left_out:
        notes.append(f"Not used as inputs: {listing([f'{n} ({why})' for n, why in left_out.items()])}.")
    assert settings.target is not None and settings.inputs is not None
    target, inputs = table[settings.target], [table[name] for name in settings.inputs]
    if suspects := [f"“{column.name}”" for column, _ in screening.giveaways(inputs, target)]:
        notes.append(
            f"{'Each of ' * (len(suspects) > 1)}{listing(suspects)} alone all but fixes “{target.name}”. An input "
            "that is derived from the target, or is not known when you predict, gives it away: leave that out."
        )
    scheme = settings.cv or ("forward" if settings.time else "grouped" if settings.group else "k-fold")
    return Choices(table, replace(settings, cv=scheme, weights=settings.weights or "none"), notes=tuple(notes))


def choose_columns(table: Table, settings: Settings) -> tuple[Settings, dict[str, str]]:
    """Settle the columns' roles, by the table's own spelling of their names."""
    group, time = (name and table[name].name for name in (settings.group, settings.time))
    chosen = None if settings.inputs is None else list(dict.fromkeys(table[n].name for n in settings.inputs))
    target = table[settings.target or screening.default_target(table, [group, time, *(chosen or ())])]
    if not (group or time or settings.cv):
        group = screening.default_group(table, [target.name, *(chosen or ())])
    left_out: dict[str, str] = {}
    if chosen is None:
        inputs, left_out = screening.default_inputs(table, target, [group, time, settings.weights])
        chosen = [column.name for column in inputs] or ([time] if time else [])
    return replace(settings, target=target.name, inputs=tuple(chosen), group=group, time=time), left_out
