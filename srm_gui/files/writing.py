"""Writes that either finish or leave the old file whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from srm_gui.errors import InputError


def check_destination(path: Path, sources: Iterable[str]) -> None:
    if path.exists() and any(os.path.exists(source) and path.samefile(source) for source in sources):
        raise InputError(f"{path.name} is the source of the data, and is never overwritten. Choose another name.")


@contextmanager
def replacing(path: Path, sources: Iterable[str] = ()) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is wholly on disk."""
    final = Path(os.path.realpath(path))
    draft = final.with_name(f".{final.name[:60]}.{secrets.token_hex(4)}.part")
    try:
        check_destination(path, sources)
        if final.exists() and not (final.is_file() and os.access(final, os.W_OK)):
            raise PermissionError(0, "it is read-only, or is not a plain file")
        with draft.open("xb") as file:
            if final.exists():
                with suppress(OSError):  # some drives have no permissions to keep
                    shutil.copymode(final, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(final)
    except OSError as error:
        raise InputError(f"Could not write {path}: {error.strerror or error}. Nothing was changed.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write(path: Path, content: bytes, sources: Iterable[str] = ()) -> None:
    with replacing(path, sources) as file:
        file.write(content)
