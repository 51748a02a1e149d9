"""Finding the index of a run's translation memories in the user's cache, or building it there."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from sysselect.features.corpus import Corpus
from sysselect.features.disk_cache import cache_folder, cached_arrays
from sysselect.features.exceptions import InputError
from sysselect.features.facts.common_words import guess_language
from sysselect.features.file_cache import file_cache
from sysselect.features.guards.norms import MIN_LINES
from sysselect.features.memory.index import INDEX_VERSION, IndexBuilder, open_index
from sysselect.features.memory.units import MEMORY_SYSTEM, TranslationUnit
from sysselect.features.patterns import lazy_pattern
from sysselect.features.settings import Settings
from sysselect.features.text.languages import default_tokenizer
from sysselect.formats.files import extension, identity
from sysselect.formats.options import Languages
from sysselect.model.resources import fingerprint
from sysselect.progress import log, progress

# A memory that grows daily leaves an index a day. The cache keeps the last used ones, up to this number and size.
MAX_CACHED_INDEXES = 20
MAX_CACHED_BYTES = 4 << 30
# So many units show a memory's languages, and so many words that only one of its sides has are no accident.
SAMPLE_UNITS = 1_000
MIN_TELLING_WORDS = 10

_WORD = lazy_pattern(r"[^\W\d]+")
_BUILDING = Lock()


@dataclass(frozen=True)
class _Recipe:
    """All that an index depends on."""

    contents: Sequence[tuple[str, str, bool]]
    """Each file's fingerprint and extension, and whether it is read from its target to its source."""
    languages: Languages
    encoding: str
    source_tokenizer: str
    target_tokenizer: str
    version: int = INDEX_VERSION

    @property
    def name(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self)).encode()).hexdigest()


def with_memory_index(settings: Settings, sample: Corpus, held_out: bool) -> Settings:
    """Add the index of their memories to `settings` whose languages are settled, if they name any.

    The `sample` is that of the input. With `held_out` it is a dev set, whose lines must not see their own units.
    """
    if not settings.memory:
        return settings
    if sample.sources is None:
        raise InputError("--memory needs the source (-s)")
    if MEMORY_SYSTEM in sample.names:
        raise InputError(f"with --memory, no system may be called {MEMORY_SYSTEM}; give it another name with NAME=PATH")
    paths = {}
    for path in settings.memory:
        if identity(path) is None:
            cause = "a memory must be a regular file" if Path(path).exists() else "there is no such file"
            raise InputError(f"{path}: {cause}")
        paths[fingerprint(path), extension(path), _is_turned(path, settings, sample)] = path
    recipe = _Recipe(
        sorted(paths),
        (settings.source_tag, settings.target_tag),
        settings.memory_encoding,
        default_tokenizer(settings.source_language),
        settings.tokenizer,
    )
    with _BUILDING:
        folder = _indexed(recipe, [paths[content] for content in recipe.contents])
    return replace(settings, memory_index=str(folder), memory_held_out=held_out)


@file_cache
def _first_units(path: str, encoding: str, languages: Languages) -> list[TranslationUnit]:
    from sysselect.formats.memory import read_memory

    return list(islice(read_memory(path, encoding, languages), SAMPLE_UNITS))


def _words(texts: Sequence[str]) -> set[str]:
    return set(_WORD.findall(" ".join(texts).lower()))


def _is_turned(path: str, settings: Settings, sample: Corpus) -> bool:
    """Tell whether a memory runs the other way, where no target language says so; refuse one into another language."""
    if settings.target_tag:
        return False
    units = _first_units(path, settings.memory_encoding, (settings.source_tag, None))
    sources = [unit.source for unit in units]
    targets = [unit.target for unit in units]
    words = _words(sample.sources or ())
    in_sources = words & _words(sources)
    in_targets = words & _words(targets)
    lead = len(in_targets - in_sources) - 2 * len(in_sources - in_targets)
    is_turned = lead >= (MIN_TELLING_WORDS if len(units) == SAMPLE_UNITS else 1)
    if min(len(units), len(sample)) >= MIN_LINES:
        theirs = guess_language(sources if is_turned else targets)
        ours = guess_language(sample.plain)
        if theirs and ours and theirs != ours:
            raise InputError(f"{path} seems to be in {theirs} and the input in {ours}; give the languages with -l")
    return is_turned


def _units(recipe: _Recipe, paths: Sequence[str]) -> Iterator[TranslationUnit]:
    from sysselect.formats.memory import read_memory, turned_round

    for path, (content, _, is_turned) in zip(paths, recipe.contents, strict=True):
        units = read_memory(path, recipe.encoding, recipe.languages)
        yield from map(turned_round, units) if is_turned else units
        if fingerprint(path) != content:
            raise InputError(f"{path} changed while it was being read; run the command again")


@cache
def _own_folder() -> TemporaryDirectory[str]:
    """Give the folder that stands in for a cache that cannot be written. It lasts as long as the process."""
    return TemporaryDirectory(prefix="sysselect-")


def _places(name: str) -> Iterator[Path]:
    yield cache_folder("memories") / name
    yield Path(_own_folder().name, name)


def _opens(folder: Path) -> bool:
    try:
        open_index(str(folder))
    except FileNotFoundError:
        return False
    with suppress(OSError):
        os.utime(folder)
    return True


def _indexed(recipe: _Recipe, paths: Sequence[str]) -> Path:
    """Give the folder of an index, which is built if it is in none of its places."""
    if found := next(filter(_opens, _places(recipe.name)), None):
        return found
    try:
        with TemporaryDirectory(prefix="sysselect-") as scratch, progress("Indexing the memory"):
            arrays = IndexBuilder(
                _units(recipe, paths), Path(scratch), recipe.source_tokenizer, recipe.target_tokenizer
            )
            for folder in _places(recipe.name):
                cached_arrays(folder, lambda: arrays)
                if _opens(folder):
                    _forget_old_indexes(folder.parent)
                    return folder
                log.info(f"The memory's index cannot be kept in {folder.parent}, so each run builds it anew.")
    except OSError as error:
        raise InputError(f"cannot index the memory: {error.strerror}; set TMPDIR to a folder with room") from error
    raise InputError("there is no room for the memory's index; set XDG_CACHE_HOME to a folder with room")


def _forget_old_indexes(parent: Path) -> None:
    """Remove the indexes that were used longest ago, but never the latest. Another run may be doing the same."""
    with suppress(OSError):
        folders = sorted(parent.iterdir(), key=lambda folder: folder.stat().st_mtime_ns, reverse=True)
        size = 0
        for rank, folder in enumerate(folders):
            size += sum(file.stat().st_size for file in folder.rglob("*"))
            if rank >= MAX_CACHED_INDEXES or (rank and size > MAX_CACHED_BYTES):
                shutil.rmtree(folder)
