"""Reading resources that may be compressed: translation tables, treebanks and grammars."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sysselect.features.exceptions import InputError

SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
MAX_LAYERS = 2
"""Gzipped content that is saved under a name with one of the SUFFIXES has been compressed a second time."""


def resource_lines(path: str | Path, kind: str) -> Iterator[str]:
    """Give the lines of the UTF-8 file at `path`. If it cannot be read, the error calls it a `kind`."""
    from xopen import xopen

    with _reading(Path(path), kind), xopen(path, encoding="utf-8-sig", threads=0) as file:
        yield from file


def resource_bytes(path: str | Path, kind: str, limit: int) -> bytes:
    """Give the content of the file at `path`, with whatever compression it has undone, whatever its name says.

    It is refused, as a `kind`, as soon as it exceeds `limit` bytes.
    """
    from xopen import xopen

    with _reading(Path(path), kind):
        with Path(path).open("rb") as file:
            content = _at_most(file.read(limit + 1), limit)
        for _ in range(MAX_LAYERS):
            with xopen(io.BytesIO(content), "rb", threads=0) as layer:
                content = _at_most(layer.read(limit + 1), limit)
    return content


def _at_most(content: bytes, limit: int) -> bytes:
    if len(content) > limit:
        raise InputError(f"it holds more than {limit:,} bytes")
    return content


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    """Turn a failure to read into an InputError. Each library that xopen may use has its own class of errors."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        message = f"cannot read the {kind} {path}: {error}"
        # A decompressor's own message seldom says which format it expected.
        if path.suffix in SUFFIXES and os.access(path, os.R_OK) and not isinstance(error, UnicodeError | InputError):
            message += f"; it is named as a {path.suffix} file, so it is misnamed or damaged"
        raise InputError(message) from error
