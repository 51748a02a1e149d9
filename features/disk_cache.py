"""Arrays that take long to build, kept in the user's cache folder and mapped into memory from there."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

Arrays = Mapping[str, NDArray]

# This file lists the arrays of a folder, so that one which a cleaner of old files has removed is noticed.
_CONTENTS = "contents.txt"


def cache_folder(purpose: str) -> Path:
    """Give the folder in the user's cache for one purpose. It may not exist yet."""
    return user_cache_path("sysselect", appauthor=False) / purpose


def cached_arrays(folder: Path, build: Callable[[], Arrays]) -> Arrays:
    """Give the arrays in a folder, after building and storing them if they are not there or are damaged.

    The folder's name must change whenever the arrays would. Several processes may call this at once. Where nothing can
    be stored, the arrays are built each time.
    """
    with suppress(OSError, ValueError, EOFError):
        return _mapped(folder)
    arrays = build()
    with suppress(OSError):
        _store(folder, arrays)
    return arrays


def _mapped(folder: Path) -> Arrays:
    names = (folder / _CONTENTS).read_text().split()
    return {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names}


def _store(folder: Path, arrays: Arrays) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir(mode=0o700)
        for name, array in arrays.items():
            np.save(draft / f"{name}.npy", array, allow_pickle=False)
        (draft / _CONTENTS).write_text(" ".join(arrays))
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
