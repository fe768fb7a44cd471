"""Every suitable family on the same splits, and the choice among them. See docs/contest.md."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from srm_gui.arrays import Floats
from srm_gui.errors import InputError, TooSlow
from srm_gui.stored import stored
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.analysis.fitting import fit_problem, prepare
from srm_gui.study.analysis.problem import Problem, family_of
from srm_gui.study.analysis.schemes import Validation
from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.contest.baseline import beats_baseline, faces_latest_level
from srm_gui.study.contest.chances import weigh
from srm_gui.study.contest.choice import choose, fall_back
from srm_gui.study.contest.entrants import entrants
from srm_gui.study.contest.paired import Paired
from srm_gui.study.data.systems import Simulation
from srm_gui.study.setup.settings import Settings
from srm_gui.work import Progress, cancellable, one_blas_thread, part

__all__ = ["METHOD", "Contest", "beats_baseline", "faces_latest_level", "hold", "is_open"]

WITHIN_REACH = 1.1  # times the least C_k so far
METHOD = (
    "The families were compared at their recommended sizes by their losses on the same held-out rows, allowing "
    "for chance and, on an ordinary table, for how each fares on simulated ones; a simpler or more usual model "
    "was preferred where it did about as well as the likely best."
)


@stored("contest")
@dataclass(frozen=True, eq=False)
class Contest:
    fits: tuple[Fit, ...]
    p_best: Floats  # that each one's recommended model has the least true risk of them all
    excess: Floats  # its likely true risk above the best one's, as a share of the best
    recommended: int  # an index into `fits`
    skipped: tuple[str, ...] = ()  # sentences on the families that were passed over
    pending: tuple[str, ...] = ()  # the labels of those still to come
    reason: str = ""  # a clause on why the recommended one is not that of the least C_k; empty if it is

    @classmethod
    def among(cls, fits: Sequence[Fit], skipped: Sequence[str] = (), pending: Sequence[str] = ()) -> Contest:
        paired = Paired.of(fits)
        p_best, excess = weigh(paired)
        if with_mean := fall_back(paired, excess):
            fits, paired = with_mean, Paired.of(with_mean)
            p_best, excess = weigh(paired)
        recommended, reason = choose(paired, excess)
        return cls(tuple(fits), p_best, excess, recommended, tuple(skipped), tuple(pending), reason)


def is_open(source: DataSource, settings: Settings) -> bool:
    """Whether the family is left to a contest."""
    named = settings.family, settings.sizes, settings.basis, settings.capacities
    return not isinstance(source, Simulation) and not settings.srm_only and all(own is None for own in named)


def hold(
    source: DataSource,
    settings: Settings,
    progress: Progress,
    publish: Callable[[Contest], None] | None = None,
    *,
    everyone: bool = False,
) -> Contest:
    """`publish` is given the standings so far, each time that a family finishes and others are pending.

    With `everyone`, the families that seldom win are tried too.
    """
    with one_blas_thread(), cancellable(lambda: progress("Preparing the data", 0.0)):
        progress("Preparing the data", 0.0)
        problem, validation = prepare(source, settings)
    turns, skipped = entrants(problem, validation, everyone=everyone)
    fits: list[Fit] = []
    refusals = []
    for at, entrant in enumerate(turns):
        label = entrant.family.label
        step = part(progress, at / len(turns), (at + 1) / len(turns), f"{label}: ")
        try:
            with one_blas_thread(), cancellable(partial(step, "Preparing the data", 0.0)):
                own = problem.changed(family=entrant.family.name, **entrant.changes)
                fits.append(_take_turn(source, own, validation, step, fits))
        except TooSlow:  # which families compete must not depend on the clock
            raise
        except InputError as error:
            refusals.append(error)
            skipped.append(f"{label} was not tried. {error}")
            continue
        if publish and (pending := [later.family.label for later in turns[at + 1 :]]):
            publish(Contest.among(fits, skipped, pending))
    if not fits:
        raise refusals[0]
    return Contest.among(fits, skipped)


def _take_turn(
    source: DataSource, problem: Problem, validation: Validation, progress: Progress, earlier: Sequence[Fit]
) -> Fit:
    """As if the family were named; but more rounds cost much, so only a contender's structure is extended."""
    family = family_of(problem.settings)
    if family.name == "boosting" and earlier:
        sizes = family.structure(None, problem.sample, validation.splits.fewest_training_rows)
        fit = fit_problem(source, problem.changed(sizes=tuple(sizes)), validation, progress)
        least = min(other.cv_risk.min() for other in earlier)
        if fit.cv_risk[-1] >= min(WITHIN_REACH * least, 0.995 * fit.cv_risk[:-1].min()):
            return fit
    return fit_problem(source, problem, validation, progress)
