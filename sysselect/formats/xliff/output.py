"""Writing XLIFF: the first file with every unit of the others, and the chosen texts as its targets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from sysselect.dataset import DRAFT, Choice, Dataset
from sysselect.features.exceptions import InputError
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.history import may_hold_work
from sysselect.formats.registry import Writer
from sysselect.formats.xliff.claims import best_closed_version
from sysselect.formats.xliff.comments import take_definitions
from sysselect.formats.xliff.destination import refuse_losing_claims, refuse_losing_edits
from sysselect.formats.xliff.file import XliffFile, XliffSegment, is_version_2, parse_xliff, sentence_sources, sentences
from sysselect.formats.xliff.gettext import approve_plurals
from sysselect.formats.xliff.grafting import graft_missing_units
from sysselect.formats.xliff.human_work import put_stamp
from sysselect.formats.xliff.inline import compact
from sysselect.formats.xliff.locked_text import unfold_locked_texts
from sysselect.formats.xliff.reading import XliffTemplate
from sysselect.formats.xliff.review import ask_for_review, is_unfinished, mark_reviewed, withdraw_request
from sysselect.formats.xliff.status import mark_translated, renumber_sentences, take_status
from sysselect.formats.xliff.targets import (
    copy_target,
    ensure_target,
    take_notes,
    take_order,
    take_segmentation,
    wrap_only_sentence,
)
from sysselect.formats.xml import Element, writable, write_xml


@dataclass(frozen=True)
class _Pick:
    """The text for one segment of the output."""

    key: str
    text: str
    system: str
    reviewed: bool = False
    """Whether it is a reviewer's decision, which comes after any claim in the files."""


def writer(path: str, dataset: Dataset) -> Writer:
    """Give the writer of the dataset's XLIFF files."""
    template = dataset.template
    if not isinstance(template, XliffTemplate):
        raise InputError(f"cannot write {path}: XLIFF output needs XLIFF input, whose targets it replaces")
    is_checked = may_hold_work(path, dataset)
    if is_checked:
        refuse_losing_claims(path, template)

    def write(file: BinaryIO, choices: Iterable[Choice]) -> None:
        output = _whole_document(template)
        picks_by_unit = defaultdict(list)
        doubts = {}
        decisions = {}
        for line, choice in enumerate(choices, 1):
            key = choice.segment.id or ""
            pick = _Pick(key, writable(choice.text, line), choice.system or "", choice.segment.reviewed)
            picks_by_unit[output.segments[key].unit].append(_respecting_claims(template, pick))
            if pick.reviewed:
                decisions[key] = [pick.text, *choice.segment.superseded]
            else:
                # A draft's own state says as much as that doubt.
                has_state = pick.system in template.contests[key].versions
                if notes := [writable(each, line) for each in choice.doubts if not (has_state and each == DRAFT)]:
                    doubts[key] = notes
        for unit, picks in picks_by_unit.items():
            _write_unit(template, output, unit, picks)
            _hand_off(template, output, picks, doubts)
        _keep_closed_texts(template, output)
        approve_plurals(output.root, template.files.values())
        if is_checked:
            refuse_losing_claims(path, template, decisions)
            refuse_losing_edits(path, template, output, decisions)
        take_definitions(output.root, [each.root for each in template.files.values()])
        _declare_target_language(output, dataset.target_language, path)
        _drop_undefined_phases(output)
        unfold_locked_texts(output.root)
        put_stamp(output.root)
        write_xml(file, output.root)

    return write


def _whole_document(template: XliffTemplate) -> XliffFile:
    """Parse the first file anew, and add what it lacks from the others, the fullest first."""
    first, *others = template.files.values()
    output = XliffFile.of(first.file, parse_xliff(first.file), template.several_parts)
    for donor in sorted(others, key=lambda each: (-len(each.segments), each.file.name)):
        if donor.segments.keys() - output.segments.keys():
            graft_missing_units(output, donor, template.several_parts)
            output = XliffFile.of(first.file, output.root, template.several_parts)
    return output


def _respecting_claims(template: XliffTemplate, pick: _Pick) -> _Pick:
    """Give the pick or, if the segment is protected, a claimed version: the picked system's, or else the first."""
    contest = template.contests[pick.key]
    is_from_team_table = pick.system == TEAM and TEAM not in contest.versions
    if not contest.protected or pick.reviewed or (contest.is_unclaimed and is_from_team_table):
        return pick
    system = pick.system if pick.system in contest.versions else next(iter(contest.versions))
    return _Pick(pick.key, contest.versions[system].text, system)


def _write_unit(template: XliffTemplate, output: XliffFile, unit: Element, picks: Sequence[_Pick]) -> None:
    """Write a unit's segments. What spans segments in XLIFF 2, their order and paired codes, is one engine's."""
    for pick in picks:
        segment = output.segments[pick.key]
        if TEAM in template.files and (teams := template.files[TEAM].segments.get(pick.key)):
            take_notes(segment, teams)
        own_numbering = sentence_sources(segment.segmented_source)
        if not own_numbering:
            _write_segment(template, segment, pick)
            continue
        # While it is written, the unit has the sentence ids that the candidates' tags have.
        for version in template.contests[pick.key].versions.values():
            renumber_sentences(segment, sentence_sources(version.segmented_source))
        _write_segment(template, segment, pick)
        renumber_sentences(segment, own_numbering)
    leader = _leader(template, picks) if is_version_2(output.root) else None
    if leader is None:
        return
    leading = template.files[leader].segments
    take_order(unit, leading[picks[0].key].unit)
    givers = [template.files[pick.system].segments[pick.key].unit for pick in picks if _origin(template, pick)]
    if len(set(givers)) > 1 and not _has_whole_codes(unit, givers):
        for pick in picks:
            own = _respecting_claims(template, _Pick(pick.key, leading[pick.key].text, leader))
            _write_segment(template, output.segments[pick.key], pick if pick.reviewed else own)


