"""TermBase eXchange, in the spellings of 2008 (<martif>) and of 2019 (<tbx>)."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from lxml import etree

from sysselect.features.settings import Term
from sysselect.features.text.tags import standard_tag
from sysselect.formats.delimited import column_key
from sysselect.formats.files import InputFile
from sysselect.formats.options import Languages
from sysselect.formats.term_languages import choose_languages
from sysselect.formats.term_status import UNMARKED, MarkedTerm, Marks, terms_of, with_field
from sysselect.formats.xml import XML_LANG, Element, local_name, parse

_CONCEPTS = ("{*}termEntry", "{*}conceptEntry")
_LANGUAGES = ("{*}langSet", "{*}langSec")
_TERMS = ("{*}tig", "{*}ntig", "{*}termSec")
_NOT_FIELDS = ("langSet", "langSec", "tig", "ntig", "termSec", "term")
_GROUPS = ("termGrp", "termNoteGrp", "descripGrp", "adminGrp")

# A termbase repeats its few languages and fields for every concept.
_standard_tag = lru_cache(standard_tag)
_field_key = lru_cache(column_key)


def read_tbx(file: InputFile, root_name: str, wanted: Languages) -> tuple[list[Term], Languages]:
    """Give the terms of a file in the `wanted` languages, and the file's tags for those."""
    root = parse(file, root_name)
    concepts = [(concept, _by_language(concept)) for concept in root.iter(*_CONCEPTS)]
    if not concepts:
        return [], wanted
    # The root's language is the one that the termbase was written from.
    own = standard_tag(root.get(XML_LANG))
    tags = sorted(dict.fromkeys(tag for _, sections in concepts for tag in sections), key=lambda tag: tag != own)
    source, target = choose_languages(tags, (wanted[0] or _usual_source(tags, own, wanted), wanted[1]), str(file))
    terms: list[Term] = []
    for concept, sections in concepts:
        marks = _marked(file, concept, UNMARKED)
        sides = (_terms(file, sections.get(tag or "", []), marks) for tag in (source, target))
        terms += terms_of(*sides)
    return terms, (source, target)


def _usual_source(tags: list[str], own: str | None, wanted: Languages) -> str | None:
    """Take the termbase's own language for the source where only the target is named, and is another."""
    return own if own in tags and wanted[1] and not wanted[1].startswith(own[:2]) else None


def _by_language(concept: Element) -> Mapping[str, list[Element]]:
    sections = defaultdict(list)
    for section in concept.iterchildren(*_LANGUAGES):
        if tag := _standard_tag(section.get(XML_LANG) or section.get("lang")):
            sections[tag].append(section)
    return sections


def _terms(file: InputFile, sections: list[Element], of_concept: Marks) -> list[MarkedTerm]:
    terms = []
    for section in sections:
        of_language = _marked(file, section, of_concept)
        for holder in section.iterchildren(*_TERMS):
            term = next(holder.iter("{*}term"), None)
            if term is not None and (text := _text(term)):
                terms.append((text, _marked(file, holder, of_language)))
    return terms


def _marked(file: InputFile, holder: Element, marks: Marks) -> Marks:
    """Add what an element's own fields say. A field is named by its `type` or, in the style DCT, by its tag."""
    if flags := holder.get("weblate-flags"):
        marks = with_field(marks, "flags", flags)
    for child in holder.iterchildren(etree.Element):
        name = local_name(child)
        if name in _GROUPS:
            marks = _marked(file, child, marks)
        elif name not in _NOT_FIELDS:
            field = _field_key(child.get("type", name))
            value = _text(child)
            # Weblate has written a note of just "no" for a term that needs no translation.
            if field == "translationnote" and value.casefold() == "no":
                field = "translatable"
            try:
                marks = with_field(marks, field, value)
            except ValueError as error:
                raise file.error(child.sourceline, str(error)) from error
    return marks


def _text(element: Element) -> str:
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return " ".join(text.split())
