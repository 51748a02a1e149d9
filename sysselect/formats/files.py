"""Input files: their bytes, as often as they are needed and always the same."""

import io
import os
import sys
import weakref
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, BinaryIO, Literal

from sysselect.features.exceptions import InputError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

STANDARD_STREAM = "-"
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")


def compression(path: str) -> str:
    """Give the path's compression suffix in lower case, or the empty string."""
    suffix = PurePath(path).suffix.lower()
    return suffix if suffix in COMPRESSIONS else ""


def extension(path: str) -> str:
    """Give the suffix before any compression suffix, in lower case."""
    return PurePath(PurePath(path).stem if compression(path) else path).suffix.lower()


def is_descriptor(path: str) -> bool:
    """Tell whether the path stands for an open file descriptor, as those of `<(command)` do."""
    return path == STANDARD_STREAM or path.startswith(("/dev/fd/", "/dev/std", "/proc/self/fd/"))


def identity(path: str | Path) -> tuple[int, int] | None:
    """Give what all spellings of a regular file's path, and all links to it, have in common; None for other paths."""
    if is_descriptor(str(path)) or not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises without permission.)
        return None
    status = Path(path).stat()
    return status.st_dev, status.st_ino


def has_content(path: str) -> bool:
    """Tell whether the path is a regular file that is not empty."""
    return identity(path) is not None and Path(path).stat().st_size > 0


def content_of(file: "InputFile") -> bytes:
    """Give all the bytes of a `file`."""
    return b"".join(file.blocks(1 << 20))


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
    """A file that can be read from its start many times, even if it is a pipe. It is refused if it changes."""

    def __init__(self, name: str | Path, encoding: str = "utf-8") -> None:
        self.name = str(name)
        self.encoding = encoding
        self._stored = Path(name).absolute()
        self._checksum: int | None = None
        try:
            if self.name == STANDARD_STREAM:
                self._spool(sys.stdin.buffer)
            elif self._stored.is_dir():
                raise InputError(f"{self} is a folder; name the files in it")
            elif is_descriptor(self.name) or not self._stored.is_file():
                with self._stored.open("rb") as pipe:
                    self._spool(pipe)
            self._version = _version(self._stored.stat())
        except OSError as error:
            raise InputError(f"cannot read {self}: {error.strerror}") from error

    def __str__(self) -> str:
        return "standard input" if self.name == STANDARD_STREAM else self.name

    def blocks(self, size: int) -> Generator[bytes, None, None]:
        """Give the decompressed bytes, `size` at a time. An empty file is refused."""
        length = 0
        checksum = 0
        try:
            with io.BufferedReader(_Cursor(self)) as stored, compressed(stored, self.name, "rb") as file:
                while block := file.read(size):
                    length += len(block)
                    checksum = zlib.crc32(block, checksum)
                    yield block
        except (InputError, MemoryError):
            raise
        except Exception as error:  # Each decompressor has error classes of its own.
            raise InputError(f"cannot read {self}: {getattr(error, 'strerror', None) or error}") from error
        # A file's time is too coarse to show every change, and tools that copy files put it back.
        if self._checksum not in (None, checksum):
            raise self._changed()
        self._checksum = checksum
        if not length:
            raise InputError(f"{self} is empty")

    def start(self, size: int) -> bytes:
        """Give the first `size` decompressed bytes."""
        with closing(self.blocks(size)) as blocks:
            return next(blocks)

    def error(self, line: int | None, cause: str) -> InputError:
        """Give the refusal of one of this file's lines, counted from 1."""
        return InputError(f"{self}, line {line}: {cause}")

    def read_at(self, position: int, buffer: "WriteableBuffer") -> int:
        """Fill the buffer with the stored bytes from `position` on, and give their number."""
        with self._stored.open("rb") as stored:
            stored.seek(position)
            count = stored.readinto(buffer)
            if _version(os.fstat(stored.fileno())) != self._version:
                raise self._changed()
        return count

    def _changed(self) -> InputError:
        return InputError(f"{self} changed while it was being read; run the command again when the file is complete")

    def _spool(self, pipe: BinaryIO) -> None:
        import shutil
        import tempfile

        with tempfile.NamedTemporaryFile(prefix="sysselect-", delete=False) as copy:
            self._stored = Path(copy.name)
            weakref.finalize(self, self._stored.unlink, missing_ok=True)
            shutil.copyfileobj(pipe, copy)


class _Cursor(io.RawIOBase):
    """A place in a file. It holds no descriptor between reads, since there may be more systems than descriptors."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        count = self._file.read_at(self._position, buffer)
        self._position += count
        return count


def _version(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
