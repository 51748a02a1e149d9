"""XLIFF 1.2 and 2: a file for each engine, matched by the units' ids."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from sysselect.dataset import DRAFT, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.declared_languages import common_source_language, one_target_language
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.registry import ReadRequest
from sysselect.formats.tightest_limit import tightest
from sysselect.formats.xliff.claims import Contest, Versions, contest_of
from sysselect.formats.xliff.comments import separate_definitions
from sysselect.formats.xliff.file import (
    XliffFile,
    XliffSegment,
    has_several_parts,
    is_version_2,
    parse_xliff,
    sentence_sources,
    sentences,
)
from sysselect.formats.xliff.gettext import discount_routine_approvals
from sysselect.formats.xliff.human_work import (
    are_unvouched,
    earlier_files,
    files_with_drafts,
    human_sentences,
    human_versions,
    standing_versions,
    team_gaps,
)
from sysselect.formats.xliff.inline import Codes, compact
from sysselect.formats.xliff.limits import limits_in
from sysselect.formats.xliff.proposals import proposal_files
from sysselect.formats.xliff.review import is_unfinished
from sysselect.formats.xliff.status import claim_of, renumber_sentences, sentence_claims
from sysselect.formats.xml import Element, match_units


@dataclass(frozen=True)
class XliffTemplate:
    """Every system's file, and the versions of each segment that may win."""

    files: Mapping[str, XliffFile]
    """The user's first file, which the output is made from, comes first. An origin of proposals counts as a file."""
    several_parts: bool
    contests: Mapping[str, Contest]

    def plain(self, segment: Segment, text: str) -> str:
        """Give the text without its tags."""
        return self.codes(segment.id or "", text).plain(text) if "<" in text else text

    def codes(self, key: str, text: str, system: str | None = None) -> Codes:
        """Give the elements that the tags in a text stand for. The system that has this very text is asked first."""
        versions = {**_versions(self.files, key), **self.contests[key].versions}
        order = sorted(versions, key=lambda name: (versions[name].text != text, name != system, name))
        targets = [versions[name].target for name in order if versions[name].target is not None]
        return Codes(_source(versions), targets, as_given=self.contests[key].protected)


def read_xliff(request: ReadRequest) -> Dataset:
    """Match the engines' units by id. A unit or a target that an engine lacks is a blank candidate.

    The origins of the units' proposals are systems too, with a candidate only where they propose one.
    """
    files, several_parts = _open_files(request)
    target_language = one_target_language(tag for each in files.values() for tag in each.target_tags())
    source_language = common_source_language(tag for each in files.values() for tag in each.source_tags())
    proposed = proposal_files(files, target_language or request.target_language, request.known_systems)
    all_files = files | proposed
    units = _translatable(list(files.values()))
    # A project's file that only carries proposals is no system.
    engines = {name for name, file in files.items() if not proposed or _has_work(file, units)}

    earlier = earlier_files(files, request)
    discount_routine_approvals(files, earlier)
    holders = files_with_drafts(files, earlier)
    in_language = request.in_languages(source_language, target_language)
    gaps = team_gaps(all_files, in_language) if request.protect else set()
    contests = {}
    segments = []
    for key, matched in units.items():
        versions = _versions(all_files, key)
        _check_segmentation(key, versions)
        _number_alike(list(versions.values()))
        if key in gaps:
            versions = {name: version for name, version in versions.items() if name != TEAM}
        contests[key] = contest_of(key, versions)
        own = {name: version for name, version in versions.items() if name in files}
        is_draft = False
        if request.protect and not contests[key].protected and (human := human_versions(own, earlier, holders)):
            # A text that several files all have may as well be one on which the engines agree.
            is_unanimous = len(human) == len(files) > 1 and not request.text_systems
            contests[key] = Contest(human, protected=not is_unanimous, is_unclaimed=True)
            is_draft = all(map(is_unfinished, human.values()))
        elif request.protect and (drafts := human_sentences(own, earlier, holders)):
            contests[key] = contest_of(key, versions, drafts)
            is_draft = any(map(is_unfinished, contests[key].versions.values()))
        elif request.protect and not contests[key].protected and (standing := standing_versions(own, earlier)):
            contests[key] = Contest(standing, protected=bool(request.text_systems), is_unclaimed=True)
        if request.protect:
            _check_gaps(key, contests[key], request.text_systems)
        contest = contests[key] if request.protect else Contest(versions, protected=False)
        offered = {name for name in proposed if name in versions and versions[name].text}
        is_narrowed = contest.protected or contest.is_unclaimed
        rivals = engines if TEAM in versions else engines - {TEAM}
        names = tuple(contest.versions if is_narrowed else sorted(rivals | offered or proposed))
        segment = Segment(
            texts=[contest.versions[name].text if name in contest.versions else "" for name in names],
            systems=names,
            source=compact(_source(versions)),
            document=matched.document,
            id=key,
            protected=contest.protected,
            entry=matched.plural,
            has_gap=contest.has_open_gap,
            remembered=_is_finished(contest, files),
            finished=contest.is_unclaimed,
            may_be_engines=contest.is_unclaimed and are_unvouched(contest.versions, earlier),
            open_doubts=DRAFT if is_draft else "",
        )
        segments.append(segment)
    template = XliffTemplate(all_files, several_parts, contests)
    segments = _with_limits(segments, files.values(), template)
    systems = tuple(sorted(engines.union(proposed, *(segment.names for segment in segments))))
    return Dataset(segments.__iter__, systems, source_language, target_language, template=template)


