"""The review queue: the segments with the most risk, in bounded memory."""

import heapq
import json
from collections.abc import Sequence
from typing import NamedTuple

from sysselect.report.entries import entry_of
from sysselect.report.why import Procedure
from sysselect.selection.choices import Selection

# A browser opens a page of this size in about two seconds.
MAX_SEGMENTS = 5_000
MAX_BYTES = 50_000_000


class _Urgency(NamedTuple):
    """A place in the queue. The greater of two comes first."""

    risk: float
    earliness: int


def script_json(data: object) -> bytes:
    """Write data as JSON that can stand inside a script element, since no text in it can start a tag."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="replace")


class ReviewQueue:
    """The entries of the segments that are most in need of review, and of all that have been reviewed."""

    def __init__(self, procedure: Procedure, patterns: Sequence[str]) -> None:
        """Start with no entry. The choices come from a `procedure`, and `patterns` are the user's placeholders."""
        self._procedure = procedure
        self._patterns = patterns
        self._heap: list[tuple[_Urgency, bytes]] = []
        self._bytes = 0
        self._last_dropped: _Urgency | None = None
        # Saving from the page writes these decisions again, so none of them may be dropped.
        self._reviewed: list[bytes] = []

    def add(self, selection: Selection) -> None:
        """Take in a selection, and drop the least urgent ones if the queue is then too large."""
        if selection.segment.reviewed:
            self._reviewed.append(self._encoded(selection))
            return
        urgency = _Urgency(selection.risk, -selection.line)
        if self._last_dropped and urgency < self._last_dropped:
            return
        entry = self._encoded(selection)
        heapq.heappush(self._heap, (urgency, entry))
        self._bytes += len(entry)
        while len(self._heap) > MAX_SEGMENTS or (self._bytes > MAX_BYTES and len(self._heap) > 1):
            self._last_dropped, dropped = heapq.heappop(self._heap)
            self._bytes -= len(dropped)

    def entries(self) -> list[bytes]:
        """Give the JSON of each entry, the riskiest first and the reviewed ones last."""
        return [entry for _, entry in sorted(self._heap, reverse=True)] + self._reviewed

    def _encoded(self, selection: Selection) -> bytes:
        return script_json(entry_of(selection, self._procedure, self._patterns))
