"""The small files of the public data, each of which stands for a kind of misreading."""

import numpy as np
import pytest

from srm_gui.files.reading import read
from srm_gui.study.data.table import ReadOptions


@pytest.mark.parametrize(
    ("name", "rows", "columns", "column", "total"),
    [
        ("sentinel.csv", 60, 2, "pressure", 6947),
        ("flags.tsv", 24, 4, "2021", 116619),
        ("flags.tsv", 24, 4, "2022", 131309),
        ("scale.csv", 60, 2, "rating", 240),
        ("sections.txt", 30, 7, "A1", 7.352),
        ("footer.csv", 25, 4, "1AAA", 106.0482),
        ("junkcommas.csv", 30, 2, "Feuchte", 253.7),
        ("lateremark.txt", 36, 4, "sun", 4705.9),
        ("metaheader.txt", 30, 3, "Column 3", 316.275),
        ("commentheader.txt", 36, 5, "Column 4", 4508.15),
        ("survey.csv", 20, 5, "Q2", 61),
        ("arff.arff", 30, 3, "depth", 217.5),
    ],
)
def test_shapes_and_sums(public_data, name, rows, columns, column, total):
    reading = read(public_data / "cases" / name)
    table = reading.table
    assert (table.rows, len(table.columns), table[column].kind) == (rows, columns, "number")
    assert table[column].present.sum() == pytest.approx(total, rel=1e-9)
    again = read(public_data / "cases" / name, reading.understood).table
    assert [c.values.tobytes() for c in again.columns] == [c.values.tobytes() for c in table.columns]


@pytest.mark.parametrize(
    ("name", "column", "first", "step"),
    [("yearfirst.csv", "Date Time", "2023-05-20", 43_200), ("compactdate.txt", "YYYYMMDD", "2021-12-15", 86_400)],
)
def test_dates(public_data, name, column, first, step):
    dates = read(public_data / "cases" / name).table[column]
    assert (dates.text(dates.values[0]), set(np.diff(dates.values))) == (first, {step})


@pytest.mark.parametrize(("name", "column", "count"), [("codes.csv", "zip", 6), ("longid.csv", "subject_id", 12)])
def test_codes(public_data, name, column, count):
    codes = read(public_data / "cases" / name).table[column]
    assert (codes.kind, len(codes.labels)) == ("category", count)


@pytest.mark.parametrize(
    ("name", "encoding", "first"),
    [("codepage.csv", "cp1254", "Sıcaklık"), ("cyrillic.csv", "cp1251", "Температура")],
)
def test_code_pages(public_data, name, encoding, first):
    assert "cp1252" in read(public_data / "cases" / name).table.notes[0]
    table = read(public_data / "cases" / name, ReadOptions(encoding=encoding)).table
    assert (table.names[0], table.notes) == (first, ())
