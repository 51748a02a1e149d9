"""Finding the one table in a workbook, among its titles, headings and sheets of notes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import openpyxl

from sysselect.features.exceptions import InputError
from sysselect.formats.choices_columns import is_choices_table
from sysselect.formats.columns.names import named_language
from sysselect.formats.columns.padding import PADDING_ROWS, Padding
from sysselect.formats.delimited import HEADER_SEARCH_LINES, SHEET_ROWS, Row, TableFile, column_key, find_header
from sysselect.formats.files import InputFile
from sysselect.formats.names import some_of
from sysselect.formats.workbooks.sheets import Sheet, load_workbook, read_sheets
from sysselect.progress import log

# A cover sheet has labels and their values, and a summary has names and figures.
MAX_TEXT_COLUMNS_OF_NOTES = 2


class WorkbookFile(InputFile):
    """A workbook that has been parsed, and whose refusals name the sheet and the row."""

    def __init__(self, file: InputFile, parsed: openpyxl.Workbook, sheets: Sequence[Sheet]) -> None:
        vars(self).update(vars(file))
        self._original = file  # The copy of a pipe lasts as long as this does.
        self._unused = [parsed]
        self._sheets = sheets

    def workbook(self) -> openpyxl.Workbook:
        """Give a workbook that the caller may change. Parsing is slow, so the first caller gets the one at hand."""
        return self._unused.pop() if self._unused else load_workbook(self)

    def error(self, line: int | None, cause: str) -> InputError:
        number, row = divmod(line or 0, SHEET_ROWS)
        return InputError(f"{self}, sheet {self._sheets[number].name!r}, row {row}: {cause}")


@dataclass(frozen=True)
class _Part:
    """A sheet that has a header."""

    sheet: Sheet
    header_row: int
    header: tuple[str, ...]

    def body(self) -> Iterator[Row]:
        """Give the rows below the header, without headings that span the columns and repeats of the header."""
        for row, cells in self.sheet.rows.items():
            is_heading = row in self.sheet.merged_rows and len(list(filter(None, cells))) == 1
            if row > self.header_row and not is_heading and tuple(map(str.strip, cells)) != self.header:
                yield row, cells

    def padding(self) -> Padding:
        """Find the spaces that the cells have kept from a typed table, which was opened in a spreadsheet."""
        rows = [cells for _, cells in islice(self.body(), PADDING_ROWS)]
        return Padding.of(self.sheet.rows[self.header_row], rows, has_delimiters=False)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(column_key, self.header))

    def is_notes(self, is_known: Callable[[str], bool]) -> bool:
        columns = zip(*(cells for _, cells in islice(self.body(), HEADER_SEARCH_LINES)), strict=True)
        with_text = [cells for cells in columns if any(map(str.isalpha, "".join(cells)))]
        is_usual = all(is_known(column_key(name)) or named_language(name) for name in self.header if name)
        return len(with_text) <= MAX_TEXT_COLUMNS_OF_NOTES and not is_usual


def open_workbook_table(file: InputFile, is_known: Callable[[str], bool], all_named: bool) -> TableFile:
    """Give the rows of the visible sheets that hold the table, as `open_table` does."""
    parsed = load_workbook(file)
    sheets = read_sheets(file, parsed)
    parts = _table_parts(file, [part for sheet in sheets if (part := _part(sheet, is_known, all_named))], is_known)
    read = [part.sheet for part in parts]
    if len(sheets) > 1:
        log.info(f"{file}: of {len(sheets)} sheets, the table is in {some_of([repr(sheet.name) for sheet in read])}.")
    workbook = WorkbookFile(file, parsed, read)
    rows = []
    for number, part in enumerate(parts):
        first_line = number * SHEET_ROWS
        for row, place in part.sheet.uncalculated.items():
            if row in part.sheet.rows and row > part.header_row:
                cause = f"the formula in {place} has no saved result; open the workbook in a spreadsheet and save it"
                raise workbook.error(first_line + row, cause)
        padding = part.padding()
        rows += [(first_line + row, padding.removed_from(cells)) for row, cells in part.body()]
    first = parts[0]
    top = min(first.sheet.rows)
    title_line = top if top < first.header_row else None
    return TableFile(workbook, "\t", False, first.padding(), first.header_row, first.header, title_line, rows)


def _part(sheet: Sheet, is_known: Callable[[str], bool], all_named: bool) -> _Part | None:
    rows = ((row, cells) for row, cells in sheet.rows.items() if row not in sheet.merged_rows)
    found = find_header(list(islice(rows, HEADER_SEARCH_LINES)), is_known, all_named)
    return _Part(sheet, found[0], tuple(map(str.strip, found[1]))) if found else None


def _table_parts(file: InputFile, parts: Sequence[_Part], is_known: Callable[[str], bool]) -> Sequence[_Part]:
    """Choose the sheets to read: one of choices alone, or else all that are more than notes, if they are alike."""
    if not parts:
        raise InputError(f"{file} has no visible sheet with a header row of two or more columns")
    if is_choices_table(parts[0].header):
        return parts[:1]
    tables = [part for part in parts if not part.is_notes(is_known)] or parts
    tables = [part for part in parts if part.keys in {table.keys for table in tables}]
    names = [part.sheet.name for part in tables]
    if len({part.keys for part in tables}) > 1:
        finding = "have different columns"
    elif len(set(map(named_language, names)) - {None}) > 1:
        finding = "are named after different languages"
    else:
        return tables
    raise InputError(
        f"the sheets {some_of(list(map(repr, names)))} of {file} {finding}; hide those that are not to be read"
    )
