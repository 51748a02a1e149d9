"""TMX, read a unit at a time, so that a memory of any size takes little room."""

from collections.abc import Iterator
from datetime import UTC, datetime
from html import escape

from lxml import etree

from sysselect.features.memory.units import TranslationUnit, matching_form
from sysselect.features.text.tags import standard_tag
from sysselect.formats.files import InputFile
from sysselect.formats.language_choice import LanguageChoice
from sysselect.formats.options import Languages
from sysselect.formats.text import BLOCK_BYTES
from sysselect.formats.xml import XML_LANG, Element, local_name

# These elements hold the native code of the document that was translated. Any other only marks some of the text.
_CODES = ("bpt", "ept", "ph", "it", "ut")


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
    parser = etree.XMLPullParser(tag=("{*}header", "{*}tu"), resolve_entities=False, load_dtd=False, no_network=True)
    try:
        for block in file.blocks(BLOCK_BYTES):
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
    native = TranslationUnit(_text(source_text), _text(target_text), date, unit.get("tuid"))
    yield native
    if len(source_text):
        tagged = _text(source_text, as_tags=True)
        if matching_form(tagged) != matching_form(native.source):
            yield TranslationUnit(tagged, _text(target_text, as_tags=True), date, native.id, is_respelling=True)


def _text(content: Element, as_tags: bool = False) -> str:
    """Give a text with the native code of its inline elements. One that has none becomes a tag, or all `as_tags`."""
    pieces = [content.text or ""]
    for child in content:
        if local_name(child) in _CODES:
            code = "".join(child.itertext())
            pieces.append(code if code and not as_tags else _tag(child, code))
        elif isinstance(child.tag, str):  # Comments have none.
            pieces.append(_text(child, as_tags))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _tag(element: Element, code: str) -> str:
    """Name a code by what it has in both languages: its native text, or else its number."""
    identity = code or element.get("x") or element.get("i") or ""
    return f'<{local_name(element)} id="{escape(identity)}"/>'
