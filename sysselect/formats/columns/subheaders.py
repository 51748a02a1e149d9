"""The rows just below a table's header that go on describing its columns, with their units or languages."""

from collections.abc import Sequence

from sysselect.features.text.tags import same_language
from sysselect.formats.columns.content import is_data
from sysselect.formats.columns.figures import figure
from sysselect.formats.columns.names import language_in_cell
from sysselect.formats.columns.roles import ColumnRoles
from sysselect.formats.delimited import Row, TableFile


def is_subheader(
    table: TableFile, roles: ColumnRoles, languages: Sequence[str], row: Row, below: Sequence[Sequence[str]]
) -> bool:
    """Tell whether a `row` at the top of a `table` is part of its header, and refuse one that may also be a segment.

    `roles` are those of the columns, `languages` are the job's, and `below` has the cells of the next few rows.
    """
    line, cells = row
    filled = {index: cell.strip() for index, cell in enumerate(cells) if cell.strip() and table.header[index]}
    others = {index: cell for index, cell in filled.items() if index not in roles.texts}
    words = [index for index, cell in others.items() if figure(cell) is None]
    above_figures = [index for index in words if _mostly([figure(each[index]) is not None for each in below])]
    if filled and len(above_figures) == len(filled):
        return True
    # A segment may have "none" or a dash in place of a figure.
    units = {others[index] for index in above_figures if not is_data(others[index]) and others[index].strip("-–—?")}
    keys = [index for index in (roles.id, roles.source) if index is not None]
    lacks_key = any(index not in filled and _mostly([bool(each[index].strip()) for each in below]) for index in keys)
    has_figure = len(words) < len(others)
    if _names_languages(filled, roles, languages):
        is_unlike_the_rest = bool(units) or lacks_key
        if is_unlike_the_rest and not has_figure:
            return True
        is_in_doubt = is_unlike_the_rest or not has_figure
    else:
        is_in_doubt = not has_figure and (len(units) > 1 or (bool(units) and lacks_key))
    if is_in_doubt:
        raise table.file.error(
            line,
            "the row may be a second row of the header, or a segment; "
            "delete it if it describes the columns, and move it below another segment if it is one",
        )
    return False


def _mostly(findings: Sequence[bool]) -> bool:
    return 2 * findings.count(True) > len(findings)


def _names_languages(filled: dict[int, str], roles: ColumnRoles, languages: Sequence[str]) -> bool:
    """Tell whether all of a row's texts name languages, unless one translates the source, as "Englisch" does."""
    named = {}
    for index in roles.texts.intersection(filled):
        language = language_in_cell(filled[index], languages)
        if language is None:
            return False
        named[index] = language
    targets = [language for index, language in named.items() if index != roles.source]
    # "ID" and "kg" are tags too, but a header names the job's own language.
    if languages and not any(same_language(target, languages[-1]) for target in targets):
        return False
    if roles.source in named and any(same_language(named[roles.source], target) for target in targets):
        return False
    return bool(targets)
