import numpy as np
import pandas as pd
import pytest

from srm_gui.errors import InputError
from srm_gui.study.data.frames import to_column
from tests.reading.helpers import table
from tests.reading.test_rules import column

PRESSURES = list(range(110, 140, 2))


def read_column(cells, name="v", **options):
    return table(f"k\t{name}\n" + "".join(f"r{i}\t{cell}\n" for i, cell in enumerate(cells)), **options)[name]


@pytest.mark.parametrize(
    ("others", "codes"),
    [
        (PRESSURES, [-99, -99]),
        (PRESSURES, [999, 999, 998, 998]),
        (PRESSURES, [-9999]),
        (range(7, 1200, 50), [-200] * 40),
        ([-0.4, 0.1, 0.3, 0.7], [-9.99, -9.99]),
        ([1, 2, 3, 4, 5], [99, 99]),
        (np.arange(30) / 4, [-1] * 9),
        (PRESSURES, [-7777, -7777]),
        (PRESSURES, [32767, 32767]),
        (PRESSURES, [-999.25]),
        ([1, 2, 3, 4, 5], [88, 88, 99, 99]),
        ([1.5, 2.5], ["9.9E+37"] * 2),
    ],
)
def test_codes_far_outside_are_missing(others, codes):
    assert read_column([*others, *codes]).present.tolist() == list(others)
    assert not read_column([*others, *codes], missing_codes=False).missing


@pytest.mark.parametrize(
    "values",
    [
        [*PRESSURES, 0, 0, 0],
        [*PRESSURES, 999],
        [*range(60, 99, 3), 99, 99, 99],
        [*range(100, 900, 60), 999, 999, 999],
        [*range(-120, 40, 7), -99, -99],
        [-200, 0, 25, 50] * 3,
        [20, 21, 22, 77] * 3,
        [-100, -50, 0, 50, 100] * 3,
        [-1, 0, 1] * 9,
        [-1, -1, *range(30), 0],
        [4.99, 9.99, 19.99, 29.99, 99.99, 99.99],
    ],
)
def test_zeros_ceilings_and_levels_are_values(values):
    assert read_column(values).values.tolist() == values


@pytest.mark.parametrize(
    ("name", "cells", "labelled"),
    [
        ("zip", ["01002", "90210", "01002"], True),
        ("site", ["01", "02", "10"], True),
        ("month", ["01", "02", "10"], False),
        ("Mass (g)", ["0042", "0107"], False),
        ("v", ["007.5", "012.5"], False),
        ("clone", ["1E2", "3E10", "4E5"], True),
        ("v", ["1E2", "3E10", "4E5", "1F2", "5E1"], True),
        ("copies", ["1E2", "1E3", "1E4"], False),
        ("v", [str(9 * 10**17 + at) for at in range(3)], True),
        ("v", ["5", "6", "7", "8", "9", str(9 * 10**17), str(9 * 10**17 + 1)], True),
        ("gdp", ["15832657200000000", "16970789200000000"], False),
    ],
)
def test_identifiers(name, cells, labelled):
    assert set(read_column(cells, name).labels) == (set(cells) if labelled else set())
    assert read_column(cells[:2], name, kinds=((name, "number"),)).values.tolist() == list(map(float, cells[:2]))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["4208 p", "17 ep", "5", ": c"], "4208|17|5|"),
        (["20.3*", "1.5#", "2", "***"], "20.3|1.5|2|"),
        (["20,3 (est.)", "1,5"], "20.3|1.5"),
        (["1 (not at all)", "4", "7 = very much", "5 - agree"], "1|4|7|5"),
        (["5.1 ± 0.2", "6.3±0.4"], "5.1|6.3"),
        (["10 a", "10 b", "11 a", "11 b"], "10 a|10 b|11 a|11 b"),
        (["1(1,A1)", "2(1,A2)"], "1(1,A1)|2(1,A2)"),
        (["1. Poor", "2", "3", "4 Strongly agree", "5: mucho"], "1|2|3|4|5"),
        (["20.25e", "1.5 d", "2", "3", "4.5¹"], "20.25|1.5|2|3|4.5"),
        (["1-butanol", "2-propanol", "3-pentanol"], "1-butanol|2-propanol|3-pentanol"),
        (["1. White", "2. Black", "3. Asian"], "1. White|2. Black|3. Asian"),
        (["1a", "2b", "3c"], "1a|2b|3c"),
        (["33.9 S", "12.5 S", "1.5 S"], "33.9 S|12.5 S|1.5 S"),
    ],
)
def test_flags(cells, expected):
    assert column(*cells) == expected


