"""Output that is the old file or the whole new one, never a part."""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, filterfalse
from pathlib import Path
from typing import BinaryIO

from sysselect.features.exceptions import InputError
from sysselect.formats.files import STANDARD_STREAM, compressed, is_descriptor


@contextmanager
def atomic_output(
    path: str | Path | None, before_replacing: Callable[[Path], None] | None = None
) -> Iterator[BinaryIO]:
    """Give a binary file, compressed as its extension says, that takes the path's place when the block ends.

    None and `-` are standard output. Devices and pipes cannot be replaced, so they are written as it goes.
    Any other file is first given whole to `before_replacing`, under a name of its own.
    A failure to write is an InputError, except that BrokenPipeError passes through.
    """
    name = STANDARD_STREAM if path is None else str(path)
    try:
        if name in (STANDARD_STREAM, "/dev/stdout"):
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        else:
            opened = Path(name).open("ab") if is_stream(name) else _replacement(name, before_replacing)  # noqa: SIM115
            with opened as file, compressed(file, name, "wb") as view:
                yield view
    except BrokenPipeError:
        raise
    except OSError as error:
        place = "standard output" if name == STANDARD_STREAM else name
        raise InputError(f"cannot write {place}: {error.strerror or error}") from error


def back_up(path: str) -> Path:
    """Copy a file to the first free name of `PATH.~1~`, `PATH.~2~` and so on, as GNU's tools do, and give that."""
    copies = (Path(f"{path}.~{number}~") for number in count(1))
    return Path(shutil.copy2(path, next(filterfalse(os.path.lexists, copies))))


def is_stream(path: str) -> bool:
    """Tell whether the path is something other than a regular file or the place for a new one."""
    return is_descriptor(path) or (Path(path).exists() and not Path(path).is_file())


@contextmanager
def _replacement(path: str, before_replacing: Callable[[Path], None] | None) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".sysselect-{os.urandom(6).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        if before_replacing:
            before_replacing(draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
