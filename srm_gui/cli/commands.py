"""What each command does. Each returns the text to print, and its docstring is its help."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from srm_gui.cli import inputs
from srm_gui.cli.outputs import Outputs, check_name
from srm_gui.errors import InputError
from srm_gui.files import projects, spreadsheets, writing
from srm_gui.files.reading import describe, read
from srm_gui.report import answer, data_sheets, document, export, laboratory, predictions, sheets, trials
from srm_gui.report.content import Sheet, Text
from srm_gui.report.plain import plain_text, printable
from srm_gui.study import comparison
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import ReadOptions, Table
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.experiment import Experiment
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.project import Project
from srm_gui.study.setup.options import Option
from srm_gui.study.setup.settings import Settings
from srm_gui.study.setup.value_types import Numbers
from srm_gui.work import Progress, part

Said = list[Text | Sheet]


def analyze(arguments: Namespace, progress: Progress) -> str:
    """Choose a model and its complexity, and say how sure the choice is."""
    if arguments.inverse and not arguments.predict:
        raise InputError("--inverse needs the table of signals: give it with --predict.")
    outputs, project = _open(arguments, progress)
    project = inputs.analysed(project, progress)
    predicted: Said = []
    if arguments.predict:
        project = inputs.with_new_rows(project, arguments.predict, ReadOptions(), arguments.inverse, progress)
        predicted = _predictions_said(project)
    outputs.write(project, "risks")
    result = project.result
    assert result is not None
    if arguments.json:
        return _json(result.to_dict())
    around = sheets.neighbourhoods(result, "cv" if result.conclusions.one else "srm")
    said: Said = [Text(f"{document.own_title(result)}, on {result.fit.rows:,} rows.")]
    if result.fit.target_guessed and result.settings.target is None:
        said.append(Text("The target is a guess. Name the column to predict with --target.", "warning"))
    said += [Text("", "heading"), *answer.answer(result), *answer.theorems(result)]
    if len(result.rivals) > 1:
        said.append(sheets.families(result))
    said += [sheets.positions(result), replace(around, rows=around.rows[:4])]
    job = laboratory.parts(result, result.used, project.new_rows, project.inverse)
    for sheet in (*job, *predicted):
        if isinstance(sheet, Sheet) and sheet.rows:
            said += [Text(sheet.title, "heading"), document.shortened(sheet)]
    notes = [note for note in result.notes if note not in result.fit.warnings]  # those are in the verdict
    return plain_text([*said, Text("", "heading"), *_bullets(notes)])


def compare(arguments: Namespace, progress: Progress) -> str:
    """Try every suitable family on the same splits, and rank them."""
    outputs, project = _open(arguments, progress)
    runs, skipped = comparison.compare(project.source, project.settings, progress)
    outputs.write(replace(project.keeping(runs), settings=runs[0].settings, result=runs[0]), "comparison")
    if arguments.json:
        return _json({"runs": [run.to_dict() for run in runs], "notes": skipped})
    return plain_text([sheets.comparison(runs), *_bullets(skipped)])


def experiment(arguments: Namespace, progress: Progress) -> str:
    """Repeat an analysis on fresh samples, and see how often its probabilities come true."""
    if arguments.paper_row is None:
        outputs, project = _open(arguments, progress)
        source, earlier = project.source, project.result
        planned = [Experiment.of(source, project.settings, arguments.repetitions, None, progress, earlier)]
    else:
        if arguments.file:
            raise InputError("Give either a table or --paper-row, not both.")
        outputs = Outputs(arguments, None, progress)
        settings, system = inputs.given(arguments, Settings), inputs.given(arguments, Simulation)
        seed, rows = settings.pop("seed", 0), Option("--paper-row", Numbers(), "", ()).clean(arguments.paper_row)
        planned = [Experiment.of_paper(row, arguments.repetitions, seed).changed(system, settings) for row in rows]
        project = Project(planned[0].source.redrawn(1), planned[0].settings)
    steps = (part(progress, at / len(planned), (at + 1) / len(planned)) for at in range(len(planned)))
    outcomes = tuple(map(bench.run, planned, steps, strict=True))
    outputs.write(replace(project, outcomes=project.outcomes + outcomes), "experiment")
    if arguments.json:
        return _json(outcomes[0].to_dict() if len(outcomes) == 1 else [outcome.to_dict() for outcome in outcomes])
    said: Said = []
    for outcome in outcomes:
        said += [Text(trials.conditions(outcome), "heading"), trials.scores(outcome), trials.costs(outcome)]
    return plain_text(said)


def curve(arguments: Namespace, progress: Progress) -> str:
    """Show how risk and the chosen complexity move with the sample size."""
    outputs, project = _open(arguments, progress)
    found = bench.learning_curve(project.source, project.settings, arguments.repetitions, progress, project.result)
    outputs.write(replace(project, curve=found), "learning")
    return _json(found.to_dict()) if arguments.json else plain_text([trials.learning(found)])


def inspect(arguments: Namespace, progress: Progress) -> str:
    """Show how a file is read."""
    table = read(arguments.file, inputs.read_options(arguments), progress).table
    if arguments.json:
        return _json(describe(table))
    heading = Text(f"{table.name}: {table.rows:,} rows, {len(table.columns):,} columns.")
    return plain_text([heading, data_sheets.columns(table), *_bullets(table.notes)])


def predict(arguments: Namespace, progress: Progress) -> str:
    """Give each row of a table a saved model's prediction and its interval, or each signal its amount."""
    for path in arguments.output:
        check_name(path, export.TABLES)
    outputs = Outputs(arguments, arguments.project, progress)
    stored = outputs.stored or projects.load(arguments.project, progress)
    if stored.result is None:
        raise InputError(f"{arguments.project.name} holds no fitted model. Run its analysis, and save it again.")
    settings = inputs.given(arguments, Settings)
    if arguments.k is not None:
        settings["use"] = arguments.k
    project = inputs.analysed(inputs.as_analysed(stored, settings), progress)
    reading = inputs.read_options(arguments)
    project = inputs.with_new_rows(project, arguments.file, reading, arguments.inverse, progress)
    table = _predicted(project)
    for path in arguments.output:
        content = spreadsheets.table_file(table, export.suffix_of(path, export.TABLES))
        writing.write(path, content, projects.protected(project, arguments.project))
    outputs.write(project, "curve" if arguments.inverse else "predictions")
    remarks = [f"srm: {printable(note)}" for note in table.notes]
    if stored.result.fit.held_out is None and not arguments.inverse:
        remarks.append("srm: A result of release 1.0 gives no intervals. Open the project, and press Run.")
    scores = _scores(project)
    if not arguments.output and scores:  # the standard output is the table's
        remarks.append(plain_text([scores]))
    for remark in remarks:
        print(remark, file=sys.stderr)
    if arguments.output:
        return plain_text([scores] if scores else [])
    return spreadsheets.delimited(spreadsheets.table_rows(table))


