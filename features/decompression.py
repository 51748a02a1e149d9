"""Reading the text of a resource, such as a translation table or a treebank, that may be compressed."""

from collections.abc import Iterator
from pathlib import Path

from sysselect.features.exceptions import InputError


def resource_lines(path: str | Path, kind: str) -> Iterator[str]:
    """Give the lines of the UTF-8 file at `path`. If it cannot be read, the error calls it a `kind`."""
    from xopen import xopen

    try:
        with xopen(path, encoding="utf-8-sig", threads=0) as file:
            yield from file
    except MemoryError:
        raise
    except Exception as error:  # Each library that xopen may decompress with has its own class of errors.
        raise InputError(f"cannot read the {kind} {path}: {error}{_hint(Path(path), error)}") from error


def _hint(path: Path, error: Exception) -> str:
    """Explain a decompressor's error, which seldom says that the format was expected from the file's name."""
    if path.suffix in (".gz", ".bz2", ".xz", ".zst") and path.is_file() and not isinstance(error, UnicodeError):
        return f"; its name says that it is a {path.suffix} file, so it may be misnamed or damaged"
    return ""
