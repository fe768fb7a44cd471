"""Columns that together hold a spectrum."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from srm_gui.study.data.table import Column
from srm_gui.study.detection.measures import matrix, monotone, spaced, standardised

NUMBERED = re.compile(r"(\D*?)(\d+(?:[.,]\d+)?)(\D*|\W*cm\W*1\W*)")
SPECTRAL = re.compile(r"(?<![a-z])(nm|[µμu]m|cm|ppm|k?ev|m/?z|wl|nir|λ)(?![a-z])|wave|lambda|raman", re.IGNORECASE)
FEWEST = 8


def find_wavelengths(columns: Sequence[Column]) -> dict[str, float]:
    """The wavelength, wave number or channel of each column of the spectrum; empty if there is none."""
    if len(columns) < FEWEST:
        return {}
    alike: dict[tuple[str, str], list[tuple[Column, float]]] = defaultdict(list)
    for column in columns:
        if column.kind == "number" and (match := NUMBERED.fullmatch(column.name)):
            alike[match[1], match[3]].append((column, float(match[2].replace(",", "."))))
    wording, found = max(alike.items(), key=lambda item: len(item[1]), default=((), []))
    places = np.array([place for _, place in found])
    if len(found) < FEWEST or not monotone(places) or len(np.unique(places)) < len(places):
        return {}
    years = places.min() >= 1800 and places.max() <= 2100 and np.ptp(places) < 2 * len(places)
    if SPECTRAL.search(" ".join(wording)):
        spectrum = True
    elif years or len(found[0][0].values) < 3:
        spectrum = False
    elif places.min() >= 150:
        spectrum = not any(wording) or _smoothness([column for column, _ in found]) > 0.8
    else:  # mere channel numbers
        spectrum = len(found) >= 30 and _smoothness([column for column, _ in found]) > 0.97
    return {column.name: place for column, place in found} if spectrum else {}


def _smoothness(columns: Sequence[Column]) -> float:
    """The usual correlation of neighbouring columns."""
    rows, firsts = spaced(len(columns[0].values), 200), spaced(len(columns) - 1, 50).tolist()
    left, right = (standardised(matrix([columns[at + step] for at in firsts], rows)) for step in (0, 1))
    return float(np.median((left * right).mean(axis=0)))
