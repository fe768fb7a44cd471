import numpy as np
import pyqtgraph as pg
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt

from srm_gui.report.content import Axis, Figure, Panel, Series, Size
from srm_gui.report.drawing import pictures
from srm_gui.report.drawing.canvas import Canvas
from srm_gui.report.drawing.contours import contour
from srm_gui.report.drawing.theme import LIGHT
from srm_gui.report.drawing.ticks import round_values, tick_texts


@pytest.fixture
def canvas(prepared):
    canvas = Canvas()
    canvas.resize(600, 400)
    canvas.show()
    yield canvas
    canvas.deleteLater()


def points(x, y, **panel):
    series = Series("points", np.array(x, float), np.array(y, float), rows=np.arange(len(x)) + 10)
    return Figure("points", "", [Panel(panel.pop("across", Axis()), Axis(), [series], **panel)])


def test_no_point_of_an_earlier_figure_stays(canvas):
    canvas.show_figure(points([1, 2, 3], [1, 4, 9]), LIGHT)
    hovered = canvas.scene().items()  # the scene itself holds on to whatever the mouse has passed over
    canvas.show_figure(points([5], [6]), LIGHT)
    drawn = [item for item in canvas.scene().items() if isinstance(item, pg.ScatterPlotItem)]
    assert hovered and [item.getData()[0].tolist() for item in drawn] == [[5]]


@pytest.mark.parametrize("sideways", [False, True])
def test_the_row_under_the_mouse_is_found_on_any_axes(canvas, sideways):
    canvas.show_figure(points([1, 10, 1000], [5, 7, 6], across=Axis(log=True), sideways=sideways), LIGHT)
    spot = canvas.shown[0].view.mapViewToScene(QPointF(7, 1) if sideways else QPointF(1, 7))
    assert canvas.row_at(spot + QPointF(2, 2)) == 11 and canvas.row_at(spot + QPointF(25, 25)) is None


def test_ticks_read_as_people_write_them():
    assert tick_texts([0, 5000, 10_000]) == ["0", "5,000", "10,000"]
    assert tick_texts([1990, 2000]) == ["1990", "2000"]
    assert tick_texts([-0.5, 0, 0.5, 1]) == ["−0.5", "0.0", "0.5", "1.0"]
    assert tick_texts([0.001, 0.1, 10], aligned=False) == ["0.001", "0.1", "10"]
    assert tick_texts([0, 1e15, 2.5e15]) == ["0", "10¹⁵", "2.5×10¹⁵"]


@given(st.floats(-1e4, 1e4), st.floats(1e-3, 1e4), st.integers(-12, 12))
def test_ticks_all_differ_and_give_their_values_back(low, width, power):
    values = round_values(low * 10.0**power, (low + width) * 10.0**power, 7)
    texts = tick_texts(values)
    plain = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")
    powers = [text if "×" in text or text[-1].isascii() else f"1×{text}" for text in texts]
    assert len(set(texts)) == len(texts) >= 2
    assert [float(text.replace("×10", "e").translate(plain)) for text in powers] == pytest.approx(values, 1e-9, 0)


def test_a_contour_of_a_bowl_is_a_circle():
    centres = (np.arange(60) + 0.5) / 60
    ends = contour(np.hypot(centres[:, None] - 0.4, centres[None] - 0.55), 0.3)
    assert np.hypot(*(ends - [0.4, 0.55]).T) == pytest.approx(0.3, abs=1e-3)
    assert np.linalg.norm(ends[::2] - ends[1::2], axis=1).sum() == pytest.approx(2 * np.pi * 0.3, rel=1e-3)


def test_a_band_on_log_axes_is_filled_where_it_should_be_in_a_file(prepared):
    x = np.geomspace(1, 1000, 30)
    band = Series("band", x, x / 3, ink=0, y2=np.where(x < 900, 3 * x, np.nan))
    figure = Figure("band", "", [Panel(Axis(log=True), Axis(limits=(0.1, 1e4), log=True), [band])])
    image = pictures.image(figure, Size(100, 100, 96))
    middle, corner = image.pixelColor(205, 180), image.pixelColor(120, 60)
    assert middle.blue() > middle.red() + 10 and corner == Qt.GlobalColor.white


@pytest.mark.parametrize("height", [180, 400])
def test_long_names_down_the_side_never_run_into_each_other(canvas, height):
    names = [f"Partial least squares after treatment {at}" for at in range(6)]
    canvas.resize(600, height)
    canvas.show_figure(
        points(range(1, 7), range(6), across=Axis("", (0.4, 6.6), ticks=names), sideways=True), LIGHT
    )
    axis = canvas.shown[0].left
    labels = axis.tickStrings(axis.tickValues(0.4, 6.6, axis.height())[0][1])
    assert len(labels) == 6
    assert max(len(label.splitlines()) for label in labels) * axis.metrics.height() <= axis.height() / 6.2
    assert (
        max(axis.metrics.horizontalAdvance(line) for label in labels for line in label.splitlines()) < axis.width()
    )


def test_one_long_name_does_not_cost_the_short_ones_their_ticks(canvas):
    names = ["0", "1", "1+cat", "1+int+cat", "2", "2+x³+cat²", "3", "4"]
    canvas.show_figure(points(range(1, 9), range(8), across=Axis("", (0.4, 8.6), ticks=names)), LIGHT)
    axis = canvas.shown[0].bottom
    pixels = 8.2 * axis.metrics.horizontalAdvance(names[5])
    assert axis.tickStrings(axis.tickValues(0.4, 8.6, pixels)[0][1]) == names
