"""A CSV or TSV table with a column for each system."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePath
from typing import BinaryIO

from sysselect.dataset import MAX_CHARACTERS, Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.delimited import DelimitedFile, column_key, read_table, write_table
from sysselect.formats.files import InputFile
from sysselect.formats.names import is_reference, respell
from sysselect.formats.sidetables import DOCUMENT_COLUMNS
from sysselect.formats.text import too_long

log = logging.getLogger("sysselect")

SOURCE_COLUMNS = ("source", "src", "sourcetext", "srctext")
ID_COLUMNS = ("id", "key", "line", "segment", "segid", "segmentid", "stringid", "unitid")
IGNORED_COLUMNS = ("domain", "context", "comment", "comments", "note", "notes", "remarks", "status", "maxlength")
MAX_NAME_WORDS = 5

_SENTENCE_END = re.compile(r"[.!?。！？]$")


def read_systems_table(file: InputFile, known: Sequence[str], source_language: str | None = None) -> Dataset:
    """Every named column without another role is a system."""
    table = read_table(file, _has_role)
    source, document = table.column(*SOURCE_COLUMNS, *filter(None, [source_language])), table.column(*DOCUMENT_COLUMNS)
    keys = [column_key(name) for name in table.header]
    identifier = next((index for index, key in enumerate(keys) if key in ID_COLUMNS), None)
    references = [index for index, key in enumerate(keys) if is_reference(key)]
    unnamed = [index for index, name in enumerate(table.header) if not name]
    if _is_our_output(keys):
        columns, names = tuple[int, ...]([keys.index("text")]), [PurePath(file.name).name.partition(".")[0]]
    else:
        columns = _system_columns(table, source)
        names = list(respell([table.header[index] for index in columns], known))
    about_source = "there is no source" if source is None else f"the source is {table.header[source]}"
    log.info(f"{file}: the systems are {', '.join(names)}; {about_source}.")
    systems, columns = zip(*sorted(zip(names, columns, strict=True)), strict=True)

    def segments() -> Iterator[Segment]:
        line = None
        for number, (line, cells) in enumerate(table.rows(), 1):
            if _is_our_output(keys) and cells[0] != str(number):
                raise file.error(line, "the table needs a column for each system, not a row for each")
            if max(map(len, cells)) > MAX_CHARACTERS:
                raise file.error(line, too_long())
            for index in unnamed:
                # Data frames write their row numbers under an empty name.
                if cells[index].strip() and not cells[index].isdecimal():
                    raise file.error(line, f"column {index + 1} holds text but has no name in the header")
            yield Segment(
                [cells[index] for index in columns],
                systems,
                None if source is None else cells[source],
                [cells[index] for index in references],
                None if document is None else cells[document].strip(),
                None if identifier is None else cells[identifier].strip(),
            )
        if line is None:
            raise InputError(f"{file} has no rows below its header")

    return Dataset(segments, systems)


def write_choices_table(file: BinaryIO, choices: Iterable[Choice], delimiter: str) -> None:
    """A row for each choice. The columns id, document and source are there if the input has them."""
    remaining = iter(choices)
    first = next(remaining, None)
    if first is None:
        return
    fields = [name for name in ("id", "document", "source") if getattr(first.segment, name) is not None]
    rows = (
        [line, *(getattr(choice.segment, name) for name in fields), choice.system, choice.text]
        for line, choice in enumerate(chain([first], remaining), 1)
    )
    write_table(file, ["line", *fields, "system", "text"], rows, delimiter)


def _has_role(key: str) -> bool:
    return key in (*SOURCE_COLUMNS, *DOCUMENT_COLUMNS, *ID_COLUMNS, *IGNORED_COLUMNS) or is_reference(key)


def _is_our_output(keys: Sequence[str]) -> bool:
    """`write_choices_table` gives the text of one system, the combination, and which engine each line came from."""
    return keys[0] == "line" and list(keys[-2:]) == ["system", "text"]


def _system_columns(table: DelimitedFile, source: int | None) -> tuple[int, ...]:
    def refuse(cause: str) -> InputError:
        return table.file.error(table.header_line, cause)

    columns: dict[str, int] = {}
    has_roles = any(_has_role(column_key(name)) for name in table.header)
    for index, name in enumerate(table.header):
        if not name or index == source or _has_role(column_key(name)):
            continue
        if not has_roles and (len(name.split()) > MAX_NAME_WORDS or _SENTENCE_END.search(name)):
            raise refuse(f"{name[:60]!r} is not a system's name; the table needs a header row")
        if column_key(name) == "system":
            raise refuse("the table needs a column for each system, not a column of systems' names")
        if columns.setdefault(name, index) != index:
            raise refuse(f"two columns are called {name!r}; the header row must name each system once")
    if not columns:
        raise refuse("the header names no system")
    return tuple(columns.values())
