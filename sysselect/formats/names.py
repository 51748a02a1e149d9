"""What systems are called."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from sysselect.features.exceptions import InputError
from sysselect.features.patterns import lazy_pattern
from sysselect.formats.files import STANDARD_STREAM, compression, extension, is_descriptor
from sysselect.formats.registry import formats_named_by

OUTPUT_SYSTEM = "sysselect"
"""The name of the combination, in formats that name a system."""
ENGINE_PREFIX = "mt:"
"""Before the name of a column or a file, it says that this is an engine whatever it holds."""
NAMES_IN_A_MESSAGE = 8

_PART = lazy_pattern(r"[^./\\]+")
_MINOR_VERSION = lazy_pattern(r"(?<=\d\.)\d\d?(?![^./\\])")
_REFERENCE = lazy_pattern(
    r"(?!no[-_. ]|.*(?:free|less)$)"  # An engine may be named for working without one.
    r"(?:(?:human|gold|target|[a-z]{2}(?:[-_][a-z]{2})?)[-_. ])?"
    r"(?:ref|reference|referenz|référence|referencia)(?:\d+|[a-z]|text|translation)?(?:[-_. (\[:].*)?"
    r"|gold(?:[-_. ]?(?:standard|translation))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SystemPath:
    """A system's file, and the name that the user gave the system, if any."""

    path: str
    name: str | None = None

    @classmethod
    def parse(cls, argument: str) -> "SystemPath":
        """Read PATH or NAME=PATH. A file that exists, such as `beam=5/out.txt`, is a PATH."""
        name, _, path = argument.partition("=")
        if name and path and not os.path.lexists(argument):
            return cls(path, name)
        return cls(argument)


def name_systems(systems: Sequence[SystemPath], known: Sequence[str] = ()) -> list[str]:
    """Name each file: as it was told, else after the known system in its path, else by what sets it apart."""
    paths = list(dict.fromkeys(system.path for system in systems))
    usual = dict(zip(paths, _usual_names(paths), strict=True))
    named: dict[str, str] = {}
    for system in systems:
        name = system.name or _known_name(system.path, known) or usual[system.path]
        if name in named:
            raise InputError(
                f"{named[name]} and {system.path} would both be the system {name}; name them with NAME=PATH"
            )
        if name in known and not system.name and is_descriptor(system.path):
            raise InputError(f"a pipe's path does not say which system it is; write NAME={system.path}")
        named[name] = system.path
    return list(named)


def respell(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """Spell names from inside a file as the known systems do, where only their case differs."""
    spellings = {name.casefold(): name for name in known}
    respelled = [name if name in known else spellings.get(name.casefold(), name) for name in names]
    return respelled if len(set(respelled)) == len(names) else list(names)


def some_of(names: Sequence[str]) -> str:
    """List the first few names for a message, and count the rest."""
    listed = ", ".join(names[:NAMES_IN_A_MESSAGE])
    rest = len(names) - NAMES_IN_A_MESSAGE
    return f"{listed} and {rest:,} more" if rest > 0 else listed


def is_reference(name: str) -> bool:
    """Tell whether a column or key such as `reference`, `ref2`, `refA` or `reference_de` holds a reference."""
    return _REFERENCE.fullmatch(name) is not None


def _known_name(path: str, known: Sequence[str]) -> str | None:
    """Find the known name that is the longest unbroken run of the path's parts."""
    if is_descriptor(path):
        return None
    parts = _run(path)
    found = [name for name in known if _run(name) in parts]
    longest = max((len(_PART.findall(name)) for name in found), default=0)
    found = sorted(name for name in found if len(_PART.findall(name)) == longest)
    if len(found) > 1:
        raise InputError(f"{path} could be the model's {' or '.join(found)}; say which with NAME={path}")
    return found[0] if found else None


def _run(path: str) -> str:
    """Write a path so that one holds another exactly if it has its parts in a row."""
    return "/" + "/".join(_PART.findall(path)) + "/"


def _usual_names(paths: Sequence[str]) -> list[str]:
    names = {path: "stdin" if path == STANDARD_STREAM else f"pipe{PurePath(path).name}" for path in paths}
    files = [path for path in paths if not is_descriptor(path)]
    whole = [os.path.normpath(Path(path).absolute()) for path in files]
    bare = [_without_extensions(path) for path in whole]
    # Folders count only if the file names do not tell the files apart, and extensions come last.
    file_names = [PurePath(path).name for path in bare]
    labels = next((each for each in (file_names, bare) if len(set(each)) == len(files)), whole)
    names.update(zip(files, _differences(labels), strict=True))
    return list(names.values())


def _without_extensions(path: str) -> str:
    suffixes = compression(path) + (extension(path) if formats_named_by(path) else "")
    return path[: len(path) - len(suffixes)]


def _differences(labels: Sequence[str]) -> list[str]:
    """Give each label without the parts that all of them begin or end with."""
    parts = [list(_PART.finditer(label)) for label in labels]
    spare = min(map(len, parts), default=0) - 1
    if len(labels) < 2 or spare < 0:
        return list(labels)

    def shared(index: int) -> bool:
        return len({each[index][0] for each in parts}) == 1

    def ends_a_version(index: int) -> bool:
        """The 5 of Claude-3.5 and Gemini-1.5 is shared, but belongs to the names."""
        return all(_MINOR_VERSION.match(each[index].string, each[index].start()) for each in parts)

    tail = next((n for n in range(spare) if not shared(-1 - n) or ends_a_version(-1 - n)), spare)
    head = next((n for n in range(spare - tail) if not shared(n)), spare - tail)
    return [each[0].string[each[head].start() : each[-1 - tail].end()] for each in parts]
