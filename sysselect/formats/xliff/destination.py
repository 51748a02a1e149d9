"""An XLIFF file that the output would replace may hold a person's work that no input has."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence

from sysselect.features.exceptions import InputError
from sysselect.formats.files import InputFile
from sysselect.formats.history import History, lost_work
from sysselect.formats.names import some_of
from sysselect.formats.xliff.file import XliffFile, XliffSegment, has_several_parts, parse_xliff, sentences
from sysselect.formats.xliff.inline import compact
from sysselect.formats.xliff.proposals import SENTENCE_MARK
from sysselect.formats.xliff.reading import XliffTemplate
from sysselect.formats.xliff.review import is_unfinished, may_be_a_decision, own_notes
from sysselect.formats.xliff.status import claim_of, sentence_claims
from sysselect.formats.xliff.targets import notes_of


def refuse_losing_claims(
    path: str, template: XliffTemplate, decisions: Mapping[str, Sequence[str]] | None = None
) -> None:
    """Refuse to replace the XLIFF file at `path` if it has a claimed text that the output would not have.

    `decisions` are a reviewer's texts, with those that they supersede, by their segments' keys. Until they are known,
    a text that may be one passes.
    """
    lost = [
        key
        for key, segment in _present(path, template).segments.items()
        if not _is_kept(segment, _successors(template, key)) and not _is_decided(key, segment, decisions)
    ]
    if lost:
        remedy = "to keep that text, name this file first among the inputs and write to another"
        if decisions and not decisions.keys().isdisjoint(lost):
            remedy = 'to replace that text, give it as "was" in its decision; to keep this file, write to another'
        finding = f"it has signed-off or confirmed text that would be lost (unit {some_of(lost)})"
        raise InputError(f"cannot write {path}: {finding}; {remedy}")


def refuse_losing_edits(path: str, template: XliffTemplate, output: XliffFile, decided: Collection[str]) -> None:
    """Refuse to replace the XLIFF file at `path` if it has a text or a note that the `output` of the `template` lacks.

    Even an engine's text may be a person's pick, unless it is marked as unfinished. The segments whose keys a reviewer
    has `decided` may lose their texts, and so may those of an untouched output that have a person's newer one.
    """
    if History.of(path) is History.UNTOUCHED:
        decided = {*decided, *(key for key, contest in template.contests.items() if contest.protected)}
    lost = []
    for key, segment in _present(path, template).segments.items():
        known = ["", compact(segment.source)]
        if key in output.segments:
            known.append(output.segments[key].text)
        given = [each.segments[key] for each in template.files.values() if key in each.segments]
        if is_unfinished(segment):
            known += [each.text for each in given]
        if _remarks(segment).difference(*map(_remarks, given)):
            raise lost_work(path, f"a note on unit {key}")
        if key not in decided and _unmarked(segment.text) not in map(_unmarked, known):
            lost.append(key)
    if lost:
        raise lost_work(path, f"the text of unit {some_of(lost)}")


def _remarks(segment: XliffSegment) -> set[str | None]:
    """Give the texts of the notes on a segment's unit that are not our own."""
    return {note.text for note in notes_of(segment.unit) if note not in own_notes(segment)}


def _present(path: str, template: XliffTemplate) -> XliffFile:
    file = InputFile(path)
    try:
        root = parse_xliff(file)
    except InputError as error:
        raise InputError(f"cannot write {path} over a file that cannot be checked: {error}") from error
    return XliffFile.of(file, root, template.several_parts or has_several_parts(root))


def _unmarked(text: str) -> str:
    """Give a text without sentence marks, which it may only get when it is written, and with composed accents."""
    return unicodedata.normalize("NFC", SENTENCE_MARK.sub("", text))


def _successors(template: XliffTemplate, key: str) -> list[XliffSegment]:
    """Give the versions of a segment that the output may have."""
    if key in template.contests:
        return list(template.contests[key].versions.values())
    return [each.segments[key] for each in template.files.values() if key in each.segments]


def _is_kept(segment: XliffSegment, successors: Sequence[XliffSegment]) -> bool:
    return _claimed_texts(segment) <= {text for each in successors for text in _claimed_texts(each)}


def _is_decided(key: str, segment: XliffSegment, decisions: Mapping[str, Sequence[str]] | None) -> bool:
    if decisions is None:
        return may_be_a_decision(segment)
    return _unmarked(segment.text) in map(_unmarked, decisions.get(key, ()))


def _claimed_texts(segment: XliffSegment) -> set[str]:
    """Give the texts that a person has claimed. Sentences come without their marks, whose ids may differ."""
    marks = sentences(segment.target)
    whole = claim_of(segment)
    claims = sentence_claims(segment)
    texts = [compact(mark) for key, mark in marks.items() if whole or claims.get(key)]
    if whole and not marks:
        texts = [segment.text]
    return {text for text in texts if text.strip()}
