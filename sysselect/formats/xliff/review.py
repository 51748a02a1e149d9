"""XLIFF's ways to say where a target stands: unfinished, in need of a review, or reviewed."""

from collections.abc import Sequence

from sysselect.formats.names import OUTPUT_SYSTEM
from sysselect.formats.xliff.file import XliffSegment
from sysselect.formats.xliff.namespaces import MEMOQ, PHRASE
from sysselect.formats.xliff.status import claim_of, sentence_claims, trados_definitions
from sysselect.formats.xliff.targets import add_note, notes_of
from sysselect.formats.xml import Element, local_name, tag_beside

NEEDS_REVIEW_1 = "needs-review-translation"
# XLIFF 2 has no state between translated and reviewed, and leaves finer ones to each tool.
NEEDS_REVIEW_2 = f"{OUTPUT_SYSTEM}:needs-review"
REVIEWED_STATES = ("signed-off", "reviewed")
FILLED_IN_MEMOQ = ("NotStarted", "PreTranslated", "AssembledFromFragments", "MachineTranslated")

_UNFINISHED_STATES = ("new", "initial", "needs-", "x-needs-", "x-draft", "x-fuzzy")
_SUGGESTIONS = ("fuzzy-match", "mt-suggestion", "tm-suggestion")
_UNFINISHED_QUALIFIERS = (*_SUGGESTIONS, "rejected-")
_UNFINISHED_IN_TRADOS = ("Draft", "RejectedTranslation", "RejectedSignOff")
_UNFINISHED_IN_MEMOQ = (*FILLED_IN_MEMOQ, "PartiallyEdited", "Rejected")


def is_unfinished(segment: XliffSegment) -> bool:
    """Tell whether a segment has no text, or its file says that the text is a draft or needs a review."""
    if not segment.text.strip():
        return True
    element = segment.element
    holder = _state_holder(segment)
    is_marked = (
        holder.get("state", "").startswith(_UNFINISHED_STATES)
        or "needs-" in holder.get("subState", "")
        or holder.get("state-qualifier", "").startswith(_UNFINISHED_QUALIFIERS)
        # With a state beside it, this only says that a finished translation has had no review yet.
        or (element.get("approved") == "no" and not holder.get("state"))
        or element.get(MEMOQ + "status") in _UNFINISHED_IN_MEMOQ
        or PHRASE + "confirmed" in element.attrib
        or (not segment.is_bare and _has_trados_draft(segment))
    )
    return is_marked and not claim_of(segment)


def has_suggestion(segment: XliffSegment) -> bool:
    """Tell whether a `segment`'s state says that an engine or a memory suggested its text."""
    return _state_holder(segment).get("state-qualifier", "").startswith(_SUGGESTIONS)


def _has_trados_draft(segment: XliffSegment) -> bool:
    """Tell whether a sentence is a draft, or a copy of its source that has no status."""
    return any(
        each.get("conf") in _UNFINISHED_IN_TRADOS or (each.get("origin") == "source" and not each.get("conf"))
        for each in trados_definitions(segment.element).values()
    )


def own_notes(segment: XliffSegment) -> list[Element]:
    """Give the notes with which an earlier run asked for a review of a `segment`'s unit."""
    if segment.is_bare_unit:
        return []
    return [note for note in notes_of(segment.unit) if OUTPUT_SYSTEM in (note.get("from"), note.get("category"))]


def is_answered(segment: XliffSegment) -> bool:
    """Tell whether an earlier run asked for a review of a `segment`, and somebody has since marked it as finished."""
    if not (notes := own_notes(segment)):
        return False
    siblings = segment.unit.findall("{*}segment")
    start = f"Segment {siblings.index(segment.element) + 1}: " if len(siblings) > 1 else ""
    return any((note.text or "").startswith(start) for note in notes) and not is_unfinished(segment)


def withdraw_request(segment: XliffSegment) -> None:
    """Take away the state and the notes with which an earlier run asked for a review of this segment's unit."""
    own = own_notes(segment)
    if own and segment.target is not None and segment.target.get("state") == NEEDS_REVIEW_1:
        segment.target.set("state", "translated")
    if segment.element.get("subState") == NEEDS_REVIEW_2:
        del segment.element.attrib["subState"]
    for note in own:
        holder = note.getparent()
        holder.remove(note)
        if local_name(holder) == "notes" and not notes_of(segment.unit):
            segment.unit.remove(holder)


def ask_for_review(segment: XliffSegment, doubts: Sequence[str]) -> None:
    """Add a note with the doubts, and set a state that asks for a review unless a person has claimed the text."""
    element = segment.element
    note = element.makeelement(tag_beside(element, "note"))
    note.text = " ".join(doubts)
    if _is_version_2(segment):
        note.attrib.update({"category": OUTPUT_SYSTEM, "appliesTo": "target"})
        siblings = segment.unit.findall("{*}segment")
        if len(siblings) > 1:
            note.text = f"Segment {siblings.index(element) + 1}: {note.text}"
    else:
        note.attrib.update({"from": OUTPUT_SYSTEM, "annotates": "target"})
    add_note(segment.unit, note)
    if claim_of(segment) or not segment.text.strip():
        return
    if _is_version_2(segment):
        element.attrib.update({"state": "translated", "subState": NEEDS_REVIEW_2})
    else:
        _state_holder(segment).set("state", NEEDS_REVIEW_1)
    claims = sentence_claims(segment)
    for key, definition in trados_definitions(element).items():
        if not claims[key]:
            definition.set("conf", "Draft")


def mark_reviewed(segment: XliffSegment) -> None:
    """Say that a reviewer has decided on a segment's target, in the standard's way and in that of the file's tool."""
    element = segment.element
    holder = _state_holder(segment)
    if holder.get("state") != "final":
        holder.set("state", "reviewed" if _is_version_2(segment) else "signed-off")
        holder.attrib.pop("subState", None)
    if not _is_version_2(segment):
        element.set("approved", "yes")
    if MEMOQ + "status" in element.attrib:
        element.set(MEMOQ + "status", "Proofread")
    if element.get(PHRASE + "confirmed") == "0":
        # The value is the workflow step that the file was exported for.
        element.set(PHRASE + "confirmed", element.getroottree().getroot().get(PHRASE + "level", "1"))
    for definition in trados_definitions(element).values():
        if definition.get("conf") != "ApprovedSignOff":
            definition.set("conf", "ApprovedTranslation")


def may_be_a_decision(segment: XliffSegment) -> bool:
    """Tell whether a segment has the state that `mark_reviewed` gives."""
    return _state_holder(segment).get("state") in REVIEWED_STATES


def _is_version_2(segment: XliffSegment) -> bool:
    return segment.unit is not segment.element


def _state_holder(segment: XliffSegment) -> Element:
    """Give the element with the state, which is the <target> in XLIFF 1.2 if there is one."""
    return segment.element if _is_version_2(segment) or segment.target is None else segment.target
