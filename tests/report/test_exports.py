import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import docx
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QImage

import srm_gui
from srm_gui.files import spreadsheets
from srm_gui.report import catalogue, document, export, numbers
from srm_gui.report.content import Axis, Size
from srm_gui.report.drawing.axes import TickedAxis
from srm_gui.report.drawing.theme import LIGHT
from srm_gui.report.formats import paged
from srm_gui.report.plots import errors, points, risks, structure
from srm_gui.report.verdict import verdict
from srm_gui.study.project import Caption, Project
from tests.samples import EVERY_FAMILY, ONE_INPUT, mixed

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module")
def project():
    result = srm_gui.analyze(mixed(), "p<n")
    outcome = srm_gui.experiment(srm_gui.Simulation("sine", 40), repetitions=5, workers=1)
    runs = result, srm_gui.analyze(mixed(), "p<n", family="tree")
    return Project(
        result.fit.source,
        result.settings,
        result,
        runs,
        (outcome,),
        captions={risks.risks(result).signature: Caption("<Mine>")},
    )


def test_html_holds_everything_and_keeps_text_as_text(project):
    page = export.report_bytes(document.report(project), ".html").decode()
    assert "p&lt;n" in page and "p<n" not in page and "http:" not in page
    order = [
        verdict(project.result).headline,
        'alt="&lt;Mine&gt;"',
        "Theorem 1",
        "The data",
        "Comparison",
        "Experiment",
        "srm analyze",
    ]
    assert [page.index(text) for text in order] == sorted(page.index(text) for text in order)


def test_word_holds_the_same_tables(project):
    opened = docx.Document(io.BytesIO(export.report_bytes(document.report(project), ".docx")))
    assert verdict(project.result).headline in [paragraph.text for paragraph in opened.paragraphs]
    cells = {cell.text for table in opened.tables for row in table.rows for cell in row.cells}
    assert {"stężenie <mg/l>", numbers.number(project.result.fit.cv_risk[0], 5)} <= cells


def test_no_pdf_page_overflows_or_ends_in_a_heading(project):
    long = srm_gui.analyze(mixed(), "p<n", family="ridge", sizes=np.geomspace(1e-4, 10, 100))
    blocks = document.report(replace(project, result=long))
    pages = paged.paginate([box for block in blocks for box in paged._boxes(block)])
    assert all(page[-1][0] + page[-1][1].height <= paged.HEIGHT and not page[-1][1].clings for page in pages)
    assert export.report_bytes(blocks, ".pdf").count(b"/Type /Page\n") == len(pages)


def test_the_workbook_has_numbers_and_no_formulas(project):
    book = openpyxl.load_workbook(io.BytesIO(export.table_bytes(document.report(project, whole=True), ".xlsx")))
    assert [row[2].value for row in book["Positions"].rows][1:] == pytest.approx(
        project.result.conclusions.one.cv_risk
    )
    cells = [cell for sheet in book for row in sheet.rows for cell in row]
    assert "=batch" in {cell.value for cell in cells} and "f" not in {cell.data_type for cell in cells}


def test_csv_text_never_becomes_a_formula():
    cells = ["=1+1", "+A1", "-cmd", " @x", "-", "-5", "a=b", -2.5, None]
    assert next(csv.reader([spreadsheets.delimited([cells])])) == [
        "'=1+1",
        "'+A1",
        "'-cmd",
        "' @x",
        "-",
        "-5",
        "a=b",
        "-2.5",
        "",
    ]


def test_pictures_have_their_size_and_live_text(project):
    figure = risks.risks(project.result)
    picture = QImage.fromData(export.figure_bytes(figure, ".png", Size(127, 100, 200)))
    assert (picture.width(), picture.pixelColor(1, 1).name()) == (1000, "#ffffff")
    drawing = export.figure_bytes(figure, ".svg", Size())
    assert figure.title.endswith("p<n") and figure.title in {
        node.text for node in ElementTree.fromstring(drawing).iter()
    }
    assert b"<image" not in drawing and b'"non-scaling-stroke"' not in drawing
    assert b"/Subtype /Image" not in export.figure_bytes(figure, ".pdf", Size())
    rows = list(csv.reader(io.StringIO(export.figure_bytes(figure, ".csv", Size()).decode("utf-8-sig"))))
    assert [float(r[3]) for r in rows if r[1] == "Cross-validation C_k"] == project.result.to_dict()["cv_risk"]


@pytest.mark.parametrize("target", ["p<n", "=batch"])
@pytest.mark.parametrize(("family", "inputs"), [(family, 1 + at % 3) for at, family in enumerate(EVERY_FAMILY)])
def test_every_figure_of_every_family_draws(family, inputs, target):
    names = [name for name in mixed().columns[::-1] if name != target][:inputs]
    if family in ONE_INPUT:
        target, names = "p<n", ["stężenie <mg/l>"]
    result = srm_gui.analyze(mixed(), target, inputs=names, family=family, folds=3)
    for draw in catalogue.figures(Project(result.fit.source, result.settings, result)).values():
        if figure := draw():
            assert export.figure_bytes(figure, ".svg", Size()).count(b"<text") > 3
            assert export.figure_bytes(figure, ".csv", Size()).count(b"\n") > 2


def test_the_numbers_behind_densities_many_paths_and_a_confusion_matrix():
    x = np.random.default_rng(0).standard_normal((60, 12))
    ridge = srm_gui.analyze(x, x.sum(axis=1), family="ridge", sizes=[1, 0.1, 0.01])
    others = [row[2] for row in structure.coefficient_path(ridge).cells() if row[1] == "Others"]
    assert others == [1, 0.1, 0.01] * 4
    densities = [row for row in risks.risks(ridge, risks.RiskView(densities=True)).cells() if "Density" in row[1]]
    peak = max((row for row in densities if row[2] == 0.1), key=lambda row: row[4])
    assert len(densities) == 3 * 41 and peak[3] == pytest.approx(ridge.to_dict()["cv_risk"][1])
    classes = srm_gui.analyze(x[:, :1], ["ill"] * 10 + ["well"] * 50, family="polynomial", sizes=[0])
    counts = {(row[2], row[3]): row[4] for row in list(errors.residuals(classes, 1).cells())[1:]}
    assert counts == {("well", "ill"): 10, ("well", "well"): 50, ("ill", "ill"): 0, ("ill", "well"): 0}


def test_a_wild_position_does_not_flatten_the_rest():
    low, high = risks.focus([np.array([2.0, 1.1, 1.0, 1.2, 1e6])])
    assert 0.8 < low < 1 and 2 < high < 3


def test_thinning_keeps_the_outliers():
    x, y = np.random.default_rng(0).standard_normal((2, 200_000))
    y[77] = 9
    kept = points.thinned(x, y)
    assert 77 in kept and len(kept) < 5_000


@given(st.floats(-1e9, 1e9), st.floats(-2, 9), st.sampled_from(["number", "date"]))
def test_ticks_are_distinct_and_fit(low, decades, form):
    axis = TickedAxis("bottom")
    axis.show_axis(Axis(form=form), LIGHT)
    labels = list(axis._ticks(low, low + 10**decades * (1000 if form == "date" else 1), 500).values())
    assert 1 <= len(set(labels)) == len(labels)
    assert sum(map(axis.metrics.horizontalAdvance, labels)) < 500
