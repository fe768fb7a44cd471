"""Reports, figures and tables out. They are drawn in another process, so the window never waits for Qt."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from srm_gui import processes
from srm_gui.report.content import Figure, Sheet, Size
from srm_gui.study.data.table import Table
from srm_gui.study.project import Caption
from srm_gui.ui.dialogs import asking
from srm_gui.ui.runner import Job
from srm_gui.ui.workspace import Workspace
from srm_gui.work import Progress
lazy from srm_gui.files import projects, spreadsheets, writing
lazy from srm_gui.report import document, export
lazy from srm_gui.ui.dialogs.figure import FigureDialog


def _elsewhere(function: Callable[..., bytes], *arguments: Any) -> bytes:
    return processes.call("export", function, *arguments)


class Exporter:
    def __init__(self, window: QWidget, workspace: Workspace, stem: Callable[[], str]) -> None:
        self.window, self.workspace, self.stem = window, workspace, stem
        self.size = Size()

    def report(self, suffix: str | None = None) -> None:
        formats = {suffix: export.REPORTS[suffix]} if suffix else export.REPORTS
        self._whole("report", formats, lambda blocks, suffix: _elsewhere(export.report_bytes, blocks, suffix))

    def tables(self) -> None:
        self._whole("tables", {".xlsx": export.TABLES[".xlsx"]}, export.table_bytes)

    def _whole(self, what: str, formats: dict[str, str], render: Callable[[Any, str], bytes]) -> None:
        workspace, project = self.workspace, self.workspace.storable

        def go() -> None:
            self._save(
                what, formats, lambda suffix: render(document.report(project, whole=what == "tables"), suffix)
            )

        if workspace.running:
            workspace.announced.emit(f"The {what} will be exported once the analysis has finished.")
            workspace.runner.after("analysis", partial(self._whole, what, formats, render))
        elif workspace.result and workspace.result.provisional:
            asking.tell(self.window, "Nothing to export", "The answer is provisional. Press Run to finish it.")
        elif project.result is None:
            asking.tell(self.window, "Nothing to export", "There is no result yet. Run the analysis first.")
        elif project.current:
            go()
        else:
            text = "The result on screen is out of date. Export it, with the settings that gave it?"
            asking.ask(self.window, "Out of date", text, {"Export": go, "Cancel": lambda: None})

    def figure(self, figure: Figure) -> None:
        """`figure` has its own words; the user's are laid over them."""
        captions = self.workspace.project.captions
        dialog = FigureDialog(self.window, figure, captions.get(figure.signature), self.size)

        def accepted() -> None:
            self.size, worded = dialog.picture_size, figure.captioned(dialog.caption)
            if dialog.caption != captions.get(figure.signature, Caption()):
                self.workspace.edit(captions=captions | {figure.signature: dialog.caption})
            if dialog.wants_file:
                self._save(
                    figure.key,
                    export.FIGURES,
                    lambda suffix: _elsewhere(export.figure_bytes, worded, suffix, self.size),
                )

        dialog.accepted.connect(accepted)
        dialog.open()

    def copy_figure(self, figure: Figure) -> None:
        worded, size = figure.captioned(self.workspace.project.captions.get(figure.signature)), self.size

        def work(progress: Progress) -> QImage:
            progress("Copying the figure", 0.3)
            return QImage.fromData(_elsewhere(export.figure_bytes, worded, ".png", size))

        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.workspace.announced.emit("Copied the figure")

        self.workspace.runner.start(
            "copy", Job(work, done, partial(asking.tell, self.window, "It was not copied"))
        )

    def sheet(self, sheet: Sheet) -> None:
        self._save(sheet.title.lower().split(".")[0], export.TABLES, partial(export.table_bytes, [sheet]))

    def table(self, table: Table, what: str) -> None:
        self._save(what, export.TABLES, partial(spreadsheets.table_file, table))

    def _save(self, what: str, formats: dict[str, str], render: Callable[[str], bytes]) -> None:
        write = partial(self._write, what, formats, render)
        if self.workspace.provisional:
            text = "The answer is provisional, as some families are still untried. Export it all the same?"
            asking.ask(self.window, "Provisional", text, {"Export": write, "Cancel": lambda: None})
        else:
            write()

    def _write(self, what: str, formats: dict[str, str], render: Callable[[str], bytes]) -> None:
        if formats.keys() & {".pdf", ".html", ".docx"}:
            processes.warm_up("export", export.warm_up)
        path = asking.file_to_save(self.window, f"Export the {what}", f"{self.stem()} {what}", formats)
        if path is None:
            return
        sources = projects.protected(self.workspace.project, self.workspace.path)

        def work(progress: Progress) -> Path:
            progress(f"Writing {path.name}", 0.2)
            content = render(export.suffix_of(path, formats))
            progress(f"Writing {path.name}", 0.9)
            writing.write(path, content, sources)
            return path

        failed = partial(asking.tell, self.window, "It was not exported")
        job = Job(work, lambda path: self.workspace.announced.emit(f"Wrote {path}"), failed, writes=True)
        self.workspace.runner.start(("export", path), job)
