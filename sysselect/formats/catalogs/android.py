"""Android's string resources: strings, plurals and arrays."""

import re
from collections.abc import Sequence
from copy import deepcopy
from functools import partial

from sysselect.features.exceptions import InputError
from sysselect.features.placeholders.plurals import CATEGORIES
from sysselect.formats.catalogs.android_text import has_sound_tags, is_reference, needs_rewriting, set_text, text_of
from sysselect.formats.catalogs.model import ONLY, Catalog, Entry, Outcome, Shape
from sysselect.formats.catalogs.plurals import GENERAL
from sysselect.formats.catalogs.syntax import CatalogFormat
from sysselect.formats.catalogs.xml_files import XML_NOTES, checked, parse_children, render_children
from sysselect.formats.files import InputFile
from sysselect.formats.xml import Element, local_name, required

_SHAPES = {"string": Shape.PLAIN, "plurals": Shape.PLURAL, "string-array": Shape.LIST}
_LOCALE = "{http://schemas.android.com/tools}locale"
_QUOTATION = re.compile(r'"[^"]+"')


def _parse(file: InputFile) -> Catalog:
    catalog = parse_children(file, "resources", partial(_entry, file))
    catalog.language = catalog.detail.get(_LOCALE)
    return catalog


def _entry(file: InputFile, element: Element) -> Entry:
    kind = local_name(element)
    line = element.sourceline
    if kind not in _SHAPES:
        # Markers such as <skip/> have no name, and may come any number of times.
        name = element.get("name", f"line {line}")
        forms = {ONLY: " ".join("".join(element.itertext()).split())}
        return Entry((kind, element.get("type", ""), name), name, line, forms, translatable=False)
    name = required(file, element, "name")
    if product := element.get("product"):
        name += f"@{product}"
    if kind == "plurals":
        quantities = [item.get("quantity") for item in element.iterfind("item")]
        if len(set(quantities) & set(CATEGORIES)) < len(quantities):
            raise file.error(line, f"each <item> of {name} needs a quantity of its own among {', '.join(CATEGORIES)}")
    holders = _holders(element)
    # An item that refers to another resource has no text of its own.
    forms = {
        form: text_of(holder) for form, holder in holders.items() if kind != "string-array" or not is_reference(holder)
    }
    refers = kind != "string-array" and any(map(is_reference, holders.values()))
    is_locked = "false" in (element.get("translatable"), element.get("translate"))
    return Entry((kind, name), name, line, forms, _SHAPES[kind], not (refers or is_locked), is_locked=is_locked)


def _holders(element: Element) -> dict[str, Element]:
    """Give the element that holds each form's text."""
    if element.tag == "string":
        return {ONLY: element}
    items = element.findall("item")
    if element.tag == "plurals":
        return {item.get("quantity"): item for item in items}
    return {f"[{index}]": item for index, item in enumerate(items)}


def _element(outcome: Outcome) -> Element:
    element = deepcopy(outcome.model.detail)
    for name, value in outcome.place.detail.attrib.items():
        element.set(name, value)
    holders = _holders(element)
    originals = _holders(outcome.original.detail) if outcome.original else {}
    for form, holder in holders.items():
        if form not in outcome.texts and form in outcome.model.forms:
            _remove(holder)
    for form, text in outcome.texts.items():
        holder = holders[form] if form in holders else _add_item(element, form)
        original = originals.get(form, originals.get(GENERAL))
        if text != outcome.model.forms.get(form) or needs_rewriting(holder, original):
            examples = [each.detail for each in outcome.others]
            is_edit = outcome.is_reviewed and all(text != each.forms.get(form) for each in outcome.others)
            if is_edit and not has_sound_tags(checked(text, outcome), original, examples):
                raise InputError(f"the reviewer's text for {outcome.place.name!r} has a tag without its partner")
            set_text(holder, checked(text, outcome), original, examples)
    return element


def _remove(item: Element) -> None:
    if item.getnext() is None and item.getprevious() is not None:
        item.getprevious().tail = item.tail
    item.getparent().remove(item)


def _add_item(plurals: Element, quantity: str) -> Element:
    item = plurals.makeelement("item", quantity=quantity)
    item.tail = plurals.text
    plurals.insert(0, item)
    return item


def _render(base: Catalog, outcomes: Sequence[Outcome]) -> bytes:
    # A program stops at a plural that lacks the general form, whereas it finds a missing plural in the source.
    usable = [each for each in outcomes if each.is_untouched or not each.place.shape.counts or GENERAL in each.texts]
    return render_children(base, usable, _element)


def _align(engines: Sequence[Catalog], references: Sequence[Catalog], source: Catalog | None, _: str | None) -> None:
    """Take the quotes around a whole text as part of it where the source is a quotation."""
    for key, original in source.entries.items() if source else ():
        quotations = [form for form, text in original.forms.items() if _QUOTATION.fullmatch(text)]
        for entry in (each.entries[key] for each in engines if quotations and key in each.entries):
            for form, holder in _holders(entry.detail).items():
                if form in quotations and _QUOTATION.fullmatch(holder.text or "") and not len(holder):
                    entry.forms[form] = f'"{text_of(holder)}"'
                    set_text(holder, entry.forms[form], None, ())


def _set_language(catalog: Catalog, tag: str) -> None:
    catalog.detail.set(_LOCALE, tag)


FORMAT = CatalogFormat(_parse, _render, _align, _set_language, stamp_style=XML_NOTES)
