"""A CSV, TSV or xlsx table with a column for each system."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from sysselect.dataset import Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.choices_columns import is_choices_table
from sysselect.formats.choices_table import WorkbookTemplate, read_choices_table
from sysselect.formats.columns.limits import limits_of
from sysselect.formats.columns.padding import unpadded_source, without_stray_spaces
from sysselect.formats.columns.roles import ColumnRoles, find_roles, has_role
from sysselect.formats.delimited import TableFile
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.marginal_rows import marginal_lines
from sysselect.formats.missing_values import without_markers
from sysselect.formats.names import some_of
from sysselect.formats.registry import ReadRequest
from sysselect.formats.table_files import open_table
from sysselect.formats.tightest_limit import tightest
from sysselect.progress import log


def read_table(request: ReadRequest, by_id: bool = False) -> Dataset:
    """Read a table of systems, or a table of choices as one system, which may lack rows if it is matched `by_id`."""
    table = open_table(request.file, has_role)
    if is_choices_table(table.header):
        return read_choices_table(table, request, by_id)
    if request.files[0][0] != TEAM:
        request.refuse_name("a table")
    roles = find_roles(table, request)
    if request.files[0][0] == TEAM:
        if len(roles.systems) > 1:
            request.refuse_name(f"a table with the columns {some_of(list(roles.systems))}")
        roles = replace(roles, systems={TEAM: min(roles.systems.values())})
    log.info(_description(table, roles))
    systems = tuple(sorted(roles.systems))
    columns = [roles.systems[name] for name in systems]
    skipped = marginal_lines(table, roles, [tag for tag in (request.source_language, request.target_language) if tag])
    unnamed = [index for index, name in enumerate(table.header) if not name]

    def segments() -> Iterator[Segment]:
        is_empty = True
        for line, cells in table.rows(with_notes=True):
            if line in skipped:
                continue
            is_empty = False
            if len(cells) == 1:
                raise table.wrong_width(line, cells)
            table.within_limit(line, cells)
            for index in unnamed:
                # Data frames write their row numbers under an empty name.
                if cells[index].strip() and not cells[index].isdecimal():
                    raise table.file.error(line, f"column {index + 1} holds text but has no name in the header")
            source = None if roles.source is None else cells[roles.source]
            texts = without_markers([cells[index] for index in columns], source, request.target_language)
            source = source and unpadded_source(source, texts)
            texts = without_stray_spaces(texts, source)
            references = without_markers([cells[at] for at in roles.references], source, request.target_language)
            if source is not None and not source.strip():
                _check_sourceless(table, line, texts)
            yield Segment(
                texts,
                systems,
                source,
                tuple(text for text in references if text.strip()),
                None if roles.document is None else cells[roles.document].strip(),
                None if roles.id is None else cells[roles.id].strip(),
                limit=tightest(limits_of(table, roles.limits, line, cells), texts) if roles.limits else None,
            )
        if is_empty:
            raise InputError(f"{table.file} has no rows below its header")

    if table.sheet_rows is None:
        return Dataset(segments, systems)
    # A workbook is in memory anyway, so its segments are made once for all the passes.
    held = cache(lambda: list(segments()))
    return Dataset(lambda: iter(held()), systems, template=WorkbookTemplate(table.file))


def _check_sourceless(table: TableFile, line: int, texts: Sequence[str]) -> None:
    """Refuse a row that has lost its source. An engine may answer a blank line, but most do not."""
    translated = [text for text in texts if text.strip()]
    if 2 * len(translated) >= len(texts):
        raise table.file.error(
            line, "the row has translations but its source is empty; fill in the source, or remove the source column"
        )


def _description(table: TableFile, roles: ColumnRoles) -> str:
    parts = [f"{table.file}: the systems are {some_of(list(roles.systems))}"]
    parts.append("there is no source" if roles.source is None else f"the source is {table.header[roles.source]}")
    if roles.limits:
        parts.append(f"length limits: {some_of([table.header[index] for index in roles.limits])}")
    if roles.ignored:
        parts.append(f"not translations: {some_of([table.header[index] for index in roles.ignored])}")
    return "; ".join(parts) + "."
