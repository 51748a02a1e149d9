"""The tables that go with a corpus: scores and human judgements."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sysselect.features.exceptions import InputError
from sysselect.features.patterns import lazy_pattern
from sysselect.formats.files import InputFile
from sysselect.formats.registry import SIGNATURE_BYTES
from sysselect.formats.spreadsheets import without_error
from sysselect.formats.table_files import open_table

if TYPE_CHECKING:
    from sysselect.formats.delimited import TableFile

DOCUMENT_COLUMNS = ("document", "doc", "docid", "documentid")

_SCORE_COLUMNS = {"line", "system", "score", "rank", "better", "worse", *DOCUMENT_COLUMNS}
_MISSING = {"", "na", "n/a", "nan", "none", "null", "-"}
_THOUSANDS_OR_DECIMALS = lazy_pattern(r"[-+]?[1-9]\d{0,2},\d{3}")

Key = TypeVar("Key")


@dataclass(frozen=True)
class Judgements:
    """What people said of the candidates. Lines count from 1; one of the two fields is empty."""

    scores: dict[tuple[int, str], float]
    """By line and system; higher is better."""
    pairs: list[tuple[int, str, str]]
    """The line, the better system and the worse."""

    @property
    def systems(self) -> list[str]:
        """The names of the judged systems, sorted."""
        return sorted({name for _, name in self.scores} | {name for pair in self.pairs for name in pair[1:]})


def read_segment_scores(path: str | Path, encoding: str = "utf-8") -> dict[tuple[int, str], float]:
    """Give the mean score of each line (from 1) and system, from the columns line, system and score."""
    return _means(_open(path, encoding), "line", "score", _line)


def read_document_scores(path: str | Path, encoding: str = "utf-8") -> dict[tuple[str, str], float]:
    """Give the mean score of each document and system, from the columns document, system and score."""
    return _means(_open(path, encoding), "document", "score", _name)


def holds_decisions(file: InputFile) -> bool:
    """Tell whether a file of people's judgements is a reviewer's JSON Lines, and not a table."""
    start = file.start(SIGNATURE_BYTES)
    return start.decode(json.detect_encoding(start), errors="replace").lstrip().startswith("{")


def read_judgements(path: str | Path | InputFile, encoding: str = "utf-8") -> Judgements:
    """Read the columns line, system and score or rank, or line, better and worse. Ranks are negated."""
    file = path if isinstance(path, InputFile) else InputFile(path, encoding)
    if holds_decisions(file):
        raise InputError(
            f"{file} is JSON, and this needs a table of scores, rankings or pairwise judgements; "
            "a reviewer's decisions go to combine --review and tune --human"
        )
    table = open_table(file, _SCORE_COLUMNS.__contains__)
    if table.column("score") is not None:
        return Judgements(_means(table, "line", "score", _line), [])
    if table.column("rank") is not None:
        return Judgements({key: -rank for key, rank in _means(table, "line", "rank", _line).items()}, [])
    if table.column("better") is None:
        raise table.file.error(
            table.header_line,
            "judgements need the columns line, system, score; line, system, rank; or line, better, worse",
        )
    pairs = []
    for number, (line, better, worse) in _records(table, "line", "better", "worse"):
        try:
            pairs.append((_line(line), _name(better), _name(worse)))
        except ValueError as error:
            raise table.file.error(number, str(error)) from error
    if not pairs:
        raise InputError(f"{table.file} has no judgements")
    return Judgements({}, pairs)


def _open(path: str | Path, encoding: str) -> "TableFile":
    return open_table(InputFile(path, encoding), _SCORE_COLUMNS.__contains__)


def _records(table: "TableFile", *names: str) -> Iterator[tuple[int, list[str]]]:
    """Give each row's line in the file, and its cells in the named columns."""
    columns = []
    for name in names:
        column = table.column(*DOCUMENT_COLUMNS) if name == "document" else table.column(name)
        if column is None:
            cause = f"there is no column {name}; the header needs {', '.join(names)}"
            raise table.file.error(table.header_line, cause)
        columns.append(column)
    for line, cells in table.rows():
        yield line, [cells[column].strip() for column in columns]


def _means(table: "TableFile", unit: str, measure: str, parse: Callable[[str], Key]) -> dict[tuple[Key, str], float]:
    """Average the column `measure` for each system and value of the column `unit`, which `parse` reads."""
    values = defaultdict(list)
    for line, (key, system, value) in _records(table, unit, "system", measure):
        if without_error(value).casefold() not in _MISSING:
            try:
                values[parse(key), _name(system)].append(_number(value))
            except ValueError as error:
                raise table.file.error(line, str(error)) from error
    if not values:
        raise InputError(f"{table.file} has no {measure}s")
    return {key: math.fsum(value / len(cell) for value in cell) for key, cell in values.items()}


def _name(cell: str) -> str:
    if not cell:
        raise ValueError("a name is missing")
    return cell


def _line(cell: str) -> int:
    # Data frames write 7 as 7.0, but 7.000 may be seven thousand.
    if match := re.fullmatch(r"0*([1-9][0-9]{0,17})(?:[.,]00?)?", cell):
        return int(match[1])
    raise ValueError(f"{cell!r} is not a line number; lines count from 1, in plain digits")


def _number(cell: str) -> float:
    text = cell.replace("\N{MINUS SIGN}", "-")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ValueError(f"the comma in {cell!r} may mark thousands or decimals; use a decimal point")
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        raise ValueError(f"{cell!r} is not a plain number, such as -1234.5") from None
    if not math.isfinite(value):
        raise ValueError(f"{cell!r} is not a finite number")
    return value
