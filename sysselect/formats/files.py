"""Input files: their format by extension, their bytes, and a copy of a pipe to read again."""

import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path, PurePath
from typing import BinaryIO, Literal

from sysselect.features.exceptions import InputError

STANDARD_STREAM = "-"
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")


class Format(Enum):
    """The formats, with the names that messages give them."""

    TEXT = "plain text"
    TABLE = "a table"
    JSON_LINES = "JSON Lines"
    NBEST = "an n-best list"
    WMT_XML = "WMT XML"
    XLIFF = "XLIFF"


EXTENSIONS = {
    ".txt": Format.TEXT,
    ".csv": Format.TABLE,
    ".tsv": Format.TABLE,
    ".jsonl": Format.JSON_LINES,
    ".ndjson": Format.JSON_LINES,
    ".nbest": Format.NBEST,
    ".xml": Format.WMT_XML,
    ".xlf": Format.XLIFF,
    ".xliff": Format.XLIFF,
    ".sdlxliff": Format.XLIFF,
    ".mqxliff": Format.XLIFF,
    ".mxliff": Format.XLIFF,
}
# Localisation formats that would else pass for plain text, with their syntax taken for translations.
UNSUPPORTED = (".po", ".pot", ".tmx", ".resx", ".strings", ".properties", ".srt")


def compression(path: str) -> str:
    """The compression suffix in lower case, or the empty string."""
    suffix = PurePath(path).suffix.lower()
    return suffix if suffix in COMPRESSIONS else ""


def extension(path: str) -> str:
    """The suffix before any compression suffix, in lower case."""
    return PurePath(PurePath(path).stem if compression(path) else path).suffix.lower()


def format_of(path: str | None) -> Format:
    """The format that a path's extension names; plain text for every other path."""
    return EXTENSIONS.get(extension(path or ""), Format.TEXT)


def is_descriptor(path: str) -> bool:
    """Whether the path stands for an open file descriptor, as those of `<(command)` do."""
    return path == STANDARD_STREAM or path.startswith(("/dev/fd/", "/dev/std", "/proc/self/fd/"))


@contextmanager
def compressed(file: BinaryIO, path: str, mode: Literal["rb", "wb"]) -> Iterator[BinaryIO]:
    """View an open file through the compression that `path` names. The file stays open."""
    if suffix := compression(path):
        from xopen import xopen

        with xopen(file, mode, threads=0, format=suffix[1:]) as view:
            yield view
    else:
        yield file


class InputFile:
    """A file that can be read from its start many times, even if it is a pipe."""

    def __init__(self, name: str | Path, encoding: str = "utf-8") -> None:
        self.name = str(name)
        self.encoding = encoding
        self._stored = Path(name)
        try:
            if self._stored.is_dir():
                raise InputError(f"{self} is a folder; name the files in it")
            if self.name == STANDARD_STREAM:
                self._spool(sys.stdin.buffer)
            elif is_descriptor(self.name) or not self._stored.is_file():
                with self._stored.open("rb") as pipe:
                    self._spool(pipe)
        except OSError as error:
            raise InputError(f"cannot read {self}: {error.strerror}") from error

    def __str__(self) -> str:
        return "standard input" if self.name == STANDARD_STREAM else self.name

    def _spool(self, pipe: BinaryIO) -> None:
        import shutil
        import tempfile

        with tempfile.NamedTemporaryFile(prefix="sysselect-", delete=False) as copy:
            self._stored = Path(copy.name)
            weakref.finalize(self, self._stored.unlink, missing_ok=True)
            shutil.copyfileobj(pipe, copy)

    def blocks(self, size: int) -> Iterator[bytes]:
        """The decompressed bytes, `size` at a time. An empty file is refused."""
        try:
            with self._stored.open("rb") as stored, compressed(stored, self.name, "rb") as file:
                block = first = file.read(size)
                while block:
                    yield block
                    block = file.read(size)
        except Exception as error:  # Each decompressor has error classes of its own.
            raise InputError(f"cannot read {self}: {getattr(error, 'strerror', None) or error}") from error
        if not first:
            raise InputError(f"{self} is empty")

    def error(self, line: int | None, cause: str) -> InputError:
        """The refusal of one of this file's lines, counted from 1."""
        return InputError(f"{self}, line {line}: {cause}")
