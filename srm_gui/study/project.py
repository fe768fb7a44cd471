"""All of a user's work, as one frozen value: so undo is a stack of these, and saving is writing one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from srm_gui.stored import stored
from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.table import Origin, Table
from srm_gui.study.experiments.bench import LearningCurve
from srm_gui.study.experiments.experiment import Outcome
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.result import Result
from srm_gui.study.setup.options import Checked, option
from srm_gui.study.setup.settings import Settings
from srm_gui.study.setup.value_types import Names, ValueType


@stored("caption")
@dataclass(frozen=True)
class Caption:
    """The user's own words for a figure. Empty ones leave the figure's own."""

    title: str = option("", "Title", ValueType(), "Above the figure.")
    x: str = option("", "X label", ValueType(), "Under the horizontal axis.")
    y: str = option("", "Y label", ValueType(), "Beside the vertical axis.")


@stored("report-options")
@dataclass(frozen=True)
class ReportOptions(Checked):
    title: str = option("", "Title", ValueType(), "The report's title. By default it names the target.")
    analyst: str = option("", "Analyst", ValueType(), "Who made the analysis.")
    notes: str = option("", "Notes", ValueType(), "Your own words, for the first page.")
    sections: tuple[str, ...] | None = option(
        None, "Sections", Names(), "The sections that follow the first page.", "All"
    )


@stored("project")
@dataclass(frozen=True, eq=False)
class Project:
    source: DataSource
    settings: Settings
    result: Result | None = None  # the last good one, which may be out of date
    runs: tuple[Result, ...] = ()  # kept for comparison
    outcomes: tuple[Outcome, ...] = ()
    curve: LearningCurve | None = None
    plan: Plan | None = None
    captions: dict[str, Caption] = field(default_factory=dict)
    run_names: tuple[tuple[Result, str], ...] = ()  # for the kept runs that the user has named
    report: ReportOptions = field(default_factory=ReportOptions)
    new_rows: Table | None = None  # the table last predicted for, or the signals of unknowns
    inverse: bool = False  # whether `new_rows` holds signals, whose amounts are wanted

    def name_of(self, run: Result) -> str:
        """The user's name for a kept run, or an empty one."""
        return next((name for named, name in self.run_names if named is run), "")

    @property
    def current(self) -> bool:
        """Whether the result is final, and answers the data and settings as they now stand."""
        if self.result is None or self.result.provisional:
            return False
        return self.result.fit.source == self.source and self.result.settings == self.settings

    @property
    def current_curve(self) -> LearningCurve | None:
        """The learning curve, unless it is of another table, target or structure than the result."""
        return self.curve if self.curve and self.result and self.curve.is_of(self.result) else None

    def keeping(self, results: Sequence[Result]) -> Project:
        """With these runs kept, each in the place and under the name of an earlier one of the same analysis."""
        runs, names = list(self.runs), dict(self.run_names)
        for result in results:
            for old in [run for run in runs if _same_analysis(run, result)]:
                runs.remove(old)
                if old in names:
                    names[result] = names.pop(old)
            runs.append(result)
        return replace(self, runs=tuple(runs), run_names=tuple(names.items()))

    @property
    def origins(self) -> list[Origin]:
        """The tables on disk, which nothing may overwrite."""
        results = filter(None, (self.result, *self.runs))
        outcomes = (*self.outcomes, *(self.curve.outcomes if self.curve else ()))
        sources = [self.source, *(r.fit.source for r in results), *(o.experiment.source for o in outcomes)]
        if self.new_rows:
            sources.append(self.new_rows)
        return [origin for source in sources if (origin := origin_of(source))]


def _same_analysis(one: Result, other: Result) -> bool:
    return (
        one.fit.source == other.fit.source and one.fit.settings.for_fitting() == other.fit.settings.for_fitting()
    )


def origin_of(source: DataSource) -> Origin | None:
    table = source.table if isinstance(source, Subsample) else source
    return table.origin if isinstance(table, Table) else None
