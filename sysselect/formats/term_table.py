"""A glossary as a table: which columns hold its terms, and what the others say about them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sysselect.features.exceptions import InputError
from sysselect.features.settings import Term, TermStatus
from sysselect.features.text.tags import primary_language, standard_tag
from sysselect.formats.columns.names import named_language
from sysselect.formats.delimited import Row, column_key, column_words
from sysselect.formats.options import Languages
from sysselect.formats.term_cells import (
    awaits_translation,
    banned_list,
    banned_readings,
    drops_note,
    says_to_keep,
    shares_marks,
    source_readings,
    sure_readings,
    target_readings,
)
from sysselect.formats.term_fields import BANS, field_of, is_prose, names_bans
from sysselect.formats.term_languages import choose_languages
from sysselect.formats.term_status import MEMOQ_FIELD, STATUS_FIELDS, SWITCHES, UNMARKED, Marks, terms_of, with_field
from sysselect.formats.term_synonyms import LEFT_OUT, synonym_views

SOURCE_TERMS = ("source", "src", "term", "sourceterm", "sourcetext")
TARGET_TERMS = ("target", "tgt", "translation", "targetterm", "targettext")
_ROW_LANGUAGES = (("sourcelanguage", "sourcelang"), ("targetlanguage", "targetlang"))
_FIELD = r"(?P<field>term|source|target|translation|status|forbidden)"
_IN_LANGUAGE = (
    re.compile(rf"(?i){_FIELD}(?:\s*[\[(]|[_: -]+)(?P<language>[\w-]+)[\])]?"),  # Term [de], status_de
    re.compile(rf"(?i)(?P<language>[\w-]+)[_: -]+{_FIELD}"),  # de_status
)
_LONG_TAG = re.compile(r"(?i)[a-z]{2,3}(?:[-_][a-z\d]{2,4}){1,2}")


@dataclass(frozen=True)
class _Column:
    """What the name of a column says."""

    field: str
    """Its key without the language, or `term` for a language alone."""
    language: str | None = None

    @classmethod
    def named(cls, name: str) -> "_Column":
        if language := _language_named(name):
            return cls("term", language)
        if names_bans(name) and column_key(name) not in SWITCHES:
            return cls(BANS, _language_named(column_words(name)[-1]))
        for pattern in _IN_LANGUAGE:
            if (match := pattern.fullmatch(name)) and (language := _language_named(match["language"])):
                field = match["field"].casefold()
                return cls("term" if field in SOURCE_TERMS + TARGET_TERMS else field, language)
        return cls(column_key(name).removesuffix("?"))

    def is_about(self, declared: str | None, wanted: str | None) -> bool:
        """Tell whether it may be about the target terms, which are in a `declared` language or else a `wanted` one."""
        if self.language is None or declared:
            return self.language in (None, declared)
        return wanted is None or primary_language(self.language) == primary_language(wanted)


def _language_named(name: str) -> str | None:
    """Give the language that a column is named after. The column `ID` holds no Indonesian."""
    if name in ("ID", "Id", "No"):
        return None
    return named_language(name) or (standard_tag(name) if _LONG_TAG.fullmatch(name) else None)


@dataclass(frozen=True)
class TermColumns:
    """The places of a table's columns."""

    source: int | None = 0
    target: int | None = 1
    fields: Sequence[tuple[str, int]] = ()
    """The key and the place of each column that says something about the terms."""
    row_languages: tuple[int, int] | None = None
    """The columns that give each row's own languages."""
    languages: Languages = (None, None)
    """The languages that the header gives the terms. In such a table, a term may lack a translation."""
    unsure: Sequence[tuple[str, int]] = ()
    """The key and the place of each column whose cells must show what it says."""


def columns_of(header: Sequence[str], wanted: Languages, place: str) -> list[TermColumns]:
    """Find the columns for the `wanted` languages, once for each pair of synonyms. A row that is no header has none."""
    terms = [index for index, name in enumerate(header) if _language_named(name)]
    firsts = [LEFT_OUT if index in terms and name in header[:index] else name for index, name in enumerate(header)]
    first = _columns_of(firsts, wanted, place)
    if first is None or not {first.source, first.target} <= set(terms):
        return [first] if first else []
    views = synonym_views(header, terms, [each for each in (first.source, first.target) if each is not None])
    return list(filter(None, (_columns_of(view, wanted, place) for view in views)))


def _columns_of(header: Sequence[str], wanted: Languages, place: str) -> TermColumns | None:
    columns = [_Column.named(name) for name in header]

    def find(fields: Sequence[str], language: str | None = None) -> int | None:
        found = [index for index, each in enumerate(columns) if each.field in fields and each.language == language]
        if len(found) > 1:
            names = " and ".join(repr(header[index]) for index in found)
            raise InputError(f"{place}: the columns {names} mean the same; keep one")
        return found[0] if found else None

    source = find(SOURCE_TERMS)
    target = find(TARGET_TERMS)
    tags = [each.language for each in columns if each.language and each.field == "term"]
    if "id" in tags and "id" not in wanted:
        tags.remove("id")
    languages: Languages = (None, None)
    if target is None and len(tags) + (source is not None) >= 2:
        languages = choose_languages(tags, wanted, place, has_source=source is not None)
        source = find(["term"], languages[0]) if source is None else source
        target = find(["term"], languages[1])
    others = [
        (each.field, index)
        for index, each in enumerate(columns)
        if index not in (source, target)
        and each.field not in ("term", LEFT_OUT)
        and each.is_about(languages[1], wanted[1])
    ]
    fields = [(key, index) for key, index in others if key in (*STATUS_FIELDS, *SWITCHES)]
    unsure = [each for each in others if each not in fields]
    has_fields = bool(fields) or any(key == BANS for key, _ in unsure)
    if [source, target].count(None) > (1 if has_fields else 0):
        return None
    of_source, of_target = map(find, _ROW_LANGUAGES)
    row_languages = None if of_source is None or of_target is None else (of_source, of_target)
    return TermColumns(source, target, fields, row_languages, languages, unsure)


