"""Java properties."""

import re
from collections.abc import Sequence

import javaproperties

from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Outcome
from sysselect.formats.catalogs.syntax import CatalogFormat
from sysselect.formats.catalogs.text_files import FileText, NoteStyle, encoded, is_utf8, splice
from sysselect.formats.files import InputFile, content_of

_NOTES = NoteStyle("# ")
# At the end of a file this continues nothing, but it would swallow an entry that was put after it.
_CONTINUES = re.compile(r"(?<!\\)(?:\\\\)*\\\n\Z")
_ARGUMENT = re.compile(r"\{\d+[,}]")
_APOSTROPHES = re.compile(r"(?P<meant>''|'[{}]'|\{\d+, *(?:date|time|number)[^{}]*\})|'")
"""A single apostrophe, or what MessageFormat means by some: a real one, a quoted brace, or text in a pattern."""


def _parse(file: InputFile) -> Catalog:
    content = content_of(file)
    # Java reads a bundle as UTF-8 if it can, and else as Latin-1.
    is_legacy = file.encoding == "utf-8" and not is_utf8(content)
    decoded = FileText.of(file, "latin-1" if is_legacy else None)
    entries = []
    comments = []
    above: list[str] = []
    line = 1
    try:
        for element in javaproperties.parse(decoded.text):
            if isinstance(element, javaproperties.KeyValue):
                lead, notes = _NOTES.take("".join(above))
                body = "" if _CONTINUES.search(element.source) else element.source
                forms = {ONLY: element.value}
                entries.append(Entry((element.key,), element.key, line, forms, lead=lead, body=body, notes=notes))
                above = []
            else:
                above.append(element.source)
                comments.append(element.source)
            line += element.source.count("\n")
    except javaproperties.InvalidUEscapeError as error:
        raise file.error(line, f"{error.escape} is no escape; write a backslash as two") from error
    catalog = decoded.catalog(entries, "".join(above), filter(str.strip, comments))
    if content.isascii():
        # Java 8 reads no UTF-8, so a file that has got by with escapes keeps to them.
        catalog.encoding = "ascii"
    return catalog


def _align(engines: Sequence[Catalog], _: Sequence[Catalog], source: Catalog | None, __: str | None) -> None:
    """Double the apostrophes that an engine has left single in a message with arguments, which MessageFormat drops.

    A project whose own messages have only single ones formats them in another way.
    """
    if source is None:
        return
    keys = [key for key, entry in source.entries.items() if _ARGUMENT.search(entry.forms[ONLY])]
    own_files = [source, *(each for each in engines if each.is_teams)]
    own_texts = " ".join(each.entries[key].forms[ONLY] for each in own_files for key in keys if key in each.entries)
    if _doubled(own_texts) != own_texts and "''" not in own_texts:
        return
    # A single one in the source may quote a whole stretch.
    keys = [key for key in keys if _doubled(source.entries[key].forms[ONLY]) == source.entries[key].forms[ONLY]]
    for catalog in engines:
        entries = [] if catalog.is_teams or catalog.stamp else filter(None, map(catalog.entries.get, keys))
        for entry in entries:
            if (text := _doubled(entry.forms[ONLY])) != entry.forms[ONLY]:
                entry.forms = {ONLY: text}
                entry.body = ""


def _doubled(text: str) -> str:
    return _APOSTROPHES.sub(lambda found: found["meant"] or "''", text)


def _body(outcome: Outcome) -> str:
    if outcome.is_verbatim and outcome.model.body:
        return outcome.model.body
    return javaproperties.join_key_value(outcome.place.name, outcome.texts[ONLY], ensure_ascii=False) + "\n"


def _render(base: Catalog, outcomes: Sequence[Outcome]) -> bytes:
    encoding = base.encoding if base.encoding in ("ascii", "latin-1") else "utf-8"
    return encoded(splice(base, outcomes, _NOTES, _body), base, encoding, "javapropertiesreplace")


FORMAT = CatalogFormat(_parse, _render, _align, stamp_style=_NOTES)
