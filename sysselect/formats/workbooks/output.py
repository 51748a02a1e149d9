"""Writing a table as the first sheet of a workbook, which is new or a copy of the user's own."""

import io
import re
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import datetime
from itertools import chain
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import openpyxl
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Font
from openpyxl.writer.excel import ExcelWriter

from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile
from sysselect.formats.names import OUTPUT_SYSTEM, some_of
from sysselect.formats.workbooks.sheets import load_workbook
from sysselect.formats.workbooks.table import WorkbookFile

# These are Excel's own limits. openpyxl would cut a longer text short.
MAX_CELL_CHARACTERS = 32_767
MAX_ROWS = 1_048_576
COLUMN_WIDTHS = {"source": 60, "text": 60, "doubts": 40, "system": 16, "id": 16, "document": 16}
# The earliest date that a ZIP archive can hold. With it, the same choices always give the same bytes.
NO_DATE = datetime(1980, 1, 1)

_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def refuse_losing_sheets(path: str, original: InputFile | None) -> None:
    """Refuse to replace the workbook at `path` unless it is one of choices, with no sheet that `original` lacks."""
    first, *others = load_workbook(InputFile(path)).sheetnames
    kept = load_workbook(original).sheetnames if original else []
    lost = [name for name in others if name not in kept]
    if not first.startswith(OUTPUT_SYSTEM):
        lost.insert(0, first)
    if lost:
        raise InputError(
            f"cannot write {path}: its sheet {some_of(lost)} would be lost; name another file, or delete it"
        )


def write_workbook(
    file: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[str | int | None]], original: InputFile | None
) -> None:
    """Write a header and rows as a sheet before those of `original`, if there is one. No text becomes a formula."""
    workbook = original.workbook() if isinstance(original, WorkbookFile) else _empty_workbook()
    for each in workbook.worksheets:
        # Excel would type into all the selected sheets at once.
        each.sheet_view.tabSelected = False
    sheet = workbook.create_sheet(OUTPUT_SYSTEM, 0)
    workbook.active = 0
    plain = Cell(sheet)
    plain.alignment = Alignment(wrap_text=True, vertical="top")
    quoted = Cell(sheet, style_array=plain._style)
    # This keeps a text from being taken for a formula or a date when somebody edits it.
    quoted.quotePrefix = True
    for line, values in enumerate(chain([header], rows)):
        if line >= MAX_ROWS:
            raise InputError(f"a sheet holds only {MAX_ROWS - 1:,} segments; write CSV")
        for column, value in enumerate(values, 1):
            cell = sheet.cell(line + 1, column)
            # Setting a style in the public way looks it up anew, which takes longer than all the rest.
            cell._style = copy((quoted if value and isinstance(value, str) else plain)._style)
            _fill(cell, value, line)
    for cell in sheet[1]:
        cell.font = Font(bold=True)
        if cell.value in COLUMN_WIDTHS:
            sheet.column_dimensions[cell.column_letter].width = COLUMN_WIDTHS[cell.value]
    sheet.freeze_panes = "A2"
    file.write(_archive(workbook))


def _empty_workbook() -> openpyxl.Workbook:
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    workbook.properties.creator = OUTPUT_SYSTEM
    return workbook


def _fill(cell: Cell, value: str | int | None, line: int) -> None:
    if not isinstance(value, str):
        cell.value = value
    elif value:
        text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value.encode(errors="replace").decode())
        if len(text.encode("utf-16-le")) > 2 * MAX_CELL_CHARACTERS:
            raise InputError(f"segment {line} is over a cell's limit of {MAX_CELL_CHARACTERS:,} characters; write CSV")
        cell.value = text
        cell.data_type = "s"


def _archive(workbook: openpyxl.Workbook) -> bytes:
    """Give the workbook's file without the time of writing, which the library puts in it and on each of its parts."""
    workbook.properties.created = NO_DATE
    workbook.properties.modified = NO_DATE
    stamped = io.BytesIO()
    ExcelWriter(workbook, ZipFile(stamped, "w")).save()
    result = io.BytesIO()
    with ZipFile(stamped) as parts, ZipFile(result, "w") as archive:
        for name in parts.namelist():
            archive.writestr(ZipInfo(name), parts.read(name), ZIP_DEFLATED)
    return result.getvalue()
