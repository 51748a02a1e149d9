"""The table that choices are written to: a row for each segment. It is read back as one system."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePath
from typing import BinaryIO

from sysselect.dataset import Choice, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.delimited import DelimitedFile, column_key
from sysselect.formats.files import extension
from sysselect.formats.registry import Writer
from sysselect.formats.spreadsheets import without_guard, write_table

CONTEXT_COLUMNS = ("id", "document", "source")


def table_writer(path: str, dataset: Dataset) -> Writer:
    """Give the writer of a CSV or TSV file. The columns id, document and source are there if the input has them."""
    is_csv = extension(path) == ".csv"

    def write(file: BinaryIO, choices: Iterable[Choice]) -> None:
        remaining = map(dataset.without_markup, choices)
        first = next(remaining, None)
        if first is None:
            return
        fields = [name for name in CONTEXT_COLUMNS if getattr(first.segment, name) is not None]
        rows = (
            [line, *(getattr(choice.segment, name) for name in fields), choice.system, choice.text]
            for line, choice in enumerate(chain([first], remaining), 1)
        )
        if is_csv:
            # Without the mark, Excel reads the file in the computer's legacy code page.
            file.write(codecs.BOM_UTF8)
        write_table(file, ["line", *fields, "system", "text"], rows, "," if is_csv else "\t")

    return write


def is_choices_table(table: DelimitedFile) -> bool:
    """Tell whether the table has the header that `table_writer` gives it."""
    keys = [column_key(name) for name in table.header]
    return keys[0] == "line" and keys[-2:] == ["system", "text"]


def read_choices_table(table: DelimitedFile) -> Dataset:
    """Read the column `text` as one system, which is named after the file."""
    systems = (PurePath(table.file.name).name.partition(".")[0],)
    keys = [column_key(name) for name in table.header]
    # Its quotation marks are known to be quoting, which in other TSV files has to be guessed.
    table = replace(table, quoted=True)

    def segments() -> Iterator[Segment]:
        number = 0
        for number, (line, cells) in enumerate(table.rows(), 1):
            row = dict(zip(keys, map(without_guard, table.within_limit(line, cells)), strict=True))
            if row["line"].strip() != str(number):
                cause = "the table needs a column for each system, or its rows in the order of the column line"
                raise table.file.error(line, cause)
            yield Segment([row["text"]], systems, row.get("source"), document=row.get("document"), id=row.get("id"))
        if not number:
            raise InputError(f"{table.file} has no rows below its header")

    return Dataset(segments, systems)
