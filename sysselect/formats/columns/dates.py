"""A column of dates, as spreadsheets and databases spell them."""

import re
from calendar import month_abbr
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from sysselect.features.text.tags import primary_language
from sysselect.formats.columns.quantities import COMMON_LANGUAGES, QuantityWords
from sysselect.formats.delimited import TableFile, column_key
from sysselect.formats.tmx import seconds_of

# A spreadsheet counts days, and this is its number for 1 January 1970.
SERIAL_OF_1970 = 25_569
SECONDS_IN_A_DAY = 86_400

# The keys of columns of dates, with the one that best tells a translation's age first.
_DATE_COLUMNS = (
    re.compile(
        r"(?:date)?(?:last)?(?:changed?|modified|modification|updated?|edit(?:ed)?)(?:at|on|date|time)?"
        r"|(?:zuletzt)?geändert(?:am)?|änderungsdatum|modifiéle|datedemodification|更新日時?|更新日期|修改(?:日期|时间)"
    ),
    re.compile(r"date(?:time)?|timestamp|datum|fecha|дата|日付|日時|日期|날짜"),
    re.compile(r"(?:date)?(?:created|creation)(?:at|on|date|time)?|erstellt(?:am)?"),
)
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"\d{10}(?:\d{3})?")
# A cell with a year or with two numbers is meant as a date. Databases write zeros for none.
_MEANT_AS_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|[1-9]\d*+\D++0*+[1-9]")
_EAST_ASIAN = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일](?: ?[(（]\w[)）])?")
_WORD = re.compile(r"[^\W\d_]+")
_FILLERS = ("at", "um", "uhr", "à", "de", "г", "года", "utc", "gmt")
_WITH_DOTS = re.compile(r"\d\d?\. ?\d\d?\.")
_SEPARATORS = re.compile(r"[-/.,\s]+")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_DAY_FIRST = ("%d %m %Y", "%d %m %y")
_MONTH_FIRST = ("%m %d %Y", "%m %d %y")
_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y")


def date_column(table: TableFile) -> int | None:
    """Find the column that says when each row of a `table` was last changed, or else when it was made."""
    keys = list(map(column_key, table.header))
    return next((index for names in _DATE_COLUMNS for index, key in enumerate(keys) if names.fullmatch(key)), None)


def dates_in(table: TableFile, column: int, languages: Sequence[str | None]) -> dict[str, float]:
    """Give the seconds since 1970 for each date in a `column` of a `table`, by its cell's text.

    The whole column shows whether the day or the month comes first. It is refused if both fit and sort differently.
    Months may be named in the job's `languages`, or in a common one.
    """
    words = QuantityWords([*filter(None, map(primary_language, languages)), *COMMON_LANGUAGES])
    lines: dict[str, int] = {}
    for line, cells in table.rows():
        lines.setdefault(cells[column], line)
    readings = [
        {cell: seconds for cell in lines if (seconds := _seconds(cell.strip(), forms, words)) is not None}
        for forms in (_DAY_FIRST, _MONTH_FIRST)
    ]
    best, other = sorted(readings, key=len, reverse=True)
    is_in_doubt = sorted(best, key=best.__getitem__) != sorted(other, key=other.__getitem__) and len(best) == len(other)
    for cell, line in lines.items():
        if is_in_doubt and best.get(cell) != other.get(cell):
            raise table.file.error(line, f"{cell!r} may start with the day or the month; write dates as 2024-01-31")
        if cell not in best and _MEANT_AS_DATE.search(cell):
            raise table.file.error(line, f"the date {cell[:60]!r} cannot be read; write dates as 2024-01-31")
    return best


def _seconds(cell: str, forms: tuple[str, ...], words: QuantityWords) -> float | None:
    """Read a `cell`, with these `forms` for a date that starts with two small numbers. Dots put the day first."""
    if _SERIAL.fullmatch(cell):
        return (float(cell.replace(",", ".")) - SERIAL_OF_1970) * SECONDS_IN_A_DAY
    if _UNIX_TIME.fullmatch(cell):
        return float(f"{cell[:10]}.{cell[10:]}")
    if (seconds := seconds_of(cell)) is not None:
        return seconds
    english = _WORD.sub(lambda word: _in_english(word[0].lower(), words), _EAST_ASIAN.sub(r"\1-\2-\3 ", cell))
    parts = _SEPARATORS.sub(" ", english).strip()
    for date in (*(_DAY_FIRST if _WITH_DOTS.match(cell) else forms), *_UNAMBIGUOUS):
        # Python keeps only five formats compiled, so those that cannot fit are not tried.
        for time in (each for each in _TIMES if each.count(":") == cell.count(":")):
            with suppress(ValueError):
                return datetime.strptime(parts, date + time).replace(tzinfo=UTC).timestamp()
    return None


def _in_english(word: str, words: QuantityWords) -> str:
    """Give a month's short English name, nothing for a `word` that only fills a date, and any other as it is."""
    if word in _FILLERS:
        return ""
    month = words.month(word)
    return month_abbr[month] if month else word
