"""The costly half of an analysis: everything that needs models to be fitted."""

from dataclasses import replace
from functools import partial

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.calibration import Evidence, calibrate
from srm_gui.learning.extension import longer
from srm_gui.learning.family import Family
from srm_gui.learning.linear.penalised import PenalisedFamily
from srm_gui.learning.loss import LOSSES
from srm_gui.learning.preparation.gaps import FillGaps
from srm_gui.learning.preparation.step import prepare_sample
from srm_gui.learning.walk import Walk, walk
from srm_gui.study.analysis.cautions import cycle, outlier
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.analysis.models import Models
from srm_gui.study.analysis.problem import Problem, on_basis, pose
from srm_gui.study.analysis.schemes import Validation, validate
from srm_gui.study.analysis.sources import DataSource, settle_source, true_risk
from srm_gui.study.analysis.steps import has_gaps, steps_for
from srm_gui.study.data.systems import Simulation
from srm_gui.study.setup.settings import Settings
from srm_gui.wording import listing
from srm_gui.work import Progress, cancellable, one_blas_thread, part, silent

EXTENSIONS = 2  # how often a default structure is made longer


def prepare(source: DataSource, settings: Settings) -> tuple[Problem, Validation]:
    """Make every open choice, and draw the splits. Both serve any family."""
    simulated = isinstance(source, Simulation)
    if settings.stratify is None:
        settings = replace(settings, stratify=not simulated)
    choices = settle_source(source, settings)
    problem = pose(choices, simulated=simulated)
    return problem, validate(problem)


def fit_structure(source: DataSource, settings: Settings, progress: Progress = silent) -> Fit:
    with one_blas_thread(), cancellable(lambda: progress("Preparing the data", 0.0)):
        progress("Preparing the data", 0.0)
        return fit_problem(source, *prepare(source, settings), progress)


def gather_evidence(
    problem: Problem, validation: Validation, progress: Progress = silent
) -> tuple[Evidence, Models, Family, Floats]:
    """Walk the structure: what the calibration weighs, the models, the family on its basis, and the sizes."""
    settings, splits, steps = problem.settings, validation.splits, steps_for(problem)
    sample = prepare_sample(steps, problem.sample)[1]
    family = on_basis(settings, sample, splits.fewest_training_rows)
    if not settings.intercept and (sample.classes or not family.through_origin):
        raise InputError(f"{family.label} always has an intercept here. Choose a polynomial of a numeric target.")
    sizes = family.structure(settings.sizes, sample, splits.fewest_training_rows)
    clip = (settings.clip[0], settings.clip[1]) if settings.clip else None
    assert settings.loss is not None
    walk_along = partial(
        walk,
        family,
        problem.sample,
        splits=splits.first() if settings.srm_only else splits,
        clip=clip,
        progress=progress,
        loss=LOSSES[settings.loss],
        steps=steps,
        pooled=validation.scheme != "given",
    )
    walked = walk_along(sizes)
    for _ in range(EXTENSIONS if settings.sizes is None and not settings.srm_only else 0):
        if (
            not _still_falling(walked)
            or (more := longer(family, sample, sizes, splits.fewest_training_rows)) is None
        ):
            break
        sizes, walked = more, walk_along(more)
    evidence = Evidence(
        walk=walked,
        sample=walked.sample,
        splits=splits,
        folds=validation.folds,
        units=validation.units,
        order=validation.order,
        clip=clip,
        family=family.name,
        scheme=validation.scheme,
        design=problem.choices.design,
        rounding=0.0 if sample.classes else 1e-18 * float(problem.sample.y.var()),
    )
    return evidence, _models(problem, walked, clip), family, sizes


def _still_falling(walked: Walk) -> bool:
    """Whether C_k is least at the last position, by enough to be worth more fits."""
    risks = walked.fold_risks.mean(axis=0)
    return len(risks) > 1 and 1e-18 * walked.baseline_risks.mean() < risks[-1] < 0.995 * risks[:-1].min()


def _models(problem: Problem, walked: Walk, clip: tuple[float, float] | None) -> Models:
    settings, sample, target, steps = problem.settings, problem.sample, problem.target, walked.models.steps
    if settings.gaps == "fill" and not has_gaps(problem):  # new rows may have gaps all the same
        steps = (FillGaps().fit(sample.take(slice(None, None, 1 + sample.rows // 200))), *steps)
    quantity = target.kind == "number" and not target.levels and not sample.unit_cube
    never_negative = quantity and target.low >= 0 and settings.clip is None
    return Models(
        target, problem.encoding, walked.models.path, clip, steps, settings.gaps == "fill", never_negative
    )


def fit_problem(source: DataSource, problem: Problem, validation: Validation, progress: Progress = silent) -> Fit:
    """Call it within `one_blas_thread`."""
    settings, choices = problem.settings, problem.choices
    evidence, models, family, sizes = gather_evidence(problem, validation, part(progress, 0.02, 0.95))
    walked = evidence.walk
    with cancellable(lambda: progress("Weighing the evidence", 0.95)):
        calibration = None if settings.srm_only else calibrate(evidence)
        true_risks = true_risk(source, choices, settings, models, walked.loss)
    basis_size = family.size if isinstance(family, PenalisedFamily) else None
    folds = None if validation.scheme in ("loo", "hold-out", "given", "levels") else validation.folds
    rounding = (
        0.0 if problem.sample.classes else walked.loss(np.full((1, 1, 1), evidence.rounding**0.5), np.zeros(1))
    )
    failed = [family.say(f"{size:g}") for size in sizes[walked.failed]]
    failures = [f"The fit failed with {listing(failed)}."] if failed else []
    return Fit(
        source=source,
        table=problem.table,
        settings=replace(settings, sizes=tuple(np.sort(sizes)), basis_size=basis_size, folds=folds),
        used=problem.used,
        sizes=sizes,
        models=models,
        scheme=validation.scheme,
        folds=validation.folds,
        test_rows=len(validation.splits.test(0)),
        empirical_risk=walked.empirical_risk,
        log_loss=walked.log_loss,
        fold_risks=walked.fold_risks,
        true_risk=true_risks,
        calibration=calibration,
        rounding=float(np.max(rounding)),
        data_notes=(*problem.table.notes, *problem.notes),
        method_notes=(*validation.notes, *walked.notes),
        warnings=(
            *choices.warnings,
            *validation.warnings,
            *outlier(problem, walked),
            *cycle(walked, validation.order),
            *failures,
        ),
        held_out=walked.held_out,
        baseline_risks=walked.baseline_risks,
        weights=problem.sample.weights,
        units=validation.units,
        order=validation.order,
        wavelengths=choices.wavelengths,
        design=choices.design,
        scheme_reason=choices.scheme_reason,
        target_guessed=choices.target_guessed,
    )
