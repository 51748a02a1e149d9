"""Messages and progress. The library only logs and counts; the command line may install something that draws."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

log = logging.getLogger("sysselect")

Advance = Callable[[int], None]
"""Reports that so many more steps are done."""
Display = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: int | None) -> Iterator[Advance]:
    yield lambda steps: None


display: ContextVar[Display] = ContextVar("display", default=_silent)


def progress(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """Show the described work, of `total` steps if that is known, for as long as the block runs."""
    return display.get()(description, total)


def counted(count: int, noun: str) -> str:
    """Write a number with its noun, such as "1 segment" or "2,000 segments"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def describe_calls(calls: int, cached: int) -> str:
    """Say how many scores the judges were asked for, and how many came from the cache."""
    return f"Judging took {counted(calls, 'call')}, and {counted(cached, 'more score')} came from the cache."
