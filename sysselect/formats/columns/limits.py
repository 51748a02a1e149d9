"""The columns of a table that say how long each row's translation may be."""

import re
from collections.abc import Sequence

from sysselect.features.limits import LengthLimit
from sysselect.formats.columns.figures import figure
from sysselect.formats.columns.names import LIMIT_COLUMN
from sysselect.formats.delimited import TableFile, column_key

_UNIT_IN_NAME = re.compile(r"\((?:in)?(?:char(?:acter)?s?|zeichen|bytes?)\)$|\.")
# No limit has a fraction, so three digits after a separator are thousands. Data frames write 20 as 20.0.
_LIMIT = re.compile(
    r"(?:max\.?|<=|≤)?\s*(?P<size>\d{1,3}(?:[,.'\s]\d{3})+|\d{1,9})(?:[.,]00?)?\s*"
    r"(?P<unit>char(?:acter)?s?\.?|zeichen|bytes?)?",
    re.IGNORECASE,
)
_WITH_EXPONENT = re.compile(r"\d(?:[.,]\d+)?[eE]\+?0*\d")
# Text cannot be measured in pixels without its font, and programs write 0 or -1 for no limit.
_NO_LIMIT = re.compile(r"\D*|[\d.,\s]+(?:px|pt|pixels?)|[-−]1(?:[.,]0+)?|#.*", re.IGNORECASE)


def is_limit_column(name: str) -> bool:
    """Tell whether a column's name is one such as `max_length`, `maxwidth`, `Char limit` or `Limit (bytes)`."""
    return LIMIT_COLUMN.fullmatch(_UNIT_IN_NAME.sub("", column_key(name))) is not None


def limits_of(table: TableFile, columns: Sequence[int], line: int, cells: Sequence[str]) -> list[LengthLimit]:
    """Read the limits in some columns of the row on this line. A number that is not plainly a limit is refused."""
    limits = []
    for column in columns:
        name = table.header[column]
        cell = cells[column].strip()
        if found := _LIMIT.fullmatch(cell):
            size = int(re.sub(r"\D", "", found["size"]))
            limits.append(LengthLimit(size, in_bytes="byte" in (found["unit"] or name).casefold()))
        elif _WITH_EXPONENT.fullmatch(cell):
            limits.append(LengthLimit(round(figure(cell) or 0), in_bytes="byte" in name.casefold()))
        elif not _NO_LIMIT.fullmatch(cell):
            raise table.file.error(line, f"{cell[:60]!r} under {name!r} is not a limit; give a whole number or nothing")
    return [limit for limit in limits if limit.size]
