import pytest

from srm_gui.files.reading import read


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
