"""The scores that a judge has given, kept under hashes of the judge and the texts."""

import hashlib
import json
import sqlite3
from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sysselect.features import disk_cache
from sysselect.judges.backend import Pair, finite_number
from sysselect.progress import log

MAX_IN_MEMORY = 100_000
"""So many recent scores take about 20 MB, however long the input is."""
LOCK_SECONDS = 20.0
"""Another process holds the file for one short write, so a longer wait means that it is stuck."""
DIGEST_BYTES = 16
"""With 128 bits, two texts never share a hash by chance."""

_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


def digest(value: object) -> bytes:
    """Hash a `value` that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).digest()[:DIGEST_BYTES]


def cache_folder() -> Path:
    """Give the folder that holds one file of scores for each judge."""
    return disk_cache.cache_folder("judges")


class ScoreCache:
    """The scores of the judge with the given `identity`: the latest in memory and, unless it is None, all on disk.

    Several processes may share the file. A fault of the file or its folder never raises an error.
    """

    def __init__(self, identity: object) -> None:
        self._recent: OrderedDict[bytes, float] = OrderedDict()
        self._path = None if identity is None else cache_folder() / f"{digest(identity).hex()}.sqlite"
        self._writable = True

    def read(self, pairs: Sequence[Pair]) -> dict[Pair, float]:
        """Give the scores of those of `pairs` that are known."""
        keys = {digest(pair): pair for pair in pairs}
        found = {key: self._recent[key] for key in keys if key in self._recent}
        found |= self._read_file([key for key in keys if key not in found])
        self._remember(found)
        return {keys[key]: score for key, score in found.items()}

    def write(self, scores: Mapping[Pair, float]) -> None:
        """Keep `scores`, so that they outlast a failure or an interruption."""
        rows = {digest(pair): score for pair, score in scores.items()}
        self._remember(rows)
        if self._path is None or not self._writable or not rows:
            return
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with _transaction(self._path) as database:
                database.execute("CREATE TABLE IF NOT EXISTS scores (pair BLOB PRIMARY KEY, score REAL) WITHOUT ROWID")
                database.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", rows.items())
        except (OSError, sqlite3.Error) as error:
            self._writable = False
            log.warning(f"The judge's scores cannot be kept in {self._path.parent} for later runs: {error}.")

    def forget(self) -> None:
        """Drop every score of this judge."""
        self._recent.clear()
        if self._path is not None:
            _remove(self._path)

    def _read_file(self, keys: Sequence[bytes]) -> dict[bytes, float]:
        found: dict[bytes, float] = {}
        if self._path is None or not keys:
            return found
        # Whatever cannot be read is asked again.
        with suppress(OSError, sqlite3.Error), _transaction(self._path) as database:
            database.execute("BEGIN")
            if not database.execute("PRAGMA table_info(scores)").fetchall():
                return found
            for key in keys:
                for (stored,) in database.execute("SELECT score FROM scores WHERE pair = ?", (key,)):
                    if (score := finite_number(stored)) is not None:
                        found[key] = score
        return found

    def _remember(self, scores: Mapping[bytes, float]) -> None:
        for key, score in scores.items():
            self._recent[key] = score
            self._recent.move_to_end(key)
        while len(self._recent) > MAX_IN_MEMORY:
            self._recent.popitem(last=False)


@contextmanager
def _transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the file for one transaction. A damaged file is removed, so that the next one starts afresh."""
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as database, database:
            yield database
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", None) in _DAMAGED:
            _remove(path)
        raise


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
