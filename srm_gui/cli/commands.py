"""What each command does. Each returns the text to print, and its docstring is its help."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from srm_gui.errors import InputError
from srm_gui.files import projects, spreadsheets, writing
from srm_gui.files.new_rows import choices_for
from srm_gui.files.reading import describe, read
from srm_gui.report import document, export, sheets, trials
from srm_gui.report.content import Sheet, Size, Text
from srm_gui.report.plain import plain_text, printable
from srm_gui.study import comparison, edits
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import Kind, ReadOptions, Table
from srm_gui.study.experiments import bench
from srm_gui.study.experiments.experiment import Experiment
from srm_gui.study.experiments.plan import Plan
from srm_gui.study.project import Project
from srm_gui.study.result import Result, analyse
from srm_gui.study.setup.options import Numbers, Option, options
from srm_gui.study.setup.settings import Settings
from srm_gui.work import Progress, part


def analyze(arguments: Namespace, progress: Progress) -> str:
    """Choose a model's complexity, and say how sure the choice is."""
    project = _analysed(_open(arguments, progress), progress)
    _write(project, arguments, "risks")
    result = project.result
    assert result is not None
    around = sheets.neighbourhoods(result, "cv" if result.conclusions.one else "srm")
    said: list[Text | Sheet] = [*document.answer(result), *document.theorems(result), sheets.positions(result)]
    said += [
        replace(around, rows=around.rows[:4]),
        Text("", "heading"),
        *(Text(n, "bullet") for n in result.notes),
    ]
    return _either(arguments, result.to_dict, said)


def compare(arguments: Namespace, progress: Progress) -> str:
    """Try every suitable family on the same splits, and rank them."""
    project = _open(arguments, progress)
    runs, skipped = comparison.compare(project.source, project.settings, progress)
    _write(replace(project, settings=runs[0].settings, result=runs[0], runs=tuple(runs)), arguments, "comparison")
    said: list[Text | Sheet] = [sheets.comparison(runs), *(Text(note, "bullet") for note in skipped)]
    return _either(arguments, lambda: {"runs": [run.to_dict() for run in runs], "notes": skipped}, said)


def experiment(arguments: Namespace, progress: Progress) -> str:
    """Repeat an analysis on fresh samples, and see how often its probabilities come true."""
    if arguments.paper_row is None:
        project = _open(arguments, progress)
        planned = [Experiment.of(project.source, project.settings, arguments.repetitions)]
    else:
        if arguments.file:
            raise InputError("Give either a table or --paper-row, not both.")
        _check_outputs(arguments)
        settings, system = _given(arguments, Settings), _given(arguments, Simulation)
        seed, rows = settings.pop("seed", 0), Option("--paper-row", Numbers(), "", ()).clean(arguments.paper_row)
        planned = [Experiment.of_paper(row, arguments.repetitions, seed).changed(system, settings) for row in rows]
        project = Project(planned[0].source.redrawn(1), planned[0].settings)
    steps = (part(progress, at / len(planned), (at + 1) / len(planned)) for at in range(len(planned)))
    outcomes = tuple(map(bench.run, planned, steps))
    _write(replace(project, outcomes=project.outcomes + outcomes), arguments, "experiment")
    said = [
        b for o in outcomes for b in (Text(trials.conditions(o), "heading"), trials.scores(o), trials.costs(o))
    ]
    return _either(
        arguments, outcomes[0].to_dict if len(outcomes) == 1 else lambda: [o.to_dict() for o in outcomes], said
    )


def curve(arguments: Namespace, progress: Progress) -> str:
    """Show how risk and the chosen complexity move with the sample size."""
    project = _open(arguments, progress)
    found = bench.learning_curve(project.source, project.settings, arguments.repetitions, progress)
    _write(replace(project, curve=found), arguments, "learning")
    return _either(arguments, found.to_dict, [trials.learning(found)])


def inspect(arguments: Namespace, progress: Progress) -> str:
    """Show how a file is read."""
    table = _read(arguments, progress)
    said: list[Text | Sheet] = [
        Text(f"{table.name}: {table.rows:,} rows, {len(table.columns):,} columns."),
        sheets.columns(table),
    ]
    return _either(arguments, lambda: describe(table), [*said, *(Text(note, "bullet") for note in table.notes)])


def predict(arguments: Namespace, progress: Progress) -> str:
    """Print a table as CSV, with a saved model's prediction for each row."""
    result = projects.load(arguments.project, progress).result
    if result is None:
        raise InputError(f"{arguments.project.name} holds no fitted model. Run its analysis, and save it again.")
    k = result.recommended if arguments.k is None else arguments.k
    table = sheets.predictions(result, k, _read(arguments, progress, result))
    for note in table.notes:
        print(f"srm: {printable(note)}", file=sys.stderr)
    return spreadsheets.delimited(spreadsheets.table_rows(table))


