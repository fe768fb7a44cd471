import pytest

from srm_gui.errors import InputError
from tests.reading.helpers import shown, table

XY = "x=1|3|5 y=2.5|4|6"
ROWS = "1,2.5\n3,4\n5,6\n"
PEOPLE = "name,x,y\nAl,1,2\nBo,3,4\nCy,5,7\n"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + ROWS,
        "x;y\r1;2,5\r3;4\r5;6",
        "\ufeffx\ty\r\n1\t2,5\r\n\r\n3\t4\n  \n5\t6\n\t\n",
        "sep=;\nx;y\n1;2.5\n3;4\n5;6\n",
        "x y\n1 2,5\n3 4\n5 6\n",
        "# x y\n1 2.5\n# paused\n3 4\n5 6\n",
        "My data\nx y\n- ---\n1 2.5\n3 4\n5 6\n",
        "| x | y |\n|---|---|\n| 1 | 2.5 |\n| 3 | 4 |\n| 5 | 6 |\n",
        "```csv\nx,y\n" + ROWS + "```\n",
        '"x", "y"\n"1", "2.5"\n"3", "4"\n"5", "6"\n',
        "Sales, by region\nx,y\n" + ROWS,
        "Operator,Bob\nSamples,3\n\nx,y\n" + ROWS,
        "Exported:,2024-01-05\nx,y\n" + ROWS,
        "Group,\nx,y\n" + ROWS,
        "x,y\n-,-\n" + ROWS,
        "x,y\nkg,m/s\n" + ROWS,
        "x,y\n[furlong],-\n" + ROWS,
        "x,y\n" + ROWS + "Total,12.5\nMean,4.2\n\nSource: a, b, c\n",
        "x,y\n" + ROWS + ",12.5\n",
        "x,y\n" + ROWS + "(3 rows)\n",
        "x,y\n1,2.5\nSubtotal,2.5\n3,4\n5,6\n",
        "x,y\n1,2.5\n\nX,Y\n3,4\n5,6\n",
        "x,y\n1,2.5,\n3,4,,,\n5,6\n",
        "x,y\n" + ROWS + "\nMean,4.2\nStd. Dev.,1.8\n%RSD,42\nLOD,0.1\n",
        "x,y\n1,2.5\n3,4\nMean,3.2\n5,6\n",
        ",x,,y,\n,1,,2.5,\n,3,,4,\n,,,,\n,5,,6,\n",
    ],
)
def test_layouts_of_one_table(text):
    assert shown(table(text)) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PEOPLE + "Di,,\n", "name=Al|Bo|Cy|Di x=1|3|5| y=2|4|7|"),
        (PEOPLE + "Di\n", "name=Al|Bo|Cy|Di x=1|3|5| y=2|4|7|"),
        (PEOPLE + "Di,8\n", "name=Al|Bo|Cy|Di x=1|3|5|8 y=2|4|7|"),
        (PEOPLE + "Di,lost,1\n", "name=Al|Bo|Cy|Di x=1|3|5| y=2|4|7|1"),
        (PEOPLE + "Total,9,13\nMean,3,4.3\n", "name=Al|Bo|Cy x=1|3|5 y=2|4|7"),
        (PEOPLE + "Source: the census,,\n", "name=Al|Bo|Cy x=1|3|5 y=2|4|7"),
        ("x,y\n?,NA\n" + ROWS, "x=|1|3|5 y=|2.5|4|6"),
        ("x,y\nlost,1\n" + ROWS, "x=|1|3|5 y=1|2.5|4|6"),
        ("x,y\n" + ROWS + "lost,1\n", "x=1|3|5| y=2.5|4|6|1"),
        ("n,x\nAl,lost\nBo,1\nCy,2\nDi,3\n", "n=Al|Bo|Cy|Di x=|1|2|3"),
        (PEOPLE + "\nMean,3,4.3\nSD,2,2.5\n%RSD,67,58\nLOQ,1,1\n", "name=Al|Bo|Cy x=1|3|5 y=2|4|7"),
        (PEOPLE + "Average (mg),3,4.3\nn,3,3\n", "name=Al|Bo|Cy x=1|3|5 y=2|4|7"),
        (PEOPLE + "Max,8,1\nMin,2,2\nNoah,1,3\n", "name=Al|Bo|Cy|Max|Min|Noah x=1|3|5|8|2|1 y=2|4|7|1|2|3"),
        (
            "s,x\n" + "a,1\na,2\nMean,1.5\nSD,0.7\nb,5\nb,9\nMean,7\nSD,2.8\n" * 2,
            "s=a|a|b|b|a|a|b|b x=1|2|5|9|1|2|5|9",
        ),
        (
            "s,x\n" + "Good,1\nPoor,9\nAverage,4\n" * 3,
            "s=" + "|".join(["Good|Poor|Average"] * 3) + " x=1|9|4|1|9|4|1|9|4",
        ),
        ("Sample ID,x\nA,1\n,2\nB,3\n,4\nC,5\n,6\n", "Sample ID=A|A|B|B|C|C x=1|2|3|4|5|6"),
        ("x,y,,,\n1,2,,Slope,3\n4,5,,,\n6,7,,,\n", "x=1|4|6 y=2|5|7 Column 4=Slope|| Column 5=3||"),
        ("Time,y\n0:30,1\n1:00,2\n61:05,3\n", "Time=30|60|3665 y=1|2|3"),
        ("Dilution,y\n1:10,1\n1:20,2\n1:40,3\n", "Dilution=1:10|1:20|1:40 y=1|2|3"),
        ("Conc,450 nm,550 nm\n1,5,3\n2,1,7\n3,2,2\n", "Conc=1|2|3 450 nm=5|1|2 550 nm=3|7|2"),
        ("land,2020-01,25%\nA,5,3\nB,1,7\nC,2,2\n", "land=A|B|C 2020-01=5|1|2 25%=3|7|2"),
        ("A,5 kg\nB,1 kg\nC,2 kg\n", "Column 1=A|B|C Column 2=5|1|2"),
        (PEOPLE + "Total fat,70,1\nTotal ash,2,2\n", "name=Al|Bo|Cy|Total fat|Total ash x=1|3|5|70|2 y=2|4|7|1|2"),
        (PEOPLE + "Total sales,9,13\n", "name=Al|Bo|Cy x=1|3|5 y=2|4|7"),
        ("g,x\na,1\nb,2\nSubtotal,3\nc,4\nd,8\nSubtotal,12\nTotal,15\n", "g=a|b|c|d x=1|2|4|8"),
        ("g,x\na,1\na,2\nSubtotal,9\na,4\nSubtotal,2\n", "g=a|a|Subtotal|a|Subtotal x=1|2|9|4|2"),
        (
            "g,x,y\n" + "a,2,1\nb,4,2\nMean,3,8\n" * 3,
            "g=a|b|Mean|a|b|Mean|a|b|Mean x=2|4|3|2|4|3|2|4|3 y=1|2|8|1|2|8|1|2|8",
        ),
        ("t,Sample\n1,0.1\n2,\n3,0.3\n4,\n5,0.6\n", "t=1|2|3|4|5 Sample=0.1||0.3||0.6"),
        ("t,coupon_id\n1,A\n2,\n3,B\n4,\n5,C\n", "t=1|2|3|4|5 coupon_id=A||B||C"),
        ('"state","x"\n"CA",1\nNA,2\n"NY",3\n', "state=CA||NY x=1|2|3"),
        ("?,1\n" + ROWS, "Column 1=|1|3|5 Column 2=1|2.5|4|6"),
        ("g,x\nMen,1\nTotal,3\nMen,2\nTotal,5\n", "g=Men|Total|Men|Total x=1|3|2|5"),
        ("g,x\nGood,1\nPoor,3\nAverage,2\n", "g=Good|Poor|Average x=1|3|2"),
        ("n,x\nAl,1\nSum Li,2\nMax,3\n", "n=Al|Sum Li|Max x=1|2|3"),
        ("x,y\n1,2\n2,3\n3,5\n6,\n", "x=1|2|3|6 y=2|3|5|"),
        ("x,g\n1,a\n2,b\n3,a\nlost,b\n", "x=1|2|3| g=a|b|a|b"),
        ("n,x,y\nwho,wide,tall\nAl,1,2\nBo,3,4\n", "n=Al|Bo x=1|3 y=2|4"),
        ("c,x\n#f00,1\n#0f0,2\n", "c=#f00|#0f0 x=1|2"),
        ("land,2019,2020\nA,5,3\nB,1,7\n", "land=A|B 2019=5|1 2020=3|7"),
        (",0,1\n0,5,3\n1,1,7\n", "Column 1=0|1 0=5|1 1=3|7"),
        ("a,a,\n1,2,3\n4,5,6\n", "a=1|4 a (2)=2|5 Column 3=3|6"),
        ("a,b\nred,big\nblue,small\n", "a=red|blue b=big|small"),
        ("a,b\nTrue,1\nFalse,2\n", "a=True|False b=1|2"),
        ("x\n1,5\n2,25\n", "x=1.5|2.25"),
        ("full name\nAl Bo\nCy\nDi Ed Fa\n", "full name=Al Bo|Cy|Di Ed Fa"),
        ("x,y\n1,2\n", "x=1 y=2"),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', "Column 1=1|2 x=5|7 y=6|8"),
        ("a    b    c\n1    2    3\n4         6\n7    8    9\n", "a=1|4|7 b=2||8 c=3|6|9"),
        (
            "Home town   n\nNew York    1\nRome        2\nSan Jose    3\n",
            "Home town=New York|Rome|San Jose n=1|2|3",
        ),
        ('"a\nb",x\n"c\n\nd",1\ne,2\n', "a b=c d|e x=1|2"),
        ('size,x\n5" nail,1\n\nbolt,2\n', 'size=5" nail|bolt x=1|2'),
    ],
)
def test_rows_and_names(text, expected):
    assert shown(table(text)) == expected


