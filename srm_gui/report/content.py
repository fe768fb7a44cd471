"""The few kinds of thing that are said and drawn. Every view and every file format is made from these."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Literal, NamedTuple

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.files.spreadsheets import Cell
from srm_gui.report import numbers
from srm_gui.study.project import Caption
from srm_gui.study.setup.options import Checked, option
from srm_gui.study.setup.value_types import Whole

_FORMS = {"chance": numbers.chance, "excess": numbers.share, "measured": numbers.measured}


@dataclass(frozen=True)
class Field:
    """A column of a sheet."""

    name: str
    tip: str = ""
    form: str = ".4g"  # significant digits, another format, "term", or a key of _FORMS

    def show(self, cell: Cell) -> str:
        if isinstance(cell, str):
            return numbers.within(cell) if self.form == "term" else cell
        if cell is None or not math.isfinite(cell):
            return "–"
        if self.form in _FORMS:
            return _FORMS[self.form](cell)
        if self.form.endswith("g"):
            return numbers.number(cell, int(self.form.strip("#.g")))
        return format(cell, self.form).replace("-", "−")


SheetColumn = tuple[Field, Sequence[Cell] | Floats | None]
SheetColumns = list[SheetColumn]


@dataclass(frozen=True)
class Sheet:
    title: str
    fields: Sequence[Field]
    rows: Sequence[Sequence[Cell]]
    marked: int | None = None  # the row to stress
    note: str = ""
    headed: bool = True  # if not, it is a list of facts, whose title and field names only a workbook shows

    @classmethod
    def of(
        cls,
        title: str,
        columns: Sequence[SheetColumn],
        marked: int | None = None,
        note: str = "",
    ) -> Sheet:
        """From columns, of which those without values are left out."""
        present = [(f, v.tolist() if isinstance(v, np.ndarray) else v) for f, v in columns if v is not None]
        return cls(title, [f for f, _ in present], list(zip(*(v for _, v in present), strict=True)), marked, note)

    def cells(self) -> list[Sequence[Cell]]:
        return [[f.name for f in self.fields], *self.rows]

    def texts(self) -> list[list[str]]:
        return [[f.show(cell) for f, cell in zip(self.fields, row, strict=True)] for row in self.rows]

    def is_text(self, column: int) -> bool:
        return any(isinstance(row[column], str) for row in self.rows)


class Fact(NamedTuple):
    """“Typical error”, “2.8”, “90%: 2.5 to 3.2”."""

    label: str
    figure: str
    detail: str


Style = Literal["solid", "dash", "dot", "dashdot"]
SYMBOLS = ("o", "t1", "s", "d", "+")


def style_of(number: int) -> Style:
    """A line style to back a colour, for those who cannot tell the colours apart."""
    styles: tuple[Style, ...] = ("solid", "dash", "dashdot", "dot", "solid")
    return styles[number % len(styles)]


@dataclass(frozen=True, eq=False)
class Series:
    """`band` fills from y to y2, `whiskers` joins them, and `span` shades between two x.

    `image` spreads `grid` over the box whose sides are x and y, and `contours` draws its level lines.
    `marker` is a vertical line.
    """

    kind: Literal[
        "line", "points", "bars", "band", "whiskers", "shape", "span", "marker", "image", "contours", "labels"
    ]
    x: Floats
    y: Floats = field(default_factory=lambda: np.empty(0))
    name: str = ""  # in the legend and in the saved numbers
    ink: int | str = "text"  # a number in the palette, or a named colour of the theme
    style: Style = "solid"
    symbol: str | None = None
    size: float = 6  # of symbols, in pixels; of bars, in x
    hollow: bool = False
    y2: Floats | None = None
    grid: Floats | None = None
    levels: tuple[float, float] | None = None  # the ends of an image's colour scale; without, it holds inks
    texts: Sequence[str] = ()
    rows: Indices | None = None  # for each point, its row of the analysed table, from 0
    in_legend: bool = True


@dataclass(frozen=True)
class Axis:
    label: str = ""
    limits: tuple[float, float] | None = None
    log: bool = False
    ticks: Sequence[str] | None = None  # labels for 1, 2, 3, …
    form: Literal["number", "percent", "date"] = "number"

    def reading(self, place: float | None) -> Cell:
        """What a place on the axis stands for."""
        if not self.ticks or place is None:
            return place
        label = self.ticks[round(place) - 1]
        try:
            return float(label)
        except ValueError:
            return label


@dataclass(frozen=True)
class Panel:
    x: Axis
    y: Axis
    series: Sequence[Series]
    title: str = ""
    weight: int = 3  # its share of the height
    scale: tuple[float, float] | None = None  # a colour bar beside it
    sideways: bool = False  # x runs down the side, first tick on top, and y along the bottom


@dataclass(frozen=True)
class Figure:
    key: str
    title: str
    panels: Sequence[Panel]
    columns: int = 1
    shared_x: bool = False
    main: int = 0  # the panel whose y label a caption replaces
    readouts: Sequence[str] = ()  # where x is the position: a line about each
    shape: float = 0.62  # height over width, in a report

    @property
    def signature(self) -> str:
        """What a caption is kept under. It must not pass to a figure of another target or family."""
        main = self.panels[self.main]
        return " | ".join((self.key, self.title, main.x.label, main.y.label))

    def size(self, dpi: int = 200) -> Size:
        """On the page of a report."""
        return Size(174, round(174 * self.shape), dpi)

    def captioned(self, caption: Caption | None) -> Figure:
        if caption is None:
            return self
        panels = [replace(p, x=replace(p.x, label=caption.x or p.x.label)) for p in self.panels]
        main = panels[self.main]
        panels[self.main] = replace(main, y=replace(main.y, label=caption.y or main.y.label))
        return replace(self, title=caption.title or self.title, panels=panels)

    def cells(self) -> Iterator[Sequence[Cell]]:
        """The numbers behind the figure, a point to a row."""
        yield ["panel", "series", "x", "y", "value"]
        for panel in self.panels:
            for series in panel.series:
                if series.name or series.grid is not None:
                    for x, y, third in _points(series):
                        if not math.isnan(x):  # which only lifts the pen
                            place = x if series.kind == "span" else panel.x.reading(x)
                            yield [panel.title or panel.y.label, series.name, place, panel.y.reading(y), third]


def _points(series: Series) -> Iterator[tuple[float, float | None, float | None]]:
    if series.kind == "shape":  # it stands on a position, and its height runs along x
        return zip(np.floor(series.x).tolist(), series.y.tolist(), (series.x % 1).tolist(), strict=True)
    if series.grid is None:
        return zip_longest(series.x.tolist(), series.y.tolist(), [] if series.y2 is None else series.y2.tolist())
    xs, ys = (
        low + (np.arange(count) + 0.5) * (high - low) / count
        for (low, high), count in zip((series.x, series.y), series.grid.shape, strict=True)
    )
    return zip(
        np.repeat(xs, len(ys)).tolist(), np.tile(ys, len(xs)).tolist(), series.grid.ravel().tolist(), strict=True
    )


@dataclass(frozen=True)
class Size(Checked):
    """Of an exported figure."""

    width: int = option(180, "Width, mm", Whole(60, 1200), "The width of an exported figure.")
    height: int = option(125, "Height, mm", Whole(40, 1200), "The height of an exported figure.")
    dpi: int = option(300, "Dots per inch", Whole(50, 2400), "The resolution of a PNG.")


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["title", "heading", "lead", "body", "note", "bullet", "warning", "code", "break"] = "body"

    @property
    def introduces(self) -> bool:
        """A single line leads into what follows it, and must not end a page."""
        return self.style == "body" and len(self.text) < 120


Block = Text | Sheet | Figure
