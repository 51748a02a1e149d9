"""What XLIFF and the tools that write it say about a target: who signed it off, and where it came from.

All of that describes one text, so it moves with that text and with no other.
"""

import re
from collections.abc import Mapping
from copy import deepcopy
from enum import IntEnum
from itertools import starmap

from lxml import etree

from sysselect.formats.xliff.file import XliffSegment, sentence_sources, sentences
from sysselect.formats.xliff.namespaces import MEMOQ, PHRASE, TRADOS
from sysselect.formats.xml import XML_NAMESPACE, Element, copy_attribute, local_name

_SIGN_OFFS = {
    "state": ("final", "signed-off", "reviewed"),
    "approved": ("yes",),
    MEMOQ + "status": ("Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread"),
}
# XLIFF lets a tool name states of its own, after `x-` or a prefix.
_OWN_SIGN_OFF = re.compile(r"(?i)(?:x-|\w+:)(?:approved|locked|final|reviewed|proofread|signed-?off|validated)")
_SIGNED_OFF_IN_TRADOS = ("ApprovedTranslation", "ApprovedSignOff")
_CONFIRMED_IN_MEMOQ = ("ManuallyConfirmed", "Confirmed")
_UNTRANSLATED_STATES = ("new", "needs-translation", "initial")
_ESCAPED_SPACE = "_x0020_"
_TRUE = ("true", "yes", "1", "locked")

# How the names start of those attributes of a unit that describe its target. The rest describe its source.
_OF_THE_TEXT = (
    *("approved", "phase-name", "state", "subState"),
    *(MEMOQ + name for name in ("status", "percent", "locked", "lastchang", "translatorcommit", "reviewer")),
    *(PHRASE + name for name in ("confirmed", "locked", "score", "gross-score", "trans-origin", "level-edited")),
    *(PHRASE + name for name in ("created-", "modified-")),
)
# A target's own attributes that describe its text; those in a tool's namespace do too.
_OF_THE_TARGET = ("state", "state-qualifier", "phase-name", "equiv-trans", "match-quality")
# Tools expect these on every unit, so a text that brings no value gets that of an unconfirmed draft.
_OF_A_DRAFT = {
    MEMOQ + "status": "PreTranslated",
    PHRASE + "confirmed": "0",
    PHRASE + "locked": "false",
    PHRASE + "score": "0.0",
    PHRASE + "gross-score": "0.0",
}


class Claim(IntEnum):
    """How strongly a person has claimed a text. It gives way only to a stronger claim."""

    NONE = 0
    DRAFT = 1
    """A person worded it and left it unfinished. No mark alone says so, since an engine's file may have the same."""
    CONFIRMED = 2
    """A translator confirmed it."""
    SIGNED_OFF = 3
    """It is approved, reviewed, final, locked or not to be translated."""


def claim_of(segment: XliffSegment) -> Claim:
    """Give the claim on a whole segment. In a Trados file, that is the weakest of its sentences' claims."""
    if segment.is_bare:
        return _unit_claim(segment)
    by_sentence = min(map(_trados_claim, trados_definitions(segment.element).values()), default=Claim.NONE)
    return max(_unit_claim(segment), by_sentence)


def sentence_claims(segment: XliffSegment) -> dict[str, Claim]:
    """Give the claim on each sentence that a Trados file describes, by the sentence's id."""
    if segment.is_bare:
        return {}
    least = _unit_claim(segment)
    return {key: max(least, _trados_claim(each)) for key, each in trados_definitions(segment.element).items()}


def take_sentence(into: XliffSegment, origin: XliffSegment, key: str) -> None:
    """Replace one sentence of a target, with its status, by the one that `origin` has."""
    old = sentences(into.target)[key]
    new = deepcopy(sentences(origin.target).get(key, old.makeelement(old.tag, old.attrib)))
    new.tail = old.tail
    old.getparent().replace(old, new)
    _take_definition(into.element, origin.element, key)


def renumber_sentences(segment: XliffSegment, sources: Mapping[str, list[str]]) -> None:
    """Give a unit's sentences the ids that they have in `sources`, if those are the very same sentences."""
    own = sentence_sources(segment.segmented_source)
    if list(own) == list(sources) or list(own.values()) != list(sources.values()):
        return
    new_ids = {old: new for old, new in zip(own, sources, strict=True) if old != new}
    for key, mark in [*sentences(segment.segmented_source).items(), *sentences(segment.target).items()]:
        if key in new_ids:
            mark.set("mid", new_ids[key])
    for key, definition in trados_definitions(segment.element).items():
        if key in new_ids:
            definition.set("id", new_ids[key].replace(_ESCAPED_SPACE, " "))


def take_status(into: XliffSegment, origin: XliffSegment | None) -> None:
    """Give a segment the status that its new text has in `origin`. A text that no file has gets that of a draft."""
    element = into.element
    given = {} if origin is None else origin.element.attrib
    for name in dict.fromkeys([*element.attrib, *given]):
        if name.startswith(_OF_THE_TEXT):
            copy_attribute(element, name, given.get(name, _OF_A_DRAFT.get(name)))
    target = into.target
    if target is not None:
        given = {} if origin is None or origin.target is None else origin.target.attrib
        for name in dict.fromkeys([*target.attrib, *given]):
            if name in _OF_THE_TARGET or (name.startswith("{") and not name.startswith(XML_NAMESPACE)):
                copy_attribute(target, name, given.get(name))
    if origin is not None and into.translatable and not origin.translatable:
        into.unit.set("translate", "no")
    if not into.is_bare or (origin is not None and not origin.is_bare):
        _take_definitions(into, origin)


