"""Keeping an XLIFF unit whole when its target comes from another file: its sentence marks, notes and order."""

import re
from copy import deepcopy
from itertools import chain, count

from lxml import etree

from sysselect.formats.xliff.file import XliffSegment, sentences
from sysselect.formats.xliff.inline import compact, relink_data
from sysselect.formats.xliff.namespaces import TRADOS
from sysselect.formats.xml import XML_SPACE, Element, copy_attribute, local_name, tag_beside

# How XLIFF 2 refers to a note of the same unit.
_NOTE_REFERENCE = re.compile(r"#(?:(?:.*/)?u=[^/]+/)?n=([^/]+)")


def ensure_target(segment: Element) -> Element:
    """Give the target of a segment or an <ignorable>, which is added after the source if it is missing."""
    source = next(segment.iterchildren("{*}source"))
    target = next(segment.iterchildren("{*}target"), None)
    if target is None:
        before = next(segment.iterchildren("{*}seg-source"), source)
        target = source.makeelement(tag_beside(source, "target"))
        target.tail = before.tail
        before.addnext(target)
    if source.get(XML_SPACE) and not target.get(XML_SPACE):
        target.set(XML_SPACE, source.get(XML_SPACE))
    return target


def copy_target(target: Element, original: Element) -> None:
    """Give a target a copy of all that another file's target holds."""
    target.text = original.text
    target[:] = [deepcopy(child) for child in original]
    for code, model in zip(target.iterdescendants(etree.Element), original.iterdescendants(etree.Element), strict=True):
        relink_data(code, model)
    if original.get(XML_SPACE) == "preserve" and local_name(target.getparent()) == "trans-unit":
        target.set(XML_SPACE, "preserve")


def take_segmentation(segment: XliffSegment, origin: XliffSegment) -> None:
    """Give a unit of XLIFF 1.2 the segmented source that its new target's sentence marks refer to."""
    own = segment.segmented_source
    given = origin.segmented_source
    if given is None or not sentences(segment.target) or compact(own) == compact(given):
        return
    copy = deepcopy(given)
    if own is None:
        segment.source.addnext(copy)
    else:
        segment.element.replace(own, copy)


def wrap_only_sentence(segment: XliffSegment) -> None:
    """Put an unmarked target into the mark of its source's one sentence, since tools show only marked text."""
    marks = list(sentences(segment.segmented_source).values())
    target = segment.target
    if len(marks) == 1 and target is not None:
        mark = target.makeelement(marks[0].tag, marks[0].attrib)
        mark.text = target.text
        mark.extend(list(target))
        target.text = None
        target.append(mark)


def take_notes(segment: XliffSegment, origin: XliffSegment) -> None:
    """Add the notes that came with the new target, unless the unit has them, and point its comments at them."""
    if origin.is_bare_unit:
        return
    unit = segment.unit
    for comment in origin.unit.iterchildren(f"{TRADOS}cmt"):
        if comment.get("id") not in [each.get("id") for each in unit.iterchildren(comment.tag)]:
            unit.append(deepcopy(comment))
    new_ids = {}
    for note in notes_of(origin.unit):
        own = next((each for each in notes_of(unit) if each.text == note.text), None)
        if own is None:
            own = add_note(unit, note)
        if key := note.get("id"):
            used = {each.get("id") for each in notes_of(unit)}
            free = next(each for each in chain([key], (f"{key}-{n}" for n in count(2))) if each not in used)
            new_ids[key] = own.get("id", free)
            own.set("id", new_ids[key])
    for mark in segment.element.iterfind("{*}target//*[@ref]"):
        reference = _NOTE_REFERENCE.fullmatch(mark.get("ref"))
        if reference and reference[1] in new_ids:
            mark.set("ref", mark.get("ref").removesuffix(reference[1]) + new_ids[reference[1]])


def notes_of(unit: Element) -> list[Element]:
    """Give the notes of a <trans-unit> or a <unit>."""
    return unit.findall("{*}notes/{*}note" if local_name(unit) == "unit" else "{*}note")


def add_note(unit: Element, note: Element) -> Element:
    """Add a copy of a note without its id, and give it."""
    copy = deepcopy(note)
    copy.attrib.pop("id", None)
    if own := notes_of(unit):
        own[-1].addnext(copy)
    elif local_name(unit) == "unit":
        notes = unit.makeelement(tag_beside(unit, "notes"))
        notes.append(copy)
        next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable")).addprevious(notes)
    else:
        list(unit.iterchildren("{*}source", "{*}seg-source", "{*}target"))[-1].addnext(copy)
    return copy


def take_order(unit: Element, origin: Element) -> None:
    """Give a unit of XLIFF 2 the order that its targets have in `origin`, and what stands between them there."""
    own_parts = list(unit.iterchildren("{*}segment", "{*}ignorable"))
    given_parts = list(origin.iterchildren("{*}segment", "{*}ignorable"))
    # An order counts the <ignorable>s too, so it means nothing in a unit that has others.
    if [part.tag for part in own_parts] != [part.tag for part in given_parts]:
        return
    for own, given in zip(own_parts, given_parts, strict=True):
        original = given.find("{*}target")
        order = None if original is None else original.get("order")
        if original is not None and local_name(own) == "ignorable":
            copy_target(ensure_target(own), original)
        if order or own.find("{*}target") is not None:
            copy_attribute(ensure_target(own), "order", order)