def column(*cells, **options):
    read = table("k\tv\n" + "".join(f"{i}\t{cell}\n" for i, cell in enumerate(cells)), **options)
    return "|".join(map(read["v"].text, read["v"].values))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "2,000", "7"], "1234.5|2000|7"),
        (["1.234,5", "2.000", "7"], "1234.5|2000|7"),
        (["1,234", "1,234,567"], "1234|1234567"),
        (["1,234", "0,125"], "1.234|0.125"),
        (["1\xa0234,5", "1\u202f000", "1'000"], "1234.5|1000|1000"),
        (["12,34,567.5", "1"], "1234567.5|1"),
        (["−1.5", "(2.5)", "3-", "１２", "1.5D+02"], "-1.5|-2.5|-3|12|150"),
        (["$1,200.50", "-$3", "($4)", "5"], "1200.5|-3|-4|5"),
        (["1,5 €", "2 €"], "1.5|2"),
        (["12.3%", "5 %", "0"], "0.123|0.05|0"),
        (["1 kg", "2kg", "3 kg", "400 g"], "1|2|3|"),
        (["1", "?", "-", "n/A", "#N/A", "#DIV/0!", "None", "-inf"], "1|||||||"),
        (["1", "99999999999999999999999"], "1|1e+23"),
        (["31/01/2024", "1/2/2024"], "2024-01-31|2024-02-01"),
        (["1/31/24 1:05 PM", "1/2/24 12:00 AM"], "2024-01-31 13:05:00|2024-01-02"),
        (["01.02.2024", "03.02.2024"], "2024-02-01|2024-02-03"),
        (["5 Jan 2024", "March 3, 2024", "07-OCT-99", "2024/2/9"], "2024-01-05|2024-03-03|1999-10-07|2024-02-09"),
        (["2024-01-01T12:00:00.250+02:00", "2024-02"], "2024-01-01 10:00:00.250|2024-02-01"),
        (["2024-02-28", "2024-02-29", "2024-02-30"], "2024-02-28|2024-02-29|"),
        (["Male", " male ", "Male", "Köln", "Ko\u0308ln"], "Male|Male|Male|Köln|Köln"),
        (["0,131", "0,917", "0.393", "1.048", "1,179", "2,5"], "0.131|0.917|||1.179|2.5"),
        (["850,5", "1.200", "990,25"], "850.5|1200|990.25"),
        (["0:02:00", "25:00:01.5", "NA"], "120|90001.5|"),
        (["<0.5", "1.2", "< LOQ", "3.4", "BDL", "5.6", "7.8"], "|1.2||3.4||5.6|7.8"),
        (["1", "2", ">3"] * 3, "1|2|>3|1|2|>3|1|2|>3"),
        (["Yes", "Y", "yes", "No", "No", "FALSE", "Yes"], "Yes|Yes|Yes|No|No|No|Yes"),
        (["Y", "N", "No", "E"], "Y|N|No|E"),
        (["12.50", "8.99", "2,500"], "12.5|8.99|2500"),
        (["55:10", "1:02:04", "49:30"], "3310|3724|2970"),
        (["12:30", "12:30:15"], "45000|45015"),
        (["0", "1", "2"] * 6 + ["3+"] * 2, "0|1|2|" * 6 + "3+|3+"),
        (["AABB", "AaBb", "aabb"], "AABB|AaBb|aabb"),
        (["CO", "Co", "CO"], "CO|Co|CO"),
        (["AA", "Aa", "aa"], "AA|Aa|aa"),
        (["EU", "NA", "APAC"], "EU|NA|APAC"),
        (["Mild", "None", "NA", "?"], "Mild|None||"),
        (["+", "-"], "+|-"),
    ],
)
def test_cells(cells, expected):
    assert column(*cells) == expected


