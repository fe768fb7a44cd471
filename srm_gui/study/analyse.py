"""From a source and settings to a result: by a contest, by the named family, or from earlier fits."""

from collections.abc import Callable
from dataclasses import replace

from srm_gui.study.analysis.fit import Fit
from srm_gui.study.analysis.fitting import fit_structure
from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.contest import Contest, hold, is_open
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import Settings
from srm_gui.work import Progress, silent


def same_fit(result: Result, source: DataSource, settings: Settings) -> bool:
    """Whether its models answer these settings, so that only the conclusions need be drawn again."""
    same = result.fit.source == source and result.settings.for_fitting() == settings.for_fitting()
    return same and not result.provisional and (result.contest is None or is_open(source, settings))


def fit_all(
    source: DataSource, settings: Settings, progress: Progress, publish: Callable[[Contest], None]
) -> Fit | Contest:
    if is_open(source, settings):
        return hold(source, settings, progress, publish)
    return fit_structure(source, settings, progress)


def analyse(
    source: DataSource,
    settings: Settings,
    progress: Progress = silent,
    earlier: Result | None = None,
    publish: Callable[[Result], None] | None = None,
) -> Result:
    """The one analysis behind the window, the command line and Python. It refits only if it must.

    `publish` is given a provisional result each time that a family finishes and others are still to come.
    """

    def provisional(contest: Contest) -> None:
        if publish:
            publish(Result.of(replace(settings, use=None, use_family=None), contest))

    if earlier is not None and same_fit(earlier, source, settings):
        return Result.of(settings, earlier.contest or earlier.fit)
    return Result.of(settings, fit_all(source, settings, progress, provisional))
