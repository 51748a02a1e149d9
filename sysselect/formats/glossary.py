"""A glossary: a table of source terms and the target terms that they must get."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import same_language
from sysselect.formats.declared_languages import column_language
from sysselect.formats.delimited import DelimitedFile, column_key, open_table
from sysselect.formats.files import InputFile
from sysselect.formats.text import lines_of

_SOURCE_TERMS = ("source", "src", "term", "sourceterm", "sourcetext")
_TARGET_TERMS = ("target", "tgt", "translation", "targetterm", "targettext")
_BANS = ("forbidden", "deprecated", "prohibited", "rejected", "obsolete", "notrecommended", "donotuse")


def read_glossary(
    path: str | Path, encoding: str = "utf-8", languages: tuple[str | None, str | None] = (None, None)
) -> list[tuple[str, str]]:
    """Give the pairs of source and target terms, without those that the column `status` forbids.

    They are in the columns with those names, in those named after the job's source and target `languages` or,
    without a header, in the first two.
    """
    table = open_table(InputFile(path, encoding), lambda key: key in (*_SOURCE_TERMS, *_TARGET_TERMS))
    rows = list(table.rows())
    columns = _named_columns(table, languages)
    if columns is None:
        _refuse_title(table)
        rows.insert(0, (table.header_line, list(table.header)))
    source, target = columns or (0, 1)
    status = table.column("status", "usage") if columns else None
    terms: dict[tuple[str, str], None] = {}
    for line, cells in rows:
        pair = cells[source].strip(), cells[target].strip()
        if not all(pair):
            raise table.file.error(line, "a glossary row needs a source term and a target term")
        if status is None or column_key(cells[status]) not in _BANS:
            terms[pair] = None
    if not terms:
        raise InputError(f"{table.file} has no terms to use")
    return list(terms)


def _named_columns(table: DelimitedFile, languages: Sequence[str | None]) -> tuple[int, int] | None:
    """Find the source's and the target's column, if the first row is a header."""
    source = table.column(*_SOURCE_TERMS)
    target = table.column(*_TARGET_TERMS)
    if source is not None and target is not None:
        return source, target
    named = {index: language for index, name in enumerate(table.header) if (language := column_language(name))}
    if len(named) < 2:
        return None
    sources, targets = (
        [index for index, language in named.items() if wanted and same_language(language, wanted)]
        for wanted in languages
    )
    if len(named) == 2 and not languages[0]:
        # Of two languages, the one that is not the target is the source; with no target known, the first is.
        targets = targets if languages[1] else [max(named)]
        sources = [index for index in named if index not in targets]
    if len(sources) != 1 or len(targets) != 1:
        raise table.file.error(
            table.header_line,
            f"the glossary has the languages {', '.join(named.values())}; name two of them with -l, "
            "or call their columns source and target",
        )
    return sources[0], targets[0]


def _refuse_title(table: DelimitedFile) -> None:
    """Refuse lines above the first pair. Without a header, what looks like a title may be a term."""
    for number, above in enumerate(islice(lines_of(table.file), table.header_line - 1), 1):
        if above.strip(f" {table.delimiter}"):
            raise table.file.error(number, "this is not a pair of terms; a title needs the header source, target")
