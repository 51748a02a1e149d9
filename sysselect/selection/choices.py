"""What was chosen for a segment, and why."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sysselect.dataset import Choice, Segment
from sysselect.features.guards import Fault, fault_names
from sysselect.features.guards.rules import Breach, Breaches, Rule, rule_names
from sysselect.features.mending import Mended
from sysselect.fusion.parts import Span
from sysselect.selection.doubts import CROSSED, ISOLATED, JUDGED_POOR, UNSETTLED_FACT, describe_flags
from sysselect.selection.reasons import Reasons
from sysselect.selection.risk import RiskSignals, risk_of

EXPLAINED_DECIMALS = 4
# These break a program, whoever wrote the text.
HARD_FAULTS = Fault.MARKUP | Fault.BLANK
# These count too against a finished text that may be an engine's.
ENGINES_FAULTS = HARD_FAULTS | Fault.NUMBER | Fault.COPY


@dataclass(frozen=True, slots=True)
class Selection(Choice):
    """The choice for a segment, with what is known of all its candidates, in the order of `segment.texts`."""

    line: int
    """The number of the segment, from 1."""
    position: int
    """The place of the chosen candidate in `segment.texts`."""
    confidence: float
    """From 0 to 1: the choice's mean chrF against the other sound candidates; less if disputed, 0 if broken."""
    candidate_scores: Sequence[float]
    candidate_faults: Sequence[int]
    candidate_eligible: Sequence[bool] = ()
    """Whether each may win. One that has no fault may not if it has more lapses or breaches than another."""
    candidate_suspicions: Sequence[int] = ()
    """The kinds of each engine's lapses, in the same form as its faults."""
    candidate_breaches: Breaches = field(default_factory=dict)
    """The glossary's terms and the length limit that candidates break, by their places in `segment.texts`."""
    disputed: bool = False
    """Whether the sound candidates differ from each other, or from the source, on a number or a negation."""
    mended: Mapping[int, Mended] = field(default_factory=dict)
    """The candidates that were mended before they competed, by their places in `segment.texts`."""
    spans: Sequence[Span] = ()
    """Where each part of a fused text comes from."""
    reasons: Reasons | None = field(default=None, compare=False)
    """What speaks for each candidate. It is only computed for a report."""
    judge_scores: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Each judge's own scores, under a name that is safe to show. A candidate that it has not scored has NaN."""
    judge_leads: Sequence[float] = ()
    """The judges' estimate of each candidate's lead over a usual one, in standard deviations. Empty without a judge.

    It is the mean of the candidate's system, corrected by its own scores if it has any, so it is never NaN.
    """
    signals: RiskSignals = field(default_factory=RiskSignals)
    """What its risk is estimated from."""
    replaced: "Selection | None" = None
    """Where this is a reviewer's decision, the selection that it took the place of, with all its candidates."""

    @property
    def scores(self) -> dict[str, float]:
        """The score of each candidate, by the name of its system."""
        return dict(zip(self.segment.names, self.candidate_scores, strict=True))

    @property
    def risk(self) -> float:
        """From 0 to 1: how much the choice needs a review. It is over 1/3 if in doubt, and over 2/3 if flagged."""
        is_flagged = bool(self.flags)
        if (self.segment.protected or has_blank_source(self.segment)) and not is_flagged:
            return 0.0
        return risk_of(self.signals.expected_errors(), is_flagged, bool(self.doubts))

    @property
    def repairs(self) -> tuple[str, ...]:
        """What was mended in the choice."""
        return self.mended[self.position].repairs if self.position in self.mended else ()

    @property
    def breaches(self) -> Sequence[Breach]:
        """The glossary's terms and the length limit that the choice breaks, unless a person has settled it."""
        if _is_settled(self.segment):
            return ()
        breaches = self.candidate_breaches.get(self.position, ())
        if self.segment.protected:
            # A person may have had a reason to do without a term.
            still_open = self.segment.open_doubts
            return tuple(breach for breach in breaches if breach.rule is not Rule.TERM or str(breach) in still_open)
        return breaches

    @property
    def faults(self) -> int:
        """The faults that count against the choice. People word things freely, so few count against a finished text."""
        segment = self.segment
        faults = self.candidate_faults[self.position]
        if segment.finished:
            faults &= ENGINES_FAULTS if segment.may_be_engines else HARD_FAULTS
        if segment.open_doubts:
            faults |= sum(each for each in Fault if describe_flags(fault_names(each))[0] in segment.open_doubts)
        if is_refused_by_gettext(self.text, segment):
            faults |= Fault.LAYOUT
        return int(faults)

    @property
    def flags(self) -> list[str]:
        """The rules that the choice breaks, then its faults, which it only has where no candidate is sound."""
        if self.segment.has_gap:
            return fault_names(Fault.OMISSION)
        if _is_settled(self.segment):
            return []
        return rule_names(self.breaches) + fault_names(self.faults)

    def explanation(self) -> dict[str, Any]:
        """Give the object that `--explain` writes."""
        names = self.segment.names
        faults = zip(names, self.candidate_faults, strict=True)
        record = {
            "line": self.line,
            "system": names[self.position],
            "text": self.text,
            "confidence": round(self.confidence, EXPLAINED_DECIMALS),
            "risk": round(self.risk, EXPLAINED_DECIMALS),
            "flags": self.flags,
            "scores": {name: round(score, EXPLAINED_DECIMALS) for name, score in self.scores.items()},
            "faults": {name: fault_names(fault) for name, fault in faults if fault},
        }
        if self.segment.id is not None:
            record["id"] = self.segment.id
        if self.segment.reviewed:
            record["reviewed"] = True
        if self.doubts:
            record["doubts"] = list(self.doubts)
        standing = zip(names, self.candidate_faults, self.candidate_eligible, strict=False)
        if barred := [name for name, fault, is_eligible in standing if not (fault or is_eligible)]:
            record["barred"] = barred
        suspected = zip(names, self.candidate_suspicions, strict=False)
        if lapses := {name: fault_names(kinds) for name, kinds in suspected if kinds}:
            record["lapses"] = lapses
        if self.candidate_breaches:
            record["breaches"] = {names[place]: list(map(str, own)) for place, own in self.candidate_breaches.items()}
        if self.disputed:
            record["disputed"] = True
        if self.mended:
            record["mended"] = {names[place]: list(each.repairs) for place, each in self.mended.items()}
        if self.spans:
            record["spans"] = [{"system": names[span.position], "text": span.text} for span in self.spans]
        if self.judge_scores:
            record["judges"] = {judge: _known_by_name(names, own) for judge, own in self.judge_scores.items()}
        return record


