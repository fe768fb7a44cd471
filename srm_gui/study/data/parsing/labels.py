"""Columns of words: categories and free text."""

import re
from collections import Counter
from collections.abc import Collection
from unicodedata import normalize

import numpy as np
import pandas as pd

from srm_gui.study.data.parsing.cells import MARKS
from srm_gui.study.data.parsing.raw import RawColumn
from srm_gui.study.data.parsing.wording import listed
from srm_gui.study.data.table import Column, Kind, kind_of_labels, synonyms

_FEW = 2_000  # more labels than this are names or free text, whose spelling is left alone
_GENOTYPE = re.compile(r"(?:(.)\1)+")  # AA, Aa and aa differ


def tidy(text: str) -> str:
    return normalize("NFC", " ".join(text.split()))


def label_column(
    name: str, cells: RawColumn, kind: Kind | None, missing: Collection[str] | None, notes: list[str]
) -> Column:
    # Comparing 64-bit hashes is several times faster than comparing a million names, and frees the GIL.
    texts = np.array([text.strip() for text in cells.texts], object)
    codes, hashes = pd.factorize(np.fromiter((hash(text) for text in texts), np.int64))
    labels = np.empty(len(hashes), object)
    labels[codes] = texts
    counts, few = np.bincount(codes, cells.counts, len(labels)).astype(int), len(labels) <= _FEW
    marks = labels[np.isin(hashes, [hash(mark) for mark in (MARKS if missing is None else missing)])].tolist()
    if missing is None:
        marks = [mark for mark in marks if not (few and _is_label(mark, labels.tolist()))]
    kept = (counts > 0) & ~np.isin(hashes, [hash(mark) for mark in ("", *marks)])
    if missing is None and marks and kept.any():
        notes.append(f"In “{name}”, {listed(marks)} counts as missing. Set the missing marks to keep it.")
    positions = np.full(len(labels), np.nan)
    if few or kind == "category":
        used = Counter({labels[i]: int(counts[i]) for i in np.flatnonzero(kept)})
        usual = _usual_spellings(name, used, notes) if kind != "text" else {label: label for label in used}
        final = sorted(set(usual.values()))
        order = {label: position for position, label in enumerate(final)}
        positions[kept] = [order[usual[label]] for label in used]
    else:
        final = labels[kept].tolist()
        positions[kept] = np.arange(len(final))
    kind = kind or kind_of_labels(len(final), int(counts[kept].sum()))
    return Column(name, kind, cells.filled_with(positions[codes]), tuple(final))


def _is_label(mark: str, labels: list[str]) -> bool:
    """NA among EU and APAC is North America, and a dash beside a plus is a sign."""
    others = [label for label in labels if label and label not in MARKS]
    if mark == "NA":
        codes = [label for label in others if re.fullmatch("[A-Z]{2,5}", label)]
        return 2 * len(codes) > len(others) and "YES" not in codes and "TRUE" not in codes
    return mark in ("-", "--") and "+" in others


def _usual_spellings(name: str, counts: Counter[str], notes: list[str]) -> dict[str, str]:
    """Labels that differ only in letter case or blanks, or as Y does from Yes, get the most frequent spelling."""
    first: dict[str, str] = {}
    same = synonyms(counts)
    if len(gists := {label.casefold() for label in counts}) == 1 and len(gists.pop()) < 3:
        return {label: label for label in counts}  # A and a, or CO and Co, with nothing else to tell apart
    usual, changed = {}, []
    for label, _ in counts.most_common():
        text = tidy(label)
        key = text if _GENOTYPE.fullmatch(text.casefold()) else normalize("NFKC", text).casefold()
        usual[label] = first.setdefault(same.get(key, key), text)
        if usual[label] != text:
            changed.append(text)
    if changed:
        notes.append(f"In “{name}”, other spellings of a label are joined with it: {listed(changed)}.")
    return usual
