"""From a file of any format to lines of text."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

lazy from charset_normalizer import from_bytes

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.reading import statistical, workbook
from srm_gui.files.reading.lines import CHUNK, Lines
from srm_gui.study.data.table import ReadOptions
from srm_gui.work import Progress

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19]|(?:\0[^\0]){3}")
_GUESSES = ["utf_8", "utf_16", "cp1252", "latin_1"]
_COPY, _EXPORT = "Copy its table, and paste it here.", "Export the table from its program as CSV or xlsx."
_RESAVE = "Open it in a spreadsheet program, and save it as xlsx."
_OTHER_FORMATS = {  # how each begins, and the way to convert it
    "a PDF document": (rb"%PDF", _COPY),
    "a Word document": (rb"\{\\rtf|PK.*word/", _COPY),
    "a web page": (rb"(?i:<(?:!doctype html|html|table|meta))", _RESAVE),
    "a Prism file": (rb"<\?xml.*GraphPadPrism|PCFFGRA4", _EXPORT),
    "an XML file": (rb"<\?xml", _RESAVE),
    "a JSON file": (rb'\[?\s*\{\s*"|\[\s*\[', "Convert it to CSV, as with pandas.read_json and to_csv."),
    "a Parquet file": (rb"PAR1\x15", "Convert it to CSV, as with pandas.read_parquet and to_csv."),
    "a Feather file": (rb"ARROW1\0|FEA1\0", "Convert it to CSV, as with pandas.read_feather and to_csv."),
    "a MATLAB file": (rb"MATLAB \d\.\d MAT", "In MATLAB, save the table with writetable."),
    "an HDF5 or NetCDF file": (rb"\x89HDF|CDF[\1\2\5]", _EXPORT),
    "an SQLite or Access database": (rb"SQLite format|\0\x01\0\0Standard ", _EXPORT),
    "an R data file": (rb"RD[XA]\d\n|X\n\0\0", "In R, save the table with write.csv."),
    "a NumPy or pickle file": (rb"\x93NUMPY|\x80[\2-\5]", "In Python, save the table as CSV."),
    "an Origin project": (rb"CPYU?A \d", _EXPORT),
    "a packed JCAMP-DX spectrum": (rb"##TITLE.*##XYDATA= ?\(X\+\+", _EXPORT),
    "a picture": (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0", "Open the table that it was made from."),
    "a compressed file": (rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!", "Unpack it first."),
}  # fmt: skip
_PROGRAMS = {"rds": "R", "rda": "R", "rdata": "R", "jmp": "JMP", "mtw": "Minitab", "mpx": "Minitab",
             "prism": "Prism", "numbers": "Numbers", "dbf": "dBase", "doc": "Word", "spc": "GRAMS"}  # fmt: skip


@dataclass(frozen=True)
class FileText:
    name: str
    lines: Lines
    given: ReadOptions  # what the format itself settles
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


def load(name: str, raw: bytes, options: ReadOptions, progress: Progress) -> FileText:
    start = raw[:8000].removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\0" in start and (program := _PROGRAMS.get(name.lower().rpartition(".")[2])):
        raise InputError(f"“{name}” is a file of {program}, which cannot be opened here. {_EXPORT}")
    for kind, (opening, remedy) in _OTHER_FORMATS.items():
        if re.match(opening, start, re.DOTALL):
            raise InputError(f"“{name}” is {kind}, which cannot be opened here. {remedy}")
    if raw.startswith(workbook.SIGNATURES):
        return FileText(name, *workbook.read_sheet(name, raw, options, progress))
    if package := statistical.package_of(raw):
        return FileText(name, *statistical.read_data_set(name, raw, package, options, progress))
    encoding = options.encoding or _guess_encoding(raw)
    try:
        head = raw[:4000].decode(encoding, errors="ignore")
        if len(_CONTROL.findall(head)) > 2 + len(head) / 25:
            raise InputError(
                f"“{name}” is neither a workbook nor a text table. {_EXPORT} For text, set its encoding."
            )
        clean = encoding == "utf-8" and raw.isascii() and not any(code in raw for code in b"\r\0\x1a")
        lines = Lines([raw]) if clean else text_lines(io.TextIOWrapper(io.BytesIO(raw), encoding), progress)
    except LookupError:
        raise InputError(f"There is no encoding “{encoding}”. Try utf-8, utf-16 or cp1252.") from None
    except UnicodeError:
        raise InputError(f"“{name}” is not text in {encoding}. Choose another encoding.") from None
    note = f"The text is read as Western European ({encoding}). If letters look wrong, set the encoding."
    assumed = not options.encoding and not encoding.startswith("utf")
    return FileText(name, lines, ReadOptions(encoding=encoding), (note,) if assumed else ())


def _guess_encoding(raw: bytes) -> str:
    # The library holds up the window for as long as it works, so it gets the first piece that shows anything.
    stream = io.BytesIO(raw)
    pieces = iter(lambda: stream.read(CHUNK // 4) + stream.readline(), b"")
    piece = next((piece for piece in pieces if not piece.isascii()), b"  ")
    matches = from_bytes(piece + b" " * (len(piece) % 2), cp_isolation=_GUESSES, threshold=float("inf"))
    # Its own ranking is by how much the text resembles prose, which a table of numbers does not.
    return min((match.encoding for match in matches), key=_GUESSES.index).replace("_", "-")


def text_lines(text: io.TextIOBase, progress: Progress) -> Lines:
    def pieces() -> Iterator[bytes]:
        while piece := text.read(CHUNK // 4):
            progress("Reading the text", 0.5)
            # Fixed-width exports pad with NUL, DOS ends a file with Ctrl-Z, and a clipboard may cut a letter.
            yield piece.replace("\0", "").replace("\x1a", "").replace("\ufeff", "").encode(errors="replace")

    return Lines(pieces())
