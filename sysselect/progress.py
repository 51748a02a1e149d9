"""Reporting progress. The library only counts; the command line may install something that draws."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: int | None) -> Iterator[Advance]:
    yield lambda steps: None


display: ContextVar[Display] = ContextVar("display", default=_silent)


def progress(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    return display.get()(description, total)
