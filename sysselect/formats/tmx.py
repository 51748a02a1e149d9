"""TMX, read a unit at a time, so that a memory of any size takes little room."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from html import escape, unescape

from lxml import etree

from sysselect.features.memory.units import TranslationUnit, is_tag
from sysselect.features.text.tags import standard_tag
from sysselect.formats.files import InputFile
from sysselect.formats.language_choice import LanguageChoice
from sysselect.formats.options import Languages
from sysselect.formats.status_words import UNTRUSTED, status_kinds
from sysselect.formats.text import BLOCK_BYTES
from sysselect.formats.xml import XML_LANG, Element, local_name
from sysselect.formats.xml_characters import has_mark, with_marks

# These elements hold the native code of the document that was translated. Any other only marks some of the text.
_CODES = ("bpt", "ept", "ph", "it", "ut")
# memoQ wraps what its regular expressions have found in a tag of its own.
_MEMOQ_CODE = re.compile(r'<mq:rxt(?:-req)?\s[^<>]*?\bval="([^"]+)"[^<>]*>')
# Under the name of a context, Trados stores hashes of the sentence before, which say nothing of the meaning.
_HASHES = re.compile(r"[-\d\s,]*")


def read_tmx(file: InputFile, languages: Languages) -> Iterator[TranslationUnit]:
    """Give the units of a TMX `file` that have both of the job's `languages`, whichever was their own source."""
    choice = LanguageChoice(file, languages)
    for element in _elements(file):
        if local_name(element) == "header":
            choice.usual_source = standard_tag(element.get("srclang"))
            continue
        variants = list(element.iterchildren("{*}tuv"))
        # Before version 1.3, the attribute had no prefix.
        if places := choice.pick(tuple(each.get(XML_LANG) or each.get("lang") for each in variants)):
            yield from _units(element, variants[places[0]], variants[places[1]])
    choice.refuse_if_unmatched()


def seconds_of(date: str | None) -> float | None:
    """Read a `date` of ISO 8601 as seconds since 1970. What is no such date is None, and counts as no date."""
    try:
        moment = datetime.fromisoformat((date or "").strip())
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _elements(file: InputFile) -> Iterator[Element]:
    """Give the header and each unit, and then forget it. No entity is expanded, and no other file is fetched."""
    blocks, encoding = with_marks(file.blocks(BLOCK_BYTES))
    parser = etree.XMLPullParser(
        tag=("{*}header", "{*}tu"), encoding=encoding, resolve_entities=False, load_dtd=False, no_network=True
    )
    try:
        for block in blocks:
            parser.feed(block)
            for _, element in parser.read_events():
                if next(element.iter(etree.Entity), None) is not None:
                    raise file.error(element.sourceline, "the unit has an XML entity; write its text in its place")
                yield element
                while element.getprevious() is not None and element.getparent() is not None:
                    del element.getparent()[0]
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise file.error(error.lineno, f"this is not well-formed XML: {' '.join(error.msg.split())}") from error
    if local_name(root) != "tmx":
        raise file.error(root.sourceline, f"the root element is <{local_name(root)}>, not <tmx>")


def _units(unit: Element, source: Element, target: Element) -> Iterator[TranslationUnit]:
    """Give a unit with its native codes. If those are not tags, give it again with tags, as XLIFF would show it."""
    texts = [next(variant.iterchildren("{*}seg"), None) for variant in (source, target)]
    source_text, target_text = texts
    if source_text is None or target_text is None:
        return
    dates = [each.get(name) for name in ("changedate", "creationdate") for each in (target, unit)]
    date = seconds_of(next(filter(None, dates), None))
    properties = _properties(unit, source, target)
    status = properties.get("status") or properties.get("confirmationlevel")
    if status and status_kinds(status, is_strict=False) & UNTRUSTED:
        return
    context = properties.get("context") or properties.get("msgctxt") or ""
    native = TranslationUnit(
        _text(source_text),
        _text(target_text),
        date,
        id=properties.get("id") or properties.get("key") or unit.get("tuid"),
        context=None if _HASHES.fullmatch(context) else context,
    )
    if has_mark(native.source) or has_mark(native.target):
        return
    if _is_indented(native.source):
        # A template's message may really have those spaces, so both readings count.
        yield replace(native, source=native.source.strip(), target=native.target.strip(), is_respelling=True)
    elif _is_indented(native.target):
        native = replace(native, target=native.target.strip())
    yield native
    if len(source_text) and any(code and not is_tag(code) for code in map(_native_code, _codes(source_text))):
        numbers = [sorted(code.get("x", "") for code in _codes(text)) for text in (source_text, target_text)]
        name = _by_number if numbers[0] == numbers[1] else _by_code
        yield replace(native, source=_text(source_text, name), target=_text(target_text, name), is_respelling=True)


def _is_indented(text: str) -> bool:
    """Tell whether a `text` stands on lines of its own, as it does once an XML editor has laid the file out."""
    return text.startswith("\n") and text.rstrip(" \t").endswith("\n")


def _properties(*holders: Element) -> dict[str, str]:
    """Give the properties of some elements by their types, in lower case and without the `x-` of a tool's own."""
    properties = (each for holder in holders for each in holder.iterchildren("{*}prop"))
    return {each.get("type", "").lower().removeprefix("x-"): (each.text or "").strip() for each in properties}


def _codes(content: Element) -> list[Element]:
    return [each for each in content.iterdescendants() if local_name(each) in _CODES]


def _native_code(element: Element) -> str:
    code = "".join(element.itertext())
    wrapped = _MEMOQ_CODE.fullmatch(code)
    return unescape(wrapped[1]) if wrapped else code


def _by_code(element: Element) -> str:
    """Name a code by what it has in both languages: its native text, or else its number."""
    return _native_code(element) or element.get("x") or element.get("i") or ""


def _by_number(element: Element) -> str:
    """Name a code by the number that pairs it with its translation, which tells one %s from another."""
    return element.get("x") or _by_code(element)


def _text(content: Element, name: Callable[[Element], str] | None = None) -> str:
    """Give a text with its native codes. A code becomes a tag if it has none, or if a function is to `name` it."""
    pieces = [content.text or ""]
    for child in content:
        if local_name(child) in _CODES:
            tag = f'<{local_name(child)} id="{escape((name or _by_code)(child))}"/>'
            pieces.append(tag if name else _native_code(child) or tag)
        elif isinstance(child.tag, str):  # Comments have none.
            pieces.append(_text(child, name))
        pieces.append(child.tail or "")
    return "".join(pieces)
