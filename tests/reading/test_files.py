import datetime
import hashlib
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

import srm_gui
from srm_gui import limits
from srm_gui.errors import Cancelled, InputError
from srm_gui.files.reading import describe, lines, raw_preview, read, read_pasted
from srm_gui.study.data.table import ReadOptions
from tests.reading.helpers import shown, table


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_origin(tmp_path, encoding):
    path = tmp_path / "t.csv"
    path.write_text("Ort;°C\nKöln;1,5\nZürich;2\n", encoding)
    reading = read(path)
    assert shown(reading.table) == "Ort=Köln|Zürich °C=1.5|2"
    origin, understood = reading.table.origin, reading.understood
    assert (origin.checksum, origin.options) == (hashlib.sha256(path.read_bytes()).hexdigest(), ReadOptions())
    assert (understood.separator, understood.decimal, understood.first_row) == (";", ",", 2)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (b"", {}, "is empty"),
        (bytes(range(256)) * 9, {}, "neither a workbook nor"),
        (b'[{"a": 1, "b": 2}]', {}, "is a JSON file"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"\xd0\xcf\x11\xe0 cut short", {}, "damaged"),
        (b"a\n1\n", {"encoding": "runes"}, "no encoding"),
        (b"\xe4\n1\n", {"encoding": "utf-8"}, "another encoding"),
        (b"a\n1\n", {"header_row": 9}, "no row 9"),
        (b"a\n1\n", {"separator": "ab"}, "one character"),
    ],
)
def test_refusals(tmp_path, content, options, words):
    (tmp_path / "t").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read(tmp_path / "t", ReadOptions(**options))


def test_one_sign_in_a_short_utf8_file(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n1,2.5\n2,−4.25\n3,8\n", "utf-8")
    assert shown(read(tmp_path / "t.csv").table) == "x=1|2|3 y=2.5|-4.25|8"


def test_no_file(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read(tmp_path)
    with pytest.raises(InputError, match="no file"):
        read(tmp_path / "absent.csv")


@pytest.mark.parametrize("limit", ["ROWS", "COLUMNS", "CELLS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.Limit(1, "things", "Use fewer."))
    with pytest.raises(InputError, match="the limit is 1"):
        table("a,b\n1,2\n3,4\n")


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_workbooks(tmp_path, suffix):
    path = tmp_path / f"book.{suffix}"
    days = [datetime.datetime(2024, 1, day) for day in (1, 2, 3)]
    data = pd.DataFrame({"day": days, "x": [1.234, 2.345, None], "n": [1, 2, 4], "g": ['a "b"', "c", "c"]})
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["A cover"]}).to_excel(book, sheet_name="Cover", index=False)
        data.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    reading = read(path)
    assert shown(reading.table) == 'day=2024-01-01|2024-01-02|2024-01-03 x=1.234|2.345| n=1|2|4 g=a "b"|c|c'
    assert (reading.understood.sheet, reading.understood.header_row) == ("Data", 3)
    assert raw_preview(path, ReadOptions()).lines[2].split() == ["day", "x", "n", "g"]
    assert shown(read(path, ReadOptions(sheet="cover")).table) == "About=A cover"
    with pytest.raises(InputError, match="Cover, Data"):
        read(path, ReadOptions(sheet="Other"))
    assert raw_preview(path, ReadOptions(sheet="Other")).sheets == ("Cover", "Data")


def test_raw_preview_at_a_refused_file(tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n\n" + "1;1,234\n" * 300)
    found = raw_preview(tmp_path / "t.csv", ReadOptions())
    assert (found.sheets, found.lines[:3], len(found.lines)) == ((), ("a;b", "", "1;1,234"), 302)


def test_describe():
    facts = describe(table("x,big,g\n1,1e308,a\n,1e308,b\n2,1,a\n"))
    assert json.loads(json.dumps(facts, allow_nan=False))["columns"] == [
        {"name": "x", "kind": "number", "missing": 1, "sum": 3.0},
        {"name": "big", "kind": "number", "missing": 0, "sum": None},
        {"name": "g", "kind": "category", "missing": 0},
    ]


class TestManyBlocks:
    @pytest.fixture(autouse=True)
    def small_blocks(self, monkeypatch):
        monkeypatch.setattr(lines, "CHUNK", 1000)

    def test_late_rows_decide_the_format(self):
        read = table("a;b;c\n" + "1.250;1;7\n" * 1500 + "2.000;0,5;word\n" * 500 + "3;1;7\n")
        assert [read["a"].values.sum(), read["b"].values.sum()] == [1250 * 1500 + 2000 * 500 + 3, 1751]
        assert read["c"].labels == ("7", "word")

    def test_rows_keep_their_order_and_numbers(self):
        rows = [f'{i},"line\nbreak {i % 2}"\n' for i in range(2000)]
        rows[900] += "\nx,note\n"
        rows[1500] = "lost,a\n"
        read = table("x,note\n" + "".join(rows))
        np.testing.assert_array_equal(read["x"].values, [np.nan if i == 1500 else i for i in range(2000)])
        assert read["note"].labels == ("a", "line break 0", "line break 1")
        assert "“lost” in row 3004" in read.notes[-1]

    def test_many_names(self):
        column = table("id,x\n" + "".join(f"id{i % 2500},1\n" for i in range(3000)))["id"]
        assert [column.text(value) for value in column.values] == [f"id{i % 2500}" for i in range(3000)]

    def test_cancel(self):
        def progress(text, share):
            if share > 0.3:
                raise Cancelled

        with pytest.raises(Cancelled):
            read_pasted("a,b\n" + "1,2\n" * 3000, progress=progress)


def test_durations_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("t", "y"), *((datetime.timedelta(hours=13 * at, seconds=5), at) for at in range(3))]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert shown(read(tmp_path / "t.xlsx").table) == "t=5|46805|93605 y=0|1|2"


def test_python_takes_options_as_it_would_hold_them(tmp_path):
    (tmp_path / "t.csv").write_text("x;y\n1;-999\n2;3\n")
    for missing in (-999, [-999], "-999"):
        assert srm_gui.read_table(tmp_path / "t.csv", missing=missing, separator="semicolon")["y"].sum() == 3
    with pytest.raises(InputError, match=r"no setting “sep”.*separator"):
        srm_gui.read_table(tmp_path / "t.csv", sep=";")
