"""A column of dates, as spreadsheets and databases spell them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from sysselect.formats.delimited import TableFile
from sysselect.formats.tmx import seconds_of

# A spreadsheet counts days, and this is its number for 1 January 1970.
SERIAL_OF_1970 = 25_569
SECONDS_IN_A_DAY = 86_400

_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"\d{10}(?:\d{3})?")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_WITH_DOTS = re.compile(r"\d\d?\. ?\d\d?\.")
_SEPARATORS = re.compile(r"[-/.,\s]+")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%d %b %y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def dates_in(table: TableFile, column: int) -> dict[str, float]:
    """Give the seconds since 1970 for each date in a `column` of a `table`, by its cell's text.

    The whole column shows whether the day or the month comes first. It is refused if both fit and sort differently.
    """
    lines: dict[str, int] = {}
    for line, cells in table.rows():
        lines.setdefault(cells[column], line)
    readings = [
        {cell: seconds for cell in lines if (seconds := _seconds(cell.strip(), forms)) is not None}
        for forms in (_DAY_FIRST, _MONTH_FIRST)
    ]
    best, other = sorted(readings, key=len, reverse=True)
    is_in_doubt = sorted(best, key=best.__getitem__) != sorted(other, key=other.__getitem__) and len(best) == len(other)
    for cell, line in lines.items():
        if is_in_doubt and best.get(cell) != other.get(cell):
            raise table.file.error(line, f"{cell!r} may start with the day or the month; write dates as 2024-01-31")
        if cell not in best and _YEAR.search(cell):
            raise table.file.error(line, f"the date {cell[:60]!r} cannot be read; write dates as 2024-01-31")
    return best


def _seconds(cell: str, forms: tuple[str, ...]) -> float | None:
    """Read a `cell`, with these `forms` for a date that starts with two small numbers. Dots put the day first."""
    if _SERIAL.fullmatch(cell):
        return (float(cell.replace(",", ".")) - SERIAL_OF_1970) * SECONDS_IN_A_DAY
    if _UNIX_TIME.fullmatch(cell):
        return float(f"{cell[:10]}.{cell[10:]}")
    if (seconds := seconds_of(cell)) is not None:
        return seconds
    parts = _SEPARATORS.sub(" ", cell).strip()
    for date in (*(_DAY_FIRST if _WITH_DOTS.match(cell) else forms), *_UNAMBIGUOUS):
        # Python keeps only five formats compiled, so those that cannot fit are not tried.
        for time in (each for each in _TIMES if each.count(":") == cell.count(":")):
            with suppress(ValueError):
                return datetime.strptime(parts, date + time).replace(tzinfo=UTC).timestamp()
    return None
