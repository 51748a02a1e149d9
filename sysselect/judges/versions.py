"""The versions of the scripts and checkpoints that a judge's scores depend on."""

import hashlib
from pathlib import Path

from sysselect.features.exceptions import InputError

MAX_HASHED_BYTES = 4_000_000
"""Scripts and settings are known by their content. Weights would take too long to read at each start."""


def version_of(path: Path) -> object:
    """Describe the file at `path`, or the files in that folder, so that an edit shows.

    Give None if it is missing, empty or unreadable.
    """
    try:
        if path.is_dir():
            return [_stamp(file) for file in sorted(path.iterdir()) if file.is_file()] or None
        if not path.is_file() or path.stat().st_size == 0:
            return None
        if path.stat().st_size > MAX_HASHED_BYTES:
            return _stamp(path)
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except (OSError, ValueError):
        return None


def local_model(model: str) -> Path | None:
    """Give the absolute path that `model` names, or None if it is the name of a model on the Hugging Face hub."""
    try:
        path = Path(model).expanduser()
        if path.exists():
            return path.absolute()
    except (OSError, RuntimeError) as error:
        raise InputError(f"the judge's model {model} cannot be read: {error}") from error
    # A mistyped path must not be sent to the hub as a name.
    if path.is_absolute() or model.startswith(".") or len(path.parts) > 2 or path.suffix == ".ckpt":
        raise InputError(f"the judge's model {model} does not exist")
    return None


def _stamp(file: Path) -> tuple[str, int, int]:
    status = file.stat()
    return (str(file.resolve()), status.st_size, status.st_mtime_ns)
