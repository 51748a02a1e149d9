"""A file may give a segment several limits, and a segment carries one."""

from collections.abc import Sequence

from sysselect.features.limits import LengthLimit


def size_of(text: str, in_bytes: bool) -> int:
    """Count the characters of a text, or its bytes in UTF-8."""
    return len(text.encode(errors="replace")) if in_bytes else len(text)


def tightest(limits: Sequence[LengthLimit], texts: Sequence[str]) -> LengthLimit | None:
    """Give the limit that most of a segment's texts exceed and, among equals, the smallest."""

    def strictness(limit: LengthLimit) -> tuple[int, int, bool]:
        exceeding = [text for text in texts if size_of(text, limit.in_bytes) > limit.size]
        return len(exceeding), -limit.size, limit.in_bytes

    return max(limits, key=strictness, default=None)
