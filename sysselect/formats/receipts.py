"""What we last wrote to each path. It is noted in the user's cache folder, so that no output needs a mark for it.

A receipt only decides whether a command is refused, and never what it chooses. Without one, a file's content decides.
"""

import hashlib
import os
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.formats.files import has_content

# A receipt's file is the SHA-256 of the output, and then an array: the number of human texts, their checksums, and
# those of the other texts.
_DIGEST_BYTES = 32


@dataclass(frozen=True)
class Receipt:
    """What is known of a file that we once wrote."""

    is_untouched: bool
    """Whether its bytes are still those that we wrote."""
    human_texts: Sequence[int]
    """The checksums of the texts that we took over from a person."""
    machine_texts: Sequence[int]

    @classmethod
    def of(cls, path: str) -> "Receipt | None":
        """Give the receipt of the file at `path`, if there are both."""
        if has_content(path):
            with suppress(OSError, ValueError, IndexError):
                stored = _place(path).read_bytes()
                numbers = array("I", stored[_DIGEST_BYTES:])
                end = 1 + numbers[0]
                return cls(stored[:_DIGEST_BYTES] == _digest(path), numbers[1:end], numbers[end:])
        return None

    @property
    def is_all_machine(self) -> bool:
        """Whether no text in the file can be a person's."""
        return self.is_untouched and not self.human_texts

    def is_kept_by(self, dataset: Dataset) -> bool:
        """Tell whether the `dataset` still has, as a person's, every text that we wrote as one."""
        kept = {checksum(text) for segment in dataset.segments() if _is_human(segment) for text in segment.texts}
        return kept.issuperset(self.human_texts)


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
                human = array("I", [len(self._human_texts), *self._human_texts])
                place.write_bytes(_digest(path) + human.tobytes() + self._machine_texts.tobytes())


def checksum(text: str) -> int:
    """Give the number that stands for a `text` in a receipt."""
    return zlib.crc32(text.strip().encode(errors="replace"))


def _is_human(segment: Segment) -> bool:
    # Several finished texts are those of engines that agree.
    return segment.protected or (segment.finished and len(segment.texts) == 1)


def _place(path: str) -> Path:
    # That module loads numpy, which reading and writing do not need.
    from sysselect.features.disk_cache import cache_folder

    return cache_folder("outputs") / hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()


def _digest(path: str) -> bytes:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