def plan(arguments: Namespace, progress: Progress) -> str:
    """Say how exact the theorems' normal approximation is, and how many rows a wanted error needs."""
    wanted = Plan(**_given(arguments, Plan))
    return _either(arguments, wanted.to_dict, [Text(trials.advice(wanted))])


def _either(arguments: Namespace, content: Any, said: Sequence[Text | Sheet]) -> str:
    return json.dumps(content(), allow_nan=False) if arguments.json else plain_text(said)


def _given(arguments: Namespace, record: type) -> dict[str, Any]:
    values = {name: getattr(arguments, f"{record.__name__}.{name}") for name in options(record)}
    return {name: options(record)[name].clean(value) for name, value in values.items() if value is not None}


def _read(arguments: Namespace, progress: Progress, model: Result | None = None) -> Table:
    kinds = tuple((name, kind) for name, _, kind in (text.rpartition("=") for text in arguments.kind))
    if any(kind not in get_args(Kind) for _, kind in kinds):
        raise InputError(f"--kind takes NAME=KIND, where KIND is one of {', '.join(get_args(Kind))}.")
    choices = ReadOptions(**_given(arguments, ReadOptions), kinds=kinds)
    if model:
        choices = choices_for(model, arguments.file, choices, progress)
    return read(arguments.file, choices, progress).table


def _open(arguments: Namespace, progress: Progress) -> Project:
    _check_outputs(arguments)
    settings, system = _given(arguments, Settings), _given(arguments, Simulation)
    if arguments.file is None:
        if "system" not in system:
            raise InputError("Name a table or a project, or give --simulate a system.")
        return Project(Simulation(**system), Settings(**settings))
    if system.keys() - ({"rows", "sample", "seed"} if "rows" in system else set()):
        raise InputError("Give either a file or a simulated system, not both.")
    if projects.is_project(arguments.file):
        project = projects.load(arguments.file, progress)
        if project.result and not settings:  # the stored result, even if later edits had not been run
            return replace(project, source=project.result.fit.source, settings=project.result.settings)
        changed = edits.without_stale_choices(project.settings, replace(project.settings, **settings), settings)
        return replace(project, settings=changed)
    table = _read(arguments, progress)
    if (whole := getattr(arguments, "Settings.inputs")) in table.names:  # one name, with a comma in it
        settings["inputs"] = (whole,)
    chosen = Settings(**settings)
    if system:
        system.setdefault("seed", chosen.seed)
        return Project(Subsample(table, **system, group=chosen.group, time=chosen.time), chosen)
    return Project(table, chosen)


def _analysed(project: Project, progress: Progress) -> Project:
    if project.current:
        return project
    return replace(project, result=analyse(project.source, project.settings, progress, project.result))


def _check_outputs(arguments: Namespace) -> None:
    """Before the work, so that none is wasted on a mistyped name."""
    Size(**_given(arguments, Size))
    for paths, formats in (
        (arguments.report, export.REPORTS),
        (arguments.plot, export.FIGURES),
        (arguments.tables, export.TABLES),
        (filter(None, [arguments.save]), {projects.SUFFIX: ""}),
    ):
        for path in paths:
            export.suffix_of(path, formats)
            if not path.parent.is_dir():
                raise InputError(f"Could not write {path}: there is no folder {path.parent}.")


def _write(project: Project, arguments: Namespace, usual_figure: str) -> None:
    if arguments.report or arguments.plot or arguments.tables or arguments.save:
        project = _analysed(project, lambda *_: None)
    sources = projects.protected(project, arguments.file)
    if arguments.save:
        projects.save(project, arguments.save)
    blocks = document.report(project) if arguments.report else []
    for path in arguments.report:
        writing.write(path, export.report_bytes(blocks, export.suffix_of(path, export.REPORTS)), sources)
    for path in arguments.plot:
        name, known = arguments.figure or usual_figure, document.figures(project)
        if not (figure := known[name]() if name in known else None):
            raise InputError(f"There is no figure “{name}” here. Try {', '.join(n for n in known if n != name)}.")
        figure, size = figure.captioned(project.captions.get(figure.signature)), Size(**_given(arguments, Size))
        writing.write(path, export.figure_bytes(figure, export.suffix_of(path, export.FIGURES), size), sources)
    for path in arguments.tables:
        assert project.result is not None
        suffix = export.suffix_of(path, export.TABLES)
        tables = document.report(project, whole=True) if suffix == ".xlsx" else [sheets.positions(project.result)]
        writing.write(path, export.table_bytes(tables, suffix), sources)
