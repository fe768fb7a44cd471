"""Columns of words: categories and free text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

import numpy as np

from srm_gui.files.reading.body import Cells
from srm_gui.files.reading.cells import MARKS
from srm_gui.files.reading.wording import listed
from srm_gui.study.table import Column, Kind, kind_of_labels
from srm_gui.work import pulse

_FEW = 2_000  # more labels than this are names or free text, whose spelling is left alone
_GENOTYPE = re.compile(r"(.)\1")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def label_column(
    name: str, cells: Cells, kind: Kind | None, missing: Collection[str] | None, notes: list[str]
) -> Column:
    index: dict[str, int] = {}
    codes: list[int] = []
    for start in range(0, len(cells.texts), 50_000):
        pulse()
        codes += [index.setdefault(text.strip(), len(index)) for text in cells.texts[start : start + 50_000]]
    labels, few = list(index), len(index) <= _FEW
    marks = [m for m in (MARKS if missing is None else missing) if m and m in index]
    if missing is None:
        marks = [mark for mark in marks if not (few and _is_label(mark, labels))]
        if marks:
            notes.append(f"In “{name}”, {listed(marks)} counts as missing. Set the missing marks to keep it.")
    kept = np.ones(len(labels), dtype=bool)
    kept[[index[mark] for mark in ("", *marks) if mark in index]] = False
    counts = np.bincount(codes, cells.counts, len(labels)).astype(int)
    kept &= counts > 0
    positions = np.full(len(labels), np.nan)
    if few or kind == "category":
        used = Counter({labels[i]: int(counts[i]) for i in np.flatnonzero(kept)})
        usual = _usual_spellings(name, used, notes) if kind != "text" else {label: label for label in used}
        labels = sorted(set(usual.values()))
        order = {label: position for position, label in enumerate(labels)}
        positions[kept] = [order[usual[label]] for label in used]
    else:
        labels = np.array(labels, dtype=object)[kept].tolist()
        positions[kept] = np.arange(len(labels))
    kind = kind or kind_of_labels(len(labels), int(counts[kept].sum()))
    return Column(name, kind, cells.filled_with(positions[codes]), tuple(labels))


def _is_label(mark: str, labels: list[str]) -> bool:
    """NA among EU and APAC is North America, and a dash beside a plus is a sign."""
    others = [label for label in labels if label and label not in MARKS]
    if mark == "NA":
        codes = [label for label in others if re.fullmatch("[A-Z]{2,5}", label)]
        return 2 * len(codes) > len(others) and "YES" not in codes and "TRUE" not in codes
    return mark in ("-", "--") and "+" in others


def _usual_spellings(name: str, counts: Counter[str], notes: list[str]) -> dict[str, str]:
    """Labels that differ only in letter case or blanks get the most frequent spelling."""
    first: dict[str, str] = {}
    usual, changed = {}, []
    for label, _ in counts.most_common():
        text = tidy(label)
        key = text if _GENOTYPE.fullmatch(text.casefold()) else text.casefold()  # AA, Aa and aa differ
        usual[label] = first.setdefault(key, text)
        if usual[label] != text:
            changed.append(text)
    if changed:
        notes.append(f"In “{name}”, labels that differ only in letter case are joined: {listed(changed)}.")
    return usual