@pytest.mark.parametrize(
    ("name", "cells", "first"),
    [
        ("v", ["23.05.30", "23.05.31", "23.06.01", "23.06.02", "23.06.03"], "2023-05-30"),
        ("v", ["23/05/20 06:00", "23/05/20 18:00", "23/05/21 06:00"], "2023-05-20 06:00:00"),
        ("v", ["20.05.23", "21.05.23", "22.05.23"], "2023-05-20"),
        ("v", ["31.01.24", "05.03.23", "17.11.23"], "2024-01-31"),
        ("v", [f"11/0{5 + at // 2}/19 {at % 2 * 12}:00" for at in range(6)], "2019-11-05"),
        ("v", ["98-05-20", "99-01-02"], "1998-05-20"),
        ("v", ["11/01/2024", "12/01/2024", "01/02/2024", "02/02/2024", "03/02/2024"], "2024-01-11"),
        ("v", ["01/11/2024", "01/12/2024", "02/01/2024", "02/02/2024", "02/03/2024"], "2024-01-11"),
        ("v", ["20211231", "20220101", "", "20220102"], "2021-12-31"),
        ("v", ["202112311030", "202201011100", "202201021130"], "2021-12-31 10:30:00"),
        ("v", ["20211231", "20211232", "20211233"], "20211231"),
        ("v", ["20160101:0010", "20160101:0110"], "2016-01-01 00:10:00"),
        ("v", ["20-Nov-2021", "21-Nov-2021"], "2021-11-20"),
        ("v", ["06-Jul-75 01:00:00", "06-Jul-75 02:00:00"], "1975-07-06 01:00:00"),
        ("v", ["2021年11月20日", "2021年11月21日"], "2021-11-20"),
        ("v", ["2. 11. 2021", "3. 11. 2021"], "2021-11-02"),
        ("Sample date", ["45306.5", "45307"], "2024-01-15 12:00:00"),
        ("Update", ["45306", "45307"], "45306"),
        ("Time", ["-0:30:00", "26:00:00"], "-1800"),
    ],
)
def test_dates(name, cells, first):
    found = read_column(cells, name)
    assert found.text(found.values[0]) == first


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["01/02/2024", "05/01/2024", "03/04/2024", "02/02/2024", "04/03/2024"], "day first or month first"),
        (["23.05.20", "23.05.21", "23.05.22"], "day first or year first"),
    ],
)
def test_dates_that_order_does_not_settle(cells, words):
    with pytest.raises(InputError, match=words):
        read_column(cells)
    assert column(*cells, day_first=True).startswith(("2024-02-01", "2020-05-23"))


def test_year_first_can_be_set():
    assert column("23.05.20", year_first=True) == "2023-05-20"


@pytest.mark.parametrize(
    "cells",
    [
        ["0,5", "1,25", "0,5", "0,5"],
        ["1.234,5", "7", "n/a"],
        ["12%", "5%"],
        ["2024-01-31", "2024-02-01"],
        ["1", "2", "3"],
    ],
)
def test_texts_of_a_data_frame_read_as_in_a_file(cells):
    given, written = to_column("v", pd.Series(cells)), read_column(cells)
    assert (given.kind, given.unit) == (written.kind, written.unit) and not given.labelled
    np.testing.assert_array_equal(given.values, written.values)


@pytest.mark.parametrize("dtype", ["int64", "uint64", "Int64", "object", "str"])
def test_long_identifiers_of_a_data_frame(dtype):
    ids = [9 * 10**17 + at // 2 for at in range(8)]
    found = to_column("subject", pd.Series(ids).astype(dtype))
    assert [found.text(value) for value in found.values] == list(map(str, ids))


def test_a_data_frame_loses_no_level_and_follows_a_models_kinds():
    hours = pd.Series(["5", "6", "7", "8"] * 9 + ["<5"])
    assert to_column("hours", hours).labels == ("5", "6", "7", "8", "<5")
    assert to_column("hours", hours[-5:], "category").labels == ("5", "6", "7", "8", "<5")
    assert to_column("hours", hours[:8], "number").values.tolist() == [5, 6, 7, 8] * 2