def test_one_column_settles_another():
    assert shown(table("a;b\n1.234;0,5\n2.000;1\n")) == "a=1234|2000 b=0.5|1"
    assert shown(table("a;b\n1,234;0.5\n2,000;1\n")) == "a=1234|2000 b=0.5|1"
    assert shown(table("a,b\n1/2/2024,1/13/2024\n")) == "a=2024-01-02 b=2024-01-13"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a;b\n1;1,234\n2;5\n", "“1,234” in row 2 of “b”.*decimal mark"),
        ("a,b\n1,01/02/2024\n2,03/04/2024\n", "“01/02/2024” in row 2 of “b”.*day first"),
        ("x,y\n" + ROWS + "7,8,9\n1,2\n", "Row 5 has 3 cells"),
        ("x,y,note\n1,2,\n3,4,\n5,6,cloudy, rerun\n7,8,\n9,1,\n2,3,\n", "Row 4 has 4 cells"),
        ('x,y\n1,2\n3,"4\n5,6\n', "row 3 is never closed"),
        ("x,y\n", "no rows of data"),
        (" \n", "no text"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(InputError, match=words):
        table(text)


def test_options():
    assert column("1,234", decimal=",") == "1.234"
    assert column("1,234", decimal=".") == "1234"
    assert column("01/02/2024", day_first=False) == "2024-01-02"
    assert column("1", "-999.0", "void", missing=("-999", "void")) == "1||"
    assert column("red", "NA", missing=()) == "red|NA"
    assert column("007", "8", kinds=(("v", "category"),)) == "007|8"
    assert column("1", "a", "b", "c", kinds=(("v", "number"),)) == "1|||"
    assert shown(table("1,2\n3,4\n", header_row=1)) == "1=3 2=4"
    assert shown(table("a,b\nc,d\n", header_row=0)) == "Column 1=a|c Column 2=b|d"
    assert shown(table("x,y\n0,0\n" + ROWS, header_row=1, first_row=3)) == XY
    assert shown(table("x,y\n0,0\n" + ROWS, first_row=3)) == XY
    late = table("Title\nx,y\n" + "0,0\n" * 50 + ROWS, first_row=53)
    assert shown(late) == XY and "row 3 (“0 0”)" in late.notes[1] and "47 more" in late.notes[1]
    assert shown(table("x:y\n" + ROWS.replace(",", ":"), separator=":")) == XY


def test_notes_name_the_word_and_its_row():
    notes = table('Title\n\nn,y\n"a\nb",1\n\nd,3\nc,oops\ne,inf\nf,4\n').notes
    assert "row 1 (“Title”)" in notes[0]
    assert "“oops” in row 8" in notes[1]
    assert "infinite" in notes[2] and "row 9" in notes[2]


def test_doubts_are_noted():
    assert "45306 is 2024-01-15" in table("date,x\n45306,1\n45307,2\n").notes[0]
    assert "thousands comma" in table('a,b\n"1,234",1\n5,2\n').notes[0]
    assert "set the separator" in table("Title\n1,2\n3,4\n").notes[0]


def test_labels_are_sorted():
    assert table("g,x\nb,1\na,2\nb,3\n")["g"].labels == ("a", "b")
