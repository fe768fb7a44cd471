"""A data set of SPSS, Stata, SAS or Weka as tab-separated lines, with the kinds that it declares."""

import io
import re
from typing import Any

lazy import pandas as pd
lazy import pyreadstat

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.reading.lines import Lines
from srm_gui.study.data.parsing.wording import quoted, some
from srm_gui.study.data.table import Kind, ReadOptions
from srm_gui.work import Progress, blocks

_PACKAGES = {  # pyreadstat's name for each format, and how it begins
    "sav": ("SPSS", rb"\$FL[23]"),
    "por": ("SPSS", rb".{40}ASCII SPSS PORT"),
    "dta": ("Stata", rb"<stata_dta>|[h-s][\1\2]\x01.{7}[^\0]*\0"),
    "sas7bdat": ("SAS", rb"\0{12}\xc2\xea\x81\x60"),
    "xport": ("SAS", rb"HEADER RECORD\*{7}LIB"),
    "arff": ("ARFF", rb"(?:\xef\xbb\xbf)?(?:\s*+%[^\n]*+)*+\s*(?i:@relation)\s"),
}
_ATTRIBUTE = re.compile(r"""^\s*@attribute\s+('.*?'|".*?"|[^\s{]+)\s*(\{)?""", re.IGNORECASE | re.MULTILINE)


def package_of(raw: bytes) -> str | None:
    return next((key for key, (_, start) in _PACKAGES.items() if re.match(start, raw[:200_000], re.DOTALL)), None)


def read_data_set(
    name: str, raw: bytes, package: str, options: ReadOptions, progress: Progress
) -> tuple[Lines, ReadOptions, tuple[str, ...]]:
    class Stream(io.BytesIO):
        def read(self, size: int | None = -1) -> bytes:  # in Python, so that the window gets its turn
            return super().read(size)

    titles: dict[str, str] = {}
    try:
        if package == "arff":
            frame, labels = _read_arff(raw.decode(options.encoding or "utf-8-sig", errors="replace"))
        else:
            encoding = {"encoding": options.encoding} if options.encoding and package != "por" else {}
            frame, about = getattr(pyreadstat, f"read_{package}")(Stream(raw), **encoding)
            labels, titles = about.variable_value_labels, about.column_names_to_labels
    except Exception as error:  # each library has many kinds
        raise InputError(
            f"“{name}” cannot be read as {_PACKAGES[package][0]} data ({error}). Export it as CSV."
        ) from error
    limits.CELLS.check(frame.size, f"“{name}”")
    # A scale that has labels only at its ends stays one of numbers.
    labelled = [key for key, levels in labels.items() if key in frame and frame[key].dropna().isin(levels).all()]
    frame = frame.assign(**{key: frame[key].map(labels[key]) for key in labelled})
    frame, pieces, decimal = frame.convert_dtypes(), [], options.decimal or "."
    for rows in blocks(len(frame), 20 * frame.shape[1], least=1):
        progress(f"Reading {name}", rows.start / len(frame))
        text = frame.iloc[rows].to_csv(sep="\t", decimal=decimal, index=False, header=not rows.start)
        pieces.append(text.replace("\r", "").encode(errors="replace"))
    lines = Lines(pieces)
    kinds: tuple[tuple[str, Kind], ...] = tuple((key, "category") for key in labelled)
    given = ReadOptions(header_row=1, first_row=2, last_row=len(lines), separator="\t", missing=(), kinds=kinds)
    named = [f"“{key}” is {quoted(title)}" for key, title in titles.items() if title and title != key]
    return lines, given, (f"The file describes its columns: {some(named)}.",) if named else ()


def _read_arff(text: str) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Its cells, and the labels of nominal attributes. SciPy's reader refuses strings and accented letters."""
    head, data = re.split(r"(?im)^\s*@data\b.*", text, maxsplit=1)
    if re.search(r"(?m)^\s*\{", data):
        raise ValueError("its rows are sparse")
    nominal = {name.strip("'\""): bool(brace) for name, brace in _ATTRIBUTE.findall(head)}
    quote, rows = "'" if re.search(r"(?m)(^|,) *'", data) else '"', io.StringIO(re.sub(r"(?m)^\s*%.*", "", data))
    frame = pd.read_csv(rows, header=None, dtype=str, quotechar=quote, escapechar="\\", skipinitialspace=True,
                        na_values="?", keep_default_na=False).set_axis(list(nominal), axis=1)  # fmt: skip
    return frame, {key: {label: label for label in frame[key].dropna()} for key in nominal if nominal[key]}
