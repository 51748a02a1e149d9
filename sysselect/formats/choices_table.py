"""The table that choices are written to: a row for each segment. It is read back as one system."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import PurePath
from typing import BinaryIO

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.choices_columns import COLUMNS, CONTEXT_COLUMNS
from sysselect.formats.delimited import TableFile, column_key
from sysselect.formats.earlier_outputs import TEAM, as_team_row, standing
from sysselect.formats.files import InputFile, extension, has_content
from sysselect.formats.registry import ReadRequest, Writer
from sysselect.formats.spreadsheets import without_guard, write_table
from sysselect.formats.table_files import WORKBOOK_EXTENSIONS

_LINE_NUMBER = re.compile(r"\d{1,12}")

Cells = list[str | int | None]


@dataclass(frozen=True)
class WorkbookTemplate:
    """The user's workbook, whose sheets a workbook of choices keeps."""

    file: InputFile

    def plain(self, segment: Segment, text: str) -> str:
        """Give the text as it is, since cells have no inline markup."""
        return text


def table_writer(path: str, dataset: Dataset) -> Writer:
    """Give the writer of a CSV, TSV or xlsx file. It has the columns id, document and source if the input has them."""
    if extension(path) in WORKBOOK_EXTENSIONS:
        return _workbook_writer(path, dataset)
    is_csv = extension(path) == ".csv"

    def write(file: BinaryIO, choices: Iterable[Choice]) -> None:
        header, rows = _table(dataset, choices)
        if is_csv:
            # Without the mark, Excel reads the file in the computer's legacy code page.
            file.write(codecs.BOM_UTF8)
        write_table(file, header, rows, "," if is_csv else "\t")

    return write


def _workbook_writer(path: str, dataset: Dataset) -> Writer:
    from sysselect.formats.workbooks.output import refuse_losing_sheets, write_workbook

    if extension(path) != ".xlsx":
        raise InputError(f"cannot write {path}: a workbook with macros is not written; name it .xlsx")
    original = dataset.template.file if isinstance(dataset.template, WorkbookTemplate) else None
    if has_content(path):
        refuse_losing_sheets(path, original)
    return lambda file, choices: write_workbook(file, *_table(dataset, choices), original)


def _table(dataset: Dataset, choices: Iterable[Choice]) -> tuple[list[str], Iterator[Cells]]:
    """Give the header, and a row for each choice."""
    remaining = map(dataset.without_markup, choices)
    first = list(islice(remaining, 1))
    fields = [name for name in CONTEXT_COLUMNS if first and getattr(first[0].segment, name) is not None]

    def row(line: int, choice: Choice) -> Cells:
        context = [getattr(choice.segment, name) for name in fields]
        return [line, *context, choice.system, choice.text, " ".join(choice.doubts)]

    return ["line", *fields, "system", "text", "doubts"], map(row, count(1), chain(first, remaining))


def _rows_of(table: TableFile) -> Iterator[tuple[int, dict[str, str]]]:
    """Give each row of a table of choices with its line in the file, as the cells by their columns' keys."""
    keys = [column_key(name) for name in table.header]
    added = [index for index, key in enumerate(keys) if key not in COLUMNS]
    # Its quotation marks are known to be quoting, which in other TSV files has to be guessed.
    table = replace(table, quoted=True)
    for line, cells in table.rows():
        table.within_limit(line, cells)
        for index in added:
            # It may hold corrections, which must not be passed over.
            if cells[index].strip():
                name = repr(table.header[index]) if keys[index] else index + 1
                remedy = "put any corrections into the column text, and remove it"
                raise table.file.error(line, f"the column {name} is not one of a table of choices; {remedy}")
        # A workbook's cells are text without an apostrophe.
        yield line, dict(zip(keys, map(without_guard, cells) if table.sheet_rows is None else cells, strict=True))


def _in_order(table: TableFile) -> Iterator[dict[str, str]]:
    """Give the rows by their column `line`. Only those that come before their turn are held in memory."""
    waiting: dict[int, dict[str, str]] = {}
    turn = 1
    for line, row in _rows_of(table):
        number = _line_of(row)
        if number < turn or number in waiting:
            cause = "the table needs a column for each system, or each number from 1 once in the column line"
            raise table.file.error(line, cause)
        waiting[number] = row
        while turn in waiting:
            yield waiting.pop(turn)
            turn += 1
    if waiting:
        raise InputError(f"{table.file} has no row with {turn} in the column line")
    if turn == 1:
        raise InputError(f"{table.file} has no rows below its header")


def _line_of(row: dict[str, str]) -> int:
    """Give the number in a `row`'s column `line`, or 0 if there is none."""
    cell = row["line"].strip()
    return int(cell) if _LINE_NUMBER.fullmatch(cell) else 0


def read_choices_table(table: TableFile, request: ReadRequest, by_id: bool = False) -> Dataset:
    """Read the column `text` as one system, which is named after the file unless the `request` names it.

    Rows that will be matched `by_id` may have been deleted or added.
    """
    systems = (request.files[0][0] or PurePath(table.file.name).name.partition(".")[0],)
    is_team = request.protect and request.files[0][0] == TEAM
    is_contested = request.protect and bool(request.text_systems)

    def segments() -> Iterator[Segment]:
        rows = sorted((row for _, row in _rows_of(table)), key=_line_of) if by_id else _in_order(table)
        for row in rows:
            has_doubts = bool(row.get("doubts", "").strip())
            segment = Segment(
                [row["text"]],
                systems,
                row.get("source"),
                document=row.get("document"),
                id=row.get("id"),
                remembered=not has_doubts,
            )
            if is_team:
                yield as_team_row(segment, row.get("doubts", ""), row["system"])
            else:
                yield standing(segment, has_doubts) if is_contested else segment

    return Dataset(segments, systems, is_earlier_output=request.protect and not is_team)
