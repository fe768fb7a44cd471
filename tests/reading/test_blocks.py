import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from srm_gui.errors import InputError
from srm_gui.files.reading import lines, read_pasted
from tests.reading.helpers import shown, table

ROWS = "1,2.5,7\n2,4,3\n3,6,9\n4,5,1\n5,8,2\n"
VALUES = ["1|2|3|4|5", "2.5|4|6|5|8", "7|3|9|1|2"]
NAMED = " ".join(f"{name}={values}" for name, values in zip("txy", VALUES, strict=True))
NUMBERED = " ".join(f"Column {at}={values}" for at, values in enumerate(VALUES, 1))


@pytest.mark.parametrize(
    "text",
    [
        "t,x,y\n" + ROWS + "\nFit\nslope,error\n1.5,0.1\n2.5,0.2\n",
        "t,x,y\n" + ROWS + "\na,b,c\n7,7,7\n8,9,8\n",
        "t,x,y\n" + ROWS + "Second run\n1,9,9\n2,8,8\n",
        "t,x,y\n" + ROWS + "\nYearly\nt,x,y\n1,9,9\n2,8,8\n",
        "t,x,y\n" + ROWS + "\ncode,AA,BB\nname,first,second\nunits,1,100\n",
        "t,x,y\n" + ROWS + "\nResults,,\n,1,2\nA,0.1,0.2\n",
        "Layout\n,1,2,3\nA,S1,S2,S3\nB,S4,S5,S6\n\nt,x,y\n" + ROWS,
        "Gain,50\nFlashes,10\nHeight,7\nWidth,9\nDelay,0\nCycles,5\n\nt,x,y\n" + ROWS,
        "Source,Site,Lat,Lon,Zone\nGrid,4011,40.5,-108.5,west\nt,x,y,,\n" + ROWS.replace("\n", ",,\n"),
        "t,x,y\n" + ROWS.replace("4,5,1", "Heating\n4,5,1"),
        "t,x,y\n" + ROWS.replace("5,8,2", "\nPage 2\nt,x,y\n5,8,2"),
        "t,x,y\n" + ROWS.replace("9\n", "9,Provisional\n"),
        ("t,x,y\n" + ROWS).replace(",", " ").replace("2\n", "2  not yet checked\n"),
        ("t,x,y\n" + ROWS).replace(",", ";").replace("\n", ",,,\n"),
        't,x,y\nTime,Width,Height\n"{""id"":""t""}","{""id"":""x""}","{""id"":""y""}"\n' + ROWS,
        "t,x,y\n16N,16N,1S\n" + ROWS,
        ",from,to\nt,x,y\n" + ROWS.replace("4,5,1", ",from,to\nt,x,y\n4,5,1"),
        "t,x,y\n" + ROWS + "##END\n##TITLE\n##UNITS\n##FIRST\n##POINTS\n1,9,9\n2,8,8\n",
        "t,x,y\n" + ROWS + "===== Camera =====\nGain,high\n",
        "t,x,y\n0s,24.8 °C,25.1 °C\n" + ROWS,
        "% Means by month\n% t, x, y\n\n" + ROWS.replace(",", "  "),
    ],
)
def test_the_main_block(text):
    assert shown(table(text)) == NAMED


@pytest.mark.parametrize(
    "above",
    [
        "Run,done\nCalib,3,points,25,150\nSig1,Time\nSig2,Mass\nBegin\n",
        "Operator,AB\nGas,N2\nPan,platinum\n",
        "Path,File,Date,Sample\nSignal: detector A\n",
        "300\n",
        "Sample,Channel,Set,Method,User\n14,A,first,fast,AB\n",
    ],
)
def test_settings_are_no_header(above):
    assert shown(table(above + ROWS)) == NUMBERED


@pytest.mark.parametrize(
    "above", ["# Means of days\n", "#      dry  wet  mass\n", "# one two\n", "Alamosa site\n37.7\n"]
)
def test_prose_is_no_header(above):
    assert shown(table(above + ROWS.replace(",", "    "))) == NUMBERED


def test_other_blocks_are_named_and_can_be_chosen():
    text = "t,x,y\n" + ROWS + "\nFit\nslope,error\n1.5,0.1\n2.5,0.2\n\nEnd of report\n"
    reading = read_pasted(text)
    assert "rows 10 to 11 (“slope error”)" in reading.table.notes[0]
    assert list(reading.blocks) == [(1, 2), (9, 10)]
    for options in ({"header_row": 9}, {"first_row": 10}, {"header_row": 9, "first_row": 10}):
        assert shown(table(text, **options)) == "slope=1.5|2.5 error=0.1|0.2"


def test_decimal_commas_between_commas_with_blanks():
    assert shown(table("176,36, 32,5\n176,58, -1,25\n")) == "Column 1=176.36|176.58 Column 2=32.5|-1.25"


def test_what_follows_without_an_empty_line():
    assert table("1 2 3 4\n5 6 7 8\n9 1 2 3\n-99.99\nFrom the agency\n").rows == 3
    assert table(",n,t,x\n,1,2,3\n,2,3,4\n,3,5,6\nEOC,QUANT,open\nGAIN,LABEL,high\n").rows == 3


def test_many_small_blocks_do_not_hide_a_long_one():
    plates = "".join(f"\nPlate {at}\n,1,2,3\n" + "A,5,7,6\nB,8,9,4\n" * 4 for at in range(40))
    long = "\nKinetics\nt,a,b,c,d,e,f,g\n" + "".join(f"{at},1,2,3,4,5,6,7\n" for at in range(3000))
    assert table(plates + long + plates)["t"].values.tolist() == list(range(3000))


def test_settings_above_double_spaced_rows():
    assert shown(table("User,Bob\nGain,50\n\nn,x\n" + "a,1\n\nb,2\n\n" * 4)).startswith("n=a|b|a")


def test_the_last_row():
    text = "t,x,y\n" + ROWS + "Second run\n1,9,9\n"
    assert shown(table(text, last_row=3)) == "t=1|2 x=2.5|4 y=7|3"
    assert table(text, last_row=8)["t"].values.tolist() == [1, 2, 3, 4, 5, 1]
    with pytest.raises(InputError, match="must not come before"):
        table(text, first_row=4, last_row=3)


@settings(max_examples=15)
@given(
    sizes=st.lists(st.integers(5, 1500), min_size=1, max_size=3),
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["", "\n" * 400, "\nEnd of the export\n"]),
    padded=st.booleans(),
)
def test_each_block_of_a_long_file_is_read_whole(sizes, separator, ending, padded):
    text = ""
    for block, size in enumerate(sizes):
        rows = [[f"Section {block}"], [f"c{block}{at}" for at in range(block + 2)]]
        rows += [[str(row), *[f"{row % 7}.5"] * (block + 1)] for row in range(size)]
        text += "".join(separator.join(row + [""] * (5 - len(row)) * padded) + "\n" for row in [*rows, []])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "CHUNK", 5000)
        blocks = read_pasted(text + ending).blocks
        found = [table(text + ending, header_row=header, first_row=first) for header, first in blocks]
    assert [own.columns[0].values.tolist() for own in found] == [list(range(size)) for size in sizes]
    assert [own.names[0] for own in found] == [f"c{block}0" for block in range(len(sizes))]
