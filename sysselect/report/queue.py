"""The review queue: the flagged and the least certain segments, in bounded memory."""

import heapq
from typing import Any

from sysselect.features.guards import fault_names
from sysselect.selection.choices import Selection

MAX_SEGMENTS = 5_000
MAX_CHARACTERS = 40_000_000


class ReviewQueue:
    def __init__(self) -> None:
        self._heap: list[tuple[bool, float, int, Selection]] = []
        self._characters = 0
        self.seen = 0

    def add(self, selection: Selection) -> None:
        self.seen += 1
        # A segment that is blank throughout leaves nothing to review, so it comes last.
        doubt = -selection.confidence if selection.text.strip() or selection.flags else -2
        heapq.heappush(self._heap, (bool(selection.flags), doubt, -selection.line, selection))
        self._characters += sum(map(len, selection.segment.texts))
        while len(self._heap) > MAX_SEGMENTS or (self._characters > MAX_CHARACTERS and len(self._heap) > 1):
            self._characters -= sum(map(len, heapq.heappop(self._heap)[-1].segment.texts))

    def entries(self) -> list[dict[str, Any]]:
        """What the page's script shows, most in need of review first."""
        return [_entry(item[-1]) for item in sorted(self._heap, reverse=True)]


def _entry(selection: Selection) -> dict[str, Any]:
    segment = selection.segment
    scores, faults = (
        (round(score, 2) for score in selection.candidate_scores),
        map(fault_names, selection.candidate_faults),
    )
    return {
        "line": selection.line,
        "document": segment.document,
        "source": segment.source,
        "references": segment.references,
        "text": selection.text,
        "system": segment.names[selection.position],
        "origins": list(dict.fromkeys(segment.names[span.position] for span in selection.spans)),
        "confidence": round(selection.confidence, 2),
        "flags": selection.flags,
        "reasons": [(name, round(points, 2)) for name, points in selection.reasons],
        "candidates": list(zip(segment.names, segment.texts, scores, faults, strict=True)),
    }
