"""The parts of a fused text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a fused text that comes from one candidate."""

    text: str
    position: int
    """The place of that candidate among its segment's texts as they were given."""
