"""Apple's .strings. openstep_plist reads the strings, but it keeps no comments and passes over a repeated key."""

import re
from collections.abc import Sequence

import openstep_plist

from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Outcome
from sysselect.formats.catalogs.syntax import CatalogFormat
from sysselect.formats.catalogs.text_files import FileText, NoteStyle, encoded, splice
from sysselect.formats.files import InputFile

_NOTES = NoteStyle("/* ", " */")
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})

_COMMENT = r"(?>//.*+|/\*(?s:.*?)\*/)"
# Apple's parser knows no other spaces.
_GAP = rf"(?>(?:[ \t-\r\u2028\u2029]++|{_COMMENT})*)"
_STRING = r'(?:"(?>(?:[^"\\]++|\\(?s:.))*)"|[A-Za-z\d_$/:.-]++)'
_LEAD = re.compile(_GAP)
_ENTRY = re.compile(
    rf"(?P<before>(?P<key>{_STRING}){_GAP}={_GAP})(?P<value>{_STRING})"
    rf"(?P<after>{_GAP};(?:[ \t]*+{_COMMENT}?[ \t]*+\n)?)"
)
_NO_ENTRY = 'this is no "key" = "text"; look for a lost semicolon, or a lost or unescaped quote'


def _parse(file: InputFile) -> Catalog:
    decoded = FileText.of(file)
    entries = []
    end = 0
    for line, above, match in decoded.matches(_LEAD, _ENTRY, _NO_ENTRY):
        try:
            key, value = (_unescaped(match[part]) for part in ("key", "value"))
        except (openstep_plist.ParseError, ValueError) as error:
            raise file.error(line, f"a string cannot be read: {error}") from error
        lead, notes = _NOTES.take(above)
        around = (match["before"], match["after"])
        entries.append(
            Entry((key,), key, line, {ONLY: value}, lead=lead, body=match["value"], notes=notes, detail=around)
        )
        end = match.end()
    tail = decoded.text[end:]
    gaps = "".join(each.lead + each.detail[1] for each in entries) + tail
    return decoded.catalog(entries, tail, re.findall(_COMMENT, gaps))


def _unescaped(string: str) -> str:
    [text] = openstep_plist.loads(f"({string})")
    return text


def _body(outcome: Outcome) -> str:
    before, after = outcome.place.detail
    value = outcome.model.body if outcome.is_verbatim else f'"{outcome.texts[ONLY].translate(_ESCAPES)}"'
    return before + value + after


def _render(base: Catalog, outcomes: Sequence[Outcome]) -> bytes:
    text = splice(base, outcomes, _NOTES, _body)
    if base.encoding in ("utf-16-le", "utf-16-be"):
        return encoded(f"\ufeff{text}", base, base.encoding)
    return encoded(text, base)


FORMAT = CatalogFormat(_parse, _render, stamp_style=_NOTES)
