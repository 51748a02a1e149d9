"""Which files' versions of a segment may win. A text that a person has claimed keeps the engines' texts out."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

from sysselect.features.exceptions import InputError
from sysselect.formats.earlier_outputs import TEAM
from sysselect.formats.xliff.file import XliffSegment, is_empty, sentence_sources, sentences
from sysselect.formats.xliff.status import Claim, claim_of, sentence_claims, take_sentence
from sysselect.formats.xliff.targets import take_notes

Versions = Mapping[str, XliffSegment]
"""One segment as each system has it, in the order of the systems' names."""


@dataclass(frozen=True)
class Contest:
    """The versions of one segment that may win."""

    versions: Versions
    protected: bool
    """Whether a person claimed the segment or one of its sentences, so that the winner ships unchanged."""
    unsplit: Sequence[str] = ()
    """The systems whose text is left out because it has no place for a claimed sentence."""
    is_unclaimed: bool = False
    """Whether the versions seem to be a person's work but have no claim, so that their faults are still flagged."""

    @property
    def has_open_gap(self) -> bool:
        """Whether a sentence beside a claimed one is empty in every version, and nobody claimed it so."""
        return self.protected and all(map(_has_open_gap, self.versions.values()))


def contest_of(key: str, versions: Versions, drafts: Mapping[str, XliffSegment] | None = None) -> Contest:
    """Keep the versions of the segment `key` that have the strongest claim, with any claimed sentences put in.

    The team's wins a tie. `drafts` are the versions that have a person's unfinished sentence, by its id. Those
    sentences are put in too.
    """
    claims = {name: claim_of(version) for name, version in versions.items()}
    strongest = max(claims.values())
    claimed = _claimed_sentences(versions, above=strongest)
    is_unclaimed = bool(drafts) and not (strongest or claimed)
    if drafts and not strongest:
        claimed = {sentence: (Claim.DRAFT, version) for sentence, version in drafts.items()} | claimed
    rivals = {name: version for name, version in versions.items() if claims[name] == strongest}
    if strongest and TEAM in rivals and rivals[TEAM].text.strip():
        rivals = {TEAM: rivals[TEAM]}
    unsplit = []
    if claimed:
        completed = {name: _with_sentences(version, claimed) for name, version in rivals.items()}
        unsplit = [name for name, version in completed.items() if version is None and rivals[name].text.strip()]
        rivals = {name: version for name, version in completed.items() if version is not None}
        if not rivals:
            raise InputError(f"the files split unit {key} into different sentences, of which some are signed off")
    if strongest and not claimed:
        return Contest(rivals, protected=True)
    return Contest(_most_complete(rivals), protected=bool(claimed), unsplit=unsplit, is_unclaimed=is_unclaimed)


def best_closed_version(versions: Sequence[XliffSegment]) -> XliffSegment:
    """Give the version to keep of a segment that no file lets be translated: one with a text, signed off if any is.

    The first wins a tie.
    """
    return max(versions, key=lambda each: (bool(each.text.strip()), claim_of(replace(each, translatable=True))))


def _claimed_sentences(versions: Versions, above: Claim) -> dict[str, tuple[Claim, XliffSegment]]:
    """Give each sentence's strongest claim, if it is above that on the whole unit, and the first version with it."""
    claimed: dict[str, tuple[Claim, XliffSegment]] = {}
    for version in versions.values():
        for key, claim in sentence_claims(version).items():
            if claim > (claimed[key][0] if key in claimed else above):
                claimed[key] = claim, version
    return claimed


def _with_sentences(version: XliffSegment, claimed: Mapping[str, tuple[Claim, XliffSegment]]) -> XliffSegment | None:
    """Give a copy of the version that has the claimed sentences, or None if it has no place for one of them."""
    own_claims = sentence_claims(version)
    copy = replace(version, element=deepcopy(version.element))
    for key, (claim, origin) in claimed.items():
        if own_claims.get(key, Claim.NONE) == claim:
            continue
        if key not in sentences(copy.target) or _source_of(version, key) != _source_of(origin, key):
            return None
        take_sentence(copy, origin, key)
        take_notes(copy, origin)
    return copy


def _source_of(version: XliffSegment, key: str) -> list[str]:
    return sentence_sources(version.segmented_source).get(key, [])


def _has_open_gap(version: XliffSegment) -> bool:
    if claim_of(version):
        return False
    claims = sentence_claims(version)
    marks = sentences(version.target)
    unclaimed = [
        key for key, words in sentence_sources(version.segmented_source).items() if words and not claims.get(key)
    ]
    return any(key not in marks or is_empty(marks[key]) for key in unclaimed)


def _most_complete(versions: Versions) -> Versions:
    """Leave out versions that have more sentences empty than another. Blank ones stay only if all are blank."""
    gaps = {
        name: len([mark for mark in sentences(version.target).values() if is_empty(mark)])
        for name, version in versions.items()
        if version.text.strip()
    }
    fewest = min(gaps.values(), default=0)
    return {name: versions[name] for name, count in gaps.items() if count == fewest} or versions
