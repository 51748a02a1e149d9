"""Reading a glossary from a table or from TBX."""

import re
from collections.abc import Sequence
from pathlib import Path

from sysselect.features.exceptions import InputError
from sysselect.features.settings import Glossary, Term
from sysselect.formats.columns.padding import Padding
from sysselect.formats.declared_languages import column_language
from sysselect.formats.delimited import Row, TableFile
from sysselect.formats.files import InputFile, extension
from sysselect.formats.options import Languages
from sysselect.formats.registry import SIGNATURE_BYTES
from sysselect.formats.status_words import status_kind
from sysselect.formats.table_files import WORKBOOK_EXTENSIONS, open_table
from sysselect.formats.term_status import USAGE
from sysselect.formats.term_table import SOURCE_TERMS, TARGET_TERMS, TermColumns, columns_of, terms_in
from sysselect.formats.text import lines_of

_OMEGAT_EXTENSIONS = (".txt", ".utf8")
"""In these files a third column has free notes, of which only those count that are just a status."""
_ID = re.compile(r"\s*(?:\w*[_#]|[a-z])?\d+\s*")
_TBX_ROOT = re.compile(rb"(?s)\W*<(?:[?!].*?<)?(martif|tbx)[\s>]")


def read_glossary(path: str | Path, encoding: str = "utf-8", languages: Languages = (None, None)) -> Glossary:
    """Give the terms that a table or a TBX file has for a job's source and target `languages`."""
    file = InputFile(path, encoding)
    # Without its zero bytes, the start of a file in UTF-16 reads as ASCII too.
    root = _TBX_ROOT.match(file.start(SIGNATURE_BYTES).replace(b"\0", b""))
    if root or extension(file.name) == ".tbx":
        from sysselect.formats.tbx import read_tbx

        return glossary_of(*read_tbx(file, root[1].decode() if root else "martif", languages), str(file))
    return glossary_of(*_read_table(file, languages), str(file))


def glossary_of(terms: Sequence[Term], languages: Languages, name: str) -> Glossary:
    """Make a glossary of the terms in some languages, or refuse it by its name if there are none."""
    if not terms:
        between = f" from {languages[0]} into {languages[1]}" if all(languages) else ""
        raise InputError(f"{name} has no terms to use{between}")
    glossary = Glossary(dict.fromkeys(terms))
    glossary.languages = languages
    return glossary


def _read_table(file: InputFile, languages: Languages) -> tuple[list[Term], Languages]:
    table = _ragged_table(file) or open_table(file, lambda key: key in (*SOURCE_TERMS, *TARGET_TERMS), all_named=False)
    rows = list(table.rows())
    all_rows = [(table.header_line, list(table.header)), *rows]
    place = f"{file}, line "
    if _has_row_languages(all_rows):
        columns = TermColumns(row_languages=(2, 3))
    elif named := columns_of(table.header, languages, f"{place}{table.header_line}"):
        return terms_in(rows, named, languages, place)
    else:
        columns = _unnamed_columns(table, all_rows)
        if len(table.header) == 3 and table.delimiter == "\t" and extension(file.name) in _OMEGAT_EXTENSIONS:
            all_rows = [(line, [*pair, note if status_kind(note) else ""]) for line, (*pair, note) in all_rows]
    # Without a header, what looks like a title may be a term.
    if table.title_line:
        raise file.error(table.title_line, "this is not a pair of terms; a title needs the header source, target")
    return terms_in(all_rows, [columns], languages, place)


def _unnamed_columns(table: TableFile, rows: Sequence[Row]) -> TermColumns:
    """Give the columns of a table without a known header. A third one has statuses, or in OmegaT's layout notes."""
    if 2 * sum(bool(_ID.fullmatch(cells[0])) for _, cells in rows[1:]) > len(rows[1:]):
        cause = "the first column holds ids; head the terms source and target, or by their languages"
        raise table.file.error(table.header_line, cause)
    has_notes = len(table.header) == 3 and table.delimiter == "\t"
    return TermColumns(fields=[(USAGE if has_notes else "status", 2)] if len(table.header) > 2 else [])


def _ragged_table(file: InputFile) -> TableFile | None:
    """Give a `file` as a table if it is OmegaT's: tab-separated, with a comment after the terms in only some rows."""
    if extension(file.name) in WORKBOOK_EXTENSIONS or b"\t" not in file.start(SIGNATURE_BYTES):
        return None
    lines = [(number, line) for number, line in enumerate(lines_of(file), 1) if line.strip()]
    rows = [(number, line.split("\t")) for number, line in lines if "\t" in line or not line.startswith("#")]
    widths = {len(cells) for _, cells in rows}
    if not widths or not widths <= {2, 3} or (len(widths) == 1 and len(rows) == len(lines)):
        return None
    (number, header), *rest = ((number, [*cells, ""][:3]) for number, cells in rows)
    return TableFile(file, "\t", False, Padding(False, False), number, tuple(header), sheet_rows=rest)


def _has_row_languages(rows: Sequence[Row]) -> bool:
    """Tell whether each row has its two languages after its two terms, as DeepL writes them."""
    pairs = {tuple(cells[2:4]) for _, cells in rows}
    return all(len(pair) == 2 and all(column_language(cell.strip()) for cell in pair) for pair in pairs)
