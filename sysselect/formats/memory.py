"""Reading a translation memory: TMX, a table, or any bilingual format of the registry."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from sysselect.dataset import MAX_CHARACTERS, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.memory.units import TranslationUnit
from sysselect.features.text.tags import primary_language
from sysselect.formats.choices_columns import is_choices_table
from sysselect.formats.columns.dates import date_column, dates_in
from sysselect.formats.declared_languages import column_language
from sysselect.formats.delimited import TableFile, column_key
from sysselect.formats.files import InputFile
from sysselect.formats.language_choice import UNKNOWN, LanguageChoice, OtherRegionError
from sysselect.formats.missing_values import is_missing
from sysselect.formats.options import Languages
from sysselect.formats.registry import SIGNATURE_BYTES, TABLE, TEXT, Format, Layout, ReadRequest, format_of
from sysselect.formats.status_words import NO, STATUS_COLUMNS, UNTRUSTED, YES, status_kinds
from sysselect.formats.table_files import open_table
from sysselect.formats.tmx import read_tmx
from sysselect.progress import log

_SOURCES = ("source", "src", "sourcetext", "original")
_TARGETS = ("target", "tgt", "trg", "targettext", "translation", "reference", "ref")
_IDS = ("id", "key")
_CONTEXTS = ("context", "msgctxt")
_SWITCHES = {"fuzzy": YES, "rejected": YES, "approved": NO}
"""The columns of yes or no, each with the answers that leave a row out."""
_TMX_ROOT = re.compile(rb"<tmx[\s>]")
_OWN_NAME = "memory"


def read_memory(path: str, encoding: str, languages: Languages) -> Iterator[TranslationUnit]:
    """Give the finished units of the file at a `path` from the source to the target of a job's `languages`.

    A language that is None is taken from the file. The `encoding` serves where the file does not state its own.
    """
    file = InputFile(path, encoding)
    is_empty = True
    for unit in _in_closest_region(file, languages):
        if _is_translation(unit, languages[1]):
            is_empty = False
            yield unit
    if is_empty:
        raise InputError(f"{file} has no finished translation to use as a memory")


def _in_closest_region(file: InputFile, languages: Languages) -> Iterator[TranslationUnit]:
    """Give the units of the job's own region or, if the file has none, those of another."""
    try:
        yield from _units(file, languages)
    except OtherRegionError as error:
        log.info(f"{file} is in {error.tag} and not {languages[1]}, so it guides the choice but gives no exact match.")
        for unit in _units(file, (languages[0], error.tag)):
            yield replace(unit, is_of_other_region=True)


def _units(file: InputFile, languages: Languages) -> Iterator[TranslationUnit]:
    found = format_of(file)
    # Without its NULs, the markup of UTF-16 is that of UTF-8.
    if found.name == "TMX" or _TMX_ROOT.search(file.start(SIGNATURE_BYTES).replace(b"\0", b"")):
        return read_tmx(file, languages)
    if found in (TABLE, TEXT):
        return _table_units(file, languages)
    if found.reader:
        return _bilingual_units(file, found, languages)
    raise InputError(f"{file} is {found.name}, which is not read as a memory; export it as TMX")


def _is_translation(unit: TranslationUnit, language: str | None) -> bool:
    """Tell whether a unit has two real texts, and not a blank or what stands for a missing one."""
    source = unit.source.strip()
    target = unit.target.strip()
    if not source or not target or max(len(unit.source), len(unit.target)) > MAX_CHARACTERS:
        return False
    return not is_missing(target, source, (), language)


def turned_round(unit: TranslationUnit) -> TranslationUnit:
    """Give a `unit` with its source and its target exchanged."""
    return replace(unit, source=unit.target, target=unit.source)


def _table_units(file: InputFile, languages: Languages) -> Iterator[TranslationUnit]:
    table = open_table(file, lambda key: key in (*_SOURCES, *_TARGETS))
    if is_choices_table(table.header):
        yield from _bilingual_units(file, TABLE, languages)
        return
    columns = _named_columns(table, languages)
    if columns is None:
        yield from _bare_pairs(table)
        return
    source, target = columns
    date = date_column(table)
    dates = {} if date is None else dates_in(table, date, languages)
    key = table.column(*_IDS)
    of_rows = [table.column(f"{side}language", f"{side}lang") for side in ("source", "target")]
    choice = LanguageChoice(file, languages)
    context = table.column(*_CONTEXTS)
    for cells in _trusted_rows(table):
        seconds = None if date is None else dates.get(cells[date])
        unit = TranslationUnit(cells[source], cells[target], seconds, _cell(cells, key), context=_cell(cells, context))
        source_tag, target_tag = (_cell(cells, column) for column in of_rows)
        if not target_tag:
            yield unit
        elif places := choice.pick((source_tag or languages[0] or UNKNOWN, target_tag)):
            yield unit if places == (0, 1) else turned_round(unit)
    choice.refuse_if_unmatched()


