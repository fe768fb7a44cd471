"""Whether the parts of a record that was read fit together. A misfit raises now, not when it is first used."""

from collections.abc import Iterable

from srm_gui.arrays import Floats
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.contest import Contest
from srm_gui.study.data.table import Column, Table
from srm_gui.study.experiments.bench import LearningCurve
from srm_gui.study.experiments.experiment import Outcome
from srm_gui.study.project import Project
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import RULES, SCHEMES


def check(record: object) -> None:
    """The records within it have been checked already."""
    match record:
        case Column():
            _require(record.values.ndim == 1 and record.values.dtype.kind == "f")
            if record.labelled and record.present.size:
                _require(record.present.min() >= 0 and record.present.max() < len(record.labels))
        case Table():
            _shaped((record.rows,), [column.values for column in record.columns])
            _require(len(set(record.names)) == len(record.columns))
        case Fit():
            _check_fit(record)
            _check_models(record)
        case Contest():
            _shaped((len(record.fits),), [record.p_best, record.excess])
            _require(0 <= record.recommended < len(record.fits))
        case Result():
            _check_result(record)
        case Outcome():
            _check_outcome(record)
        case LearningCurve():
            _require(len(record.outcomes) >= 2)
            record.to_dict()
        case Project():
            _require(all(run.conclusions.one for run in record.runs))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("its parts do not fit together")


def _shaped(shape: tuple[int, ...], arrays: Iterable[Floats | None]) -> None:
    _require(all(array is None or array.shape == shape for array in arrays))


def _check_fit(fit: Fit) -> None:
    settings, positions = fit.settings, len(fit.sizes)
    _require(fit.scheme in SCHEMES and settings.family and settings.task and settings.target and settings.inputs)
    _require({settings.target, settings.group, settings.time} <= {None, *fit.table.names})
    _require(fit.used.dtype == bool and fit.used.shape == (fit.table.rows,))
    _require(fit.folds >= 1 and 1 <= fit.test_rows <= fit.rows and len(fit.fold_risks))
    _shaped((positions,), [fit.sizes, fit.empirical_risk, fit.log_loss, fit.true_risk, *fit.fold_risks[:1]])
    _shaped((fit.rows,), [fit.weights, fit.units, fit.order])
    _shaped((len(fit.fold_risks),), [fit.baseline_risks])
    if held_out := fit.held_out:
        _shaped(held_out.outputs.shape[:1], [held_out.rows, held_out.folds])
        _require(held_out.outputs.shape[1] == positions and (held_out.rows < fit.rows).all())
    if fit.calibration:
        _shaped((positions,), [fit.calibration.p_best, fit.calibration.excess])


def _check_models(fit: Fit) -> None:
    """By using them, as each family has arrays of its own."""
    models, positions = fit.models, len(fit.sizes)
    for variable in (models.target, *models.encoding.inputs):
        _require(variable.kind == fit.table[variable.name].kind)
        _require(variable.levels or not fit.table[variable.name].labelled)
    _require(models.target.name == fit.settings.target)
    _require(bool(models.target.levels) == (fit.settings.task == "classification"))
    _shaped((positions,), [models.path.dimension])
    _shaped((1, positions, len(models.target.levels) or 1), [models.outputs(fit.inputs(slice(1)))])


def _check_result(result: Result) -> None:
    found, one, two = result.conclusions, result.conclusions.one, result.conclusions.two
    along = [found.loss_bound, found.dimension, found.log_capacity, found.norm, found.norm_bound]
    along += [found.holdout_band, two.epsilon, two.sigma, two.p_best, *found.curves.values()]
    if one:
        along += [one.cv_risk, one.standard_error, one.sigma, one.interval, one.p_best]
    _shaped((len(result.positions),), along)
    _require(all(k in result.positions for k in found.selected.values()))
    _require({"srm", "rademacher"} <= found.curves.keys() <= found.selected.keys() <= RULES.keys())
    _require(result.settings.srm_only == (one is None) == (result.fit.calibration is None))
    result.fit.models.formula(1)
    _require(result.used in result.positions)
    if result.contest is None:  # else it would draw the conclusions of every rival
        result.to_dict()


def _check_outcome(outcome: Outcome) -> None:
    _require(len(outcome) and {"empirical", "cv", "true", "bound"} <= outcome.risks.keys())
    _require({"recommended", "cv", "srm", "true"} <= outcome.selected.keys() <= RULES.keys())
    _shaped((len(outcome), len(outcome.sizes)), [*outcome.risks.values(), *outcome.p_best.values()])
    _shaped((len(outcome),), [outcome.numbers, *outcome.selected.values()])
    outcome.to_dict()
