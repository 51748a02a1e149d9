"""JSON: flat or nested messages, i18next's plurals, Flutter's ARB, and the messages of browser extensions."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sysselect.features.text.tags import primary_language, standard_tag
from sysselect.formats.catalogs.json_plurals import group_plurals, path_of
from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Key, Outcome, Shape, by_key, quoted
from sysselect.formats.catalogs.syntax import CatalogFormat
from sysselect.formats.catalogs.text_files import NO_BREAK_SPACE, STRAY_SPACE, FileText, encoded
from sysselect.formats.declared_languages import column_language
from sysselect.formats.files import InputFile, extension

# ARB allows attributes of one's own under this prefix.
_REVIEW = "x-sysselect-review"
_STAMP = "@@x-sysselect"
_LOCALE = "@@locale"
# Browser extensions and FormatJS put each text in an object, beside notes for the translator.
_TEXT_FIELDS = {"message", "defaultMessage"}
_NOTE_FIELDS = {"description", "placeholders"}
# Real catalogs nest a few levels deep. The limit keeps the recursion shallow.
MAX_DEPTH = 50

_STRING = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"(\s*+:)?')


@dataclass(frozen=True)
class _Layout:
    """What is kept of a file beside its entries."""

    leaves: Sequence[Entry]
    """The entries before the forms of each plural were put together."""
    indent: str | None
    escapes_unicode: bool
    is_arb: bool


class _Pairs(list[tuple[str, Any]]):
    """An object's members, any repeated key included."""


def _parse(file: InputFile) -> Catalog:
    decoded = FileText.of(file)
    text = decoded.text
    try:
        pairs = json.loads(text, object_pairs_hook=_Pairs)
    except json.JSONDecodeError as error:
        raise file.error(error.lineno, f"this is not valid JSON: {_cause(error)}") from error
    except (RecursionError, ValueError) as error:
        raise file.error(1, "this JSON is nested too deeply, or holds a huge number") from error
    if not isinstance(pairs, _Pairs):
        raise file.error(1, "a catalog is one object of messages by key; save a list as JSON Lines (.jsonl)")
    lines: dict[Key, int] = {}
    root = _value(file, pairs, (), _key_lines(text), lines)
    stamp = root.pop(_STAMP, None)
    notes = _take_notes(root)
    leaves = list(_leaves(root, (), lines, _has_message_objects(root)))
    for leaf in leaves:
        leaf.notes = notes.get(leaf.key, ())
    indent = re.match(r"\s*\{\s*\n([ \t]*)", text)
    escapes_unicode = text.isascii() and "\\u" in text
    is_arb = extension(file.name) == ".arb" or _LOCALE in root
    layout = _Layout(leaves, indent[1] if indent else None, escapes_unicode, is_arb)
    language = root[_LOCALE] if isinstance(root.get(_LOCALE), str) else None
    entries = by_key(file, *group_plurals([leaves]))
    return Catalog(file, entries, language=language, newline=decoded.newline, stamp=stamp and str(stamp), detail=layout)


def _cause(error: json.JSONDecodeError) -> str:
    """Name the usual slips of people and language models, and else repeat the parser."""
    before = error.doc[: error.pos].rstrip()
    rest = error.doc[error.pos :]
    if rest.startswith(NO_BREAK_SPACE):
        return STRAY_SPACE
    if rest.startswith("```"):
        return "take away the code fence around it"
    if rest.startswith(("//", "/*", "#")):
        return "it cannot have comments"
    if (before.endswith(",") and rest.startswith(("}", "]"))) or "trailing comma" in error.msg:
        return "take away the comma after the last item"
    if error.msg == "Extra data":
        return "it goes on after its end; if it has an object on each line, give it the extension .jsonl"
    return error.msg


def _key_lines(text: str) -> Iterator[int]:
    """Give the line of each key in a valid JSON text."""
    line = 1
    position = 0
    for string in _STRING.finditer(text):
        if string[1]:
            line += text.count("\n", position, string.start())
            position = string.start()
            yield line


def _value(file: InputFile, value: Any, path: Key, key_lines: Iterator[int], lines: dict[Key, int]) -> Any:
    """Turn pairs into dictionaries, refusing a repeated key. The line of each path is put into `lines`."""
    if len(path) > MAX_DEPTH:
        raise file.error(lines.get(path, 1), "this JSON is nested too deeply")
    if not isinstance(value, list):
        return value
    if not isinstance(value, _Pairs):
        return [_value(file, item, (*path, str(index)), key_lines, lines) for index, item in enumerate(value)]
    members = {}
    for name, member in value:
        key = (*path, name)
        line = next(key_lines)
        if name in members:
            raise file.error(line, f"{quoted('.'.join(key))} is on line {lines[key]} too; keep one of them")
        lines[key] = line
        members[name] = _value(file, member, key, key_lines, lines)
    return members


def _take_notes(root: dict[str, Any]) -> dict[Key, list[str]]:
    """Take our marks out of ARB's attributes, and give their reasons by the key of the message."""
    notes: dict[Key, list[str]] = {}
    for name, attributes in list(root.items()):
        if name.startswith("@") and isinstance(attributes, dict) and _REVIEW in attributes:
            notes[name[1:],] = str(attributes.pop(_REVIEW)).splitlines()
            if not attributes:
                del root[name]
    return notes


def _has_message_objects(root: dict[str, Any]) -> bool:
    return all(
        isinstance(each, dict) and each.keys() & _TEXT_FIELDS and each.keys() <= _TEXT_FIELDS | _NOTE_FIELDS
        for name, each in root.items()
        if name != "$schema"
    )


