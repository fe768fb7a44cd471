"""What is kept of one family once it has been fitted and validated."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.learning.calibration import Calibration
from srm_gui.learning.family import Family
from srm_gui.learning.held_out import HeldOut
from srm_gui.learning.loss import LOSSES, Loss
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored
from srm_gui.study.analysis.models import Models
from srm_gui.study.analysis.problem import family_of
from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import Table
from srm_gui.study.setup.settings import Settings


@stored("fit")
@dataclass(frozen=True, eq=False)
class Fit:
    """One family's structure, fitted and validated. Arrays by row are of the rows that were `used`."""

    source: DataSource
    table: Table  # the source itself, or the sample drawn from it
    settings: Settings  # with every open choice made
    used: Mask
    sizes: Floats
    models: Models
    scheme: str
    folds: int
    test_rows: int  # I″ of the first fold
    empirical_risk: Floats
    log_loss: Floats
    fold_risks: Floats  # folds × positions; with SRM only, the first fold alone
    true_risk: Floats | None
    calibration: Calibration | None
    rounding: float  # risks closer than this are equal
    data_notes: tuple[str, ...]  # what was left out
    method_notes: tuple[str, ...]
    held_out: HeldOut | None = None  # projects of format 1 have none, and no baseline
    baseline_risks: Floats | None = None  # of the mean, or of the classes' shares, in each fold
    weights: Floats | None = None  # by row, with a mean of 1
    units: Indices | None = None  # by row: those with one number were kept together
    order: Indices | None = None  # the rows from past to future
    wavelengths: Floats | None = None  # for each input
    design: str = ""
    scheme_reason: str = ""
    target_guessed: bool = False
    warnings: tuple[str, ...] = ()  # what may make the answer wrong

    @property
    def rows(self) -> int:
        return int(self.used.sum())

    @property
    def family(self) -> Family:
        return family_of(self.settings)

    @property
    def name(self) -> str:
        """What tells it from its rivals: `ridge`, `ridge-spline`, `pls-snv`."""
        parts: tuple[str | None, ...] = (
            self.family.name,
            self.settings.basis,
            self.settings.transform,
            self.settings.spectra,
        )
        parts += (
            "log-input" if self.settings.log_inputs else None,
            None if self.settings.intercept else "no-intercept",
        )
        return "-".join(part.replace(",", "-") for part in parts if part and part != "none")

    @property
    def loss(self) -> Loss:
        return LOSSES[self.settings.loss or ("error" if self.models.target.levels else "squared")]

    @property
    def cv_risk(self) -> Floats:
        """C_k of (13)."""
        return np.asarray(self.fold_risks.mean(axis=0))

    @property
    def targets(self) -> Floats:
        """By row: the number, or the index of the class."""
        target = self.models.target
        values = target.read(self.table[target.name])[self.used]
        return values.astype(np.intp) if target.levels else values

    @cached_property
    def positive(self) -> int:
        """Of two classes, the one that is looked for: the second, unless the first is clearly the rarer."""
        return 0 if len(self.models.target.levels) == 2 and self.targets.mean() > 0.6 else 1

    def cutoff(self, threshold: float) -> float:
        """A threshold on the positive class's probability, as one on the second's."""
        return threshold if self.positive else 1 - threshold

    @property
    def held_out_targets(self) -> Floats:
        assert self.held_out is not None
        return self.targets[self.held_out.rows]

    def inputs(self, rows: Indices | slice = slice(None)) -> list[Floats]:
        """The inputs of some of the used rows, as `Models` takes them."""
        chosen = np.flatnonzero(self.used)[rows]
        columns = (self.table[variable.name] for variable in self.models.encoding.inputs)
        return self.models.encoding.read([replace(column, values=column.values[chosen]) for column in columns])

    def sample(self, rows: Indices | slice = slice(None)) -> Sample:
        """Some of the used rows as they were fitted, before any step of preparation."""
        encoding = self.models.encoding
        return Sample(
            x=encoding.matrix(self.inputs(rows)),
            y=self.targets[rows],
            classes=len(self.models.target.levels),
            source=encoding.source,
            indicator=encoding.indicator,
            unit_cube=isinstance(self.source, Simulation),
            seed=self.settings.seed,
            weights=None if self.weights is None else self.weights[rows],
            intercept=self.settings.intercept,
            wavelengths=None if self.wavelengths is None else self.wavelengths[encoding.source],
        )
