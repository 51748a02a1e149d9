"""Which columns of a table are systems. Exports carry notes, flags and limits, which must never be shipped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import primary_language, same_language
from sysselect.formats.columns.content import ColumnSample, numbers_the_rows
from sysselect.formats.columns.limits import is_limit_column
from sysselect.formats.columns.names import (
    SOURCE_COLUMNS,
    VAGUE_COLUMNS,
    is_qualified_source,
    named_language,
    qualifying_language,
    references_in,
)
from sysselect.formats.delimited import TableFile, column_key, column_words
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.names import ENGINE_PREFIX, is_reference, respell, some_of
from sysselect.formats.registry import ReadRequest
from sysselect.formats.sidetables import DOCUMENT_COLUMNS
from sysselect.progress import log

ID_COLUMNS = ("id", "key", "line", "segment", "segid", "segmentid", "stringid", "unitid", "identifier", "keyname")
# A longer name is a sentence, so the row is no header.
MAX_NAME_WORDS = 5

# A column with one of these names is never a system, though an engine's name may hold one: "Microsoft Translator".
_METADATA_NAMES = re.compile(
    r"translator|reviewer|author|user|owner|assignee|max|name|title|file|path|page|screen|section|project|module"
    r"|(source|src|target|tgt)?(lang|language|locale)|maxlen|maxlength|maxwidth|(created|modified|updated)(by|at|on)"
    r"|price|weight|size|quantity|due|deadline|sku|ean|brand|colou?r|material|dimensions|stock|availability"
)
# A column with one of these words in its name is a system only if it reads like the others: "llm with context".
_METADATA_WORDS = re.compile(
    r"\b(comment|note|remark|description|explanation|instruction|context|domain|category|type|tag|label|platform"
    r"|location|occurrence|screenshot|url|link|filename|id|key|status|state|flag|fuzzy|approved|locked|priority"
    r"|origin|match|score|rating|limit|length|count|date|created|modified|updated|back ?translation)s?\b"
)
_SENTENCE_END = re.compile(r"[.!?。！？]$")


@dataclass(frozen=True)
class ColumnRoles:
    """The columns of a table by what they hold, counted from 0."""

    systems: dict[str, int]
    source: int | None
    references: Sequence[int]
    document: int | None
    id: int | None
    limits: Sequence[int]
    ignored: Sequence[int]

    @cached_property
    def texts(self) -> frozenset[int]:
        """The columns of the source, the systems and the references."""
        sources = [] if self.source is None else [self.source]
        return frozenset([*sources, *self.systems.values(), *self.references])


def has_role(key: str) -> bool:
    """Tell whether a column's key is a usual one for something other than a system."""
    named = key in (*SOURCE_COLUMNS, *DOCUMENT_COLUMNS, *ID_COLUMNS) or is_reference(key) or is_limit_column(key)
    return named or bool(_METADATA_NAMES.fullmatch(key) or _METADATA_WORDS.fullmatch(key))


def find_roles(table: TableFile, request: ReadRequest) -> ColumnRoles:
    """Decide by the header where it is plain, and by the cells where it is not. A column in doubt is refused."""
    keys = [column_key(name) for name in table.header]
    source = _source_column(table, request.source_language)
    document = table.column(*DOCUMENT_COLUMNS)
    identifier = next((index for index, key in enumerate(keys) if key in ID_COLUMNS), None)
    known = {name.casefold() for name in request.known_systems}
    any_references = [
        index
        for index, name in enumerate(table.header)
        if is_reference(name) and not _has_metadata_word(name) and name.casefold() not in known
    ]
    references = _references(table, any_references, request.target_language)
    limits = [
        index for index, name in enumerate(table.header) if is_limit_column(name) and name.casefold() not in known
    ]
    taken = {source, document, identifier, *any_references, *limits}
    others = [index for index, key in enumerate(keys) if table.header[index] and index not in taken]
    declared = [
        index for index in others if keys[index].startswith(ENGINE_PREFIX) or table.header[index].casefold() in known
    ]
    undecided = [index for index in others if index not in declared and not has_role(keys[index])]
    _check_names(table, [*declared, *undecided])

    sample = ColumnSample(table, source, [*declared, *undecided], request)
    if source is None and (source := _vaguely_named_source(table, sample, undecided, declared)) is not None:
        others.remove(source)
        undecided.remove(source)
        sample = ColumnSample(table, source, [*declared, *undecided], request)
    undecided = _without_data(table, sample, undecided)
    undecided = _in_target_language(table, undecided, request.target_language, has_source=source is not None)
    systems = sorted([*declared, *_translations(table, sample, undecided, declared, request.target_language)])
    if not systems:
        raise _refusal(table, f"the header names no system; to make a column one, put {ENGINE_PREFIX} before its name")
    names = respell([_system_name(table.header[index]) for index in systems], [*request.known_systems, TEAM])
    ignored = sorted({*others, *any_references}.difference(systems, references))
    if source is not None and sample.is_empty(source):
        source = None
    by_name = dict(zip(names, systems, strict=True))
    return ColumnRoles(by_name, source, references, document, identifier, limits, ignored)


def _refusal(table: TableFile, cause: str) -> InputError:
    return table.file.error(table.header_line, cause)


def _has_metadata_word(name: str) -> bool:
    return _METADATA_WORDS.search(" ".join(column_words(name)).casefold()) is not None


def _system_name(name: str) -> str:
    return name[len(ENGINE_PREFIX) :].strip() if name.casefold().startswith(ENGINE_PREFIX) else name