def _leaves(members: dict[str, Any], path: Key, lines: dict[Key, int], has_message_objects: bool) -> Iterator[Entry]:
    for name, value in members.items():
        key = (*path, name)
        is_note = has_message_objects and name in _NOTE_FIELDS if path else name.startswith("@") or name == "$schema"
        if isinstance(value, dict) and value and not is_note:
            yield from _leaves(value, key, lines, has_message_objects)
            continue
        entry = Entry(key, ".".join(key), lines[key], {}, detail=value)
        if is_note or not isinstance(value, str | list | None):
            entry.translatable = False
            entry.forms = {} if value == {} else {ONLY: json.dumps(value)}
        elif isinstance(value, list):
            entry.shape = Shape.LIST
            entry.forms = dict(_items(value, ""))
        else:
            entry.forms = {ONLY: value or ""}
        yield entry


def _items(value: Any, label: str) -> Iterator[tuple[str, str]]:
    """Give each text within a list, with a label such as `[2].title`."""
    if isinstance(value, str):
        yield label, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _items(item, f"{label}[{index}]")
    elif isinstance(value, dict):
        for name in sorted(value):
            yield from _items(value[name], f"{label}.{name}")


def _filled(value: Any, label: str, outcome: Outcome) -> Any:
    """Give a copy of a list with the outcome's texts as its items."""
    if isinstance(value, list):
        return [_filled(item, f"{label}[{index}]", outcome) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return {name: _filled(item, f"{label}.{name}", outcome) for name, item in value.items()}
    return outcome.texts.get(label, value)


def _align(
    engines: Sequence[Catalog], references: Sequence[Catalog], source: Catalog | None, language: str | None
) -> None:
    """Find the plurals in all files together, and refuse a key that is a text in one and an object in another."""
    catalogs = [*engines, *references, *filter(None, [source])]
    _under_one_locale(catalogs, source, language)
    parents = {leaf.key[:n]: each for each in catalogs for leaf in each.detail.leaves for n in range(1, len(leaf.key))}
    for catalog, entries in zip(catalogs, group_plurals([each.detail.leaves for each in catalogs]), strict=True):
        for leaf in catalog.detail.leaves:
            if leaf.key in parents and leaf.detail != {}:
                raise catalog.file.error(leaf.line, f"{quoted(leaf.name)} is an object in {parents[leaf.key].file}")
        catalog.entries = by_key(catalog.file, entries)


def _under_one_locale(catalogs: Sequence[Catalog], source: Catalog | None, language: str | None) -> None:
    """Put all messages under the target's tag, if each of the `catalogs` has its own language as its only key."""
    roots = [{leaf.key[0] if leaf.key[1:] else "" for leaf in each.detail.leaves} for each in catalogs]
    tags = [tag for own in roots for tag in own]
    if source is None or any(len(own) > 1 for own in roots) or not all(map(column_language, tags)):
        return
    targets = set(tags) - roots[-1]
    if len(targets) == 1 and language in (None, primary_language(standard_tag(target := targets.pop()))):
        for leaf in (leaf for each in catalogs for leaf in each.detail.leaves):
            leaf.key = (target, *leaf.key[1:])
            leaf.name = ".".join(leaf.key)


def _render(base: Catalog, outcomes: Sequence[Outcome]) -> bytes:
    layout = base.detail
    # A description without its message would not load.
    dropped = {each.place.key for each in outcomes if not (each.texts or each.is_untouched)}
    orphans: set[Key] = {(f"@{key[0]}",) for key in dropped if len(key) == 1}
    orphans |= {(key[0], name) for key in dropped if key[1:] and key[1] in _TEXT_FIELDS for name in _NOTE_FIELDS}
    root: dict[str, Any] = {}
    for outcome in outcomes:
        key = outcome.place.key
        if outcome.place.shape.counts:
            for form, text in outcome.texts.items():
                _put(root, path_of(outcome.place, form), text)
        elif outcome.is_untouched:
            if outcome.place.translatable or key not in orphans:
                _put(root, key, outcome.model.detail)
        elif outcome.texts:
            _put(root, key, _filled(outcome.model.detail, ONLY, outcome))
    if layout.is_arb:
        root = _with_notes(root, {each.place.name: each.notes for each in outcomes if each.notes})
        if base.stamp:
            root[_STAMP] = base.stamp
    text = json.dumps(root, indent=layout.indent, ensure_ascii=layout.escapes_unicode)
    return encoded(f"{text}\n", base, errors="backslashreplace")


def _put(root: dict[str, Any], path: Key, value: Any) -> None:
    for name in path[:-1]:
        root = root.setdefault(name, {})
    root.setdefault(path[-1], dict(value) if isinstance(value, dict) else value)


def _with_notes(root: dict[str, Any], notes: dict[str, Sequence[str]]) -> dict[str, Any]:
    marked: dict[str, Any] = {}
    for name, value in root.items():
        marked.setdefault(name, value)
        attributes = root.get(f"@{name}", {})
        if name in notes and isinstance(attributes, dict):
            marked[f"@{name}"] = {**attributes, _REVIEW: "\n".join(notes[name])}
    return marked


def _set_language(catalog: Catalog, tag: str) -> None:
    entry = catalog.entries[_LOCALE,]
    entry.detail = tag.replace("-", "_")
    entry.forms = {ONLY: json.dumps(entry.detail)}


FORMAT = CatalogFormat(_parse, _render, _align, _set_language)