def _trusted_rows(table: TableFile) -> Iterator[Sequence[str]]:
    """Give the rows that no column marks as unfinished or rejected, and refuse a status that is not known."""
    keys = list(map(column_key, table.header))
    statuses = [place for place, key in enumerate(keys) if key in STATUS_COLUMNS]
    switches = {place: _SWITCHES[key] for place, key in enumerate(keys) if key in _SWITCHES}
    for line, cells in table.rows():
        try:
            is_untrusted = any(status_kinds(cells[place]) & UNTRUSTED for place in statuses)
        except ValueError as error:
            raise table.file.error(line, str(error)) from error
        if not is_untrusted and not any(column_key(cells[place]) in answers for place, answers in switches.items()):
            yield cells


def _cell(cells: Sequence[str], column: int | None) -> str | None:
    return None if column is None else cells[column]


def _named_columns(table: TableFile, languages: Languages) -> tuple[int, int] | None:
    """Find the source's and the target's column by those words or by their languages, if the first row has either."""
    source = table.column(*_SOURCES)
    target = table.column(*_TARGETS)
    if source is not None and target is not None:
        return source, target
    tags = [column_language(name) for name in table.header]
    # The column `id` holds keys, unless the job is in Indonesian.
    if (key := table.column("id")) is not None and "id" not in map(primary_language, languages):
        tags[key] = None
    if source is not None and any(tags):
        tags[source] = languages[0] or UNKNOWN
    if len(list(filter(None, tags))) < 2:
        return None
    choice = LanguageChoice(table.file, languages)
    choice.usual_source = None if source is None else tags[source]
    columns = choice.pick(tuple(tags))
    choice.refuse_if_unmatched()
    return columns


def _bare_pairs(table: TableFile) -> Iterator[TranslationUnit]:
    """Read a table that has no header. With more than two columns, nothing would say which hold the texts."""
    if len(table.header) != 2 or table.column(*_SOURCES, *_TARGETS, *_IDS) is not None:
        raise table.file.error(
            table.header_line, "a memory needs the columns source and target, or columns named after their languages"
        )
    for source, target in chain([table.header], (cells for _, cells in table.rows())):
        yield TranslationUnit(source, target)


def _bilingual_units(file: InputFile, found: Format, languages: Languages) -> Iterator[TranslationUnit]:
    name = _OWN_NAME if found.layout is Layout.FILE_PER_SYSTEM else ""
    dataset = found.read(ReadRequest([(name, file)], protect=False))
    is_turned = _is_turned(file, (dataset.source_language, dataset.target_language), languages)
    for segment in dataset.segments():
        if segment.source is None:
            raise InputError(f"{file} has no source texts, so it cannot serve as a memory")
        for target in _translations(file, segment) if segment.remembered else ():
            unit = TranslationUnit(segment.source, target, id=segment.id)
            yield turned_round(unit) if is_turned else unit


def _is_turned(file: InputFile, declared: Languages, wanted: Languages) -> bool:
    """Tell whether a file's target is the job's source, and refuse a file that is in other languages."""
    source, target = declared
    if target is None:
        return False
    if source is None:
        # A catalog does not name its source language, which may be taken for the job's unless that is its target.
        is_same = primary_language(wanted[0]) == primary_language(target)
        source = wanted[0] if wanted[0] and not is_same else UNKNOWN
    choice = LanguageChoice(file, wanted)
    places = choice.pick((source, target))
    if source == UNKNOWN and places and places[0] == 1:
        raise InputError(f"{file} is a translation into {target}, and does not say from which language")
    choice.refuse_if_unmatched()
    return places == (1, 0)


def _translations(file: InputFile, segment: Segment) -> list[str]:
    """Give a segment's references if it has any, and else the file's own text, without the suggestions beside it."""
    if segment.references:
        return list(segment.references)
    if _OWN_NAME in segment.names:
        return [segment.texts[segment.names.index(_OWN_NAME)]]
    if len(segment.texts) > 1:
        raise InputError(f"{file} has several systems and no reference, so it cannot serve as a memory")
    return list(segment.texts)
