"""Columns that tell nothing, or only name their rows."""

import re

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.study.data.table import CLOCKS, Column

KEY_NAME = re.compile(r"(.*[\W_])?(?i:id|uuid|row[\W_]?(names?|id|no|num(ber)?))\W*|.*[a-z](Id|ID)")
COUNTER_NAME = re.compile(
    r"(.*[\W_])?(no|nr|lp|num|number|index|idx|row|obs|case|record|sample|serial|key|code|run|scan|counter)\W*"
    r"|(std|standard|run)?[\W_]*order|seq(uence)?[\W_]*(no)?\W*|#|unnamed.*|column 1",
    re.IGNORECASE,
)
REGISTER_NAME = re.compile(
    r"(.*[\W_])?((tele)?(ph|f)one?|tel|mobile|fax|parcel|pid|apn|account|ssn|isbn|barcode|invoice|tracking)"
    r"[\W_]*(no|nr|num|number)?\W*",
    re.IGNORECASE,
)
REPLICATE_NAME = re.compile(
    r"(rep|repl|replicate|replication|repeat|repetition|inj|injection|wiederholung|powtórzenie)"
    r"[\W_]*(no|nr|num|number)?\W*",
    re.IGNORECASE,
)
POINT_TYPE_NAME = re.compile(r"(pt|point)[\W_]*type|cent(er|re)[\W_]*(pt|point)", re.IGNORECASE)
QUANTITY_NAME = re.compile(
    r"[a-z]\d*|.*[(\[].+[)\]]|(time|year|day|week|month|hour|minute|second|age|dose|step|cycle|temp|conc|depth|"
    r"height|length|dist|pos|level|size|count(?!er)|freq|angle|load|epoch|thread|iteration|generation|"
    r"carbon|atomic|mass|wave|chain|copy).*|ph",
    re.IGNORECASE,
)
SUBJECT_NAME = re.compile(
    r"(subject|patient|participant|animal|donor|sample|specimen)[\W_]*(no|nr|num|number|name|code|label)?\W*",
    re.IGNORECASE,
)
REMARK_NAME = re.compile(r"(comment|note|remark|bemerkung|kommentar|notiz|uwag|remarque)\w{0,3}\W*", re.IGNORECASE)


def names_subjects(name: str) -> bool:
    return bool(KEY_NAME.fullmatch(name) or SUBJECT_NAME.fullmatch(name))


def unfit(column: Column) -> str | None:
    """Why a column tells nothing about anything."""
    values = column.present
    if not len(values):
        return "empty"
    if (values[:20] == values[0]).all() and (values == values[0]).all():
        return "constant"
    if column.kind == "text":
        return "free text or names"
    if column.labelled and REMARK_NAME.fullmatch(column.name):
        return "remarks"
    if column.unit in CLOCKS and values.min() > np.ptp(values) / 2 and (np.diff(values) >= 0).all():
        return "a time of day"  # elapsed time starts near zero, and durations come in no order
    if column.kind == "date" or (values[:20] % 1).any() or (values != np.rint(values)).any():
        return None
    if KEY_NAME.fullmatch(column.name) or _registered(column.name, values):
        return "an identifier"
    if REPLICATE_NAME.fullmatch(column.name) and values.min() >= 0 and values.max() <= 24:
        return "it counts replicates"
    if POINT_TYPE_NAME.fullmatch(column.name):
        return "it marks the kind of run"
    if len(values) <= 3 or QUANTITY_NAME.fullmatch(column.name):
        return None
    counts = values.min() in (0, 1) and (np.abs(np.diff(values)) == 1).all()
    named = COUNTER_NAME.fullmatch(column.name) and column.name != "NO"  # nitric oxide
    serial = named and np.median(np.diff(np.sort(values))) <= 2
    return "row numbers" if (counts or serial) and len(np.unique(values)) == len(values) else None


def _registered(name: str, values: Floats) -> bool:
    """Telephone and parcel numbers: long, and named so or else all of one length, as no quantity is."""
    values = values[:2000]
    if values.min() < 10_000:
        return False
    if REGISTER_NAME.fullmatch(name):
        return True
    if values.min() < 1e8 or len(values) < 12 or QUANTITY_NAME.fullmatch(name):
        return False
    one_length = int(np.log10(values.min())) == int(np.log10(values.max()))
    numbered = COUNTER_NAME.fullmatch(name) is not None
    # A quantity that stays within one decade crowds its lower end, is rounded, or moves in small steps.
    scattered = np.median(values) > 3.5 * 10 ** int(np.log10(values.min())) and values.max() > 3 * values.min()
    jumps = np.median(np.abs(np.diff(values))) > 0.5 * values.std() and np.mean(values % 10 == 0) < 0.5
    return bool(one_length and (numbered or (scattered and jumps)))