def _source_column(table: TableFile, source_language: str | None) -> int | None:
    """Find `source`, `source (en)`, or the column that is named after the source language."""
    keys = list(SOURCE_COLUMNS)
    wanted = primary_language(source_language)
    for index, name in enumerate(table.header):
        language = named_language(name)
        in_source_language = language and source_language and same_language(language, source_language)
        if is_qualified_source(name):
            if wanted and primary_language(qualifying_language(name)) != wanted:
                raise _refusal(table, f"-l gives the source language {source_language}, but the source is {name!r}")
            keys.append(column_key(name))
        elif in_source_language and not numbers_the_rows(table, index):
            keys.append(column_key(name))
    return table.column(*keys)


def _vaguely_named_source(
    table: TableFile, sample: ColumnSample, columns: Sequence[int], declared: Sequence[int]
) -> int | None:
    """Find a column such as `Text` beside the systems of a table with no other source. If in doubt, refuse it."""
    texts = [index for index in [*columns, *declared] if not sample.is_empty(index) and not sample.holds_data(index)]
    vague = [index for index in texts if index in columns and column_key(table.header[index]) in VAGUE_COLUMNS]
    systems = [index for index in texts if index not in vague and not _has_metadata_word(table.header[index])]
    if not vague or len([*vague, *systems]) == 1:
        return None
    has_rival = len(vague) > 1 or any(named_language(table.header[index]) for index in systems)
    if has_rival or sample.reads_like(vague[0], systems):
        name = table.header[vague[0]]
        raise _refusal(
            table, f"the column {name!r} may be the source or a system; rename it 'source' or '{ENGINE_PREFIX}{name}'"
        )
    return vague[0]


def _references(table: TableFile, columns: Sequence[int], target: str | None) -> list[int]:
    try:
        names = references_in([table.header[index] for index in columns], target)
    except ValueError as error:
        raise _refusal(table, str(error)) from error
    return [index for index in columns if table.header[index] in names]


def _check_names(table: TableFile, columns: Sequence[int]) -> None:
    surely_a_header = any(has_role(column_key(name)) for name in table.header)
    seen = set()
    for name in (_system_name(table.header[index]) for index in columns):
        if not surely_a_header and (len(name.split()) > MAX_NAME_WORDS or _SENTENCE_END.search(name)):
            raise _refusal(table, f"{name[:60]!r} is not a system's name; the table needs a header row")
        if column_key(name) in ("system", "engine"):
            raise _refusal(table, "the table needs a column for each system, not a column of systems' names")
        if name in seen:
            raise _refusal(table, f"two columns are called {name!r}; the header row must name each system once")
        seen.add(name)


def _without_data(table: TableFile, sample: ColumnSample, columns: Sequence[int]) -> list[int]:
    """Leave out the columns of figures, flags and the like. In a few rows, a terse engine may look like one."""
    texts = [index for index in columns if not sample.holds_data(index)]
    excerpts = [index for index in texts if sample.holds_excerpts(index)]
    for index in excerpts:
        if not sample.is_long and not sample.has_own_figures(index, texts):
            name = table.header[index]
            log.warning(
                f"{table.file}: the column {name!r} has only figures and units where its rows say more, "
                f"so it is left out; rename it '{ENGINE_PREFIX}{name}' if it is a system"
            )
    return [index for index in texts if index not in excerpts]


def _in_target_language(table: TableFile, columns: Sequence[int], target: str | None, has_source: bool) -> list[int]:
    """Leave out the other languages of a table that has a column for each. One such column may be the source."""
    languages = {index: language for index in columns if (language := named_language(table.header[index]))}
    if not languages or (len(languages) == 1 and has_source):
        return list(columns)
    wanted = [index for index, language in languages.items() if target and same_language(language, target)]
    if len(wanted) != 1:
        names = some_of([table.header[index] for index in languages])
        raise _refusal(
            table,
            f"there are columns named after languages ({names}); say which are the source and the target with -l, "
            f"or put {ENGINE_PREFIX} before the name of each that is a system",
        )
    return [index for index in columns if index in wanted or index not in languages]


def _is_suspect(name: str, target: str | None) -> bool:
    """Tell whether a name speaks against a system. An engine may still be called `ms`, which is also Malay."""
    language = named_language(name)
    return _has_metadata_word(name) or bool(language and target and not same_language(language, target))


def _translations(
    table: TableFile, sample: ColumnSample, columns: Sequence[int], declared: Sequence[int], target: str | None
) -> list[int]:
    """Give those of the columns of text that hold translations."""
    suspect = [index for index in columns if _is_suspect(table.header[index], target)]
    likely = [index for index in columns if index not in suspect]
    unlike = sample.unlike_the_rest([*declared, *likely])
    systems = [index for index in likely if index not in unlike]
    trusted = [*declared, *systems]
    for index in likely:
        if index in unlike and not sample.repeats_itself(index) and not sample.has_own_figures(index, trusted):
            name = table.header[index]
            finding = f"the column {name!r} does not read like the other translations of its rows"
            remedy = f"rename it 'source' or 'notes' if it is not a system, and '{ENGINE_PREFIX}{name}' if it is"
            # The team's texts would not be outvoted.
            if name.casefold() == TEAM or not sample.is_outvoted(index, trusted):
                raise _refusal(table, f"{finding}; check that they are all in one language, or {remedy}")
            log.warning(f"{table.file}: {finding}, so it is left out; {remedy}")
    return systems + [index for index in suspect if sample.reads_like(index, trusted)]