def terms_in(
    rows: Sequence[Row], layouts: Sequence[TermColumns], wanted: Languages, place: str
) -> tuple[list[Term], Languages]:
    """Give the terms that a table's `rows` have in any of its `layouts`, and their languages.

    `place` starts a message, before a row's number.
    """
    layouts = [_settled(columns, rows) for columns in layouts]
    languages = layouts[0].languages
    if layouts[0].row_languages:
        rows, languages = _in_languages(rows, layouts[0].row_languages, wanted, place)
    spoken = (primary_language(languages[0] or wanted[0]), primary_language(languages[1] or wanted[1]))
    if any(key == MEMOQ_FIELD for key, _ in layouts[0].fields):
        # That module is slow to load, and only memoQ's files need it.
        from sysselect.formats.term_stems import with_whole_words

        sides = {pair for each in layouts for pair in zip((each.source, each.target), spoken, strict=True)}
        for column, language in sides:
            rows = rows if column is None else with_whole_words(rows, column, language)
    terms: list[Term] = []
    for number, cells in rows:
        try:
            for columns in layouts:
                # An empty cell for a further synonym must not turn a ban for one source into a ban for all.
                if columns is layouts[0] or (cells[columns.source or 0].strip() and cells[columns.target or 0].strip()):
                    terms += _terms_of_row(cells, columns, spoken)
        except ValueError as error:
            raise InputError(f"{place}{number}: {error}") from error
    return terms, languages


def _settled(columns: TermColumns, rows: Sequence[Row]) -> TermColumns:
    """Give the `columns` with just those fields that the `rows` show to be such."""

    def filled(index: int) -> set[str]:
        return {cells[index].strip() for _, cells in rows} - {""}

    fields = [(key, index) for key, index in columns.fields if not is_prose(key, filled(index))]
    for key, index in columns.unsure:
        if field := field_of(key, filled(index)):
            fields.append((field, index))
    return replace(columns, fields=fields, unsure=())


def _in_languages(
    rows: Sequence[Row], places: tuple[int, int], wanted: Languages, place: str
) -> tuple[list[Row], Languages]:
    """Keep the rows whose own two languages are the job's, and those that name none."""
    pairs = [(standard_tag(cells[places[0]]), standard_tag(cells[places[1]])) for _, cells in rows]
    tags = [tag for pair in dict.fromkeys(pairs) for tag in pair if tag]
    languages = choose_languages(tags, wanted, f"{place}{rows[0][0]}") if tags else (None, None)
    return [row for row, pair in zip(rows, pairs, strict=True) if pair in (languages, (None, None))], languages


def _terms_of_row(cells: Sequence[str], columns: TermColumns, languages: Languages) -> Iterator[Term]:
    source = "" if columns.source is None else cells[columns.source].strip()
    target = "" if columns.target is None else cells[columns.target].strip()
    marks = UNMARKED
    wrong: list[str] = []
    for field, index in columns.fields:
        if field == BANS:
            wrong += banned_list(cells[index])
        else:
            marks = with_field(marks, field, cells[index])
    is_forbidden = marks.status == TermStatus.FORBIDDEN
    if is_forbidden and source == "*":
        source = ""
    if is_forbidden and not target and _bans_its_terms(columns):
        source, target = "", source
    is_pending = awaits_translation(target, source)
    if is_forbidden:
        terms = list(terms_of(_marked(sure_readings(source), marks), _marked(banned_readings(target), marks)))
    else:
        terms = list(_right_terms(source, "" if is_pending else target, marks, languages))
    if wrong:
        ban = Marks(TermStatus.FORBIDDEN, False, marks.match_case)
        terms += terms_of(_marked(sure_readings(source), UNMARKED), _marked(wrong, ban))
    if not terms and not is_pending and not columns.languages[1]:
        raise ValueError("a glossary row needs a source term and a target term, or a status that says why it has one")
    yield from terms


def _right_terms(source: str, target: str, marks: Marks, languages: Languages) -> Iterator[Term]:
    """Pair each reading of a row's source cell with each reading of its target cell."""
    if source == target:
        # Each term of such a cell stays as it is, and none may stand for another.
        for term in sure_readings(source):
            yield from terms_of([(term, marks)], [(term, marks)])
        return
    targets = _marked(target_readings(target, source, languages[1]), marks)
    for term in source_readings(source, target, languages[0]):
        if says_to_keep(target, source):
            yield from terms_of([(term, replace(marks, is_kept=True))], [])
        if term == source and len(targets) > 1 and shares_marks(source, target):
            second_best = replace(marks, status=TermStatus.ADMITTED)
            others = [(each, second_best) for each, _ in targets[1:] if not drops_note(each, source, target)]
            yield from terms_of([(term, marks)], [targets[0], *others])
        else:
            yield from terms_of([(term, marks)], targets)


def _bans_its_terms(columns: TermColumns) -> bool:
    """Tell whether a lone forbidden term is banned from translations, and not a deprecated word of the source."""
    return not columns.languages[0] or any(field == "forbidden" for field, _ in columns.fields)


def _marked(terms: Iterable[str], marks: Marks) -> list[tuple[str, Marks]]:
    return [(term, marks) for term in terms if term]
