"""format-2.json lists what a project file holds. Users' files depend on these names.

Add a new record to the list, or a new field that has a default. All else needs a new format and a migration.
"""

import json
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from srm_gui.files import projects
from srm_gui.report import document
from srm_gui.stored import RECORDS
from srm_gui.study.data.frames import to_frame

FOLDER = Path(__file__).parent / "format-2"
LISTED = json.loads((Path(__file__).parent / "format-2.json").read_text("utf-8"))
TODAY = {tag: {item.name for item in fields(kind)} for tag, kind in RECORDS.items()}


def missing(wanted, found):
    return sorted(
        f"{tag}.{name}" for tag, names in wanted.items() for name in set(names) - set(found.get(tag, ()))
    )


def test_no_tag_or_field_has_gone_or_been_renamed():
    assert projects.FORMAT == 2
    assert LISTED.keys() <= TODAY.keys() and not missing(LISTED, TODAY)


def test_every_tag_and_field_is_listed():
    assert TODAY.keys() <= LISTED.keys() and not missing(TODAY, LISTED)


def test_a_project_of_release_two_keeps_its_numbers_and_predictions():
    """The files in format-2/ were saved by release 2.0, beside what it computed. They are never made again."""
    project = projects.load(FOLDER / "families.srm")
    expected = json.loads((FOLDER / "families.json").read_text("utf-8"))
    for result, then in zip([*project.result.rivals, *project.runs], expected, strict=True):
        assert (result.fit.name, result.to_dict()["selected"]) == (then["name"], then["selected"])
        assert result.fit.cv_risk == pytest.approx(then["cv_risk"], rel=1e-12)
        predict = result.predict_proba if result.fit.settings.task == "classification" else result.predict
        found = [np.asarray(predict(to_frame(result.fit.table)[:4], k), float) for k in result.positions]
        np.testing.assert_allclose(found, then["outputs"], rtol=1e-8, atol=1e-12, err_msg=then["name"])
    assert document.report(project)
