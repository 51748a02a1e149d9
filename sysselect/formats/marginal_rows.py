"""The rows that a spreadsheet's author adds around a table's data: units below the header, and totals at the end."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from math import isclose

from sysselect.formats.delimited import Row, TableFile

_FIGURE = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
_SUMMARY = re.compile(
    r"(?:(?:grand |sub)?total(?:s|e|es|t)?|totaux|totaal|sum(?:me|a|ma)?|somme|gesamt(?:ergebnis|summe)?|ergebnis"
    r"|razem|celkem|итого|всего|合計|合计|总计|總計|합계|average|mean|count)\s*:?",
    re.IGNORECASE,
)
# A table may end in a total, a mean and a count.
MAX_SUMMARY_ROWS = 3


def data_rows(table: TableFile, text_columns: Collection[int]) -> Iterator[Row]:
    """Give a `table`'s rows without those of units and totals. `text_columns` hold its sources and translations."""
    rows = table.rows()
    first = list(islice(rows, 2))
    if len(first) == 2 and _has_units(first[0][1], first[1][1], text_columns):
        del first[0]
    # Only at the end does it show that a row is not a string which no engine has translated.
    held: list[Row] = []
    for row in chain(first, rows):
        if _label_of(row[1]) is not None and len(held) < MAX_SUMMARY_ROWS:
            held.append(row)
        else:
            yield from [*held, row]
            held.clear()
    if held and _label_of(held[0][1]) in text_columns and not _adds_up(table, held[0]):
        yield from held


def _figure(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _FIGURE.fullmatch(cell.strip()) else None


def _has_units(cells: Sequence[str], below: Sequence[str], text_columns: Collection[int]) -> bool:
    """Tell whether a row has nothing but words or signs, each above a figure in a column that holds no text."""
    filled = [index for index, cell in enumerate(cells) if cell.strip()]
    return all(
        at not in text_columns and _figure(cells[at]) is None and _figure(below[at]) is not None for at in filled
    )


def _label_of(cells: Sequence[str]) -> int | None:
    """Give the column of a row's word for a total, if it starts with one and has only figures besides."""
    filled = (index for index, cell in enumerate(cells) if cell.strip())
    first = next(filled, None)
    if first is None or not _SUMMARY.fullmatch(cells[first].strip()):
        return None
    return first if all(_figure(cells[index]) is not None for index in filled) else None


def _adds_up(table: TableFile, row: Row) -> bool:
    """Tell whether a figure in a `row` is the sum of the figures above it or, below text, the number of rows."""
    last_line, last_cells = row
    sums = [0.0] * len(last_cells)
    count = 0
    for line, cells in table.rows():
        if line < last_line:
            sums = [total + (_figure(cell) or 0) for total, cell in zip(sums, cells, strict=True)]
            count += 1
    figures = zip(map(_figure, last_cells), sums, strict=True)
    return any(figure and (isclose(figure, total or count)) for figure, total in figures)
