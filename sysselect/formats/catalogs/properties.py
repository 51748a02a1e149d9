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


def _body(outcome: Outcome) -> str:
    if outcome.is_verbatim and outcome.model.body:
        return outcome.model.body
    return javaproperties.join_key_value(outcome.place.name, outcome.texts[ONLY], ensure_ascii=False) + "\n"


def _render(base: Catalog, outcomes: Sequence[Outcome]) -> bytes:
    encoding = base.encoding if base.encoding in ("ascii", "latin-1") else "utf-8"
    return encoded(splice(base, outcomes, _NOTES, _body), base, encoding, "javapropertiesreplace")


FORMAT = CatalogFormat(_parse, _render, stamp_style=_NOTES)