def _known_by_name(names: Sequence[str], scores: Sequence[float]) -> dict[str, float]:
    return {name: score for name, score in zip(names, scores, strict=True) if math.isfinite(score)}


def has_blank_source(segment: Segment) -> bool:
    """Tell whether a `segment` has nothing to translate."""
    return segment.source is not None and not segment.source.strip()


def is_refused_by_gettext(text: str, segment: Segment) -> bool:
    """Tell whether gettext compiles a `segment`, and would refuse a `text` for a line break at its start or end."""
    return segment.compiled and bool(text.strip()) and _edge_breaks(text) != _edge_breaks(segment.source or "")


def _edge_breaks(text: str) -> tuple[bool, bool]:
    return text.startswith("\n"), text.endswith("\n")


def _is_settled(segment: Segment) -> bool:
    """Tell whether a person has signed the segment off, or it has nothing to translate."""
    is_signed_off = segment.reviewed or (segment.protected and not segment.finished)
    return is_signed_off or has_blank_source(segment)


def with_doubts(selection: Selection, is_unsettled: bool = False, is_isolated: bool = False) -> Selection:
    """Say why a person should look at a `selection`.

    Its text `is_unsettled` if it leaves a fact in doubt, and `is_isolated` if it shares nothing with its rivals.
    """
    segment = selection.segment
    still_open = [segment.open_doubts] if segment.open_doubts else []
    if _is_settled(segment):
        return replace(selection, doubts=tuple(still_open)) if still_open else selection
    doubts = describe_flags(fault_names(selection.faults))
    doubts += [f"The translation {breach}." for breach in selection.breaches]
    if is_unsettled and not (segment.finished or segment.is_zero_form):
        doubts.append(UNSETTLED_FACT)
    if selection.system in segment.crossed:
        doubts.append(CROSSED)
    elif is_isolated and not segment.finished:
        doubts.append(ISOLATED)
    if selection.signals.is_judged_poor and not segment.finished:
        doubts.append(JUDGED_POOR)
    doubts = [doubt for doubt in doubts if doubt not in segment.open_doubts] + still_open
    return replace(selection, doubts=tuple(doubts)) if doubts else selection
