"""The review queue: the flagged, the disputed and the least certain segments, in bounded memory."""

import heapq
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from sysselect.features.guards import fault_names
from sysselect.features.mending import Mended
from sysselect.selection.choices import Selection

# A browser opens a page of this size in a few seconds.
MAX_SEGMENTS = 5_000
MAX_CHARACTERS = 40_000_000
DECIMALS = 2


class _Place(NamedTuple):
    """A selection's place in the queue. The greater of two is the more urgent."""

    flagged: bool
    disputed: bool
    doubt: float
    earliness: int
    selection: Selection


def _characters(selection: Selection) -> int:
    return sum(map(len, selection.segment.texts))


class ReviewQueue:
    """The selections that are most in need of review."""

    def __init__(self, selections: Iterable[Selection] = ()) -> None:
        self._heap: list[_Place] = []
        self._characters = 0
        for selection in selections:
            self.add(selection)

    def add(self, selection: Selection) -> None:
        """Take in a selection, and drop the least urgent ones if the queue is then too large."""
        # A segment that is blank throughout leaves nothing to review, so it comes last.
        doubt = -selection.confidence if selection.text.strip() or selection.flags else -math.inf
        heapq.heappush(self._heap, _Place(bool(selection.flags), selection.disputed, doubt, -selection.line, selection))
        self._characters += _characters(selection)
        while len(self._heap) > MAX_SEGMENTS or (self._characters > MAX_CHARACTERS and len(self._heap) > 1):
            self._characters -= _characters(heapq.heappop(self._heap).selection)

    def entries(self) -> list[dict[str, Any]]:
        """Give what the page's script shows, the most urgent first."""
        return [_entry(place.selection) for place in sorted(self._heap, reverse=True)]


def _reasons(selection: Selection) -> list[tuple[str, float]]:
    texts = selection.segment.texts
    rivals = [place for place, text in enumerate(texts) if text != texts[selection.position]]
    if not (selection.reasons and rivals):
        return []
    leads = selection.reasons.leads(selection.position, max(rivals, key=selection.candidate_scores.__getitem__))
    return [(theme.label, round(points, DECIMALS)) for theme, points in leads.items()]


def _entry(selection: Selection) -> dict[str, Any]:
    segment = selection.segment
    scores = (round(score, DECIMALS) for score in selection.candidate_scores)
    faults = map(fault_names, selection.candidate_faults)
    mended = [selection.mended.get(place, Mended(text, ())) for place, text in enumerate(segment.texts)]
    return {
        "line": selection.line,
        "document": segment.document,
        "source": segment.source,
        "references": segment.references,
        "text": selection.text,
        "system": segment.names[selection.position],
        "origins": list(dict.fromkeys(segment.names[span.position] for span in selection.spans)),
        "confidence": round(selection.confidence, DECIMALS),
        "flags": selection.flags,
        "disputed": selection.disputed,
        "repairs": selection.repairs,
        "reasons": _reasons(selection),
        "candidates": [
            (name, candidate.text, score, fault, candidate.repairs)
            for name, candidate, score, fault in zip(segment.names, mended, scores, faults, strict=True)
        ],
    }