def _hand_off(
    template: XliffTemplate, output: XliffFile, picks: Sequence[_Pick], doubts: Mapping[str, Sequence[str]]
) -> None:
    """Mark a unit's segments as reviewed or as needing a review, in place of what an earlier run asked for."""
    for pick in picks:
        segment = output.segments[pick.key]
        # A text that is kept has had only some of the checks, so an open request for its review stands.
        is_open = template.contests[pick.key].is_unclaimed and is_unfinished(segment)
        if not is_open or pick.reviewed or pick.key in doubts:
            withdraw_request(segment)
    for pick in picks:
        segment = output.segments[pick.key]
        if pick.reviewed:
            mark_reviewed(segment)
            continue
        # A converter takes any text without its approval for fuzzy, also a mended one or a memory's.
        if any(each.is_approval_routine for each in template.contests[pick.key].versions.values()):
            segment.element.set("approved", "no" if pick.key in doubts or is_unfinished(segment) else "yes")
        if pick.key in doubts:
            ask_for_review(segment, doubts[pick.key])


def _origin(template: XliffTemplate, pick: _Pick) -> XliffSegment | None:
    """Give the picked system's version of the segment, if it has one."""
    contest = template.contests[pick.key]
    if pick.system in contest.versions:
        return contest.versions[pick.system]
    return template.files[pick.system].segments.get(pick.key) if pick.system in template.files else None


def _leader(template: XliffTemplate, picks: Sequence[_Pick]) -> str | None:
    """Give the system with most of a unit's protected segments or, after that, most of its segments."""
    given = [pick for pick in picks if pick.text and _origin(template, pick)]
    counts = Counter(pick.system for pick in given)
    protected = Counter(pick.system for pick in given if template.contests[pick.key].protected)
    return min(counts, key=lambda name: (-protected[name], -counts[name], name), default=None)


def _has_whole_codes(unit: Element, givers: Sequence[Element]) -> bool:
    """Tell whether no code is doubled or lost, as it can be when engines put it in different segments."""

    def codes(holder: Element) -> Counter[tuple[str, str]]:
        found = holder.iterfind("{*}*/{*}target//{*}*")
        return Counter((code.tag, key) for code in found if (key := code.get("id") or code.get("startRef")))

    written = codes(unit)
    expected = set.intersection(*(set(codes(giver)) for giver in givers))
    return expected <= written.keys() and max(written.values(), default=1) == 1


def _write_segment(template: XliffTemplate, segment: XliffSegment, pick: _Pick) -> None:
    """Write one target. A blank choice changes nothing, unless a person signed the blank off."""
    origin = _origin(template, pick)
    if origin and template.contests[pick.key].protected and origin.text == pick.text:
        _copy_claimed(segment, origin)
        return
    if not pick.text and not pick.reviewed:
        return
    target = ensure_target(segment.element)
    old_state = target.get("state")
    # A fused or mended text is no longer the one that its engine reported on, and that people annotated.
    unchanged = origin if origin and origin.text == pick.text else None
    text = compact(unchanged.target, with_annotations=True) if unchanged and pick.text else pick.text
    if "<" in text:
        template.codes(pick.key, pick.text, pick.system).fill(target, text)
    else:
        del target[:]
        target.text = pick.text or None
    if origin:
        take_segmentation(segment, origin)
        take_notes(segment, origin)
    if not sentences(target):
        wrap_only_sentence(segment)
    take_status(segment, unchanged)
    sources = (compact(segment.source), compact(segment.segmented_source))
    mark_translated(segment, old_state, is_copy=pick.text in sources)


def _copy_claimed(segment: XliffSegment, origin: XliffSegment) -> None:
    """Copy a claimed target with all that it holds, so that nothing is rebuilt from its text."""
    if origin.target is not None:
        copy_target(ensure_target(segment.element), origin.target)
    elif segment.target is not None:
        segment.element.remove(segment.target)
    take_segmentation(segment, origin)
    take_notes(segment, origin)
    take_status(segment, origin)


def _keep_closed_texts(template: XliffTemplate, output: XliffFile) -> None:
    """Bring over a person's text for a unit that every file closes, where the first file lacks it."""
    for key, segment in output.segments.items():
        if key not in template.contests:
            others = [each.segments[key] for each in template.files.values() if key in each.segments]
            same_source = [each for each in others if compact(each.source) == compact(segment.source)]
            best = best_closed_version([segment, *same_source])
            if best is not segment:
                _copy_claimed(segment, best)


def _declare_target_language(output: XliffFile, language: str | None, path: str) -> None:
    """Name the target language where the file does not. XLIFF 2 demands it once there is a target."""
    if not is_version_2(output.root):
        for part in output.parts.values():
            if language and not part.get("target-language"):
                part.set("target-language", language)
    elif not output.root.get("trgLang") and output.root.find(".//{*}segment/{*}target") is not None:
        if not language:
            raise InputError(f"cannot write {path}: XLIFF 2 needs the target language (-l)")
        output.root.set("trgLang", language)


def _drop_undefined_phases(output: XliffFile) -> None:
    """Remove references to workflow phases that only another file's header defines."""
    for part in output.parts.values():
        defined = {phase.get("phase-name") for phase in part.iter("{*}phase")}
        for element in part.iterfind(".//*[@phase-name]"):
            if element.get("phase-name") not in defined:
                del element.attrib["phase-name"]
