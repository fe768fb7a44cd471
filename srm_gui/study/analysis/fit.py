"""The costly half of an analysis: everything that needs models to be fitted."""

from dataclasses import dataclass, replace

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.errors import InputError
from srm_gui.learning.calibration import Calibration, Evidence, calibrate
from srm_gui.learning.family import Family
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.walk import Walk, walk
from srm_gui.stored import stored
from srm_gui.study.analysis.models import Models
from srm_gui.study.analysis.problem import Problem, family_of, on_basis, pose
from srm_gui.study.analysis.schemes import Validation, scheme_of, validate
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.systems import SYSTEMS, Simulation
from srm_gui.study.data.table import Table
from srm_gui.study.setup.settings import Settings
from srm_gui.work import Progress, cancellable, one_blas_thread, part, silent

DataSource = Table | Simulation | Subsample


@stored("fit")
@dataclass(frozen=True, eq=False)
class Fit:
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
    data_notes: tuple[str, ...]  # what was left out, or looks wrong
    method_notes: tuple[str, ...]

    @property
    def rows(self) -> int:
        return int(self.used.sum())

    @property
    def family(self) -> Family:
        return family_of(self.settings)


def prepare(source: DataSource, settings: Settings) -> tuple[Problem, Validation]:
    """Make the choices that depend on where the data came from, and draw the splits."""
    table = source if isinstance(source, Table) else source.draw()
    simulated = isinstance(source, Simulation)
    paper = isinstance(source, Simulation) and source.system == "paper"
    if isinstance(source, Simulation):
        *inputs, target = table.names
        task = "classification" if SYSTEMS[source.system].classes else "regression"
        if settings.group or settings.time or settings.task not in (None, task):
            raise InputError("A simulated system sets its own task, and has no groups or times.")
        if settings.target not in (None, target) or settings.inputs not in (None, tuple(inputs)):
            raise InputError("A simulated system sets its own target and inputs.")
        settings = replace(settings, target=target, inputs=tuple(inputs), task=task)
    if paper:
        clip = (-1, 1) if settings.clip is None else settings.clip
        settings = replace(settings, family=settings.family or ("ridge" if settings.basis else "rbf"), clip=clip)
    stratify = not simulated if settings.stratify is None else settings.stratify
    problem = pose(table, replace(settings, stratify=stratify), unit_cube=simulated)
    scheme = scheme_of(problem.settings, "monte-carlo" if paper else "k-fold")
    problem = replace(problem, settings=replace(problem.settings, cv=settings.cv or scheme))
    return problem, validate(problem, scheme, stratify)


def fit_structure(source: DataSource, settings: Settings, progress: Progress = silent) -> Fit:
    with one_blas_thread(), cancellable(lambda: progress("Preparing the data", 0.0)):
        progress("Preparing the data", 0.0)
        problem, validation = prepare(source, settings)
        settings, sample, splits = problem.settings, problem.sample, validation.splits
        train_rows = splits.fewest_training_rows
        family = on_basis(settings, sample, train_rows)
        sizes = family.structure(settings.sizes, sample, train_rows)
        clip = (settings.clip[0], settings.clip[1]) if settings.clip else None
        walked = walk(
            family,
            sample,
            sizes,
            splits.first() if settings.srm_only else splits,
            clip,
            part(progress, 0.02, 0.95),
        )
        models = Models(problem.target, problem.encoding, walked.path, clip)
        rounding = 0.0 if sample.classes else 1e-18 * float(sample.y.var())
        with cancellable(lambda: progress("Weighing the evidence", 0.95)):
            evidence = Evidence(
                walked, sample, splits, validation.folds, validation.units, validation.order, clip, rounding
            )
            calibration = None if settings.srm_only else calibrate(evidence)
            true_risk = _true_risk(source, models)
    basis_size = family.size if isinstance(family, PenalisedFamily) else None
    folds = None if validation.scheme in ("loo", "hold-out", "given") else validation.folds
    return Fit(
        source=source,
        table=problem.table,
        settings=replace(settings, sizes=tuple(np.sort(sizes)), basis_size=basis_size, folds=folds),
        used=problem.used,
        sizes=sizes,
        models=models,
        scheme=validation.scheme,
        folds=validation.folds,
        test_rows=len(splits.test(0)),
        empirical_risk=walked.empirical_risk,
        log_loss=walked.log_loss,
        fold_risks=walked.fold_risks,
        true_risk=true_risk,
        calibration=calibration,
        rounding=rounding,
        data_notes=(*problem.table.notes, *problem.notes, *_outlier(problem, walked)),
        method_notes=(*validation.notes, *walked.notes),
    )


def _outlier(problem: Problem, walked: Walk) -> list[str]:
    """Name the row, if there is one, without which a far better model would be found."""
    probe, sample = walked.probe, problem.sample
    tested = ~np.isnan(probe.held_out).any(axis=(1, 2))
    if sample.classes or tested.sum() < 20:
        return []
    errors = np.minimum(np.abs(probe.held_out[tested, :, 0] - sample.y[probe.rows[tested], None]), 1e100) ** 2
    without = np.sort(errors, axis=0)[:-1].mean(axis=0)
    if without.min() >= 0.5 * errors.mean(axis=0).min() or errors.mean(axis=0).min() < 1e-12 * sample.y.var():
        return []
    row = np.flatnonzero(problem.used)[probe.rows[tested][errors[:, without.argmin()].argmax()]] + 1
    return [f"Row {row:,} of the data alone makes most of the error, and may sway the choice. Check its values."]


def _true_risk(source: DataSource, models: Models) -> Floats | None:
    if isinstance(source, Simulation):
        return source.true_risk(models.path, models.clip)
    return models.risks(source.remainder()) if isinstance(source, Subsample) else None
