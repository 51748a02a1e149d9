"""A cache for the loaders of outside resources, which notices when their files change."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import NamedTuple, ParamSpec, TypeVar

from sysselect.features.exceptions import InputError

Arguments = ParamSpec("Arguments")
Resource = TypeVar("Resource")

MAX_RESOURCES = 8
"""A run asks for each of its resources once a chunk, so all of one kind must fit; more would only hold memory."""


class _FileVersion(NamedTuple):
    """What differs after a file has been rewritten or replaced."""

    path: Path
    size: int
    inode: int
    modified_ns: int
    changed_ns: int
    """This moves even when a copy, such as that of `cp -p`, keeps the old modification time."""


def file_cache(load: Callable[Arguments, Resource]) -> Callable[Arguments, Resource]:
    """Decorate the loader `load`, so that it runs again only for new arguments or when their files have changed.

    The arguments must be hashable. Each string or path among them, also within a tuple, is watched if it names a
    file or a folder. Any other, such as the name of an installed model, only tells one call from another.
    The MAX_RESOURCES results that were used last are kept, and errors are not kept.

    Threads may call the result at once: one loads, and the others wait for it.
    """
    loaded: OrderedDict[Hashable, tuple[list[_FileVersion], Resource]] = OrderedDict()
    lock = threading.RLock()

    @wraps(load)
    def cached(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Resource:
        key = (arguments, frozenset(keywords.items()))
        with lock:
            # The versions are noted first, so that a file which changes while it is read is read again next time.
            versions = list(_versions((*arguments, *keywords.values())))
            if key in loaded and loaded[key][0] != versions:
                del loaded[key]
            if key not in loaded:
                loaded[key] = (versions, load(*arguments, **keywords))
            loaded.move_to_end(key)
            if len(loaded) > MAX_RESOURCES:
                loaded.popitem(last=False)
            return loaded[key][1]

    return cached


def change_check(paths: Iterable[str]) -> Callable[[], None]:
    """Give a function that raises an InputError if any of the files or folders has changed since this call."""
    noted = {path: list(_versions(path)) for path in paths}

    def check() -> None:
        for path, versions in noted.items():
            if list(_versions(path)) != versions:
                raise InputError(f"{path} changed while it was in use; run the command again")

    return check


def _versions(argument: object) -> Iterator[_FileVersion]:
    """Give the version of each regular file that an argument names."""
    if isinstance(argument, tuple):
        for member in argument:
            yield from _versions(member)
    elif isinstance(argument, str | os.PathLike) and argument:
        for path in files_in(argument):
            # The file may have gone since it was listed.
            with suppress(OSError):
                status = path.stat()
                yield _FileVersion(path, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)


def files_in(path: str | os.PathLike[str]) -> list[Path]:
    """List the regular file at a `path`, or in order all those below a folder, or none if there is neither.

    Bytecode is left out, since loading a resource may itself write some.
    """
    members = [Path(path)]
    if os.path.isdir(path):  # noqa: PTH112
        members = sorted(Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return [member for member in members if os.path.isfile(member) and member.suffix != ".pyc"]  # noqa: PTH113
