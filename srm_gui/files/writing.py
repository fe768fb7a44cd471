"""Writes that either finish or leave the old file whole, and that never take the place of the data."""

import hashlib
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from srm_gui.errors import InputError
from srm_gui.study.data.table import Origin

if sys.platform != "win32":
    import fcntl

DRAFT = ".srm.part"


def checksum(path: Path) -> str | None:
    """As an `Origin` has it, if the file can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _is_source(path: Path, origin: Origin) -> bool:
    """A table is known by its place; once moved, by its name; and wherever it is, by its content."""
    was = PureWindowsPath(origin.path)  # it takes either kind of slash
    if os.path.exists(origin.path):
        if path.samefile(origin.path):
            return True
    elif path.name.casefold() == was.name.casefold():
        return True
    return path.suffix.lower() == was.suffix.lower() and checksum(path) == origin.checksum


def check_destination(path: Path, origins: Iterable[Origin]) -> None:
    if os.path.exists(path) and any(_is_source(path, origin) for origin in set(origins)):
        raise InputError(f"{path.name} is the source of the data, and is never overwritten. Choose another name.")


@contextmanager
def replacing(path: Path, origins: Iterable[Origin] = ()) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is wholly on disk."""
    final = Path(os.path.realpath(path))
    prefix = f".{final.name[:50]}."
    draft = final.with_name(prefix + secrets.token_hex(4) + DRAFT)
    try:
        check_destination(path, origins)
        if final.exists() and not (final.is_file() and os.access(final, os.W_OK)):
            raise OSError(0, "it is read-only, or is not a plain file")
        _remove_abandoned_drafts(final.parent, prefix)
        with draft.open("xb") as file:
            with suppress(OSError):  # some drives have no locks
                _lock(file)
            with suppress(OSError):  # and some no permissions to keep
                shutil.copymode(final, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(final)
    except OSError as error:
        held = isinstance(error, PermissionError) and os.path.exists(final)  # as when Excel has it open
        remedy = " If another program has it open, close it there." if held else ""
        raise InputError(
            f"Could not write {path}: {str(error.strerror or error).rstrip('.')}. Nothing was changed.{remedy}"
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write(path: Path, content: bytes, origins: Iterable[Origin] = ()) -> None:
    with replacing(path, origins) as file:
        file.write(content)


def _lock(file: BinaryIO) -> None:
    """Raises if a living program holds the file. Windows needs no lock, as it deletes no open file."""
    if sys.platform != "win32":
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove_abandoned_drafts(folder: Path, prefix: str) -> None:
    """Those of killed programs. Another file's draft must also be old, as it is unlocked for a moment."""
    for draft in folder.glob(".*.part"):
        with suppress(OSError):
            old = draft.name.endswith(DRAFT) and time.time() - draft.stat().st_mtime > 60
            if old or draft.name.startswith(prefix):
                with draft.open("r+b") as file:
                    _lock(file)
                draft.unlink()
