"""From a table and its settled choices to the sample that a family is fitted to."""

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
from srm_gui.learning.loss import LOSSES
from srm_gui.learning.sample import Sample
from srm_gui.study.analysis.choices import Choices
from srm_gui.study.analysis.rows import keep, row_weights, usable_rows
from srm_gui.study.data.encoding import Encoding, Variable
from srm_gui.study.data.table import Column, Table
from srm_gui.study.setup.settings import Settings


@dataclass(frozen=True, eq=False)
class Problem:
    choices: Choices
    settings: Settings  # with the loss and the family settled too
    used: Mask  # of the table's rows
    target: Variable
    encoding: Encoding
    sample: Sample  # with NaN where a numeric input is missing
    notes: list[str]

    @property
    def table(self) -> Table:
        return self.choices.table

    def column(self, name: str) -> Column:
        return keep([self.table[name]], self.used)[0]

    def changed(self, **changes: object) -> Problem:
        """The same rows for another family, basis or transform. They are encoded again only if they must be."""
        settings = replace(self.settings, **changes)  # type: ignore[arg-type]
        sample = replace(self.sample, intercept=settings.intercept)
        old, new = family_of(self.settings), family_of(settings)
        same_levels = old.every_level == new.every_level or all(len(v.levels) <= 2 for v in self.encoding.inputs)
        if same_levels and old.takes_gaps == new.takes_gaps:
            return replace(self, settings=settings, sample=sample)
        inputs = keep([self.table[variable.name] for variable in self.encoding.inputs], self.used)
        encoding, sample = _encoded(self.choices, new, inputs, sample)
        return replace(self, settings=settings, encoding=encoding, sample=sample)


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


def pose(choices: Choices, *, simulated: bool = False) -> Problem:
    choices = _in_spectral_range(choices)
    table, settings = choices.table, choices.settings
    assert settings.target is not None and settings.inputs is not None
    if settings.target in (*settings.inputs, settings.group, settings.time):
        raise InputError(f"“{settings.target}” is the target, so it cannot have another role too.")
    if not settings.inputs:
        raise InputError(
            " ".join(
                [f"There is no input to predict “{settings.target}” from. Choose at least one.", *choices.notes]
            )
        )
    used, notes = usable_rows(table, settings)
    target, *inputs = keep(table.select([settings.target, *settings.inputs]), used)
    _check_target(target, settings)
    outcome = Variable.of(target, as_levels=settings.task == "classification")
    settings = replace(
        settings,
        loss=_loss(settings, simulated),
        family=settings.family or _suitable_family(inputs, outcome, settings),
    )
    y = outcome.read(target)
    bare = Sample.of(np.empty((len(y), 0)), y.astype(np.intp) if outcome.levels else y, len(outcome.levels))
    weights = row_weights(table, settings, used)
    bare = replace(bare, unit_cube=simulated, seed=settings.seed, weights=weights, intercept=settings.intercept)
    encoding, sample = _encoded(choices, family_of(settings), inputs, bare)
    return Problem(choices, settings, used, outcome, encoding, sample, [*notes, *choices.notes])


def _encoded(choices: Choices, family: Family, inputs: Sequence[Column], rest: Sample) -> tuple[Encoding, Sample]:
    """`rest` with the inputs as the family takes them."""
    variables, wavelengths = list(map(Variable.of, inputs)), choices.wavelengths
    for at, variable in enumerate(variables):
        if variable.gappy and not variable.levels:
            in_spectrum = wavelengths is not None and not np.isnan(wavelengths[at])
            variables[at] = replace(variable, gappy=not (family.takes_gaps or in_spectrum))
    encoding = Encoding(tuple(variables), family.every_level)
    limits.COLUMNS.check(len(encoding.source), "With its categories spelled out, the table")
    return encoding, replace(
        rest,
        x=encoding.matrix(encoding.read(inputs)),
        source=encoding.source,
        indicator=encoding.indicator,
        wavelengths=None if wavelengths is None else wavelengths[encoding.source],
    )


def _in_spectral_range(choices: Choices) -> Choices:
    settings, wavelengths = choices.settings, choices.wavelengths
    if not settings.spectral_range:
        return choices
    if wavelengths is None:
        raise InputError("A range of wavelengths needs inputs that are named by their wavelengths.")
    low, high = settings.spectral_range
    if not ((wavelengths >= low) & (wavelengths <= high)).any():
        raise InputError(
            f"No wavelength lies from {low:g} to {high:g}: "
            f"they run from {np.nanmin(wavelengths):g} to {np.nanmax(wavelengths):g}."
        )
    kept = ~((wavelengths < low) | (wavelengths > high))
    inputs = tuple(name for name, stays in zip(settings.inputs or (), kept, strict=True) if stays)
    return replace(choices, settings=replace(settings, inputs=inputs), wavelengths=wavelengths[kept])


def _check_target(target: Column, settings: Settings) -> None:
    low, high = target.values.min(), target.values.max()
    if low == high:
        raise InputError(
            f"The target “{target.name}” is constant ({target.text(low)}): there is nothing to predict."
        )
    if settings.task == "regression" and target.labelled:
        raise InputError(f"“{target.name}” holds labels, so it can be classified but not regressed on.")
    if settings.task == "classification":
        classes = len(np.unique(target.values))
        limits.CLASSES.check(classes, f"The target “{target.name}”")
        if classes > max(2, len(target.values) / 2):
            raise InputError(
                f"“{target.name}” has {classes} classes in {len(target.values)} rows: too few of each. "
                "If they are numbers, set the column's kind to number, and the task to regression."
            )
        if settings.clip:
            raise InputError("Clipping applies to regression, not to classes. Set it to none.")


def _loss(settings: Settings, simulated: bool) -> str:
    classifies = settings.task == "classification"
    if settings.loss is None:
        return "squared" if not classifies else "error" if simulated else "brier"
    if LOSSES[settings.loss].classifies != classifies:
        fitting = ", ".join(name for name, loss in LOSSES.items() if loss.classifies == classifies)
        raise InputError(f"The loss “{settings.loss}” is not one for {settings.task}. Choose one of {fitting}.")
    return settings.loss


def _suitable_family(inputs: Sequence[Column], target: Variable, settings: Settings) -> str:
    """Polynomials where the rows can carry at least a quadratic; else ridge, which needs no order."""
    numeric = sum(not column.labelled for column in inputs)
    levels = sum(len(np.unique(column.present)) - 1 for column in inputs if column.labelled)
    terms = ((numeric + 1) * (numeric + 2) // 2 + levels) * max(1, len(target.levels) - 1)
    affordable = terms <= min(300, 0.25 * len(inputs[0].values)) or len(inputs) <= 2
    return "polynomial" if numeric and affordable and not settings.basis else "ridge"
