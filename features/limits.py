"""How long a translation may be."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class LengthLimit:
    """The room that a file gives a segment's translation."""

    size: int
    in_bytes: bool = False
    """Whether the size counts the bytes of UTF-8, and not characters."""
