"""A stamp is a receipt that travels within the output, in the formats that have room for one.

A format's writer puts a BLANK where its tools keep it. It is filled in once the whole file is known.
"""

import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass

BLANK = "combined 0000000000000000"
STAMP = re.compile(r"combined ([\da-f]{8})([\da-f]{8})")
"""It has the checksum of the rest of the file, and then that of the texts which were a person's."""

_STAMP_BYTES = re.compile(STAMP.pattern.encode())


@dataclass(frozen=True)
class Stamp:
    """What a file's stamp says of it."""

    is_untouched: bool
    human_checksum: int
    """It is 0 if no text was a person's."""

    @classmethod
    def of(cls, content: bytes) -> "Stamp | None":
        """Give the stamp in a file's `content`, if there is one."""
        found = _STAMP_BYTES.search(content.replace(b"\0", b""))
        if not found:
            return None
        return cls(int(found[1], 16) == zlib.crc32(essence(content)), int(found[2], 16))


def filled_in(content: bytes, human_texts: Iterable[int]) -> bytes:
    """Fill in the blank stamp of a file's `content`, whose `human_texts` have these checksums."""
    stamp = f"combined {zlib.crc32(essence(content)):08x}{joint_checksum(human_texts):08x}"
    # Within a file, the letters of UTF-16 look the same in both byte orders.
    for encoding in ("ascii", "utf-16-le"):
        content = content.replace(BLANK.encode(encoding), stamp.encode(encoding))
    return content


def joint_checksum(checksums: Iterable[int]) -> int:
    """Give one number for a set of `checksums`."""
    return sum(set(checksums)) & 0xFFFFFFFF


def essence(content: bytes) -> bytes:
    """Give a file's `content` without its stamp, the NULs of UTF-16, and the BOM and line ends that tools change."""
    lines = content.replace(b"\0", b"").removeprefix(BOM_UTF8).splitlines()
    return _STAMP_BYTES.sub(b"", b"\n".join(lines)).rstrip(b"\n")
