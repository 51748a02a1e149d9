"""The versions of the scripts and checkpoints that a judge's scores depend on."""

import hashlib
import os
from pathlib import Path

MAX_HASHED_BYTES = 4_000_000
"""Scripts and settings are known by their content. Weights would take too long to read at each start."""


def version_of(path: Path) -> object:
    """Describe the file at `path`, or the files in that folder, so that an edit shows. Give None if there is none."""
    try:
        if path.is_dir():
            return [(file.name, version_of(file)) for file in sorted(path.iterdir()) if file.is_file()]
        if not path.is_file():
            return None
        status = path.stat()
        if status.st_size <= MAX_HASHED_BYTES:
            return hashlib.sha256(path.read_bytes()).hexdigest()
        return (os.fspath(path.resolve()), status.st_size, status.st_mtime_ns)
    except (OSError, ValueError):
        return None
