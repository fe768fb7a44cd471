"""The files that a command is asked to write."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from srm_gui.cli import inputs
from srm_gui.errors import InputError
from srm_gui.files import projects, writing
from srm_gui.report import catalogue, document, export, sheets
from srm_gui.report.content import Size
from srm_gui.study.project import Project, ReportOptions
from srm_gui.study.setup.settings import Settings
from srm_gui.work import Progress


class Outputs:
    """Made before the work, so that none is wasted on a mistyped name."""

    def __init__(self, arguments: Namespace, opened: Path | None, progress: Progress) -> None:
        self.arguments, self.opened, self.progress = arguments, opened, progress
        self.size = Size(**inputs.given(arguments, Size))
        self.report_options = inputs.given(arguments, ReportOptions)
        if unknown := set(self.report_options.get("sections") or ()) - document.SECTIONS.keys():
            raise InputError(f"There is no section “{min(unknown)}”. Choose of {', '.join(document.SECTIONS)}.")
        self.paths: list[Path] = []
        for paths, formats in (
            (arguments.report, export.REPORTS),
            (arguments.plot, export.FIGURES),
            (arguments.tables, export.TABLES),
            (filter(None, [arguments.save]), {projects.SUFFIX: ""}),
        ):
            for path in paths:
                check_name(path, formats)
                self.paths.append(path)
        self.fingerprint = opened and projects.fingerprint(opened)
        self.stored = inputs.load(opened, progress)

    def write(self, project: Project, usual_figure: str) -> None:
        if not self.paths:
            return
        arguments, project = self.arguments, inputs.analysed(project, self.progress)
        project = replace(project, report=replace(project.report, **self.report_options))
        for path in self.paths:
            writing.check_destination(path, projects.protected(project, self.opened))
        if arguments.save:
            self._save(project, arguments.save)
        blocks = document.report(project) if arguments.report else []
        for path in arguments.report:
            writing.write(path, export.report_bytes(blocks, export.suffix_of(path, export.REPORTS)))
        for path in arguments.plot:
            self._plot(project, arguments.figure or usual_figure, path)
        for path in arguments.tables:
            assert project.result is not None
            suffix = export.suffix_of(path, export.TABLES)
            tables = (
                document.report(project, whole=True) if suffix == ".xlsx" else [sheets.positions(project.result)]
            )
            writing.write(path, export.table_bytes(tables, suffix))

    def _plot(self, project: Project, name: str, path: Path) -> None:
        known = catalogue.figures(project)
        if not (figure := known[name]() if name in known else None):
            raise InputError(f"There is no figure “{name}” here. Try {', '.join(n for n in known if n != name)}.")
        figure = figure.captioned(project.captions.get(figure.signature))
        writing.write(path, export.figure_bytes(figure, export.suffix_of(path, export.FIGURES), self.size))

    def _save(self, project: Project, path: Path) -> None:
        stored, opened = self.stored, self.opened
        again = stored and opened and path.resolve() == opened.resolve()
        if again and projects.fingerprint(path) not in (None, self.fingerprint):
            raise InputError(f"{path.name} was saved by another program meanwhile. Run this command again.")
        if stored and stored.result and not stored.current and not inputs.given(self.arguments, Settings):
            project = replace(project, source=stored.source, settings=stored.settings)  # edits not yet run
        projects.save(project, path, self.progress)


def check_name(path: Path, formats: dict[str, str]) -> None:
    export.suffix_of(path, formats)
    if not path.parent.is_dir():
        raise InputError(f"Could not write {path}: there is no folder {path.parent}.")
