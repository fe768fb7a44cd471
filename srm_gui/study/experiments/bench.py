"""Run experiments on every core. A repetition depends on its number alone, so the cores change nothing."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.processes import call_each
from srm_gui.stored import stored
from srm_gui.study.analyse import analyse
from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import Table
from srm_gui.study.experiments.experiment import OF_THE_FAMILY, Experiment, Outcome, population_of
from srm_gui.study.result import Result
from srm_gui.study.result_json import plain
from srm_gui.study.setup.settings import CONCLUDING, Settings
from srm_gui.work import Progress, cancellable, cores, part, silent

WORTH_PROCESSES = 1.0  # seconds of work
BATCH = 0.1  # seconds of work sent to a process at once
SAME_QUESTION = ("target", "inputs", "loss", "group", "time", "weights", "gaps", *OF_THE_FAMILY)


def repetition(experiment: Experiment, number: int, progress: Progress = silent) -> Result:
    """One repetition, as an ordinary analysis."""
    return analyse(experiment.source.redrawn(number), experiment.settings, progress)


def _batch(experiment: Experiment, numbers: Sequence[int], progress: Progress = silent) -> list[Outcome]:
    outcomes = []
    for number in numbers:
        # An unlucky sample, such as one with a single class, is passed over, and the count shows it.
        with suppress(InputError), cancellable(lambda: None, serial=True):
            outcomes.append(Outcome.of(experiment, number, repetition(experiment, number, progress)))
    return outcomes


def _remote_batch(experiment: Experiment, numbers: Sequence[int]) -> list[Outcome]:
    return [replace(outcome, experiment=None) for outcome in _batch(experiment, numbers)]  # type: ignore[arg-type]


def run(
    experiment: Experiment,
    progress: Progress = silent,
    publish: Callable[[Outcome], None] = lambda outcome: None,
    workers: int | None = None,
) -> Outcome:
    """`publish` is given the repetitions so far whenever more have finished, so a cancel loses none."""
    total, workers = experiment.repetitions, workers or cores()
    done = 0

    def beat(*_: object) -> None:
        progress(f"Repetition {min(done + 1, total):,} of {total:,}", done / total)

    started = time.perf_counter()
    first = repetition(experiment, 1, beat)
    seconds = time.perf_counter() - started
    # Every repetition walks the structure that suited the first.
    fixed = replace(first.fit.settings, **{name: getattr(experiment.settings, name) for name in CONCLUDING})
    experiment = replace(experiment, settings=fixed)
    outcome, done = Outcome.of(experiment, 1, first), 1
    publish(outcome)

    step = max(1, int(BATCH / seconds))
    batches = [range(start, min(start + step, total + 1)) for start in range(2, total + 1, step)]
    finished: Generator[tuple[int, list[Outcome]]]
    if workers > 1 and seconds * total > WORTH_PROCESSES:
        calls = [(experiment, batch) for batch in batches]
        finished = (found for found in call_each("bench", _remote_batch, calls, workers, beat))
    else:
        finished = ((index, _batch(experiment, batch, beat)) for index, batch in enumerate(batches))
    with closing(finished):
        for index, outcomes in finished:
            outcome, done = outcome.joined(outcomes), done + len(batches[index])
            publish(outcome)
            beat()
    return outcome


@stored("learning-curve")
@dataclass(frozen=True, eq=False)
class LearningCurve:
    """One experiment at each of several sample sizes."""

    outcomes: tuple[Outcome, ...]

    @property
    def rows(self) -> Floats:
        return np.array([outcome.experiment.source.rows for outcome in self.outcomes])

    def is_of(self, result: Result) -> bool:
        """Whether it was drawn for this result's data, as they now stand, and for its question and family."""
        experiment, source, settings = self.outcomes[0].experiment, result.fit.source, result.fit.settings
        if any(getattr(experiment.settings, name) != getattr(settings, name) for name in SAME_QUESTION):
            return False
        if isinstance(source, Simulation) or isinstance(experiment.source, Simulation):
            drawn = experiment.source
            return (
                isinstance(source, Simulation) and replace(source, rows=drawn.rows, sample=drawn.sample) == drawn
            )
        table = result.fit.table if isinstance(source, Table) else source.table
        return _same_values(experiment.source.table, population_of(table, settings))

    def risk(self, name: str) -> Floats:
        """The median risk of the recommended model."""
        return np.array([np.median(outcome.at_choice(name, "recommended")) for outcome in self.outcomes])

    def size(self, rule: str, quantile: float = 0.5) -> Floats:
        """The size that a rule chose."""
        chosen = [outcome.sizes[outcome.selected[rule] - 1] for outcome in self.outcomes]
        sizes = [np.quantile(own, quantile, method="nearest") for own in chosen]
        return np.array(sizes)

    def to_dict(self) -> dict[str, Any]:
        risks = {f"{name}_risk": self.risk(name) for name in ("empirical", "cv", "true")}
        sizes = {rule: self.size(rule) for rule in ("recommended", "cv", "srm", "true")}
        return dict(plain({"rows": self.rows, **risks, "size": sizes}))


def _same_values(a: Table, b: Table) -> bool:
    if (a.origin and a.origin.checksum) != (b.origin and b.origin.checksum) or a.names != b.names:
        return False
    return all(
        own is other or (own.labels == other.labels and np.array_equal(own.values, other.values, equal_nan=True))
        for own, other in zip(a.columns, b.columns, strict=True)
    )


def learning_curve(
    source: DataSource,
    settings: Settings,
    repetitions: int = 20,
    progress: Progress = silent,
    earlier: Result | None = None,
) -> LearningCurve:
    """From an eighth of a system's sample size to four times it; for a table, up to 80% of its rows."""
    planned = Experiment.of(source, settings, repetitions, progress=part(progress, 0, 0), earlier=earlier)
    drawn = planned.source
    most = min(int(0.8 * drawn.table.rows) if isinstance(drawn, Subsample) else 4 * drawn.rows, 50_000)
    fewest = min(max(most // 2, 4), max(2 * (settings.folds or 0), 20, most // 32))
    counts = np.unique(np.geomspace(fewest, max(most, fewest), 6).round().astype(int))
    outcomes: list[Outcome] = []
    failure = InputError("There are too few rows for a learning curve.")
    for at, rows in enumerate(counts.tolist()):
        step = part(progress, at / len(counts), (at + 1) / len(counts), f"{rows:,} rows: ")
        try:
            experiment = planned.on_rows(rows)
            if not outcomes or experiment.source.rows > outcomes[-1].experiment.source.rows:
                outcomes.append(run(experiment, step))
        except InputError as error:  # a structure may be too large for the smallest samples
            failure = error
    if len(outcomes) < 2:
        raise failure
    return LearningCurve(tuple(outcomes))
