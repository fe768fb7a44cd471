"""How much each input matters: how far the held-out risk rises when its values are shuffled among the rows."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning import splits
from srm_gui.learning.preparation.step import PreparedPath, prepare_sample
from srm_gui.learning.sample import Sample
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.analysis.problem import on_basis
from srm_gui.study.diagnostics.scored import some_rows
from srm_gui.work import check_cancelled, one_blas_thread, parallel_map

MOST_INPUTS = 200
MOST_ROWS = 8_000
FOLDS = 4
SHUFFLED = 400  # about this many shuffled rows judge each input in each fold


@dataclass(frozen=True, eq=False)
class Importance:
    rise: Floats  # for each input, as a share of the risk with no input shuffled
    error: Floats  # its standard error over the folds

    @property
    def order(self) -> Indices:
        return np.argsort(-self.rise, kind="stable")


_known: WeakKeyDictionary[Fit, dict[int, Importance | None]] = WeakKeyDictionary()


def importance(fit: Fit, index: int) -> Importance | None:
    """`None` for a single input, and for a spectrum or a very wide table, whose inputs stand in for each other."""
    known = _known.setdefault(fit, {})
    if index not in known:
        suitable = 1 < len(fit.models.encoding.inputs) <= MOST_INPUTS and fit.wavelengths is None
        with one_blas_thread(), np.errstate(over="ignore", invalid="ignore"):
            known[index] = _measure(fit, index) if suitable and fit.rows >= 3 * FOLDS else None
    return known[index]


def _measure(fit: Fit, index: int) -> Importance | None:
    rows = some_rows(fit, MOST_ROWS)
    sample, folds = fit.sample(rows), _folds(fit, rows)
    if len(folds) < 2:
        return None
    family = on_basis(fit.settings, prepare_sample(fit.models.steps, sample)[1], folds.fewest_training_rows)
    if family.largest_size(sample, folds.fewest_training_rows)[0] < fit.sizes[index]:
        return None

    def risks(fold: int) -> Floats:
        steps, training = prepare_sample(fit.models.steps, sample.take(folds.train(fold)))
        path = PreparedPath(steps, family.fit(training, fit.sizes[index : index + 1]))
        return _shuffled_risks(
            fit, path, sample.take(folds.test(fold)), sample.x, np.random.default_rng([fit.settings.seed, fold])
        )

    found = np.array(list(parallel_map(risks, range(len(folds)))))
    if not np.isfinite(found).all():
        return None
    rises = (found[:, 1:] - found[:, :1]) / max(found[:, 0].mean(), fit.rounding, 1e-300)
    return Importance(rises.mean(axis=0), np.minimum(rises, 1e150).std(axis=0, ddof=1) / np.sqrt(len(folds)))


def _folds(fit: Fit, rows: Indices) -> splits.Splits:
    """A few folds that keep to the fit's own order in time, or to its groups."""
    if fit.order is not None:
        return splits.forward(np.argsort(fit.order)[rows], FOLDS)
    units = None if fit.units is None else np.unique(fit.units[rows], return_inverse=True)[1]
    strata = fit.targets[rows] if fit.models.target.levels else None
    shuffler = splits.Shuffler(len(rows), np.random.default_rng(fit.settings.seed), units, strata)
    return splits.k_fold(shuffler, FOLDS if units is None else min(FOLDS, int(units.max()) + 1), 1)


def _shuffled_risks(
    fit: Fit, path: PreparedPath, testing: Sample, every: Floats, rng: np.random.Generator
) -> Floats:
    """The risk as it is, then with each input drawn from `every` row, since time hardly moves within a span."""
    count = max(SHUFFLED // testing.rows, 1) * min(testing.rows, 2 * SHUFFLED)
    own = testing.take(np.resize(rng.permutation(testing.rows), count))
    others = every[rng.integers(len(every), size=count)]
    risks = []
    for shuffled in range(-1, len(fit.models.encoding.inputs)):
        check_cancelled()
        outputs = fit.models.limited(path.outputs(np.where(own.source == shuffled, others, own.x)))
        risks.append(np.average(fit.loss(outputs, own.y)[:, 0], weights=own.weights))
    return np.array(risks)
