"""Finding the targets that are somebody's work, though no state signs them off."""

from collections.abc import Collection, Mapping, Sequence

from lxml import etree

from sysselect.formats.earlier_outputs import TEAM, draft_holders, earlier_outputs
from sysselect.formats.names import OUTPUT_SYSTEM
from sysselect.formats.registry import ReadRequest
from sysselect.formats.stamps import BLANK, STAMP
from sysselect.formats.team_checks import check_team_file
from sysselect.formats.team_rows import TeamRow
from sysselect.formats.xliff.claims import Versions
from sysselect.formats.xliff.drafts import draft_sentences, is_draft
from sysselect.formats.xliff.file import XliffFile, XliffSegment
from sysselect.formats.xliff.inline import compact
from sysselect.formats.xliff.proposals import SENTENCE_MARK, differs_from_proposals, has_proposals
from sysselect.formats.xliff.review import is_answered, is_unfinished, own_notes
from sysselect.formats.xliff.status import claim_of, sentence_claims
from sysselect.formats.xml import Element


def earlier_files(files: Mapping[str, XliffFile], request: ReadRequest) -> set[str]:
    """Give the systems of a `request` whose `files` are earlier outputs."""
    return earlier_outputs({name: _mark(file) for name, file in files.items()}, request)


def put_stamp(root: Element) -> None:
    """Give a document a blank stamp in place of any other. It is a comment after the `root`, which no schema minds."""
    comment = _stamp_comment(root)
    if comment is None:
        comment = etree.Comment()
        root.addnext(comment)
    comment.text = f" {OUTPUT_SYSTEM}: {BLANK} "


def _stamp_comment(root: Element) -> Element | None:
    return next((each for each in root.itersiblings(etree.Comment) if STAMP.search(each.text or "")), None)


def _mark(file: XliffFile) -> str | None:
    """Give what shows that we wrote a file: its stamp or, if a tool has dropped that, our notes."""
    if (comment := _stamp_comment(file.root)) is not None:
        return str(comment.text)
    return "notes" if any(map(own_notes, file.segments.values())) else None


def files_with_drafts(files: Mapping[str, XliffFile], earlier: Collection[str]) -> list[str]:
    """Give the systems whose `files` may have a person's unfinished texts. Those of the `earlier` ones are ours."""
    return draft_holders({name: each.file for name, each in files.items()}, earlier)


def team_gaps(files: Mapping[str, XliffFile], request: ReadRequest) -> set[str]:
    """Give the keys of the segments that the team's file leaves to the others: blank ones, and perhaps copies.

    `request` is as `check_team_file` has it.
    """
    if TEAM not in files:
        return set()
    others = [each.segments for name, each in files.items() if name != TEAM]
    rows = {
        key: TeamRow(
            SENTENCE_MARK.sub("", own.text), compact(own.source), [each[key].text for each in others if key in each]
        )
        for key, own in files[TEAM].segments.items()
        if not (claim_of(own) or any(sentence_claims(own).values()))
    }
    finished = (row for key, row in rows.items() if not is_unfinished(files[TEAM].segments[key]))
    is_gap = check_team_file(finished, str(files[TEAM].file), request)
    return {key for key, row in rows.items() if is_gap(row) or (row.engines and not row.text.strip())}


def human_versions(own: Versions, earlier: Collection[str], holders: Sequence[str]) -> Versions:
    """Give those of the files' `own` versions of a segment that a person made, by the best evidence that any has.

    The files of the `earlier` systems are outputs of ours, and those of the `holders` may have drafts.
    """
    team = {name: each for name, each in own.items() if name == TEAM and not is_unfinished(each)}
    answered = {name: each for name, each in own.items() if is_answered(each)}
    edits = {name: each for name, each in own.items() if name in earlier and _is_edit(each, own, earlier)}
    engines = _engines(own, earlier)
    drafters = [name for name in holders if name in own and is_draft(own[name], engines, name in earlier)]
    draft = {name: own[name] for name in drafters[:1]}
    return team or answered or edits or draft or _beside_proposals(own, earlier)


def human_sentences(own: Versions, earlier: Collection[str], holders: Sequence[str]) -> dict[str, XliffSegment]:
    """Give the versions that have a person's unfinished sentence, by its id. The arguments are `human_versions`'s."""
    engines = _engines(own, earlier)
    versions = [own[name] for name in reversed(holders) if name in own]
    return {key: version for version in versions for key in draft_sentences(version, engines)}


def _engines(own: Versions, earlier: Collection[str]) -> list[XliffSegment]:
    return [each for name, each in own.items() if name != TEAM and name not in earlier]


def are_unvouched(versions: Versions, earlier: Collection[str]) -> bool:
    """Tell whether nothing but their place in the `earlier` systems' outputs shows some `versions` to be a person's."""
    return all(name in earlier and name != TEAM and not is_answered(each) for name, each in versions.items())


def standing_versions(own: Versions, earlier: Collection[str]) -> Versions:
    """Give those of the files' `own` versions of a segment that are finished, and are of the `earlier` systems.

    A reviewer may have preferred another engine's text, so the engines do not compete again.
    """
    return {name: each for name, each in own.items() if name in earlier and not is_unfinished(each)}


def _is_edit(version: XliffSegment, own: Versions, earlier: Collection[str]) -> bool:
    """Tell whether an earlier output's `version` is finished, and none of the other `own` versions has its text."""
    engines = [each.text for name, each in own.items() if name not in earlier]
    return not (is_unfinished(version) or version.text in engines or has_proposals(version))


def _beside_proposals(own: Versions, earlier: Collection[str]) -> Versions:
    """Give the project's version if it is none of its proposals. Where several files carry those, they are engines'."""
    carriers = {name: each for name, each in own.items() if has_proposals(each)}
    carriers = {name: each for name, each in carriers.items() if name in earlier} or carriers
    if len({each.text for each in carriers.values()}) > 1:
        return {}
    return {name: each for name, each in carriers.items() if differs_from_proposals(each)}
