"""Telling a person's unfinished text from one that a tool filled in, in the team's file or an earlier output."""

from collections.abc import Sequence

from sysselect.formats.xliff.file import XliffSegment, sentence_sources, sentences
from sysselect.formats.xliff.inline import compact
from sysselect.formats.xliff.namespaces import MEMOQ, PHRASE
from sysselect.formats.xliff.proposals import differs_from_proposals, offered_words
from sysselect.formats.xliff.review import FILLED_IN_MEMOQ, has_suggestion, is_unfinished, own_notes
from sysselect.formats.xliff.status import sentence_claims, trados_definitions

_TYPED_IN_TRADOS = "interactive"
_EDITED_IN_MEMOQ = "PartiallyEdited"
_NO_ORIGIN_IN_PHRASE = ("", "null")


def is_draft(version: XliffSegment, engines: Sequence[XliffSegment], is_ours: bool) -> bool:
    """Tell whether a whole `version` is a person's unfinished text, beside the versions of the `engines`.

    Its file `is_ours` if it is an earlier output.
    """
    if not version.text.strip() or not is_unfinished(version):
        return False
    if _has_trados_sentences(version):
        to_translate = {key for key, words in sentence_sources(version.segmented_source).items() if words}
        drafts = draft_sentences(version, engines)
        return bool(drafts) and to_translate <= drafts
    element = version.element
    if element.get(PHRASE + "level-edited") == "true" or element.get(MEMOQ + "status") == _EDITED_IN_MEMOQ:
        return compact(version.source) != version.text
    is_new = differs_from_proposals(version) and all(each.text != version.text for each in engines)
    # A person may correct a text and leave our request for its review, with all else that is said about it.
    return is_new and (bool(own_notes(version)) or not _is_filled_in(version, is_ours))


def draft_sentences(version: XliffSegment, engines: Sequence[XliffSegment]) -> set[str]:
    """Give the ids of the sentences that a person has worded in a `version` of a Trados unit that is still in work."""
    if not _has_trados_sentences(version) or not (is_unfinished(version) or any(sentence_claims(version).values())):
        return set()
    sources = sentence_sources(version.segmented_source)
    definitions = trados_definitions(version.element)
    machine_made = offered_words(version)
    for each in engines:
        machine_made += [compact(part).split() for part in sentences(each.target).values() or [each.target]]
    drafts = set()
    for key, mark in sentences(version.target).items():
        words = compact(mark).split()
        if words and words != sources.get(key) and key in definitions:
            origin = definitions[key].get("origin")
            may_be_typed = not origin or bool(own_notes(version))
            if origin == _TYPED_IN_TRADOS or (may_be_typed and words not in machine_made):
                drafts.add(key)
    return drafts


def _has_trados_sentences(version: XliffSegment) -> bool:
    return bool(sentences(version.target) and trados_definitions(version.element))


def _is_filled_in(version: XliffSegment, is_ours: bool) -> bool:
    """Tell whether the file names an engine or a memory as the origin of a `version`."""
    element = version.element
    origins = {each.get("origin") for each in trados_definitions(element).values()}
    return (
        element.get(MEMOQ + "status") in FILLED_IN_MEMOQ
        or element.get(PHRASE + "trans-origin", "") not in _NO_ORIGIN_IN_PHRASE
        or (bool(origins) and origins.isdisjoint([None, _TYPED_IN_TRADOS]))
        # An editor may leave the standard's mark on a text that it changes. In our output it came with an engine's.
        or (has_suggestion(version) and not is_ours)
    )
