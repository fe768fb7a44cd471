"""Figures as PNG, SVG and PDF: on white, with vector lines and live text."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from srm_gui.errors import InputError
from srm_gui.report.content import Figure, Size
from srm_gui.report.drawing.canvas import Canvas
from srm_gui.report.drawing.flattening import Flattener
from srm_gui.report.drawing.theme import LIGHT
from srm_gui.report.plain import printable

DPI = 96  # of the pixels in which figures are laid out


@cache
def application() -> Any:
    """Qt draws nothing without one. Made here, it needs no display."""
    if QApplication.instance():
        return QApplication.instance()
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_Use96Dpi)
    os.environ.pop("QT_SCALE_FACTOR", None)
    return QApplication(["srm", "-platform", "offscreen"] if sys.platform == "linux" else ["srm"])


@cache
def _canvas() -> Canvas:
    application()
    canvas = Canvas()
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.show()  # a view that was never shown ignores its size
    return canvas


def paint(figure: Figure, painter: QPainter, box: QRectF) -> None:
    canvas = _canvas()
    canvas.resize(box.size().toSize())
    canvas.show_figure(figure, LIGHT)
    canvas.scene().prepareForPaint()
    for item in canvas.scene().items():
        if hasattr(item, "setExportMode"):  # or symbols would be cached bitmaps
            item.setExportMode(True, {"antialias": True})
    painter.fillRect(box, LIGHT.paper)
    # pyqtgraph's pens are as wide on paper as on the screen only once its transforms are applied for it.
    flat = Flattener(painter)
    with QPainter(flat) as inner:
        inner.setRenderHint(QPainter.RenderHint.Antialiasing)
        canvas.scene().render(inner, box, QRectF(canvas.rect()))


@contextmanager
def buffer(content: bytearray) -> Iterator[QBuffer]:
    """A device for Qt to write to, whose bytes end up in `content`."""
    application()
    device = QBuffer()
    device.open(QIODevice.OpenModeFlag.WriteOnly)
    yield device
    content += device.data().data()


def _box(size: Size) -> QRectF:
    return QRectF(0, 0, round(size.width / 25.4 * DPI), round(size.height / 25.4 * DPI))


def image(figure: Figure, size: Size) -> QImage:
    application()
    box, pixels = _box(size), QSize(*(round(side / 25.4 * size.dpi) for side in (size.width, size.height)))
    if pixels.width() * pixels.height() > 100e6:
        raise InputError(
            f"The picture would be {pixels.width():,} × {pixels.height():,} pixels. Lower its resolution."
        )
    made = QImage(pixels, QImage.Format.Format_RGB32)
    made.fill(LIGHT.paper)
    with QPainter(made) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        painter.scale(pixels.width() / box.width(), pixels.height() / box.height())
        paint(figure, painter, box)
    made.setDotsPerMeterX(round(size.dpi / 0.0254))
    made.setDotsPerMeterY(round(size.dpi / 0.0254))
    return made


def png(figure: Figure, size: Size) -> bytes:
    with buffer(content := bytearray()) as device:
        if not image(figure, size).save(device, "PNG", 80):  # type: ignore[call-overload]
            raise InputError("The picture could not be encoded. Lower its resolution.")
    return bytes(content)


def svg(figure: Figure, size: Size) -> bytes:
    with buffer(content := bytearray()) as device:
        box, generator = _box(size), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the version that can clip
        generator.setOutputDevice(device)
        generator.setResolution(DPI)
        generator.setSize(box.size().toSize())
        generator.setViewBox(QRect(box.toRect()))
        generator.setTitle(printable(figure.title))
        generator.setDescription("")
        with QPainter(generator) as painter:
            paint(figure, painter, box)
    return bytes(content)


def pdf(figure: Figure, size: Size) -> bytes:
    with buffer(content := bytearray()) as device:
        box, writer = _box(size), QPdfWriter(device)
        writer.setResolution(DPI)
        writer.setTitle(figure.title)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        writer.setPageSize(QPageSize(QSizeF(box.size()) * 72 / DPI, QPageSize.Unit.Point, "", exact))
        writer.setPageMargins(QMarginsF())
        with QPainter(writer) as painter:
            paint(figure, painter, box)
    return bytes(content)
