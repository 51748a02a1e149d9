"""What was chosen for a segment, and why."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sysselect.dataset import Choice, Segment
from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.guards import fault_names
from sysselect.features.guards.unrelated import strays
from sysselect.features.pool import Pool
from sysselect.fusion.parts import Span

Reason = tuple[str, float]
"""A feature, and the points by which it favours the choice over the runner-up."""

EXPLAINED_DECIMALS = 4
SHIFT_SHARE = 0.55


@dataclass(frozen=True, slots=True)
class Selection(Choice):
    """The choice for a segment, with what is known of all its candidates, in the order of `segment.texts`."""

    line: int
    """The number of the segment, from 1."""
    position: int
    """The place of the chosen candidate in `segment.texts`."""
    confidence: float
    """From 0 to 1: the choice's mean chrF against the other sound candidates, or 0 if it is flagged."""
    candidate_scores: Sequence[float]
    candidate_faults: Sequence[int]
    spans: Sequence[Span] = ()
    """Where each part of a fused text comes from."""
    reasons: Sequence[Reason] = ()
    """The features that most set the choice apart from the runner-up. They are only computed for a report."""

    @property
    def scores(self) -> dict[str, float]:
        """The score of each candidate, by the name of its system."""
        return dict(zip(self.segment.names, self.candidate_scores, strict=True))

    @property
    def flags(self) -> list[str]:
        """The faults of the choice itself, which it only has where no candidate is sound."""
        return [] if _has_blank_source(self.segment) else fault_names(self.candidate_faults[self.position])

    def explanation(self) -> dict[str, Any]:
        """Give the object that `--explain` writes."""
        names = self.segment.names
        faults = zip(names, self.candidate_faults, strict=True)
        record = {
            "line": self.line,
            "system": names[self.position],
            "text": self.text,
            "confidence": round(self.confidence, EXPLAINED_DECIMALS),
            "flags": self.flags,
            "scores": {name: round(score, EXPLAINED_DECIMALS) for name, score in self.scores.items()},
            "faults": {name: fault_names(fault) for name, fault in faults if fault},
        }
        if self.segment.id is not None:
            record["id"] = self.segment.id
        if self.spans:
            record["spans"] = [{"system": names[span.position], "text": span.text} for span in self.spans]
        return record


def _has_blank_source(segment: Segment) -> bool:
    return segment.source is not None and not segment.source.strip()


@dataclass(frozen=True)
class Scored:
    """What a scorer gives for a chunk: arrays over its candidates in canonical order, which are cheap to send."""

    offsets: IntArray
    positions: IntArray
    systems: IntArray
    scores: FloatArray
    eligible: BoolArray
    faults: IntArray
    confidences: FloatArray
    strays: BoolArray
    sizes: FloatArray
    """The usual number of words in each segment."""
    choices: IntArray
    """The chosen candidate of each segment."""
    fused: Mapping[int, Sequence[Span]] = field(default_factory=dict)
    """The new text of each segment that fusing has changed."""
    reasons: Sequence[Sequence[Reason]] = ()
    statistics: FloatArray | None = None
    """Those of cross-system BLEU, for the greedy consensus."""

    @classmethod
    def of(cls, pool: Pool, scores: FloatArray, choices: IntArray) -> "Scored":
        """Keep what later steps need of a pool, with its candidates' scores and its segments' choices."""
        corpus = pool.corpus
        return cls(
            offsets=corpus.offsets,
            positions=corpus.positions,
            systems=corpus.systems,
            scores=scores,
            eligible=pool.eligible,
            faults=pool.faults,
            confidences=np.where(pool.faults == 0, pool.mean_chrf, 0),
            strays=strays(pool.analysis, pool.faults == 0, SHIFT_SHARE),
            sizes=pool.usual_words[corpus.offsets[:-1]],
            choices=choices,
        )

    def selections(self, segments: Sequence[Segment], first_line: int = 1) -> Iterator[Selection]:
        """Give the selection for each of the chunk's segments, the first of which has the number `first_line`."""
        as_given = np.argsort(self.positions)
        scores = self.scores[as_given].tolist()
        faults = self.faults[as_given].tolist()
        bounds = self.offsets.tolist()
        positions = (self.positions[self.choices] - self.offsets[:-1]).tolist()
        confidences = self.confidences[self.choices].tolist()
        for index, (segment, position) in enumerate(zip(segments, positions, strict=True)):
            rows = slice(bounds[index], bounds[index + 1])
            spans = self.fused.get(index, ())
            text = "".join(span.text for span in spans) if spans else segment.texts[position]
            yield Selection(
                segment=segment,
                text="" if _has_blank_source(segment) else text,
                system=segment.systems[position] if segment.systems else None,
                line=first_line + index,
                position=position,
                confidence=confidences[index],
                candidate_scores=scores[rows],
                candidate_faults=faults[rows],
                spans=spans,
                reasons=self.reasons[index] if self.reasons else (),
            )


ScoredChunk = tuple[list[Segment], Scored]
ScoredChunks = Iterable[ScoredChunk]
