"""format-2.json lists what a project file holds. Users' files depend on these names.

Add a new record to the list, or a new field that has a default. All else needs a new format and a migration.
"""

import json
from dataclasses import fields
from pathlib import Path

from srm_gui.files import projects
from srm_gui.stored import RECORDS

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
