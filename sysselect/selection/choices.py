"""What was chosen for a segment, and why."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sysselect.dataset import Choice, Segment
from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.guards import fault_names
from sysselect.features.guards.unrelated import strays
from sysselect.features.pool import Pool
from sysselect.model.fusion import Span

# Looser than the guard, since it takes a run of such lines to suspect a shift.
SHIFT_SHARE = 0.55


@dataclass(frozen=True, slots=True)
class Selection(Choice):
    line: int
    """From 1."""
    position: int
    """Of the chosen candidate in `segment.texts`."""
    confidence: float
    """From 0 to 1: the choice's mean chrF against the other sound candidates, or 0 if it is flagged."""
    candidate_scores: Sequence[float]
    candidate_faults: Sequence[int]
    spans: Sequence[Span] = ()
    """Where each part of a fused text comes from."""
    reasons: Sequence[tuple[str, float]] = ()
    """The features that most set the choice apart from the runner-up; only computed for a report."""

    @property
    def scores(self) -> dict[str, float]:
        return dict(zip(self.segment.names, self.candidate_scores, strict=True))

    @property
    def flags(self) -> list[str]:
        """The faults of the choice itself, which it only has where no candidate is sound."""
        return fault_names(self.candidate_faults[self.position]) if self.segment.source != "" else []

    def explanation(self) -> dict[str, Any]:
        """The object that `--explain` writes."""
        names, faults = self.segment.names, self.candidate_faults
        record = {
            "line": self.line,
            "system": names[self.position],
            "text": self.text,
            "confidence": round(self.confidence, 4),
            "flags": self.flags,
            "scores": {name: round(score, 4) for name, score in self.scores.items()},
            "faults": {name: fault_names(fault) for name, fault in zip(names, faults, strict=True) if fault},
        }
        if self.segment.id is not None:
            record["id"] = self.segment.id
        if self.spans:
            record["spans"] = [{"system": names[span.position], "text": span.text} for span in self.spans]
        return record


@dataclass(frozen=True)
class Scored:
    """What the chunk function gives back: arrays over a chunk's candidates in canonical order, and no texts."""

    offsets: IntArray
    positions: IntArray
    systems: IntArray
    scores: FloatArray
    eligible: BoolArray
    faults: IntArray
    confidences: FloatArray
    strays: BoolArray
    """Whether it has nothing in common with the others, as when a file is shifted by a line."""
    sizes: FloatArray
    """[segment]"""
    choices: IntArray
    """[segment]"""
    fused: Mapping[int, Sequence[Span]] = field(default_factory=dict)
    """By segment."""
    reasons: Sequence[Sequence[tuple[str, float]]] = ()
    statistics: FloatArray | None = None
    """For the greedy consensus: cross-system BLEU's."""

    @classmethod
    def of(cls, pool: Pool, scores: FloatArray, choices: IntArray) -> "Scored":
        corpus = pool.analysis.corpus
        return cls(
            offsets=corpus.offsets,
            positions=corpus.positions,
            systems=corpus.systems,
            scores=scores,
            eligible=pool.eligible,
            faults=pool.faults,
            confidences=pool.mean_chrf * (pool.faults == 0),
            strays=strays(pool.analysis, pool.faults == 0, SHIFT_SHARE)
            if len(corpus) > 1
            else np.zeros(len(scores), bool),
            sizes=pool.usual_words[corpus.offsets[:-1]],
            choices=choices,
        )

    def selections(self, segments: Sequence[Segment], first_line: int) -> Iterator[Selection]:
        as_given = np.argsort(self.positions)
        scores, faults, bounds = (self.scores[as_given].tolist(), self.faults[as_given].tolist(), self.offsets.tolist())
        positions = (self.positions[self.choices] - self.offsets[:-1]).tolist()
        confidences = self.confidences[self.choices].tolist()
        for index, (segment, position) in enumerate(zip(segments, positions, strict=True)):
            rows, spans = slice(bounds[index], bounds[index + 1]), self.fused.get(index, ())
            text = "".join(span.text for span in spans) if spans else segment.texts[position]
            yield Selection(
                segment=segment,
                text="" if segment.source is not None and not segment.source.strip() else text,
                system=segment.systems[position] if segment.systems else None,
                line=first_line + index,
                position=position,
                confidence=confidences[index],
                candidate_scores=scores[rows],
                candidate_faults=faults[rows],
                spans=spans,
                reasons=self.reasons[index] if self.reasons else (),
            )
