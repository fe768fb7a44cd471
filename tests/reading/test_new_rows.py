import numpy as np
import pytest

from srm_gui.errors import InputError
from srm_gui.files.new_rows import choices_for, typed
from srm_gui.files.reading import read
from srm_gui.study.analyse import analyse
from srm_gui.study.data.encoding import Variable
from srm_gui.study.data.table import ReadOptions
from srm_gui.study.setup.settings import Settings
from srm_gui.work import silent


def model_reads(tmp_path, form, cells):
    """What a model fitted on times written in this form makes of new ones."""
    rows = [f"{form.format(at)},{at % 7}\n" for at in np.random.default_rng(0).permutation(20) + 10]
    (tmp_path / "old.csv").write_text("time,y\n" + "".join(rows))
    (tmp_path / "new.csv").write_text("\n".join(["time", *cells]))
    settings = Settings(target="y", inputs=("time",), family="polynomial", sizes=(0, 1), cv="kfold")
    result = analyse(read(tmp_path / "old.csv").table, settings, silent)
    table = read(tmp_path / "new.csv", choices_for(result, tmp_path / "new.csv", ReadOptions(), silent)).table
    return result.fit.models.encoding.inputs[0].read(table["time"]).tolist()


@pytest.mark.parametrize(
    ("form", "cells", "expected"),
    [
        ("{}%", ["20%", "40 %"], [0.2, 0.4]),
        ("{}:30", ["12:30"], [750]),
        ("{} s", ["20"], [20]),
        ("{}", ["20", "-999"], [20, np.nan]),
        ("0.{}", ["0.2", "99"], [0.2, 99]),
        ("0.{}", ["0.2", "99", "99"], [0.2, np.nan, np.nan]),
        ("{}00", ["11", "12", "999", "999"], [11, 12, 999, 999]),
    ],
)
def test_new_rows_in_the_models_units(tmp_path, form, cells, expected):
    np.testing.assert_array_equal(model_reads(tmp_path, form, cells), expected)


@pytest.mark.parametrize(
    ("form", "cell"),
    [("{}%", "20"), ("{}%", "0.2"), ("{}:30", "12:30:00"), ("{}:30:00", "12:30"), ("{}:30", "12"), ("{}", "20%")],
)
def test_other_units_are_refused(tmp_path, form, cell):
    with pytest.raises(InputError, match="“time”"):
        model_reads(tmp_path, form, [cell])


def test_typed_values():
    variables = [
        Variable("x", "number", 0, 1, unit="%"),
        Variable("day", "date"),
        Variable("g", "category", levels=("NA",)),
    ]
    table = typed(variables, [["2,5%", ""], ["31.01.2024", ""], ["NA", ""]])
    assert [[c.text(value) for value in c.values] for c in table.columns] == [
        ["0.025", ""],
        ["2024-01-31", ""],
        ["NA", ""],
    ]
    for cells in (["20"], ["2%", "lots"], ["lots"]):
        with pytest.raises(InputError, match="“x”"):
            typed(variables[:1], [cells])
