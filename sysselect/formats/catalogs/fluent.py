"""Fluent. A message's value and its attributes are its forms, and a selector stays whole within its text."""

import textwrap
from collections.abc import Sequence

from fluent.syntax import ast, parse
from fluent.syntax.serializer import serialize_pattern

from sysselect.features.exceptions import InputError
from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Outcome, Shape, quoted
from sysselect.formats.catalogs.syntax import CatalogFormat
from sysselect.formats.catalogs.text_files import NO_BREAK_SPACE, STRAY_SPACE, FileText, NoteStyle, encoded, splice
from sysselect.formats.files import InputFile

_NOTES = NoteStyle("# ")
_INDENT = "    "


def _parse(file: InputFile) -> Catalog:
    decoded = FileText.of(file)
    text = decoded.text
    entries = []
    position = 0
    for node in _nodes(text):
        if isinstance(node, ast.Junk):
            assert node.span
            line = decoded.line_at(node.span.start)
            slip = node.annotations[0]
            is_stray = slip.span is not None and text.startswith(NO_BREAK_SPACE, slip.span.start)
            raise file.error(line, f"this is not valid Fluent: {STRAY_SPACE if is_stray else slip.message}")
        if isinstance(node, ast.Message | ast.Term):
            assert node.span and node.id.span
            start = text.rfind("\n", 0, node.id.span.start) + 1
            end = text.index("\n", node.span.end - 1) + 1
            line = decoded.line_at(start)
            name = f"-{node.id.name}" if isinstance(node, ast.Term) else node.id.name
            if len({each.id.name for each in node.attributes}) < len(node.attributes):
                raise file.error(line, f"{quoted(name)} has an attribute twice; keep one of them")
            lead, notes = _NOTES.take(text[position:start])
            entry = Entry((name,), name, line, _forms(node), Shape.PARTS, lead=lead, body=text[start:end], notes=notes)
            # A term's attributes, such as its gender, are facts about its translation and go wherever that goes.
            entry.detail = _attributes(node) if isinstance(node, ast.Term) else {}
            entries.append(entry)
            position = end
    gaps = "".join(each.lead for each in entries) + text[position:]
    return decoded.catalog(entries, text[position:], filter(str.strip, gaps.split("\n")))


def _nodes(text: str) -> list[ast.EntryType]:
    try:
        return parse(text).body
    except RecursionError as error:
        raise InputError("a Fluent message is nested too deeply") from error


def _forms(node: ast.Message | ast.Term) -> dict[str, str]:
    value = {ONLY: _text(node.value)} if node.value else {}
    return value if isinstance(node, ast.Term) else value | _attributes(node)


def _attributes(node: ast.Message | ast.Term) -> dict[str, str]:
    return {f".{each.id.name}": _text(each.value) for each in node.attributes}


def _text(pattern: ast.Pattern) -> str:
    return serialize_pattern(pattern).replace(f"\n{_INDENT}", "\n")[1:]


def _body(outcome: Outcome) -> str:
    if outcome.is_verbatim:
        return outcome.model.body
    name = outcome.place.name
    texts = {**outcome.texts, **outcome.model.detail}
    value = _pattern(texts.pop(ONLY)) if ONLY in texts else ""
    attributes = "".join(f"\n{form} ={_pattern(text)}".replace("\n", f"\n{_INDENT}") for form, text in texts.items())
    body = f"{name} ={value}{attributes}\n"
    written, *surplus = _nodes(body)
    if surplus or not isinstance(written, ast.Message | ast.Term) or _forms(written).keys() != outcome.texts.keys():
        raise InputError(f'the text for {quoted(name)} is not valid Fluent; write a brace as {{"{{"}}')
    return body


def _pattern(text: str) -> str:
    """Write what follows an equals sign. At the start of a line, a bracket, a stop or an asterisk would be syntax."""
    lines = text.strip()
    if "\n" not in lines:
        return f" {lines}"
    indented = textwrap.indent(lines, _INDENT)
    return f" {indented.lstrip()}" if lines[0] in "[.*" else f"\n{indented}"


def _render(base: Catalog, outcomes: Sequence[Outcome]) -> bytes:
    return encoded(splice(base, outcomes, _NOTES, _body), base)


FORMAT = CatalogFormat(_parse, _render, stamp_style=_NOTES)
