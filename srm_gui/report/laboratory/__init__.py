"""What is said and drawn for the laboratory's own jobs. All of it is empty when the data do not call for it.

`new_rows` is the table last given: signals of unknowns if `inverse`, else rows to predict, such as a test set.
"""

from collections.abc import Callable
from functools import partial

from srm_gui.errors import InputError
from srm_gui.report.content import Figure, Sheet, Text
from srm_gui.report.laboratory import curve_plots, curves, sentences, spectra, surface
from srm_gui.report.laboratory.amounts import amounts_sheet
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import Table
from srm_gui.study.laboratory.inverse import invertible
from srm_gui.study.laboratory.jobs import job_of
from srm_gui.study.laboratory.regression import regression_of
from srm_gui.study.laboratory.unknowns import read_unknowns, unknowns_among_standards
from srm_gui.study.result import Result

Drawing = Callable[[], Figure | None]
Part = Text | Sheet | Drawing


def title(result: Result) -> str:
    """The job's name, such as “Calibration”, or nothing."""
    return job_of(result.fit)


def takes_unknowns(result: Result) -> bool:
    fit = result.fit
    return invertible(fit) and fit.design != "series" and not isinstance(fit.source, Simulation)


def unknowns(result: Result, k: int, table: Table, level: float = 0.95) -> Table:
    """One row for each sample in a table of signals, with its `estimate`, `low`, `high` and `note`."""
    return read_unknowns(result.fit, result.fit.models.index(k), table, level)


def unknowns_sheet(result: Result, k: int, table: Table) -> Sheet:
    """The same, to be read."""
    return amounts_sheet(result.fit, unknowns(result, k, table))


def summary(result: Result, k: int) -> list[str]:
    """The one or two lines that belong in the verdict."""
    job = job_of(result.fit)
    if job == "Spectra":
        return spectra.summary(result.fit, k - 1)
    regression = regression_of(result.fit, k - 1) if job else None
    if regression is None:
        return []
    return surface.summary(regression) if job == "Surface" else sentences.summary(regression, job)


def figures(result: Result, k: int, new_rows: Table | None = None, inverse: bool = False) -> dict[str, Drawing]:
    """By name. None is drawn until it is asked for."""
    fit, job = result.fit, job_of(result.fit)
    if job == "Spectra":
        return {
            "spectra": partial(spectra.spectra_figure, fit),
            "scores": partial(spectra.scores_figure, fit, k - 1, None if inverse else new_rows),
            "coefficients": partial(spectra.coefficients_figure, fit, k - 1),
        }
    if job == "Surface":
        return {"contours": partial(surface.contours, fit, k - 1)}
    if job or (inverse and takes_unknowns(result)):
        return {"curve": lambda: curve_plots.curve_figure(fit, k - 1, _solved(result, k, new_rows, inverse))}
    return {}


def parts(result: Result, k: int, new_rows: Table | None = None, inverse: bool = False) -> list[Part]:
    """The job's page, from top to bottom."""
    fit, job, drawn = result.fit, job_of(result.fit), figures(result, k, new_rows, inverse)
    if job == "Spectra":
        return [*spectra.sheets(fit, k - 1, None if inverse else new_rows), *drawn.values()]
    regression = regression_of(fit, k - 1) if drawn else None
    if regression is None:
        return []
    if job == "Surface":
        return [*drawn.values(), *surface.sheets(regression)]
    solved = _solved(result, k, new_rows, inverse)
    amounts = [amounts_sheet(fit, solved)] if solved else []
    return [*drawn.values(), *amounts, *curves.sheets(regression, job)]


def _solved(result: Result, k: int, new_rows: Table | None, inverse: bool) -> Table | None:
    """The unknowns that were given, or else those that stand among the standards with no amount."""
    table = new_rows if inverse and new_rows else unknowns_among_standards(result.fit)
    try:
        return unknowns(result, k, table) if table else None
    except InputError:  # they were given for an earlier model, of other columns
        return None
