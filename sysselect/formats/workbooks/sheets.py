"""Reading the sheets of an Excel workbook as rows of text. openpyxl is imported with this module."""

import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from typing import TYPE_CHECKING

import openpyxl
from openpyxl.cell.rich_text import CellRichText

from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile, content_of

if TYPE_CHECKING:
    from openpyxl.cell import Cell
    from openpyxl.worksheet.worksheet import Worksheet

# Excel keeps and shows so many digits of a number, which hides the errors of binary fractions.
SIGNIFICANT_DIGITS = 15

# This is how a workbook spells the characters that XML cannot hold.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
# Scripts add columns that count and check lengths. No translation is lost where these have no result.
_COUNTING = re.compile(r"=(?:IF\()?(?:LENB?|SUM|COUNT\w*|AVERAGE|ROW)\(", re.IGNORECASE)
_FIXED_FORMAT = re.compile(r"(?P<whole>0+)(?:\.(?P<decimals>0+))?(?P<percent>%?)")


@dataclass(frozen=True)
class Sheet:
    """The rows of a visible sheet that are not empty, by their numbers."""

    name: str
    rows: dict[int, list[str]]
    """All are equally wide, and start at the first column that is in use."""
    merged_rows: frozenset[int]
    """The rows in which a cell spans several columns, as titles and headings do."""
    uncalculated: dict[int, str]
    """For each row with a formula whose text was not saved, the place of such a cell."""


def load_workbook(file: InputFile, values_only: bool = False) -> openpyxl.Workbook:
    """Parse a workbook. With `values_only`, cells hold plain text and the saved results of their formulas."""
    content = io.BytesIO(content_of(file))
    try:
        with warnings.catch_warnings():
            # The library warns of each of Excel's extensions that it does not know.
            warnings.simplefilter("ignore")
            return openpyxl.load_workbook(content, data_only=values_only, rich_text=not values_only)
    except MemoryError:
        raise
    except Exception as error:  # The archive, its XML and each kind of value have error classes of their own.
        raise InputError(
            f"cannot read {file}: it is not an Excel workbook, or is damaged or has a password; save it again as .xlsx"
        ) from error


def read_sheets(file: InputFile, workbook: openpyxl.Workbook) -> list[Sheet]:
    """Give the visible sheets that have any text, in their order, of the `workbook` that was loaded from a `file`."""
    visible = [each for each in workbook.worksheets if each.sheet_state == "visible"]
    if any(_needs_plain_reading(cell) for each in visible for cell in _cells(each).values()):
        results = load_workbook(file, values_only=True)
        sheets = [_sheet(results[each.title], each) for each in visible]
    else:
        sheets = [_sheet(each, None) for each in visible]
    return [sheet for sheet in sheets if sheet.rows]


def _needs_plain_reading(cell: "Cell") -> bool:
    """Tell a formula, whose result only that reading gives, and an escape, which the reader of rich text alters."""
    return cell.data_type == "f" or (cell.data_type == "s" and _ESCAPE.search(str(cell.value)) is not None)


def _cells(worksheet: "Worksheet") -> dict[tuple[int, int], "Cell"]:
    # The public iterators would create every cell up to the last formatted one, which may be in row 1,048,576.
    return worksheet._cells


def _valueless(worksheet: "Worksheet") -> Iterator[tuple[int, int]]:
    """Give the places of the cells that have no value. A formula whose result is empty text has another type."""
    return (place for place, cell in _cells(worksheet).items() if cell.value is None and cell.data_type == "n")


def _sheet(worksheet: "Worksheet", formulas: "Worksheet | None") -> Sheet:
    texts = {place: text for place, cell in _cells(worksheet).items() if (text := _text(cell))}
    merged_rows: set[int] = set()
    for area in worksheet.merged_cells.ranges:
        rows = range(area.min_row, area.max_row + 1)
        if area.max_col > area.min_col:
            merged_rows.update(rows)
        elif shared := texts.get((area.min_row, area.min_col)):
            texts.update({(row, area.min_col): shared for row in rows})
    used = [column for (_, column), text in texts.items() if text.strip()]
    columns = range(min(used, default=1), max(used, default=0) + 1)
    by_row: dict[int, dict[int, str]] = defaultdict(dict)
    for (row, column), text in texts.items():
        by_row[row][column] = text
    filled = [row for row in sorted(by_row) if any(map(str.strip, by_row[row].values()))]
    uncalculated = {}
    if formulas:
        cells = (formulas.cell(*place) for place in _valueless(worksheet))
        uncalculated = {cell.row: cell.coordinate for cell in cells if _may_give_text(cell)}
    cells_by_row = {row: [by_row[row].get(column, "") for column in columns] for row in filled}
    return Sheet(worksheet.title, cells_by_row, frozenset(merged_rows), uncalculated)


def _may_give_text(cell: "Cell") -> bool:
    return cell.data_type == "f" and not _COUNTING.match(str(cell.value))


def _text(cell: "Cell") -> str:
    """Give a cell as text, with dates in ISO 8601."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str | CellRichText):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), str(value)).replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)


def _number(value: float, number_format: str) -> str:
    """Write a number with the zeros and the per cent sign that its format shows, but never round it."""
    fixed = _FIXED_FORMAT.fullmatch(number_format)
    if not fixed:
        return f"{value:.{SIGNIFICANT_DIGITS}g}"
    shown = value * 100 if fixed["percent"] else value
    whole, _, decimals = f"{shown:.{SIGNIFICANT_DIGITS}g}".partition(".")
    decimals = decimals.ljust(len(fixed["decimals"] or ""), "0")
    return f"{whole.zfill(len(fixed['whole']))}.{decimals}".removesuffix(".") + fixed["percent"]
