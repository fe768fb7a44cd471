"""The `.srm` file: a zip archive of one JSON document and plain arrays. Opening one runs no code."""

import hashlib
import json
import os
import zipfile
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from srm_gui import limits
from srm_gui.errors import Cancelled, InputError
from srm_gui.files import consistency, format_1, records
from srm_gui.files.writing import replacing
from srm_gui.study.data.table import Origin
from srm_gui.study.project import Project
from srm_gui.version import VERSION
from srm_gui.work import Progress, silent

FORMAT = 2
SUFFIX = ".srm"
DOCUMENT = "project.json"


class Refused(InputError):
    """A project that is whole, but not for this program to open."""


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def protected(project: Project, path: Path | None) -> list[Origin]:
    """The project's tables, also where they would be if they had been copied along with its file."""
    origins = project.origins
    if path is None:
        return origins
    beside = (replace(origin, path=str(path.parent / PureWindowsPath(origin.path).name)) for origin in origins)
    return [*origins, *(origin for origin in beside if os.path.exists(origin.path))]


def fingerprint(path: Path) -> str | None:
    """Differs once the file holds anything else. It reads only the archive's list of members."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return _fingerprint(archive)
    return None


def _fingerprint(archive: zipfile.ZipFile) -> str:
    return hashlib.sha256(repr([item.CRC for item in archive.infolist()]).encode()).hexdigest()


def _checksum(stored: list[records.Record], archive: zipfile.ZipFile) -> str:
    arrays = sorted((item.filename, item.CRC) for item in archive.infolist() if item.filename.endswith(".npy"))
    return hashlib.sha256(json.dumps([stored, arrays]).encode()).hexdigest()


def save(project: Project, path: Path, progress: Progress = silent) -> str:
    """Gives the fingerprint of what was written."""
    stored, arrays = records.pack(project)
    limits.PROJECT_SIZE.check(sum(array.nbytes for array in arrays) / 1e6, "The project")
    with replacing(path, project.origins) as file, zipfile.ZipFile(file, "w") as archive:
        for number, array in enumerate(arrays):  # not compressed: floats shrink little, and slowly
            progress(f"Saving {path.name}", number / len(arrays))
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=array.nbytes > 2**30) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
        heading = {"format": FORMAT, "written_by": VERSION, "checksum": _checksum(stored, archive)}
        text = json.dumps(heading | {"records": stored}, allow_nan=False)
        limits.PROJECT_TEXT.check(len(text) / 1e6, "The project")  # or it could not be opened again
        archive.writestr(DOCUMENT, text, zipfile.ZIP_DEFLATED, 1)
        return _fingerprint(archive)


def load(path: Path, progress: Progress = silent) -> Project:
    try:
        archive = zipfile.ZipFile(path)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Could not open {path}: {error.strerror}.") from None
    except Exception as error:
        raise _damaged(path) from error
    with archive:
        limits.PROJECT_SIZE.check(sum(item.file_size for item in archive.infolist()) / 1e6, path.name)
        text = sum(item.file_size for item in archive.infolist() if item.filename == DOCUMENT)
        limits.PROJECT_TEXT.check(text / 1e6, path.name)
        try:
            return _project(archive, path.name, progress)
        except Refused, Cancelled:
            raise
        except Exception as error:  # the content may be anything, and so may fail in any way
            raise _damaged(path) from error


def _damaged(path: Path) -> InputError:
    return InputError(
        f"{path.name} is damaged, was edited by hand, or is not an srm-gui project. Try another copy."
    )


def _project(archive: zipfile.ZipFile, name: str, progress: Progress) -> Project:
    document = json.loads(archive.read(DOCUMENT))
    if document["format"] > FORMAT:
        raise Refused(
            f"{name} was saved by a newer srm-gui, in format {document['format']}; "
            f"this one reads up to format {FORMAT}. Update the program to open it."
        )
    stored = document["records"]
    if document["format"] == 1:
        stored = format_1.migrate(stored)
    elif document["checksum"] != _checksum(stored, archive):
        raise ValueError("the checksum differs")

    @cache
    def array(number: int) -> Any:
        progress(f"Opening {name}", min(number / len(archive.infolist()), 1))
        with archive.open(f"arrays/{number}.npy") as member:
            values = np.lib.format.read_array(member, allow_pickle=False)
            member.read()  # the member's own checksum is tested at its end
        return values

    made = records.unpack(stored, array)
    for record in made:
        consistency.check(record)
    if not isinstance(made[-1], Project):
        raise TypeError("the last record is no project")
    return made[-1]
