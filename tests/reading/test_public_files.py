import numpy as np
import pytest

from srm_gui.files.reading import read
from srm_gui.study.data.table import ReadOptions


@pytest.mark.parametrize(
    ("path", "rows", "columns", "name", "total"),
    [
        ("awkward/issue_198.csv", 6, 7, "Taux de l'Eonia (moyenne mensuelle)", -1.467),
        ("awkward/Fixed_tab_sep.csv", 3, 3, "A260", 3.87342),
        ("awkward/netzsch_example_file.txt", 270, 3, "Mass/%", 19746.31449),
        ("awkward/ASTMG173.csv", 2002, 4, "extraterrestrial", 1356.15029),
        ("awkward/sam-library-cec-inverters-2019-03-05.csv", 3264, 17, "Paco", 404474327.847),
        ("awkward/Prestige.txt", 102, 7, "prestige", 4777.0),
        ("awkward/airedale.csv", 53, 8, "Amount", 1438056.25),
        ("cases/sentinel.csv", 60, 2, "pressure", 6947),
        ("cases/flags.tsv", 24, 4, "2021", 116619),
        ("cases/flags.tsv", 24, 4, "2022", 131309),
        ("cases/scale.csv", 60, 2, "rating", 240),
        ("cases/sections.txt", 30, 7, "A1", 7.352),
        ("cases/footer.csv", 25, 4, "1AAA", 106.0482),
        ("cases/junkcommas.csv", 30, 2, "Feuchte", 253.7),
        ("cases/lateremark.txt", 36, 4, "sun", 4705.9),
        ("cases/metaheader.txt", 30, 3, "Column 3", 316.275),
        ("cases/commentheader.txt", 36, 5, "Column 4", 4508.15),
        ("cases/survey.csv", 20, 5, "Q2", 61),
        ("cases/arff.arff", 30, 3, "depth", 217.5),
    ],
)
def test_awkward_files(public_data, path, rows, columns, name, total):
    reading = read(public_data / path)
    table = reading.table
    assert (table.rows, len(table.columns)) == (rows, columns)
    assert table[name].present.sum() == pytest.approx(total, rel=1e-8)
    again = read(public_data / path, reading.understood).table
    assert [c.values.tobytes() for c in again.columns] == [c.values.tobytes() for c in table.columns]


@pytest.mark.parametrize(
    ("path", "rows", "columns"),
    [
        ("published/Auto.csv", 392, 9),
        ("published/SAheart.data", 462, 11),
        ("tables/mcycle.csv", 133, 3),
        ("tables/Wage.csv", 3000, 11),
        ("tables/winequality-red.csv", 1599, 12),
        ("tables/winequality-white.csv", 4898, 12),
        ("tables/Concrete_Data.xls", 1030, 9),
        ("tables/concrete.csv", 1030, 10),
        ("tables/ENB2012_data.xlsx", 768, 10),
    ],
)
def test_clean_files_have_no_notes(public_data, path, rows, columns):
    table = read(public_data / path).table
    assert (table.rows, len(table.columns), table.notes) == (rows, columns, ())


@pytest.mark.parametrize("name", ["Auto_original.csv", "Auto.data"])
def test_question_marks_are_missing(public_data, name):
    clean, table = (read(public_data / "published" / each).table for each in ("Auto.csv", name))
    assert (table.names, table["horsepower"].missing) == (clean.names, 5)
    assert table["horsepower"].present.tolist() == clean["horsepower"].values.tolist()


@pytest.mark.parametrize("name", ["Filip", "Pontius", "Longley", "Wampler1", "Wampler3"])
def test_nist_files_to_the_last_digit(public_data, name):
    path = public_data / "published" / f"{name}.dat"
    expected = [list(map(float, line.split())) for line in path.read_text().splitlines()[60:] if line.strip()]
    table = read(path).table
    assert table.names[0] == "y"
    assert [list(row) for row in zip(*(c.values for c in table.columns), strict=True)] == expected


def test_no_header(public_data):
    table = read(public_data / "tables/yacht_hydrodynamics.data").table
    assert (table.rows, table.names) == (308, [f"Column {i}" for i in range(1, 8)])
    assert table["Column 7"].values[0] == 0.11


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
