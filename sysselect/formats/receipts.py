"""What we last wrote to each path. It is noted in the user's cache folder, so that no output needs a mark for it.

A receipt only decides whether a command is refused, and never what it chooses. Without one, a file's content decides.
"""

import hashlib
import os
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.disk_cache import cache_folder
from sysselect.formats.files import has_content


class _Stored(msgspec.Struct):
    digest: bytes
    machine_texts: bytes
    """The checksums of the engines' texts, as an array."""
    human_texts: set[int]
    """The checksums of the texts that we took over from a person."""


class Receipt:
    """What is known of a file that we once wrote."""

    def __init__(self, stored: _Stored, digest: bytes) -> None:
        self._stored = stored
        self.is_untouched = digest == stored.digest
        """Whether its bytes are still those that we wrote."""

    @classmethod
    def of(cls, path: str) -> "Receipt | None":
        """Give the receipt of the file at `path`, if there are both."""
        if has_content(path):
            with suppress(OSError, msgspec.DecodeError):
                return cls(msgspec.msgpack.decode(_place(path).read_bytes(), type=_Stored), _digest(path))
        return None

    @property
    def is_all_machine(self) -> bool:
        """Whether no text in the file can be a person's."""
        return self.is_untouched and not self._stored.human_texts

    def is_kept_by(self, dataset: Dataset) -> bool:
        """Tell whether the `dataset` still has, as a person's, every text that we wrote as one."""
        kept = {checksum(text) for segment in dataset.segments() if _is_human(segment) for text in segment.texts}
        return self._stored.human_texts <= kept

    def machine_texts(self) -> Counter[int]:
        """Count the engines' texts that we wrote, by their checksums."""
        return Counter(array("I", self._stored.machine_texts))


def may_hold_work(path: str, dataset: Dataset) -> bool:
    """Tell whether there is a file at `path` that must be looked into before the `dataset`'s choices replace it.

    That is any file but an unchanged output of ours, of which the dataset still has every text that was a person's.
    """
    receipt = Receipt.of(path)
    if receipt and receipt.is_untouched:
        return not (receipt.is_all_machine or receipt.is_kept_by(dataset))
    return has_content(path)


class ReceiptWriter:
    """Takes note of choices as they pass on their way to a file."""

    def __init__(self) -> None:
        self._machine_texts = array("I")
        self._human_texts: set[int] = set()

    def watch(self, choices: Iterable[Choice]) -> Iterator[Choice]:
        """Pass the `choices` on."""
        for choice in choices:
            if _is_human(choice.segment):
                self._human_texts.add(checksum(choice.text))
            else:
                self._machine_texts.append(checksum(choice.text))
            yield choice

    def store(self, path: str) -> None:
        """Store the receipt of the file that is now at `path`. Where that fails, the next run does without."""
        if has_content(path):
            place = _place(path)
            with suppress(OSError):
                place.parent.mkdir(parents=True, exist_ok=True)
                place.unlink(missing_ok=True)
                stored = _Stored(_digest(path), self._machine_texts.tobytes(), self._human_texts)
                place.write_bytes(msgspec.msgpack.encode(stored))


def checksum(text: str) -> int:
    """Give the number that stands for a `text` in a receipt."""
    return zlib.crc32(text.strip().encode(errors="replace"))


def _is_human(segment: Segment) -> bool:
    # Several finished texts are those of engines that agree.
    return segment.protected or (segment.finished and len(segment.texts) == 1)


def _place(path: str) -> Path:
    return cache_folder("outputs") / hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()


def _digest(path: str) -> bytes:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
