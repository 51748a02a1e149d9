"""What spreadsheets do to cells: they run formulas, and leave errors where one fails."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

from sysselect.features.patterns import lazy_pattern

# Apostrophes may come first, so that a text which starts with one of its own can be told from a guarded formula.
_FORMULA = lazy_pattern(r"'*(?:[\t\r]|\s*[-+=@])")
_NUMBER = lazy_pattern(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
# A text that starts with a dash is run as a formula, and saved as one of these. Excel translates their names.
CELL_ERROR = lazy_pattern(
    r"#¿?(?:NAME|NOM|NOME|NOMBRE|NAAM|NAMN|NAVN|NIMI|NAZWA|NÁZEV|NÉV|AD|ИМЯ)\?"
    r"|#¡?(?:VALUE|WERT|VALEUR|VALORE?|WAARDE|ЗНАЧ|REF|BEZUG|RIF|ССЫЛКА|NUM|ZAHL|NULL|DIV/0|SPILL|CALC|ERROR)!"
    r"|#(?:N/A|N/D|N/B|NV|Н/Д)|Err:5\d\d"
)


def write_table(file: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = "\t") -> None:
    """Write a header and rows as UTF-8. Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    import csv

    # The module quotes a CR only if its line end holds one, so it writes CRLF and the sink shortens that.
    writer = csv.writer(_LineFeedSink(file), delimiter=delimiter, lineterminator="\r\n")
    writer.writerows([_guarded(cell) for cell in row] for row in chain([header], rows))


def without_guard(cell: str) -> str:
    """Take away the apostrophe that `write_table` put before a cell."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def without_error(cell: str) -> str:
    """Give the cell, or a blank for a spreadsheet's error such as `#NAME?`."""
    return "" if CELL_ERROR.fullmatch(cell.strip()) else cell


def _guarded(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


@dataclass(frozen=True)
class _LineFeedSink:
    file: BinaryIO

    def write(self, row: str) -> None:
        self.file.write(row.removesuffix("\r\n").encode(errors="replace") + b"\n")
