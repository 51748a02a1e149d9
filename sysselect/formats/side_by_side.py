"""Reading plain text files side by side, alone or with the segments of another format."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from operator import itemgetter
from typing import Any

from sysselect.dataset import MAX_CANDIDATES, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile
from sysselect.formats.names import some_of
from sysselect.formats.text import lines_of


@dataclass(frozen=True)
class TextFiles:
    """The files that have a line for each segment."""

    systems: Mapping[str, InputFile]
    source: InputFile | None
    references: Sequence[InputFile]
    documents: InputFile | None


@dataclass(frozen=True)
class _Strand:
    """What one file has for each segment: a line or a whole Segment."""

    name: str
    items: Iterator[str] | Iterator[Segment]
    unit: str = "lines"


def join_text_files(base: Dataset | None, base_name: str, files: TextFiles) -> Dataset:
    """Add the text files to the base, if there is one. -s, -r and -d take the place of what the base has.

    `base_name` is what messages call the base's files.
    """
    names = tuple(sorted(files.systems))
    systems = tuple(sorted([*names, *(base.systems if base else ())]))
    if len(systems) > MAX_CANDIDATES:
        raise InputError(f"{len(systems):,} systems are over the limit of {MAX_CANDIDATES:,} candidates")
    if base:
        _check_joinable(base, base_name, names)
    roles = [*(files.systems[name] for name in names), *files.references, files.source, files.documents]
    distinct = list(dict.fromkeys(file for file in roles if file))
    if base and not distinct:
        return base
    # Each row gets a None at its end, which an absent role picks.
    by_role = itemgetter(*(distinct.index(file) if file else -1 for file in roles))
    count = len(names)

    def segments() -> Iterator[Segment]:
        strands = [_Strand(str(file), lines_of(file)) for file in distinct]
        if base:
            strands.append(_Strand(base_name, base.segments(), "segments"))
        for row in _rows(strands):
            lines = by_role((*row, None))
            document = lines[-1] and lines[-1].strip().rpartition("\t")[2].strip()
            segment = Segment(lines[:count], names, lines[-2], lines[count:-2], document)
            if base and base.is_earlier_output and names:
                yield _overlay(_with_edit_protected(row[-1], segment), segment)
            else:
                yield _overlay(row[-1], segment) if base else segment

    return replace(base, segments=segments, systems=systems) if base else Dataset(segments, systems)


def in_step(*named: tuple[str, Iterator[Segment]]) -> Iterator[tuple[Any, ...]]:
    """Give a segment of each of the `named` files at a time, and refuse files of different lengths."""
    return _rows([_Strand(name, segments, "segments") for name, segments in named])


def blocks_of_lines(file: InputFile, size: int) -> Iterator[Segment]:
    """Take every `size` lines as the candidates of one segment."""
    lines = lines_of(file)
    count = 0
    while len(texts := tuple(islice(lines, size))) == size:
        count += size
        yield Segment(texts)
    if not count or any(map(str.strip, texts)):
        raise InputError(f"{file} has {count + len(texts):,} lines, which is not a multiple of -n {size}")


def _check_joinable(base: Dataset, base_name: str, names: Sequence[str]) -> None:
    if names and not base.systems and not base.template:
        raise InputError(f"the candidates in {base_name} have no systems, so other systems cannot join them")
    if base.template and not base.systems and not names:
        raise InputError(f"{base_name} holds no system's translations")
    if both := set(names) & set(base.systems):
        raise InputError(f"{base_name} already has the system {min(both)}; name the other with NAME=PATH")


def _with_edit_protected(earlier: Segment, lines: Segment) -> Segment:
    """Take the text of an earlier output for a person's edit if no engine has it."""
    [text] = earlier.texts
    is_edit = bool(text.strip()) and text.split() not in [each.split() for each in lines.texts]
    return replace(earlier, protected=True, finished=True) if is_edit else earlier


def _overlay(base: Segment, lines: Segment) -> Segment:
    """Give the base's segment with what the text files have for it. Nothing competes with a protected text."""
    if lines.systems and not base.protected:
        texts = dict(zip([*(base.systems or ()), *lines.systems], [*base.texts, *lines.texts], strict=True))
        systems = tuple(sorted(texts))
        base = replace(base, texts=tuple(texts[name] for name in systems), systems=systems, finished=False)
    return replace(
        base,
        source=base.source if lines.source is None else lines.source,
        references=lines.references or base.references,
        document=base.document if lines.document is None else lines.document,
    )


def _rows(strands: Sequence[_Strand]) -> Iterator[tuple[Any, ...]]:
    """Give an item of each strand at a time, until the shortest ends. The rest of the others must be blank."""
    rows = zip_longest(*(strand.items for strand in strands))
    for count, row in enumerate(rows):
        if None in row:
            _check_surplus(strands, count, chain([row], rows))
            return
        yield row


def _check_surplus(strands: Sequence[_Strand], common: int, rows: Iterator[tuple[Any, ...]]) -> None:
    counts = [common] * len(strands)
    blank = True
    for number, row in enumerate(rows, common + 1):
        for index, item in enumerate(row):
            if item is not None:
                counts[index] = number
                texts = [*item.texts, item.source or ""] if isinstance(item, Segment) else [item]
                blank = blank and not any(map(str.strip, texts))
    if not blank:
        lengths = {strand.name: f"{count:,} {strand.unit}" for strand, count in zip(strands, counts, strict=True)}
        raise InputError(
            f"the files differ in length: {describe_lengths(lengths)}; the missing or added lines may be anywhere"
        )


def describe_lengths(lengths: Mapping[str, str]) -> str:
    """List each name with its length for a message. If there are many, those with an unusual length come first."""
    by_length = defaultdict(list)
    for name, length in lengths.items():
        by_length[length].append(f"{name} has {length}")
    groups = sorted(by_length.values(), key=len)
    # One of each length is shown before a second of any.
    return some_of([each for row in zip_longest(*groups) for each in row if each])
