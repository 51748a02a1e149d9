"""What spreadsheets do to cells: they run formulas, and leave errors where one fails."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

from sysselect.features.text.tags import primary_language

# Apostrophes may come first, so that a text which starts with one of its own can be told from a guarded formula.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-+=@])")
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
# A text that starts with a dash is run as a formula, and saved as one of these. Excel translates their names.
_ERROR = re.compile(
    r"#¿?(?:NAME|NOM|NOME|NOMBRE|NAAM|NAMN|NAVN|NIMI|NAZWA|NÁZEV|NÉV|AD|ИМЯ)\?"
    r"|#¡?(?:VALUE|WERT|VALEUR|VALORE?|WAARDE|ЗНАЧ|REF|BEZUG|RIF|ССЫЛКА|NUM|ZAHL|NULL|DIV/0|SPILL|CALC|ERROR)!"
    r"|#(?:N/A|N/D|N/B|NV|Н/Д)|Err:5\d\d"
)
# What data tools write for a missing value. Those of the second kind are also words, which may translate a short text.
_NULLS = ("nan", "NaN", "NAN", "<NA>", "NaT", "NULL", "\\N", "(null)", "<null>", "[object Object]")
_ENGLISH_NULLS = ("None", "undefined", "Loading...", "Loading…")
_WORDLIKE_NULLS = (*_ENGLISH_NULLS, "null", "nil", "NA", "N/A", "n/a")
# "Keine Angabe" may become "N/A", but nothing longer than this becomes one word. Bytes weigh dense scripts more.
MAX_WORDS_BEHIND_NULL = 3
MAX_BYTES_BEHIND_NULL = 30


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
    return "" if _ERROR.fullmatch(cell.strip()) else cell


def is_null(cell: str) -> bool:
    """Tell whether a cell has what a data tool writes for a missing value, such as `nan` or `None`."""
    return cell.strip() in _NULLS or cell.strip() in _WORDLIKE_NULLS


def without_nulls(cells: Sequence[str], source: str | None, target_language: str | None) -> list[str]:
    """Give a row's translations with a blank for each error, and for each null that cannot translate the source.

    Without a source, the other translations show how long the text is.
    """
    texts = [without_error(cell) for cell in cells]
    if not any(map(is_null, texts)):
        return texts
    witnesses = [source] if source else [text for text in texts if text.strip() and not is_null(text)]
    shortest = min(witnesses, key=len, default="")
    is_short = len(shortest.split()) <= MAX_WORDS_BEHIND_NULL and len(shortest.encode()) <= MAX_BYTES_BEHIND_NULL
    may_be_english = primary_language(target_language) in (None, "en")

    def is_translation(null: str) -> bool:
        if source and null.casefold().strip(".…") == source.casefold().strip(" .…:"):
            return True
        return is_short and null in _WORDLIKE_NULLS and (may_be_english or null not in _ENGLISH_NULLS)

    return [text if not is_null(text) or is_translation(text.strip()) else "" for text in texts]


def _guarded(cell: object) -> object:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


@dataclass(frozen=True)
class _LineFeedSink:
    file: BinaryIO

    def write(self, row: str) -> None:
        self.file.write(row.removesuffix("\r\n").encode(errors="replace") + b"\n")
