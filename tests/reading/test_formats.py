import datetime
import gzip
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from srm_gui.errors import InputError
from srm_gui.files.reading import formats, raw_preview, read
from srm_gui.study.data.table import ENCODINGS, ReadOptions
from tests.reading.helpers import shown


def workbook(path, rows, merged=(), **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for span in merged:
        book.active.merge_cells(span)
    for place, value in cells.items():
        book.active[place] = value
    book.save(path)
    return path


def test_merged_cells_fill_their_range(tmp_path):
    rows = [["Calibration"], ["Conc", "Area"], [0.5, 1, 2], [None, 3, 4], [2.5, 5, 6], [None, 7, 8]]
    path = workbook(
        tmp_path / "t.xlsx", [[], *([None, *row] for row in rows)], ["B2:D2", "C3:D3", "B4:B5", "B6:B7"]
    )
    assert shown(read(path).table) == "Conc=0.5|0.5|2.5|2.5 Area=1|3|5|7 Area (2)=2|4|6|8"


def test_merged_cells_of_an_ods_file(tmp_path):
    frame = pd.DataFrame({"Conc": [0.5, 0.5, 2.5, 2.5], "n": [1, 2, 1, 2], "Area": [1, 3, 5, 7]})
    frame.set_index(["Conc", "n"]).to_excel(tmp_path / "t.ods", merge_cells=True, startrow=2, startcol=1)
    assert shown(read(tmp_path / "t.ods").table) == "Conc=0.5|0.5|2.5|2.5 n=1|2|1|2 Area=1|3|5|7"


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_formulas_that_were_never_calculated(tmp_path, writer):
    frame = pd.DataFrame({"x": [1, 2, 3], "y": [5, "=A3*2", "=A4*2"]})
    frame.to_excel(tmp_path / "t.xlsx", index=False, engine=writer)
    table = read(tmp_path / "t.xlsx").table
    assert shown(table) == "x=1|2|3 y=5||" and "never calculated" in table.notes[0]


def test_calculated_formulas_and_long_times(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b", "y"])
        for row, days in enumerate([0.5, 1.25, 2], 1):
            sheet.write(row, 0, days, book.add_format({"num_format": "h:mm"}))
            sheet.write(row, 1, days - 1, book.add_format({"num_format": "[h]:mm"}))
            sheet.write_formula(row, 2, "=ROW()-2", None, row - 1)
    assert shown(read(tmp_path / "t.xlsx").table) == "a=43200|108000|172800 b=-43200|21600|86400 y=0|1|2"


@pytest.mark.parametrize("place", ["Z1048576", "XFD1048576", "XFD3"])
def test_a_stray_cell_far_off(tmp_path, place):
    table = read(workbook(tmp_path / "t.xlsx", [["x", "y"], [1, 2], [3, 5], [4, 4]], **{place: "x"})).table
    assert shown(table) == "x=1|3|4 y=2|5|4" and "far" in table.notes[0]


@pytest.mark.parametrize("package", ["sav", "dta"])
def test_labels_and_declared_gaps(tmp_path, package):
    days = [datetime.date(2024, 1, day) for day in (1, 2, 3)]
    frame = pd.DataFrame(
        {"sex": [1, 2, 1], "liking": [1, 4, 7], "age": [30.5, 77, 41], "day": days, "id": ["01", "02", "03"]}
    )
    labels = {"sex": {1: "male", 2: "female"}, "liking": {1: "none", 7: "much"}}
    gaps = {"missing_ranges": {"age": [77]}} if package == "sav" else {"missing_user_values": {"age": ["a"]}}
    if package == "dta":
        frame["age"] = [30.5, "a", 41.0]
    write = getattr(pyreadstat, f"write_{package}")
    write(frame, tmp_path / "t", column_labels={"age": "Age in years"}, variable_value_labels=labels, **gaps)
    table = read(tmp_path / "t").table
    expected = "sex=male|female|male liking=1|4|7 age=30.5||41 day=2024-01-01|2024-01-02|2024-01-03 id=01|02|03"
    assert shown(table) == expected and "Age in years" in table.notes[0]


def test_sas_transport_and_damage(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"x": [1.5, None], "g": ["v1.0", "NA"]}), tmp_path / "t.xpt")
    assert shown(read(tmp_path / "t.xpt").table) == "x=1.5| g=v1.0|NA"
    (tmp_path / "t.sav").write_bytes(b"$FL2 cut short")
    with pytest.raises(InputError, match="SPSS"):
        read(tmp_path / "t.sav")


def test_arff(tmp_path):
    head = "% a, b, c\n\n@RELATION r\n@attribute 'leaf size' real\n@attribute class {0,1}\n@data\n"
    (tmp_path / "t").write_text(head + "1.5,0\n?,1\n% paused\n2,?\n")
    table = read(tmp_path / "t").table
    assert (shown(table), table["class"].kind) == ("leaf size=1.5||2 class=0|1|", "category")


def test_arff_strings_and_accents(tmp_path):
    head = "@relation r\n@attribute note string\n@attribute Größe numeric\n@attribute k {süß,'a b'}\n@data\n"
    (tmp_path / "t").write_text(head + "'it\\'s, 5%', 1.5, süß\nNA, 2, 'a b'\n", "utf-8")
    assert shown(read(tmp_path / "t").table) == "note=it's, 5%|NA Größe=1.5|2 k=süß|a b"
    (tmp_path / "t").write_text(head + "{1 2.5}\n", "utf-8")
    with pytest.raises(InputError, match="sparse"):
        read(tmp_path / "t")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t", b"PAR1\x15\x04\0", "Parquet.*read_parquet"),
        ("t", b"MATLAB 5.0 MAT-file", "MATLAB.*writetable"),
        ("t", gzip.compress(b"x,y\n1,2\n", mtime=0), "compressed.*Unpack"),
        ("t.RData", gzip.compress(b"RDX3\n", mtime=0), "file of R"),
        ("t.xls", b"<html><table>", "web page.*xlsx"),
        ("t", b"%PDF-1.7", "PDF.*paste"),
    ],
)
def test_other_formats_are_named(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=words):
        read(tmp_path / name)


def test_a_zip_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", "x\n1\n")
    with pytest.raises(InputError, match="zip archive"):
        read(tmp_path / "t.zip")


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1250", "Źródło"), ("cp1251", "Выход"), ("cp932", "温度、収率")]
)
def test_a_code_page_is_named_and_another_is_one_choice_away(tmp_path, encoding, name):
    (tmp_path / "t.csv").write_text(f"x;{name}\n1;2\n3;5\n", encoding)
    assert "set the encoding" in read(tmp_path / "t.csv").table.notes[0]
    assert read(tmp_path / "t.csv", ReadOptions(encoding=encoding)).table.names[1] == name
    assert encoding in ENCODINGS.values() and raw_preview(tmp_path / "t.csv", ReadOptions(encoding="utf-8")).lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(formats, "CHUNK", 400)
    (tmp_path / "t.csv").write_text("g,x\n" + "a,1\n" * 300 + "é,2\n", encoding)
    assert read(tmp_path / "t.csv").table["g"].labels == ("a", "é")


def test_a_name_that_begins_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~old.csv").write_text("x,y\n1,2\n")
    assert shown(read("~old.csv").table) == "x=1 y=2"