def _take_definitions(into: XliffSegment, origin: XliffSegment | None) -> None:
    """Give each sentence of a Trados unit the status that it has in `origin`, or else that of a draft."""
    element = into.element
    defined = {} if origin is None else trados_definitions(origin.element)
    marks = sentences(into.segmented_source) | sentences(into.target)
    for key, definition in trados_definitions(element).items():
        if marks and key not in marks and key not in defined:
            definition.getparent().remove(definition)
        elif key not in defined:
            draft = {"id": definition.get("id", ""), "conf": "Draft", "origin": "mt"}
            definition.attrib.clear()
            definition.attrib.update(draft)
            del definition[:]
    if origin is not None:
        for key in defined:
            _take_definition(element, origin.element, key)


def clear_status(segment: XliffSegment) -> None:
    """Give a copy of a segment the status of a draft, with no lock of any tool."""
    take_status(segment, None)
    for name in segment.element.keys():  # noqa: SIM118 (An element is no dict.)
        if _is_lock(name) and name not in _OF_A_DRAFT:
            del segment.element.attrib[name]


def mark_translated(segment: XliffSegment, old_state: str | None, is_copy: bool) -> None:
    """Take a segment that now has a target out of a state that says it has none.

    `old_state` is that of the target that was replaced. A copy of the source that is marked untranslated stays so.
    """
    in_version_2 = local_name(segment.element) == "segment"
    holder = segment.element if in_version_2 else segment.target
    assert holder is not None
    if segment.element.get(MEMOQ + "status") == "NotStarted" and not is_copy:
        segment.element.set(MEMOQ + "status", _OF_A_DRAFT[MEMOQ + "status"])
    state = holder.get("state")
    if state in _UNTRANSLATED_STATES and is_copy:
        return
    if state in _UNTRANSLATED_STATES or (state is None and (in_version_2 or old_state)):
        holder.set("state", "translated")
        holder.attrib.pop("subState", None)


def _is_lock(attribute: str) -> bool:
    # Each tool has `locked` in a namespace of its own.
    return attribute.rpartition("}")[2] == "locked"


def _unit_claim(segment: XliffSegment) -> Claim:
    element = segment.element
    target = segment.target
    attributes = element.items() if target is None else element.items() + target.items()
    # In a gettext catalog, that says no more than that a translator has finished the entry.
    is_finished_entry = element.get("approved") == "yes" and segment.is_from_gettext
    if is_finished_entry:
        attributes = [(name, value) for name, value in attributes if name != "approved"]
    if not segment.translatable or any(starmap(_signs_off, attributes)):
        return Claim.SIGNED_OFF
    if is_finished_entry and not segment.is_approval_routine:
        return Claim.CONFIRMED
    # Phrase writes the number of the workflow step in which the segment was confirmed.
    confirmed_in_phrase = element.get(PHRASE + "confirmed", "0") not in ("0", "false", "")
    if confirmed_in_phrase or element.get(MEMOQ + "status") in _CONFIRMED_IN_MEMOQ:
        return Claim.CONFIRMED
    return Claim.NONE


def _signs_off(attribute: str, value: str) -> bool:
    if attribute in ("state", "subState") and _OWN_SIGN_OFF.fullmatch(value):
        return True
    return value in _SIGN_OFFS.get(attribute, ()) or (_is_lock(attribute) and value.lower() in _TRUE)


def _trados_claim(definition: Element) -> Claim:
    if definition.get("conf") in _SIGNED_OFF_IN_TRADOS or definition.get("locked", "").lower() in _TRUE:
        return Claim.SIGNED_OFF
    # Pre-translation may confirm an engine's text too.
    by_engine = definition.get("origin") in ("mt", "nmt", "amt", "automatic-translation")
    return Claim.CONFIRMED if definition.get("conf") == "Translated" and not by_engine else Claim.NONE


def trados_definitions(unit: Element) -> dict[str, Element]:
    """Give the status of each sentence in a Trados unit, by the id of its mark, which escapes a space."""
    found = (each for holder in unit.iterchildren(f"{TRADOS}seg-defs") for each in holder.iterchildren(f"{TRADOS}seg"))
    return {each.get("id", "").replace(" ", _ESCAPED_SPACE): each for each in found}


def _take_definition(into: Element, origin: Element, key: str) -> None:
    new = deepcopy(trados_definitions(origin)[key])
    old = trados_definitions(into).get(key)
    if old is not None:
        new.tail = old.tail
        old.getparent().replace(old, new)
        return
    definitions = into.find(f"{TRADOS}seg-defs")
    if definitions is None:
        definitions = etree.SubElement(into, f"{TRADOS}seg-defs")
    definitions.append(new)
