"""An analysis repeated on fresh samples, and how often its stated probabilities came true (§5.4, §6.2)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.stored import stored
from srm_gui.study.analyse import analyse
from srm_gui.study.analysis.choices import settle
from srm_gui.study.analysis.fitting import prepare
from srm_gui.study.analysis.problem import family_of
from srm_gui.study.analysis.sources import DataSource, settle_source
from srm_gui.study.contest import is_open
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import Table
from srm_gui.study.experiments.paper import PAPER_ROWS
from srm_gui.study.result import LIKELY, Result
from srm_gui.study.result_json import plain
from srm_gui.study.setup.settings import Settings
from srm_gui.theory.minimum import smallest_set
from srm_gui.work import Progress, silent

DELTAS = np.arange(3)
OF_THE_FAMILY = ("family", "basis", "transform", "log_inputs", "spectra", "intercept")  # tell rivals apart

# For each claim: the rule at the centre, the rule whose minimum should lie near it, and who states how likely.
CLAIMS = {
    "scenario_1": ("cv", "true", "theorem"),
    "scenario_2": ("srm", "cv", "scenario_2"),
    "scenario_3": ("srm", "true", None),
    "calibrated": ("cv", "true", "calibrated"),
    "calibrated_srm": ("srm", "true", "calibrated"),
}


@stored("experiment")
@dataclass(frozen=True)
class Experiment:
    source: Simulation | Subsample
    settings: Settings
    repetitions: int = 100
    paper_row: int | None = None

    def __post_init__(self) -> None:
        limits.REPETITIONS.check(self.repetitions, "The experiment")
        if self.repetitions < 1:
            raise InputError(f"An experiment needs at least 1 repetition, not {self.repetitions}.")

    @classmethod
    def of_paper(cls, row: float, repetitions: int = 100, seed: int = 0) -> Experiment:
        if row not in PAPER_ROWS:
            raise InputError(f"The paper's tables have rows 1 to 8, not {row:g}.")
        return cls(*PAPER_ROWS[int(row)].conditions(seed), repetitions, int(row))

    @classmethod
    def of(
        cls,
        source: DataSource,
        settings: Settings,
        repetitions: int,
        rows: int | None = None,
        progress: Progress = silent,
        earlier: Result | None = None,
    ) -> Experiment:
        """On samples of `rows` from a system, or from a table, by default a third of it.

        An open family is the one that the whole table's analysis uses; `earlier` may spare making that again.
        """
        limits.REPETITIONS.check(repetitions, "The experiment")
        settings = replace(settings, srm_only=False, use=None)
        if isinstance(source, Simulation):
            return cls(replace(source, rows=rows or source.rows), settings, repetitions)
        table = source if isinstance(source, Table) else source.table
        settings = _with_family(table, settings, progress, earlier)
        choices = settle(table, settings)
        settings = replace(choices.settings, exclude=(), exclude_reasons=())
        table = population_of(choices.table, choices.settings)
        if isinstance(source, Subsample):
            return cls(replace(source, table=table), settings, repetitions).on_rows(rows or source.rows)
        usual = 2 * table.rows // 3 if settings.cv == "levels" else table.rows // 3
        rows = rows or min(max(usual, 4), 2000)
        return cls(Subsample(table, rows, settings.seed), settings, repetitions).on_rows(rows)

    def on_rows(self, rows: int) -> Experiment:
        """Standards are drawn in whole levels, so their samples may need more rows than were asked for."""
        source = replace(self.source, rows=rows)
        if isinstance(source, Subsample) and self.settings.cv == "levels":
            drawn = settle_source(source, self.settings).table.rows
            source = replace(source, rows=min(drawn, int(0.9 * source.table.rows)))
        return replace(self, source=source)

    def changed(self, source: dict[str, Any], settings: dict[str, Any]) -> Experiment:
        """Under other conditions it is no longer a row of the paper."""
        if not source and not settings:
            return self
        return self.of(replace(self.source, **source), replace(self.settings, **settings), self.repetitions)

    @property
    def name(self) -> str:
        return f"Paper's row {self.paper_row}" if self.paper_row else self.source.name


def _with_family(table: Table, settings: Settings, progress: Progress, earlier: Result | None) -> Settings:
    """Repetitions can be set side by side only if they all walk one family's structure."""
    if settings.family:
        return settings
    if is_open(table, settings):
        settled = analyse(table, settings, progress, earlier).fit.settings
    else:
        settled = prepare(table, settings)[0].settings
    return replace(settings, use_family=None, **{name: getattr(settled, name) for name in OF_THE_FAMILY})


def population_of(table: Table, settled: Settings) -> Table:
    """The columns that have a role, without the rows that the analyst excluded."""
    roles = {settled.target, settled.group, settled.time, settled.weights, *(settled.inputs or ())}
    columns = tuple(column for column in table.columns if column.name in roles)
    if not settled.exclude:
        return replace(table, columns=columns)
    kept = ~np.isin(np.arange(1, table.rows + 1), settled.exclude)
    columns = tuple(replace(column, values=column.values[kept]) for column in columns)
    return Table(f"{table.name} less its excluded rows", columns)


