"""What we wrote to each path, and for each job. It is noted in the user's cache folder.

A receipt only decides whether a command is refused, and never what it chooses.
"""

import hashlib
import os
import zlib
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sysselect.dataset import Choice, Segment
from sysselect.formats.files import has_content

# A receipt's file is the SHA-256 of the output, and then an array: the number of human texts, their positions, and the
# checksums of all the texts.
_DIGEST_BYTES = 32
# A file's size and so much of its start tell it from the files of other jobs.
_START_BYTES = 1 << 14
_BLOCK_BYTES = 1 << 20
_BOM = BOM_UTF8.decode("latin-1")


@dataclass(frozen=True)
class Receipt:
    """What is known of a file that we once wrote."""

    is_untouched: bool
    """Whether its bytes are still those that we wrote, but for the ends of its lines."""
    texts: Sequence[int]
    """The checksum of each segment's text."""
    human_positions: Sequence[int]
    """Which of those texts we took over from a person."""

    @classmethod
    def of(cls, path: str) -> "Receipt | None":
        """Give the receipt of the file at `path`, if there are both."""
        return cls._read(_path_key(path), path) if has_content(path) else None

    @classmethod
    def of_other_files(cls, paths: Sequence[Path]) -> dict[Path, "Receipt"]:
        """Give, for any of a job's `paths`, the receipt of a job that had all the other files. It may be its output."""
        marks = _marks(paths)
        total = sum(marks.values())
        return {path: found for path, mark in marks.items() if (found := cls._read(f"{total - mark:x}", str(path)))}

    @classmethod
    def _read(cls, key: str, path: str) -> "Receipt | None":
        with suppress(OSError, ValueError, IndexError):
            stored = (_folder() / key).read_bytes()
            numbers = array("I", stored[_DIGEST_BYTES:])
            end = 1 + numbers[0]
            if all(position < len(numbers) - end for position in numbers[1:end]):
                return cls(stored[:_DIGEST_BYTES] == digest(path), numbers[end:], numbers[1:end])
        return None

    @property
    def human_texts(self) -> set[int]:
        """The checksums of the texts that we took over from a person."""
        return {self.texts[position] for position in self.human_positions}

    @property
    def is_all_machine(self) -> bool:
        """Whether no text in the file can be a person's."""
        return self.is_untouched and not self.human_positions


class ReceiptWriter:
    """Takes note of choices as they pass on their way to a file."""

    def __init__(self) -> None:
        self._texts = array("I")
        self._human_positions = array("I")

    def watch(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        """Pass the `choices` on."""
        for position, choice in enumerate(choices):
            self._texts.append(checksum(choice.text))
            if is_human(choice.segment):
                self._human_positions.append(position)
            yield choice

    @property
    def receipt(self) -> Receipt:
        """The receipt of the choices so far."""
        return Receipt(True, self._texts, self._human_positions)

    def store(self, path: str, inputs: Sequence[Path]) -> None:
        """Store the receipt of the file at `path`, made from the `inputs`. If that fails, the next run does without."""
        if has_content(path):
            with suppress(OSError):
                numbers = array("I", [len(self._human_positions)]) + self._human_positions + self._texts
                content = digest(path) + numbers.tobytes()
                _folder().mkdir(parents=True, exist_ok=True)
                job = sum(_marks(inputs).values())
                for key in [_path_key(path), f"{job:x}"] if job else [_path_key(path)]:
                    (_folder() / key).unlink(missing_ok=True)
                    (_folder() / key).write_bytes(content)


def checksum(text: str) -> int:
    """Give the number that stands for a `text` in a receipt."""
    return zlib.crc32(text.strip().encode(errors="replace"))


def is_human(segment: Segment) -> bool:
    """Tell whether a `segment`'s text is a person's. Several finished texts are those of engines that agree."""
    return segment.protected or (segment.finished and len(segment.texts) == 1)


def _folder() -> Path:
    # That module loads numpy, which reading and writing do not need.
    from sysselect.features.disk_cache import cache_folder

    return cache_folder("receipts")


def _path_key(path: str) -> str:
    return hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()


def _marks(paths: Iterable[Path]) -> dict[Path, int]:
    """Give a number for each regular file. Their sum stands for the job, whatever the files' names and order."""
    marks = {}
    for path in paths:
        with suppress(OSError):
            if has_content(str(path)):
                with path.open("rb") as file:
                    start = b"%d %b" % (path.stat().st_size, file.read(_START_BYTES))
                marks[path] = int.from_bytes(hashlib.sha256(start).digest()[:16])
    return marks


def digest(path: str) -> bytes:
    """Hash a file without the byte order mark, the kind of line end and the last breaks that editors change."""
    hashed = hashlib.sha256()
    breaks = ""
    # Latin-1 takes any bytes, and reading them as text turns each kind of line end into LF.
    with Path(path).open(encoding="latin-1") as file:
        if file.read(len(_BOM)) != _BOM:
            file.seek(0)
        while block := file.read(_BLOCK_BYTES):
            content = breaks + block
            body = content.rstrip("\n")
            breaks = content[len(body) :]
            hashed.update(body.encode("latin-1"))
    return hashed.digest()
