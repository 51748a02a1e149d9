"""Writing tables as aligned text, TSV or JSON."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from sysselect.features.exceptions import InputError
from sysselect.formats import atomic_output, write_table
from sysselect.tables import Cell, Table

TEXT = "text"
TSV = "tsv"
JSON = "json"
FORMS = (TEXT, TSV, JSON)
ROW_DIGITS = 3


def _aligned_lines(table: Table) -> Iterator[str]:
    """Align words to the left and numbers to the right, by their width on a terminal."""
    from rich.cells import cell_len

    rows = [[table.shown(cell, column) for column, cell in enumerate(row)] for row in table.rows]
    widths = [max(map(cell_len, column)) for column in zip(table.header, *rows, strict=True)]
    worded = [any(isinstance(row[column], str) for row in table.rows) for column in range(len(widths))]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - cell_len(cell))
        return cell + gap if worded[column] else gap + cell

    yield table.title
    for row in [table.header, ["-" * width for width in widths], *rows]:
        yield "  ".join(padded(cell, column) for column, cell in enumerate(row)).rstrip()
    if table.note:
        yield table.note


def _write_text(file: BinaryIO, table: Table) -> None:
    file.writelines(f"{line}\n".encode() for line in _aligned_lines(table))


def _finite(row: Sequence[Cell]) -> list[Cell]:
    """Replace NaN and infinity, which neither JSON nor a spreadsheet has, with nothing."""
    return [None if isinstance(cell, float) and not math.isfinite(cell) else cell for cell in row]


def write_rows(
    title: str, header: Sequence[str], rows: Iterable[Sequence[Cell]], form: str, path: str | None = None
) -> None:
    """Write one table in one of the FORMS, to a path or to standard output. It streams unless it is aligned as text."""
    if form not in FORMS:
        raise InputError(f"{form!r} is not one of {', '.join(FORMS)}")
    with atomic_output(path) as file:
        if form == TSV:
            write_table(file, header, rows)
        elif form == JSON:
            file.write(b"[")
            for number, row in enumerate(rows):
                record = json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False)
                file.write(f"{',' if number else ''}\n{record}".encode())
            file.write(b"\n]\n")
        else:
            _write_text(file, Table(title, header, list(rows), digits=ROW_DIGITS))


def print_tables(tables: Sequence[Table], form: str) -> None:
    """Write tables to standard output: in JSON as lists of rows by title, and otherwise a blank line apart."""
    with atomic_output(None) as file:
        if form == JSON:
            content = {
                table.title: [dict(zip(table.header, _finite(row), strict=True)) for row in table.rows]
                for table in tables
            }
            file.write(f"{json.dumps(content, ensure_ascii=False, indent=1)}\n".encode())
            return
        for number, table in enumerate(tables):
            if number:
                file.write(b"\n")
            if form == TSV:
                write_table(file, table.header, map(_finite, table.rows))
            else:
                _write_text(file, table)
