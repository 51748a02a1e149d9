"""A chunk's scores and choices as arrays, and the selections that are made of them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.guards.rules import Breaches
from sysselect.features.guards.unrelated import isolated
from sysselect.features.mending import Mended
from sysselect.features.pool import Pool
from sysselect.fusion.parts import Span
from sysselect.selection.choices import Selection, has_blank_source, with_doubts
from sysselect.selection.reasons import Reasons
from sysselect.selection.risk import RiskSignals, disagreements, unsettled_disputes

# Agreement on all the other words says nothing about a number or a negation, so a dispute leaves little confidence.
DISPUTED_CONFIDENCE = 0.25


@dataclass(frozen=True)
class Scored:
    """What a scorer gives for a chunk: arrays over its candidates in canonical order, which are cheap to send."""

    offsets: IntArray
    positions: IntArray
    systems: IntArray
    scores: FloatArray
    eligible: BoolArray
    faults: IntArray
    suspicions: IntArray
    breaches: Breaches
    confidences: FloatArray
    disputed: BoolArray
    """Whether each segment's sound candidates disagree on a number or a negation."""
    unsettled: BoolArray
    """Whether each candidate, as the choice, would leave such a fact in doubt."""
    isolated: BoolArray
    """Whether each candidate that may win has next to nothing in common with its rivals."""
    lone_labels: BoolArray
    """The same for labels, of which it says much less."""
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
        checked = pool.eligible & pool.analysis.settings.guards
        return cls(
            offsets=corpus.offsets,
            positions=corpus.positions,
            systems=corpus.systems,
            scores=scores,
            eligible=pool.eligible,
            faults=pool.faults,
            suspicions=pool.suspicions,
            breaches=pool.breaches,
            confidences=np.where(pool.faults == 0, pool.mean_chrf * certainty[corpus.segment], 0),
            disputed=pool.disputed,
            unsettled=unsettled_disputes(pool),
            isolated=isolated(pool.analysis, pool.faults, pool.voters, checked),
            lone_labels=isolated(pool.analysis, pool.faults, pool.voters, checked, as_labels=True),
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
        suspicions = self.suspicions[as_given].tolist()
        eligible = self.eligible[as_given].tolist()
        judge_scores = {judge: own[as_given].tolist() for judge, own in self.judge_scores.items()}
        judge_leads = [] if self.judge_leads is None else self.judge_leads[as_given].tolist()
        breaches = [self.breaches.get(candidate) for candidate in as_given.tolist()]
        bounds = self.offsets.tolist()
        positions = (self.positions[self.choices] - self.offsets[:-1]).tolist()
        confidences = self.confidences[self.choices].tolist()
        disputed = self.disputed.tolist()
        # A label that has a key cannot have slipped, so it is more likely a synonym.
        has_no_key = np.array([segment.id is None for segment in segments], bool)
        is_isolated = (self.isolated[self.choices] | (self.lone_labels[self.choices] & has_no_key)).tolist()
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
            if has_blank_source(segment) and not segment.protected:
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
                candidate_suspicions=suspicions[rows],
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
            yield with_doubts(selection, unsettled[index], is_isolated[index])


ScoredChunk = tuple[list[Segment], Scored]
ScoredChunks = Iterable[ScoredChunk]
