"""The bytes of each kind of exported file. Qt is loaded only for those that are drawn."""

from collections.abc import Sequence
from pathlib import Path

from srm_gui.errors import InputError
from srm_gui.files import spreadsheets
from srm_gui.report.content import Block, Figure, Sheet, Size
lazy from srm_gui.report.drawing import pictures
lazy from srm_gui.report.formats import page, paged, word

REPORTS = {".pdf": "PDF", ".html": "Web page", ".docx": "Word document"}
FIGURES = {".png": "PNG image", ".pdf": "PDF", ".svg": "SVG drawing", ".csv": "Its numbers as CSV"}
TABLES = {".xlsx": "Excel workbook", ".csv": "CSV"}


def suffix_of(path: Path, formats: dict[str, str]) -> str:
    suffix = ".html" if path.suffix.lower() == ".htm" else path.suffix.lower()
    if suffix not in formats:
        raise InputError(f"The name {path.name} must end in {' or '.join(formats)}.")
    return suffix


def report_bytes(blocks: Sequence[Block], suffix: str) -> bytes:
    if suffix == ".pdf":
        return paged.render(blocks)
    return page.render(blocks) if suffix == ".html" else word.render(blocks)


def figure_bytes(figure: Figure, suffix: str, size: Size) -> bytes:
    if suffix == ".csv":
        return spreadsheets.csv_file(figure.cells())
    return {".png": pictures.png, ".pdf": pictures.pdf, ".svg": pictures.svg}[suffix](figure, size)


def table_bytes(blocks: Sequence[Block], suffix: str) -> bytes:
    """A workbook of all the tables; as CSV, the first."""
    sheets = [block for block in blocks if isinstance(block, Sheet)]
    if suffix == ".csv":
        return spreadsheets.csv_file(sheets[0].cells())
    return spreadsheets.workbook([(sheet.title, sheet.cells()) for sheet in sheets])


def warm_up() -> None:
    """Load what drawing needs, while the user is still choosing a file name."""
    pictures.application()
