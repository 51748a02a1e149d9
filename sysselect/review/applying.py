"""Putting a reviewer's decisions in the place of the choices. It happens after choosing, so it sways no other line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from sysselect.dataset import Dataset, Segment
from sysselect.formats.registry import TEXT, formats_named_by
from sysselect.progress import log
from sysselect.review.belonging import language_of
from sysselect.review.decisions import Decision, Decisions
from sysselect.review.matching import Decided, WasFused, is_candidate, match_decisions, shown
from sysselect.review.slips import Slip, slips_in
from sysselect.selection.choices import Selection
from sysselect.selection.run import Run

REVIEWER = "(reviewer)"
"""What stands for the system of a text that no engine gave."""


@dataclass(frozen=True)
class Review:
    """Decisions that have been checked against an input."""

    by_line: Mapping[int, Decision]
    slips: Mapping[int, Sequence[Slip]]
    """What the decided texts break, by the lines of those that break anything."""

    @classmethod
    def of(cls, decisions: Decisions, dataset: Dataset, run: Run, output: str | None) -> "Review":
        """Check the `decisions` against the `dataset` of a `run`, and refuse any that the `output` could not hold.

        With no output, the choices are taken to go back to the format that they came in.
        """
        paths = [output] if output else [str(path) for path in dataset.paths[:1]]
        as_lines = any(formats_named_by(path) in ([], [TEXT]) for path in paths)
        by_line = {}
        slips = {}
        for decided in match_decisions(decisions, dataset, language_of(run.sampled), _fusing_of(run, decisions)):
            if cause := _obstacle(decided, dataset, as_lines):
                raise decisions.file.error(decided.number, cause)
            by_line[decided.decision.line] = decided.decision
            if found := slips_in(decided.decision, decided.segment, run.sampled.settings):
                slips[decided.decision.line] = found
        return cls(by_line, slips)

    @property
    def broken_lines(self) -> list[int]:
        """The lines whose decided text would break a build."""
        return [line for line, slips in self.slips.items() if any(slip.breaks_build for slip in slips)]

    def warn_of_slips(self) -> None:
        """Tell the user which decided texts break what."""
        for slip in Slip:
            if lines := [line for line, slips in self.slips.items() if slip in slips]:
                log.warning(f"the reviewer's text {slip.value} in {named_segments(lines)}; it ships as it is")

    def revise(self, selection: Selection) -> Selection:
        """Give the `selection` as it is or, if its segment was decided, one whose only text is the reviewer's."""
        decision = self.by_line.get(selection.line)
        if decision is None:
            return selection
        system = _system_of(decision, selection)
        segment = replace(
            selection.segment,
            texts=(decision.text,),
            systems=(system,),
            scores={},
            protected=True,
            has_gap=False,
            reviewed=True,
            superseded=decision.superseded,
        )
        return Selection(
            segment=segment,
            text=decision.text,
            system=system,
            line=selection.line,
            position=0,
            confidence=1.0,
            candidate_scores=(0.0,),
            candidate_faults=(0,),
            candidate_eligible=(True,),
            replaced=selection,
        )


def named_segments(lines: Sequence[int]) -> str:
    """Name all the segments with the numbers in `lines`, since each needs a look."""
    return f"{'segment' if len(lines) == 1 else 'segments'} {', '.join(map(str, lines))}"


def _fusing_of(run: Run, decisions: Decisions) -> WasFused:
    """Find the fused texts on demand, since only a whole pass of choosing can tell them."""

    @cache
    def by_line() -> dict[int, str]:
        return {each.line: each.text for each in run if each.spans and each.line in decisions.by_line}

    def was_fused(decision: Decision, _: Segment) -> bool:
        return bool(run.strategy.fuse) and decision.was == by_line().get(decision.line)

    return was_fused


def _obstacle(decided: Decided, dataset: Dataset, as_lines: bool) -> str | None:
    """Say why a decision cannot ship, in an output that has a line for each segment or not."""
    decision = decided.decision
    segment = decided.segment
    # The text may have been signed off after the review, and must not be lost to an older decision.
    if segment.protected and not any(is_candidate(text, segment) for text in (decision.text, *decision.superseded)):
        return (
            f"segment {decision.line} has the signed-off or locked text {shown(segment.texts[0])}, and the decision "
            'does not say that it replaces that; delete the decision, or give that text as "was"'
        )
    has_own_breaks = any("\n" in text for text in (*segment.texts, segment.source or ""))
    if as_lines and "\n" in decision.text and not has_own_breaks:
        return f"the text for segment {decision.line} has a line break, which a line of plain text cannot hold"
    if cause := _unwritable_markup(decided, dataset):
        return f"the text for segment {decision.line} {cause}"
    return None


def _unwritable_markup(decided: Decided, dataset: Dataset) -> str | None:
    """Check the tags of an edit where they stand for elements of the file. A candidate's can be written as they are."""
    if dataset.template is None or decided.decision.text in decided.segment.texts:
        return None
    from sysselect.formats.xliff.edits import unwritable_markup
    from sysselect.formats.xliff.reading import XliffTemplate

    if not isinstance(dataset.template, XliffTemplate):
        return None
    return unwritable_markup(dataset.template, decided.segment, decided.decision.text)


def _system_of(decision: Decision, selection: Selection) -> str:
    """Name a system that has the decided text: the picked one if it still does, else the chosen one, else the first."""
    names = selection.segment.names
    owners = {name for name, text in zip(names, selection.segment.texts, strict=True) if text == decision.text}
    owners |= {names[position] for position, mended in selection.mended.items() if mended.text == decision.text}
    if decision.text == selection.text:
        owners.add(names[selection.position])
    for name in (decision.system, names[selection.position]):
        if name in owners:
            return name
    return min(owners, default=REVIEWER)