@dataclass(frozen=True)
class Score:
    """For Δ = 0, 1, 2."""

    stated: Floats | None  # the mean over repetitions
    observed: Floats
    error: Floats  # the standard error of `observed`


@stored("outcome")
@dataclass(frozen=True, eq=False)
class Outcome:
    """The finished repetitions, one to a row. Positions count from 1."""

    experiment: Experiment  # with its open settings fixed by the first sample
    sizes: Floats
    numbers: Indices  # the sample that each repetition drew
    risks: dict[str, Floats]  # empirical, cv, bound and true
    selected: dict[str, Indices]
    p_best: dict[str, Floats]

    @classmethod
    def of(cls, experiment: Experiment, number: int, result: Result) -> Outcome:
        fit, one = result.fit, result.conclusions.one
        assert one is not None and fit.true_risk is not None
        risks = {"empirical": fit.empirical_risk, "cv": one.cv_risk, "true": fit.true_risk}
        return cls(
            experiment,
            fit.sizes,
            np.array([number]),
            {name: risk[None] for name, risk in (risks | {"bound": result.conclusions.curves["srm"]}).items()},
            {rule: np.array([k]) for rule, k in result.selected.items()},
            {method: p[None] for method, p in result.p_best.items() if p is not None},
        )

    def joined(self, others: Sequence[Outcome]) -> Outcome:
        parts = [self, *others]
        numbers = np.concatenate([part.numbers for part in parts])
        order = np.argsort(numbers)

        def stack(name: str) -> dict[str, Any]:
            tables = [getattr(part, name) for part in parts]
            shared = [key for key in tables[0] if all(key in table for table in tables)]
            return {key: np.concatenate([table[key] for table in tables])[order] for key in shared}

        return Outcome(self.experiment, self.sizes, numbers[order], *map(stack, ("risks", "selected", "p_best")))

    def __len__(self) -> int:
        return len(self.numbers)

    def claims(self, claim: str) -> tuple[Floats | None, Floats]:
        """Repetitions × Δ: the stated probabilities, and whether the event happened."""
        centre, other, method = CLAIMS[claim]
        distance = np.abs(np.arange(1, len(self.sizes) + 1) - self.selected[centre][:, None])
        happened = np.abs(self.selected[other] - self.selected[centre])[:, None] <= DELTAS
        if method is None or method not in self.p_best:
            return None, happened
        return np.einsum("rk,rkd->rd", self.p_best[method], distance[:, :, None] <= DELTAS), happened

    def score(self, claim: str) -> Score:
        stated, happened = self.claims(claim)
        observed = happened.mean(axis=0)
        error = np.sqrt(observed * (1 - observed) / len(self))
        return Score(None if stated is None else stated.mean(axis=0), observed, error)

    def reliability(self, claim: str, bins: int = 10) -> tuple[Floats, Floats, Floats]:
        """For each band of stated probability that occurred: its mean, the observed frequency, the count."""
        stated, happened = self.claims(claim)
        assert stated is not None
        band = np.minimum(stated.ravel() * bins, bins - 1).astype(int)
        counts = np.bincount(band)
        means = [
            np.bincount(band, values.ravel())[counts > 0] / counts[counts > 0] for values in (stated, happened)
        ]
        return means[0], means[1], counts[counts > 0]

    def at_choice(self, risk: str, rule: str) -> Floats:
        return np.asarray(self.risks[risk][np.arange(len(self)), self.selected[rule] - 1])

    def excess(self, rule: str) -> Floats:
        """How much more true risk the rule's choice had than the best position, as a share of the best."""
        floor = 1e-12 * self.risks["true"].max(axis=1) + 1e-300
        return np.asarray((self.at_choice("true", rule) + floor) / (self.at_choice("true", "true") + floor) - 1)

    @property
    def coverage(self) -> float:
        """How often the calibrated 90% set held the best position."""
        pairs = zip(self.p_best["calibrated"], self.selected["true"], strict=True)
        return float(np.mean([best - 1 in smallest_set(chances, LIKELY) for chances, best in pairs]))

    @property
    def bound_held(self) -> float:
        """How often the guarantee (63) held at SRM's choice."""
        return float(np.mean(self.at_choice("true", "srm") <= self.at_choice("bound", "srm")))

    def to_dict(self) -> dict[str, Any]:
        """What `srm experiment --json` prints."""
        scores = {claim: vars(self.score(claim)).copy() for claim in CLAIMS}
        if row := PAPER_ROWS.get(self.experiment.paper_row or 0):
            for at, claim in enumerate(("scenario_1", "scenario_2")):
                scores[claim]["published"] = {"stated": row.stated[at], "observed": row.observed[at]}
        settings = self.experiment.settings
        content = {
            "repetitions": len(self),
            "rows": self.experiment.source.rows,
            "family": family_of(settings).name,
            "cv": settings.cv if isinstance(settings.cv, str) else "given",
            "loss": settings.loss,
            "weights": settings.weights or "none",
            "sizes": self.sizes,
            **scores,
            "coverage": self.coverage,
            "bound_held": self.bound_held,
            "selected": self.selected,
            "excess_risk": {rule: self.excess(rule).mean() for rule in self.selected},
        }
        return dict(plain(content))
