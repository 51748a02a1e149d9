"""What was chosen for a segment, and why."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sysselect.dataset import Choice, Segment
from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.guards import Fault, fault_names
from sysselect.features.guards.rules import Breach, Breaches, rule_names
from sysselect.features.mending import Mended
from sysselect.features.pool import Pool
from sysselect.fusion.parts import Span
from sysselect.selection.doubts import JUDGED_POOR, UNSETTLED_FACT, describe_flags
from sysselect.selection.reasons import Reasons
from sysselect.selection.risk import RiskSignals, disagreements, risk_of, unsettled_disputes

EXPLAINED_DECIMALS = 4
# Agreement on all the other words says nothing about a number or a negation, so a dispute leaves little confidence.
DISPUTED_CONFIDENCE = 0.25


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
        if _is_settled(self.segment) and not is_flagged:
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
        return self.candidate_breaches.get(self.position, ())

    @property
    def flags(self) -> list[str]:
        """The rules that the choice breaks, then its faults, which it only has where no candidate is sound."""
        if self.segment.has_gap:
            return fault_names(Fault.OMISSION)
        if _is_settled(self.segment):
            return []
        return rule_names(self.breaches) + fault_names(self.candidate_faults[self.position])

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
        if doubted := [name for name, fault, is_eligible in standing if not (fault or is_eligible)]:
            record["doubted"] = doubted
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


def _has_blank_source(segment: Segment) -> bool:
    return segment.source is not None and not segment.source.strip()


def _is_settled(segment: Segment) -> bool:
    """Tell whether a person has signed the segment off, or it has nothing to translate."""
    return segment.protected or _has_blank_source(segment)


def _with_doubts(selection: Selection, is_unsettled: bool) -> Selection:
    """Say why a person should look at a selection, if there is a reason."""
    if _is_settled(selection.segment):
        return selection
    doubts = describe_flags(fault_names(selection.candidate_faults[selection.position]))
    doubts += [f"The translation {breach}." for breach in selection.breaches]
    if is_unsettled:
        doubts.append(UNSETTLED_FACT)
    if selection.signals.is_judged_poor:
        doubts.append(JUDGED_POOR)
    return replace(selection, doubts=tuple(doubts)) if doubts else selection


@dataclass(frozen=True)
class Scored:
    """What a scorer gives for a chunk: arrays over its candidates in canonical order, which are cheap to send."""

    offsets: IntArray
    positions: IntArray
    systems: IntArray
    scores: FloatArray
    eligible: BoolArray
    faults: IntArray
    breaches: Breaches
    confidences: FloatArray
    disputed: BoolArray
    """Whether each segment's sound candidates disagree on a number or a negation."""
    unsettled: BoolArray
    """Whether each candidate, as the choice, would leave such a fact in doubt."""
    disagreements: FloatArray
    letters: FloatArray
    """The usual length of each segment's translations."""
    mended: Mapping[int, Mended]
    """By position."""
    sizes: FloatArray
    """The usual number of words in each segment."""
    choices: IntArray
    """The chosen candidate of each segment."""
    fused: Mapping[int, Sequence[Span]] = field(default_factory=dict)
    """The new text of each segment that fusing has changed."""
    reasons: Sequence[Reasons] = ()
    statistics: FloatArray | None = None
    """Those of cross-system BLEU, for the greedy consensus."""
    judge_scores: Mapping[str, FloatArray] = field(default_factory=dict)
    judge_leads: FloatArray | None = None
    """This and the judges' scores are as in a Selection. Without a judge, it is None."""
    judge_ranks: FloatArray | None = None
    """The share of the sample's candidates that the judges score below each one, if there are judges."""

    @classmethod
    def of(cls, pool: Pool, scores: FloatArray, choices: IntArray) -> "Scored":
        """Keep what later steps need of a pool, with its candidates' scores and its segments' choices."""
        corpus = pool.corpus
        certainty = np.where(pool.disputed, DISPUTED_CONFIDENCE, 1)
        return cls(
            offsets=corpus.offsets,
            positions=corpus.positions,
            systems=corpus.systems,
            scores=scores,
            eligible=pool.eligible,
            faults=pool.faults,
            breaches=pool.breaches,
            confidences=np.where(pool.faults == 0, pool.mean_chrf * certainty[corpus.segment], 0),
            disputed=pool.disputed,
            unsettled=unsettled_disputes(pool),
            disagreements=disagreements(pool),
            letters=corpus.mean(pool.analysis.candidates.sizes, pool.votes),
            mended=corpus.mended,
            sizes=pool.usual_words[corpus.offsets[:-1]],
            choices=choices,
        )

    def _signals(self) -> list[RiskSignals]:
        columns = [self.letters, self.disagreements[self.choices]]
        if self.judge_ranks is not None:
            columns.append(self.judge_ranks[self.choices])
        return [RiskSignals(*row) for row in np.column_stack(columns).tolist()]

    def selections(self, segments: Sequence[Segment], first_line: int = 1) -> Iterator[Selection]:
        """Give the selection for each of the chunk's segments, the first of which has the number `first_line`."""
        as_given = np.argsort(self.positions)
        scores = self.scores[as_given].tolist()
        faults = self.faults[as_given].tolist()
        eligible = self.eligible[as_given].tolist()
        judge_scores = {judge: own[as_given].tolist() for judge, own in self.judge_scores.items()}
        judge_leads = [] if self.judge_leads is None else self.judge_leads[as_given].tolist()
        breaches = [self.breaches.get(candidate) for candidate in as_given.tolist()]
        bounds = self.offsets.tolist()
        positions = (self.positions[self.choices] - self.offsets[:-1]).tolist()
        confidences = self.confidences[self.choices].tolist()
        disputed = self.disputed.tolist()
        unsettled = self.unsettled[self.choices].tolist()
        signals = self._signals()
        mended: dict[int, dict[int, Mended]] = {}
        for position, result in self.mended.items():
            index = bisect_right(bounds, position) - 1
            mended.setdefault(index, {})[position - bounds[index]] = result
        for index, (segment, position) in enumerate(zip(segments, positions, strict=True)):
            rows = slice(bounds[index], bounds[index + 1])
            spans = self.fused.get(index, ())
            own = mended.get(index, {})
            if _has_blank_source(segment) and not segment.protected:
                text = ""
            elif spans:
                text = "".join(span.text for span in spans)
            else:
                text = own[position].text if position in own else segment.texts[position]
            selection = Selection(
                segment=segment,
                text=text,
                system=segment.systems[position] if segment.systems else None,
                line=first_line + index,
                position=position,
                confidence=confidences[index],
                candidate_scores=scores[rows],
                candidate_faults=faults[rows],
                candidate_eligible=eligible[rows],
                candidate_breaches={place: broken for place, broken in enumerate(breaches[rows]) if broken},
                disputed=disputed[index],
                mended=own,
                spans=spans,
                reasons=self.reasons[index] if self.reasons else None,
                judge_scores={judge: values[rows] for judge, values in judge_scores.items()},
                judge_leads=judge_leads[rows],
                signals=signals[index],
            )
            yield _with_doubts(selection, unsettled[index])


ScoredChunk = tuple[list[Segment], Scored]
ScoredChunks = Iterable[ScoredChunk]
