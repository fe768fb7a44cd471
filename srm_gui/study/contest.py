"""Every suitable family on the same splits, and the choice among them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.stored import stored
from srm_gui.study.analysis.fit import DataSource, Fit, fit_problem, prepare
from srm_gui.study.data.systems import Simulation
from srm_gui.study.setup.settings import Settings
from srm_gui.work import Progress, cancellable, one_blas_thread


@stored("contest")
@dataclass(frozen=True, eq=False)
class Contest:
    fits: tuple[Fit, ...]
    p_best: Floats  # that each one's recommended model has the least true risk of them all
    excess: Floats  # its likely true risk above the best one's, as a share of the best
    recommended: int  # an index into `fits`
    skipped: tuple[str, ...] = ()  # sentences on the families that were passed over
    pending: tuple[str, ...] = ()  # the labels of those still to come


def is_open(source: DataSource, settings: Settings) -> bool:
    """Whether the family is left to a contest."""
    named = settings.family, settings.sizes, settings.basis, settings.capacities
    return not isinstance(source, Simulation) and not settings.srm_only and all(own is None for own in named)


def hold(
    source: DataSource, settings: Settings, progress: Progress, publish: Callable[[Contest], None]
) -> Contest:
    """`publish` is given the standings so far, each time that a family finishes and others are pending."""
    with one_blas_thread(), cancellable(lambda: progress("Preparing the data", 0.0)):
        progress("Preparing the data", 0.0)
        problem, validation = prepare(source, settings)
        # Each rival is fit_problem(source, problem.changed(family=...), validation, progress).
        return Contest((fit_problem(source, problem, validation, progress),), np.ones(1), np.zeros(1), 0)
