"""From the command line's words to a project."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from srm_gui.errors import InputError
from srm_gui.files import projects
from srm_gui.files.new_rows import choices_for
from srm_gui.files.reading import read
from srm_gui.study import edits
from srm_gui.study.analyse import analyse
from srm_gui.study.data.population import Subsample
from srm_gui.study.data.systems import Simulation
from srm_gui.study.data.table import Kind, ReadOptions, Table
from srm_gui.study.project import Project
from srm_gui.study.setup.options import options
from srm_gui.study.setup.settings import CONCLUDING, Settings
from srm_gui.work import Progress


def given(arguments: Namespace, record: type) -> dict[str, Any]:
    """Those of a record's options that have a flag on this line."""
    values = {name: getattr(arguments, f"{record.__name__}.{name}", None) for name in options(record)}
    return {name: options(record)[name].clean(value) for name, value in values.items() if value is not None}


def read_options(arguments: Namespace) -> ReadOptions:
    kinds = tuple((name, kind) for name, _, kind in (text.rpartition("=") for text in arguments.kind))
    if any(kind not in get_args(Kind) for _, kind in kinds):
        raise InputError(f"--kind takes NAME=KIND, where KIND is one of {', '.join(get_args(Kind))}.")
    return ReadOptions(**given(arguments, ReadOptions), kinds=kinds)


def as_analysed(stored: Project, settings: dict[str, Any]) -> Project:
    """With no `settings`, or only such as refit nothing, the stored result stands, and not the edits after it."""
    project = stored
    if stored.result and settings.keys() <= set(CONCLUDING):
        project = replace(stored, source=stored.result.fit.source, settings=stored.result.settings)
    elif stored.result and stored.result.fit.held_out is None:  # of release 1.0: it is fitted again
        project = replace(stored, result=None)
    changed = edits.without_stale_choices(project.settings, replace(project.settings, **settings), settings)
    return replace(project, settings=changed)


def project_of(arguments: Namespace, stored: Project | None, progress: Progress) -> Project:
    """`stored` is the content of the file, if that is a project."""
    settings, system = given(arguments, Settings), given(arguments, Simulation)
    if arguments.file is None:
        if "system" not in system:
            raise InputError("Name a table or a project, or give --simulate a system.")
        return Project(Simulation(**system), Settings(**settings))
    if system.keys() - ({"rows", "sample", "seed"} if "rows" in system else set()):
        raise InputError("Give either a file or a simulated system, not both.")
    if stored:
        project = as_analysed(stored, settings)
    else:
        table = read(arguments.file, read_options(arguments), progress).table
        if (whole := getattr(arguments, "Settings.inputs")) in table.names:  # one name, with a comma in it
            settings["inputs"] = (whole,)
        project = Project(table, Settings(**settings))
    if not system:
        return project
    if not isinstance(project.source, Table):
        return replace(project, source=replace(project.source, **system))
    system.setdefault("seed", project.settings.seed)
    return replace(project, source=Subsample(project.source, **system))


def load(path: Path | None, progress: Progress) -> Project | None:
    return projects.load(path, progress) if path and projects.is_project(path) else None


def analysed(project: Project, progress: Progress) -> Project:
    if project.current:
        return project
    return replace(project, result=analyse(project.source, project.settings, progress, project.result))


def with_new_rows(
    project: Project, path: Path, choices: ReadOptions, inverse: bool, progress: Progress
) -> Project:
    assert project.result is not None
    choices = choices_for(project.result, path, choices, progress, inverse=inverse)
    return replace(project, new_rows=read(path, choices, progress).table, inverse=inverse)
