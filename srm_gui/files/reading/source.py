"""From a file to lines of text."""

import re
from dataclasses import dataclass
from pathlib import Path

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.reading import workbook
from srm_gui.files.reading.lines import Lines
from srm_gui.study.data.table import ReadOptions
from srm_gui.work import Progress

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]|(?:\0[^\0]){3}")
_OTHER_FORMAT = re.compile(r'\s*(%PDF|<\?xml|<!doctype|<html|<table|\{\\rtf|\[?\s*\{\s*")', re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    name: str
    lines: Lines
    encoding: str | None = None
    sheet: str | None = None
    notes: tuple[str, ...] = ()


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"“{path}” is a folder. Choose a file in it.")
        limits.FILE_SIZE.check(path.stat().st_size / 1e6, f"“{path.name}”")
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(f"There is no file “{path}”. Check its name and folder.") from None
    except OSError as error:
        raise InputError(
            f"“{path}” cannot be opened: {error.strerror}. "
            "Check that you may read it, and that no other program has locked it."
        ) from None


def load(name: str, raw: bytes, options: ReadOptions, progress: Progress) -> Source:
    if raw.startswith(workbook.SIGNATURES):
        sheet, lines, notes = workbook.read_sheet(name, raw, options, progress)
        return Source(name, lines, sheet=sheet, notes=notes)
    progress(f"Reading {name}", 0.3)
    text, encoding = _decode(name, raw, options.encoding)
    start = text[:4000]
    if _OTHER_FORMAT.match(start) or len(_CONTROL.findall(start)) > 2 + len(start) / 25:
        raise _not_a_table(name)
    progress(f"Reading {name}", 0.6)
    return Source(name, Lines(raw if encoding == "utf-8" else text.encode(errors="replace")), encoding)


def _decode(name: str, raw: bytes, encoding: str | None) -> tuple[str, str]:
    if encoding:
        try:
            return raw.decode(encoding), encoding
        except LookupError:
            raise InputError(f"There is no encoding “{encoding}”. Try utf-8, utf-16 or cp1252.") from None
        except ValueError:
            raise InputError(f"“{name}” is not text in {encoding}. Choose another encoding.") from None
    from charset_normalizer import from_bytes

    matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # `best` ranks by how much the text resembles prose, which a table of numbers does not.
    match = max(matches, key=lambda match: match.multi_byte_usage, default=None)
    if match is None:
        raise _not_a_table(name)
    return str(match), match.encoding.replace("_", "-")


def _not_a_table(name: str) -> InputError:
    return InputError(
        f"“{name}” is neither a workbook nor a text table in UTF-8, UTF-16 or Windows-1252. "
        "Save it as CSV or xlsx or, if it is text, set its encoding."
    )
