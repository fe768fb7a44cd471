import datetime
import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from srm_gui.errors import InputError
from srm_gui.files.reading import describe
from tests.reading.helpers import shown, table

ROW = st.tuples(
    st.integers(-(10**8), 10**8).map(lambda cents: cents / 100),
    st.sampled_from(["red", "dark green", "Köln"]),
    st.dates(datetime.date(1990, 1, 1), datetime.date(2030, 1, 1)),
    st.none() | st.integers(0, 99),
)


@settings(max_examples=120)
@given(
    rows=st.lists(ROW, min_size=2, max_size=12),
    order=st.permutations(range(4)),
    separator=st.sampled_from([",", ";", "\t", "|"]),
    marks=st.sampled_from([("", "."), (",", "."), ("'", "."), ("", ","), (".", ","), ("\xa0", ",")]),
    date=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
    missing=st.sampled_from(["", "NA", "?", "-", "#N/A"]),
    above=st.sampled_from(["", "Results\n\n", "# made by hand\n", "Exported: today\nBy: me\n"]),
    below=st.sampled_from(["", "\n\n", "\nSource: a survey\n"]),
    ending=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    quote_all=st.booleans(),
)
def test_spellings_read_the_same(rows, order, separator, marks, date, missing, above, below, ending, quote_all):
    rows = [*rows, (0.25, "red", datetime.date(2024, 1, 31), 3)]  # a date that shows its order

    def line(cells, separator, quote_all=False):
        return separator.join(f'"{cells[i]}"' if quote_all or separator in cells[i] else cells[i] for i in order)

    names = ["amount", "colour", "day", "count"]
    clean = [[repr(a), b, str(c), "" if d is None else str(d)] for a, b, c, d in rows]
    local = str.maketrans({",": marks[0], ".": marks[1], "-": "−"})
    other = [
        [f"{a:,.2f}".translate(local), b, c.strftime(date), missing if d is None else str(d)]
        for a, b, c, d in rows
    ]
    expected = table("\n".join(line(cells, ",") for cells in [names, *clean]))
    text = above + "".join(line(cells, separator, quote_all) + ending for cells in [names, *other]) + below
    assert (expected.rows, expected.notes) == (len(rows), ())
    assert shown(table(text)) == shown(expected)


PIECES = [
    *("1", "23", "4.5", "6,7", "1,234", "-8", "1e999", "9" * 30, "5%", "$3", "(4)", "2 kg", "inf", "１"),
    *("2024-01-02", "1/2/2024", "31.12.99", "0000-00-00", "3 ſep 2020", "x", "y z", "Total", "Mean", "kg"),
    *("NA", "-", "", "", "#", "a:", '"', '"q"', "---", "\0", "\x1a", "\r", " ", "  ", "\xa0", "\ufeff", "\x0c"),
    *("sep=;", "é", ",", ";", "\t", "\n"),
]
OPTIONS = {
    "header_row": [0, 1, 2, 5],
    "first_row": [1, 2, 4],
    "separator": [",", ";", " ", "  ", "\t", "."],
    "decimal": [".", ","],
    "missing": [(), ("1", "x")],
    "kinds": [((name, kind),) for name in ("x", "Column 1") for kind in ("number", "date", "category", "text")],
}


def fuzz(seed):
    chance = random.Random(seed)
    separator, width = chance.choice([",", ";", "\t", " ", "  "]), chance.randint(1, 4)
    usual = [chance.sample(PIECES[:24], 2) for _ in range(width)]
    rows = [
        [chance.choice(PIECES if chance.random() < 0.3 else cells) for cells in usual]
        for _ in range(chance.randint(1, 8))
    ]
    options = {name: chance.choice(values) for name, values in OPTIONS.items() if chance.random() < 0.15}
    try:
        found = table("\n".join(map(separator.join, rows)), **options)
    except InputError:
        return
    assert found.rows and len(set(found.names)) == len(found.columns)
    assert all(len(c.values) == found.rows and not np.isinf(c.values).any() for c in found.columns)
    assert shown(found) and describe(found)


def test_fuzz_ends_in_tables_or_messages():
    for seed in range(800):
        fuzz(seed)
