"""Reading several files side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

from sysselect.dataset import Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile
from sysselect.formats.text import lines_of


@dataclass(frozen=True)
class Column:
    """What one file has for each segment: a line or a whole Segment."""

    name: str
    items: Iterator[str] | Iterator[Segment]
    unit: str = "lines"


def side_by_side(columns: Sequence[Column]) -> Iterator[tuple[Any, ...]]:
    """An item of each column at a time, until the shortest ends. The rest of the others must be blank."""
    rows = zip_longest(*(column.items for column in columns))
    for count, row in enumerate(rows):
        if None in row:
            _check_surplus(columns, count, chain([row], rows))
            return
        yield row


def blocks_of_lines(file: InputFile, size: int) -> Iterator[Segment]:
    """Take every `size` lines as the candidates of one segment."""
    lines, count = lines_of(file), 0
    while len(texts := tuple(islice(lines, size))) == size:
        count += size
        yield Segment(texts)
    if not count or any(map(str.strip, texts)):
        raise InputError(f"{file} has {count + len(texts):,} lines, which is not a multiple of -n {size}")


def _check_surplus(columns: Sequence[Column], common: int, rows: Iterator[tuple[Any, ...]]) -> None:
    counts = [common] * len(columns)
    blank = True
    for number, row in enumerate(rows, common + 1):
        for index, item in enumerate(row):
            if item is not None:
                counts[index] = number
                texts = [*item.texts, item.source or ""] if isinstance(item, Segment) else [item]
                blank = blank and not any(map(str.strip, texts))
    if not blank:
        lengths = (f"{each.name} has {count:,} {each.unit}" for each, count in zip(columns, counts, strict=True))
        raise InputError(f"the files differ in length from line {common + 1:,}: {', '.join(lengths)}")
