"""The one description of a report, from which every format is made."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from srm_gui.errors import InputError
from srm_gui.report import data_sheets, laboratory, methods, model_sheets, predictions, sheets, trials
from srm_gui.report.answer import answer, theorems
from srm_gui.report.catalogue import figures
from srm_gui.report.command import commands
from srm_gui.report.content import Block, Figure, Sheet, Text
from srm_gui.report.phrases import inputs_of, is_constant, subject
from srm_gui.report.plots import bench
from srm_gui.study.project import Project
from srm_gui.study.result import Result

Part = Text | Sheet | Figure | Callable[[], Figure | None] | None  # a figure is drawn only if it is wanted
LONGEST = {
    "Formula": 40,
    "Columns": 40,
    "New rows": 60,
    "Unknowns": 2_000,
}  # rows of a sheet in a report; else 120

SECTIONS = {
    "model": "The model",
    "diagnostics": "How it errs, and which inputs matter",
    "predictions": "Predictions",
    "certainty": "How sure the choice is",
    "data": "The data",
    "runs": "Kept runs",
    "experiments": "Experiments",
    "methods": "Methods",
    "appendix": "Appendix: the theorems' working",
}


def report(project: Project, *, whole: bool = False) -> list[Block]:
    """`whole` keeps every section and every row of long tables, and leaves out the figures: for a workbook."""
    if project.result is None or project.result.provisional:
        raise InputError("There is no finished result to report yet. Run the analysis first.")
    wanted = SECTIONS if whole or project.report.sections is None else project.report.sections
    if unknown := [name for name in wanted if name not in SECTIONS]:
        raise InputError(f"A report has no section “{unknown[0]}”. The sections are {', '.join(SECTIONS)}.")
    writer = _Writer(project, project.result, whole)
    blocks = writer.blocks(writer.first_page())
    for name, title in SECTIONS.items():
        if name in wanted and (own := writer.blocks(getattr(writer, name)())):
            blocks += [Text(title, "heading"), *own]
    return blocks


def own_title(result: Result) -> str:
    target, job = result.fit.settings.target, laboratory.title(result)
    if job in ("Calibration", "Assay"):
        return f"Calibration of {target} against {inputs_of(result.fit)}"
    titles = {"Surface": f"Response surface of {target}", "Kinetics": f"Kinetics of {target}"}
    return titles.get(job, f"Predicting {subject(result)}")


def shortened(sheet: Sheet) -> Sheet:
    most = 6 if sheet.fields[0] is sheets.DELTA else LONGEST.get(sheet.title, 120)
    if len(sheet.rows) <= most + 2:
        return sheet
    note = f"{sheet.note} The first {most} of {len(sheet.rows):,} rows; the workbook of tables has all.".strip()
    return replace(sheet, rows=sheet.rows[:most], note=note)


class _Writer:
    """A method for each of SECTIONS."""

    def __init__(self, project: Project, result: Result, whole: bool) -> None:
        self.project, self.result, self.whole = project, result, whole
        self.fit, self.k, self.drawn = result.fit, result.used, figures(project)
        # A job's one figure takes the place of the model's.
        self.opening = next((name for name in ("curve", "contours") if name in self.drawn), "model")

    def blocks(self, parts: Iterator[Part]) -> list[Block]:
        found: list[Block] = []
        for part in parts:
            if callable(part):
                part = None if self.whole else part()
            if isinstance(part, Figure):
                if not self.whole:
                    found.append(part.captioned(self.project.captions.get(part.signature)))
            elif isinstance(part, Sheet):
                if part.rows:
                    found.append(part if self.whole else shortened(part))
            elif part:
                found.append(part)
        return found

    def first_page(self) -> Iterator[Part]:
        options, today = self.project.report, datetime.date.today()
        yield Text(options.title or own_title(self.result), "title")
        source = f"{self.fit.table.name}, {self.fit.rows:,} rows"
        yield Text(" · ".join(filter(None, [f"{today.day} {today:%B %Y}", options.analyst, source])), "note")
        yield from (Text(line) for line in options.notes.splitlines() if line.strip())
        yield from answer(self.result)
        yield lambda: _flatter(self.drawn[self.opening](), 0.42)
        yield lambda: _flatter(self.drawn["risks"](), 0.6)
        yield Text("", "break")

    def model(self) -> Iterator[Part]:
        job = laboratory.parts(self.result, self.k, self.project.new_rows, self.project.inverse)
        yield from (part for part in job if self.opening == "model" or not callable(part))
        # A job's own sheets may hold the formula, with its standard errors.
        told = any(isinstance(part, Sheet) and part.title in ("Coefficients", "Parameters") for part in job)
        if self.whole or not (told or self.fit.wavelengths is not None):
            yield model_sheets.coefficients(self.result, self.k)
        if len(self.fit.models.encoding.inputs) > 1 and self.fit.wavelengths is None:
            yield None if is_constant(self.result, self.k) else self.drawn["effects"]
        yield None if self.fit.wavelengths is not None else self.drawn["path"]

    def diagnostics(self) -> Iterator[Part]:
        result, k, classes = self.result, self.k, len(self.fit.models.target.levels)
        if classes:
            yield model_sheets.confusion(result, k) if classes <= 6 or self.whole else self.drawn["residuals"]
            if classes == 2:
                yield model_sheets.at_threshold(result, k)
                usual = float(f"{np.mean(self.fit.targets == self.fit.positive):.2g}")
                if result.settings.threshold == 0.5 and usual < 0.2:  # half may find no rare row at all
                    yield model_sheets.at_threshold(result, k, usual)
            yield from (self.drawn["roc"], self.drawn["probabilities"])
        else:
            yield self.drawn["residuals"]
        yield self.drawn["importance"]
        if self.whole:
            yield from (model_sheets.importance(result, k), model_sheets.rows(result, k))

    def predictions(self) -> Iterator[Part]:
        if (table := self.project.new_rows) is None or self.project.inverse:
            return
        try:
            listed = predictions.listed(self.result, self.k, table, whole=self.whole)
        except InputError as error:  # the model has changed since
            yield Text(f"{table.name} cannot be predicted by this model. {error}", "warning")
            return
        yield from (predictions.scores(self.result, self.k, table), self.drawn["predictions"])
        yield replace(listed, title=listed.title if self.whole else "New rows")

    def certainty(self) -> Iterator[Part]:
        result = self.result
        if len(result.rivals) > 1 and result.contest:
            yield from (self.drawn["families"], sheets.families(result))
            yield from (Text(sentence, "note") for sentence in result.contest.skipped)
        yield from (sheets.positions(result), *theorems(result))
        yield from (sheets.neighbourhoods(result) if result.conclusions.one else None, sheets.rules(result))

    def data(self) -> Iterator[Part]:
        fit, settings = self.fit, self.fit.settings
        yield Text(f"{fit.rows:,} of the {fit.table.rows:,} rows of {fit.table.name} were used.")
        yield from (Text(note, "bullet") for note in fit.data_notes)
        yield data_sheets.exclusions(self.result)
        inputs, note = np.array(settings.inputs or ()), ""
        if fit.wavelengths is not None:
            inputs, note = inputs[np.isnan(fit.wavelengths)], f"The inputs are {inputs_of(fit, 8)}."
        roles = [settings.target, *inputs.tolist(), settings.group, settings.time]
        yield replace(data_sheets.columns(fit.table, list(filter(None, roles)), fit.used), note=note)

    def runs(self) -> Iterator[Part]:
        if self.project.runs:
            yield from (sheets.comparison(self.project.runs, self.project.name_of), self.drawn["comparison"])

    def experiments(self) -> Iterator[Part]:
        for outcome in self.project.outcomes:
            yield from (Text(trials.conditions(outcome) + "."), trials.scores(outcome))
            yield from (partial(draw, outcome) for draw in bench.EXPERIMENT_FIGURES.values())
            yield from (trials.costs(outcome), trials.repetitions(outcome) if self.whole else None)
        if curve := self.project.current_curve:
            yield from (self.drawn["learning"], trials.learning(curve))

    def methods(self) -> Iterator[Part]:
        yield from (Text(methods.paragraph(self.result)), Text(methods.outcome(self.result)))
        yield from (Text(reference, "note") for reference in methods.REFERENCES)
        for shell, line in commands(self.result).items():
            yield from (Text(f"To reproduce this, in the folder of the table, with {shell}:"), Text(line, "code"))
        yield methods.provenance(self.result)

    def appendix(self) -> Iterator[Part]:
        yield from (Text(note, "bullet") for note in (*self.fit.method_notes, *self.result.conclusions.notes))
        yield from (sheets.neighbourhoods(self.result, "srm"), sheets.constants(self.result))


def _flatter(figure: Figure | None, shape: float) -> Figure | None:
    return figure and replace(figure, shape=min(figure.shape, shape))