def _open_files(request: ReadRequest) -> tuple[dict[str, XliffFile], bool]:
    """Give each system's file, and whether any has more than one <file>."""
    first = parse_xliff(request.file)
    roots = [first, *(parse_xliff(file, like=first) for _, file in request.files[1:])]
    several_parts = any(map(has_several_parts, roots))
    separate_definitions(roots)
    files = {}
    for (name, file), root in zip(request.files, roots, strict=True):
        if is_version_2(root) != is_version_2(first):
            raise InputError(f"{file} and {request.file} are different versions of XLIFF")
        files[name] = XliffFile.of(file, root, several_parts)
    return files, several_parts


def _has_work(file: XliffFile, keys: Collection[str]) -> bool:
    """Tell whether a file has a text, or a blank that is signed off, for any of the segments with these keys."""
    segments = (each for key, each in file.segments.items() if key in keys)
    return any(each.text.strip() or claim_of(each) or any(sentence_claims(each).values()) for each in segments)


def _is_finished(contest: Contest, own_files: Collection[str]) -> bool:
    """Tell whether the files' own texts for a segment, of which there must be one, are all finished."""
    own = [version for name, version in contest.versions.items() if name in own_files and version.text.strip()]
    return bool(own) and not any(map(is_unfinished, own))


def _with_limits(segments: Sequence[Segment], files: Collection[XliffFile], template: XliffTemplate) -> list[Segment]:
    by_key = {segment.id or "": segment for segment in segments}

    def plain_texts(key: str) -> list[str]:
        return [template.plain(by_key[key], text) for text in by_key[key].texts] if key in by_key else []

    limits = limits_in(files, plain_texts)
    return [
        replace(each, limit=tightest(limits[key], plain_texts(key))) if key in limits else each
        for key, each in by_key.items()
    ]


def _translatable(files: Sequence[XliffFile]) -> dict[str, XliffSegment]:
    """Give the segments that at least one file lets be translated."""
    keys = {key for each in files for key, segment in each.segments.items() if segment.translatable}
    return match_units([(each.file, {key: one for key, one in each.segments.items() if key in keys}) for each in files])


def _versions(files: Mapping[str, XliffFile], key: str) -> Versions:
    return {name: files[name].segments[key] for name in sorted(files) if key in files[name].segments}


def _check_segmentation(key: str, versions: Versions) -> None:
    """Refuse a unit of XLIFF 2 that has a segment in one file and lacks it in another."""
    if all(version.unit is version.element for version in versions.values()):
        return
    counts = {name: len(version.unit.findall("{*}segment")) for name, version in versions.items()}
    if len(set(counts.values())) > 1:
        fewest = min(counts, key=counts.__getitem__)
        raise InputError(f"unit {key} has fewer segments in {fewest} than in another file; segment the files alike")


def _number_alike(versions: Sequence[XliffSegment]) -> None:
    """Give the same ids to the sentences of all versions that are split alike, since each tool numbers its own."""
    first_numberings: dict[str, dict[str, list[str]]] = {}
    for version in versions:
        if sources := sentence_sources(version.segmented_source):
            renumber_sentences(version, first_numberings.setdefault(repr(list(sources.values())), sources))


def _check_gaps(key: str, contest: Contest, text_systems: Sequence[str]) -> None:
    """Refuse to leave a sentence empty that an engine has translated, somewhere in a text that cannot be split."""
    unsplit = [*contest.unsplit, *text_systems]
    if unsplit and contest.has_open_gap:
        raise InputError(
            f"unit {key} has an empty sentence beside one that is a person's, and the text of {unsplit[0]} is "
            "not split into the same sentences, so it cannot fill the gap; have an engine translate the segmented file"
        )


def _source(versions: Versions) -> Element:
    """Give the source, with sentence marks if the targets have them, so that their tags compare."""
    for version in versions.values():
        if version.segmented_source is not None and sentences(version.target) and version.text:
            return version.segmented_source
    return next(iter(versions.values())).source
