"""Messages, progress bars and tables."""

import json
import logging
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sysselect import progress
from sysselect.tables import Cell, Table

log = logging.getLogger("sysselect")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), file=sys.stderr)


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
    log.handlers, log.propagate = [_Messages()], False
    log.setLevel(logging.INFO)
    progress.display.set(_bar)


def silence() -> None:
    log.setLevel(logging.WARNING)


def _as_text(table: Table) -> Iterator[str]:
    from rich.cells import cell_len

    rows = [list(table.header), *([table.shown(cell, column) for column, cell in enumerate(row)] for row in table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    worded = [any(isinstance(row[column], str) for row in table.rows) for column in range(len(widths))]
    yield table.title
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        gaps = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (cell + gap if left else gap + cell for cell, gap, left in zip(row, gaps, worded, strict=True))
        yield "  ".join(cells).rstrip()
    if table.note:
        yield table.note


def _plain(row: Sequence[Cell]) -> list[Cell]:
    return [None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in row]


def print_rows(
    title: str, header: Sequence[str], rows: Iterable[Sequence[Cell]], form: str, path: str | None = None
) -> None:
    """One table, which streams unless it is to be aligned as text."""
    from sysselect.formats import atomic_output, write_table

    with atomic_output(path) as file:
        if form == "tsv":
            write_table(file, header, rows)
        elif form == "json":
            separator = "["
            for row in rows:
                file.write(
                    f"{separator}\n{json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False)}".encode()
                )
                separator = ","
            file.write(b"\n]\n" if separator == "," else b"[]\n")
        else:
            file.write("\n".join([*_as_text(Table(title, header, list(rows), digits=3)), ""]).encode())


def print_tables(tables: Sequence[Table], form: str) -> None:
    """As JSON, an object with a list of rows for each title; otherwise one after another, a blank line apart."""
    from sysselect.formats import atomic_output, write_table

    with atomic_output(None) as file:
        if form == "json":
            content: dict[str, Any] = {
                table.title: [dict(zip(table.header, _plain(row), strict=True)) for row in table.rows]
                for table in tables
            }
            file.write(f"{json.dumps(content, ensure_ascii=False, indent=1)}\n".encode())
            return
        for number, table in enumerate(tables):
            file.write(b"\n" if number else b"")
            if form == "tsv":
                write_table(file, table.header, map(_plain, table.rows))
            else:
                file.write("\n".join([*_as_text(table), ""]).encode())
