"""Messages, progress bars and tables on the terminal."""

import logging
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain

from sysselect import progress
from sysselect.progress import log
from sysselect.tables import Cell, Table


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr)


@contextmanager
def _bar(description: str, total: int | None) -> Iterator[progress.Advance]:
    if not sys.stderr.isatty() or not log.isEnabledFor(logging.INFO):
        yield lambda steps: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(description, total=total)
        yield lambda steps: bars.advance(task, steps)


def attach() -> None:
    """Send the library's messages and progress to standard error."""
    log.handlers = [_Messages()]
    log.propagate = False
    log.setLevel(logging.INFO)
    progress.display.set(_bar)


def silence() -> None:
    """Keep only the warnings and errors."""
    log.setLevel(logging.WARNING)


def show_tables(tables: Sequence[Table], form: str) -> None:
    """Print tables in the form that `--format` names."""
    from sysselect.report.tables import print_tables

    print_tables(tables, form)


def show_records(title: str, records: Iterable[Mapping[str, Cell]], form: str) -> None:
    """Print records that have the same keys as one table with a title, in the form that `--format` names."""
    from sysselect.report.tables import write_rows

    remaining = iter(records)
    first = next(remaining, None)
    if first is not None:
        write_rows(title, list(first), (list(record.values()) for record in chain([first], remaining)), form)
