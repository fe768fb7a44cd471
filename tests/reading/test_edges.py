"""Lines that look like data and are none, and data that look like something else."""

import numpy as np
import pytest

from srm_gui.files.reading import read_pasted
from tests.reading.helpers import table

SIGNAL = [round(20 + 7 * np.sin(at), 2) + 0.005 for at in range(20)]
ROWS = "".join(f"{300 + 5 * at};{value:.3f};{(at * 37) % 90 + 100}\n" for at, value in enumerate(SIGNAL))
NAMES = "nm;signal;counts\n"


@pytest.mark.parametrize(
    "text",
    [
        "20;3;1\n" + ROWS,
        "4711;2021;1000\n1;0;0\n" + ROWS,
        "Device;DSC 3;No. 7\nMass;10.2;mg\nRate;10;K/min\nGas;N2;50\n" + ROWS,
        " -- DATA --\n" + ROWS.replace(";", "  "),
        "! monthly means, not revised\n" + ROWS.replace(";", "  "),
        NAMES + "1;2;3\n" + ROWS,
        NAMES + "Series key;10537323;\n" + ROWS,
        NAMES + ";(1=low);(0=off)\n" + ROWS,
        NAMES + ROWS + "9999;9999;9999\n",
        NAMES + ROWS + "\n1;2;3\n",
        NAMES + ROWS + "Einheit;1;10000\n",
        NAMES + ROWS + "Média;20.1;145\nDesvio;5.1;27\n",
    ],
)
def test_settings_and_codes_are_left_out_with_a_note(text):
    found = table(text)
    assert found.columns[1].values == pytest.approx(SIGNAL)
    assert ("signal" in found.names) == text.startswith(NAMES) and "Left out" in found.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "295;0;0\n" + ROWS,  # a detector that warms up
        NAMES + "0;0.002;1\n" + ROWS,  # a blank
        NAMES + ROWS + "300;20.1;101\n",  # a repeat
        NAMES + ROWS + "unknown;22.5;130\n",
        NAMES + ROWS + "400;400;400\n",
    ],
)
def test_odd_rows_of_data_stay(text):
    assert table(text).rows == 21


STANDARDS = "".join(f"{x},{x * 0.103:.3f},{x * 31.3:.2f}\n" for x in np.arange(0.5, 12))
DILUTIONS = [f"{1e4 / 10**at:g},{3.1e4 / 10**at + 0.2:.5g}\n" for at in range(13)]


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0\n" + STANDARDS,
        "conc,abs,area\n" + STANDARDS + "0,0,0\n",
        "conc,abs,area\n" + STANDARDS + "\n0,0,0\n",
        "0,100\n" + "".join(f"{t:.2f},{90 * np.exp(-t / 9):.2f}\n" for t in np.geomspace(0.25, 48, 12)),
        "".join(DILUTIONS),
        "conc,signal\n" + "".join(DILUTIONS[:0:-1]) + "\n" + DILUTIONS[0],
        "elephant,6654.0,5712.0\n" + "".join(f"beast {at},{at * 7 % 5}.5,{at * 5 % 7}.5\n" for at in range(12)),
    ],
)
def test_a_blank_a_highest_standard_and_an_outlier_stay(text):
    assert table(text).rows == 13


def test_the_first_row_brings_a_line_of_settings_back():
    assert table("20;3;1\n" + ROWS, first_row=1).rows == 21


def test_no_row_of_random_data_is_taken_for_settings():
    rng = np.random.default_rng(0)
    for _ in range(60):
        draw = rng.choice([rng.normal, rng.lognormal, rng.poisson])
        values = draw(size=(rng.integers(9, 40), rng.integers(2, 6))).round(2)
        assert table("".join(",".join(f"{value:g}" for value in row) + "\n" for row in values)).rows == len(values)


@pytest.mark.parametrize("padding", [",", ""])
def test_section_titles_are_no_rows(padding):
    rows = [f"P{at},{at}.5" for at in range(24)]
    found = table("\n".join(["sample,y", f"Series 1{padding}", *rows[:12], f"Series 2{padding}", *rows[12:]]))
    assert found["y"].values.tolist() == [at + 0.5 for at in range(24)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("scan.csv,x,me,10/7/2024,Demo\nnm,A\n400,0.5\n401,0.7\n", "nm|A"),
        ("p,p flag,T,T flag,\nDBAR,,ITS-90,,\n1.0,2,16.5,2\n2.0,2,16.4,2\n", "p|p flag|T|T flag"),
        ("#Acquired=\t16.12.2019 09:57\n46.6\t37\n47.1\t39\n", "Column 1|Column 2"),
        ("t,1-butanol,2-butanol\n1,5,3\n2,1,7\n", "t|1-butanol|2-butanol"),
        ("LOW END  HIGH END  DIRECT\n280.0 280.5 0.1\n280.5 281.0 0.3\n", "LOW END|HIGH END|DIRECT"),
        ("When T RH\n2024-01-31 10:00:00 1.5 40\n2024-01-31 10:10:00 2.5 41\n", "When|When (2)|T|RH"),
        (",2019,2020,2021\nAir,,,\nJets,5,3,4\nProps,7,1,2\n", "Column 1|2019|2020|2021"),
        ("400\t450\t500\t550\n10:00:01\t2\t9\t4\t5\n10:00:02\t3\t1\t6\t2\n", "Column 1|400|450|500|550"),
    ],
)
def test_headers(text, names):
    assert "|".join(table(text).names) == names


def test_a_long_preamble_does_not_choose_the_separator():
    preamble = "".join(f"Setting number {at}     on\n" for at in range(60))
    reading = read_pasted(preamble + "cycle number\tI Range\tE\n" + ROWS.replace(";", "\t"))
    assert reading.table.names == ["cycle number", "I Range", "E"]


def test_aligned_fields_that_run_together():
    found = table("  n     x      y\n  1  -1.50  -2.25\n  2-101.50-102.25\n  3  -3.50*******\n  4  -4.50  -1.00\n")
    assert found["x"].values.tolist() == [-1.5, -101.5, -3.5, -4.5]
    assert found["y"].present.tolist() == [-2.25, -102.25, -1]


@pytest.mark.parametrize("mark", ".,")
def test_stray_words_and_gaps_keep_their_rows(mark):
    rng = np.random.default_rng(1)
    values = rng.normal(size=(3000, 4)).round(4)
    values[rng.random(values.shape) < 0.02] = np.nan
    cells = [["lost" if np.isnan(value) else f"{value:.4f}".replace(".", mark) for value in row] for row in values]
    found = table("a;b;c;d\n" + "".join(";".join(row) + "\n" for row in cells))
    np.testing.assert_array_equal(np.column_stack([column.values for column in found.columns]), values)