def plan(arguments: Namespace, progress: Progress) -> str:
    """Say how exact the theorems' normal approximation is, and how many rows a wanted error needs."""
    wanted = Plan(**inputs.given(arguments, Plan))
    return _json(wanted.to_dict()) if arguments.json else plain_text([Text(trials.advice(wanted))])


def _open(arguments: Namespace, progress: Progress) -> tuple[Outputs, Project]:
    outputs = Outputs(arguments, arguments.file, progress)
    return outputs, inputs.project_of(arguments, outputs.stored, progress)


def _predicted(project: Project) -> Table:
    result, table = project.result, project.new_rows
    assert result is not None and table is not None
    return (laboratory.unknowns if project.inverse else predictions.predictions)(result, result.used, table)


def _scores(project: Project) -> Sheet | None:
    result, table = project.result, project.new_rows
    assert result is not None and table is not None
    return None if project.inverse else predictions.scores(result, result.used, table)


def _predictions_said(project: Project) -> Said:
    result, table = project.result, project.new_rows
    assert result is not None and table is not None
    if project.inverse:
        _predicted(project)  # names the cause if it cannot be done; the job's own sheets hold the amounts
        return []
    return list(filter(None, [_scores(project), predictions.listed(result, result.used, table)]))


def _bullets(sentences: Sequence[str]) -> list[Text]:
    return [Text(sentence, "bullet") for sentence in sentences]


def _json(content: Any) -> str:
    return json.dumps(content, allow_nan=False)
