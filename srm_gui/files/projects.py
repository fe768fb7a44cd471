"""The `.srm` file: a zip archive of one JSON document and plain arrays. Opening one runs no code."""

import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from srm_gui import limits
from srm_gui.errors import InputError
from srm_gui.files.writing import replacing
from srm_gui.stored import RECORDS as TAGGED
from srm_gui.study.project import Project
from srm_gui.study.setup.settings import Settings
from srm_gui.version import VERSION
from srm_gui.work import Progress, silent

FORMAT = 1
SUFFIX = ".srm"
DOCUMENT = "project.json"


RECORDS: dict[str, Any] = {kind.__name__: kind for kind in TAGGED.values()}


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save(project: Project, path: Path, progress: Progress = silent) -> None:
    records: list[dict[str, Any]] = []
    arrays: list[Any] = []
    seen: dict[int, Any] = {}  # a table that many runs share is stored once

    def pack(value: Any) -> Any:
        if value is None or isinstance(value, str | int | float):
            return value
        if id(value) in seen:
            return seen[id(value)]
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, tuple):
            return [pack(item) for item in value]
        if isinstance(value, dict):
            return {"map": {key: pack(item) for key, item in value.items()}}
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return seen.setdefault(id(value), {"array": len(arrays) - 1})
        if type(value) not in RECORDS.values():
            raise InputError("An analysis with your own estimator or splits cannot be stored in a project.")
        content = {item.name: pack(getattr(value, item.name)) for item in fields(value)}
        records.append({"type": type(value).__name__, "fields": content})
        return seen.setdefault(id(value), {"record": len(records) - 1})

    pack(project)
    limits.PROJECT_SIZE.check(sum(array.nbytes for array in arrays) / 1e6, "The project")
    document = {"format": FORMAT, "written_by": VERSION, "records": records}
    with replacing(path, project.source_files) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(DOCUMENT, json.dumps(document, allow_nan=False), zipfile.ZIP_DEFLATED, 1)
        for number, array in enumerate(arrays):  # not compressed: floats shrink little, and slowly
            progress(f"Saving {path.name}", number / len(arrays))
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=array.nbytes > 2**30) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def load(path: Path, progress: Progress = silent) -> Project:
    try:
        with zipfile.ZipFile(path) as archive:
            limits.PROJECT_SIZE.check(sum(item.file_size for item in archive.infolist()) / 1e6, path.name)
            limits.PROJECT_TEXT.check(archive.getinfo(DOCUMENT).file_size / 1e6, path.name)
            document = json.loads(archive.read(DOCUMENT))
            if document["format"] > FORMAT:
                raise InputError(
                    f"{path.name} was saved by a newer srm-gui, in format {document['format']}; "
                    f"this one reads up to format {FORMAT}. Update the program to open it."
                )
            total = len(archive.infolist())
            return _unpack(
                document["records"], archive, lambda done: progress(f"Opening {path.name}", done / total)
            )
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Could not open {path}: {error.strerror}.") from None
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
        *(ValueError, LookupError, TypeError, AttributeError, AssertionError),
    ):
        raise InputError(f"{path.name} is damaged, or is not an srm-gui project. Try another copy.") from None


def _unpack(stored: list[dict[str, Any]], archive: zipfile.ZipFile, tell: Callable[[int], None]) -> Project:
    records: list[Any] = []
    arrays: dict[int, Any] = {}

    def unpack(value: Any) -> Any:
        match value:
            case list():
                return tuple(map(unpack, value))
            case {"map": content}:
                return {key: unpack(item) for key, item in content.items()}
            case {"record": number}:
                return records[number]
            case {"array": number}:
                if number not in arrays:
                    tell(len(arrays))
                    with archive.open(f"arrays/{number}.npy") as member:
                        arrays[number] = np.lib.format.read_array(member, allow_pickle=False)
                        member.read()  # the checksum is tested at the end
                return arrays[number]
        return value

    for record in stored:
        records.append(RECORDS[record["type"]](**{name: unpack(v) for name, v in record["fields"].items()}))
    project = records[-1]
    if not isinstance(project, Project) or not isinstance(project.settings, Settings):
        raise TypeError
    for result in filter(None, (project.result, *project.runs)):  # its parts must fit together
        result.phrase(result.recommended)
        result.fit.models.path.outputs(np.zeros((1, len(result.fit.models.encoding.source))))
    return project
