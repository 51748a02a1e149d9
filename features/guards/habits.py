"""What the guards of facts learn from a sample: which word lists to use, and the engines' stock replies."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Habits:
    """How an input is written."""

    source_language: str | None = None
    """The language that the user named, or else a guess."""
    target_language: str | None = None
    stock_replies: tuple[int, ...] = ()
    """The keys of the texts that an engine returned for many different sources."""


NO_HABITS = Habits()
