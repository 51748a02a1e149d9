"""The review queue: the segments with the most risk, in bounded memory."""

import hashlib
import heapq
import json
from typing import NamedTuple

from sysselect.dataset import Segment
from sysselect.pipeline.sampling import SampledInput
from sysselect.report.entries import entry_of
from sysselect.report.procedure import Procedure
from sysselect.selection.choices import Selection

# A browser opens a page of this size in about two seconds.
MAX_SEGMENTS = 5_000
MAX_BYTES = 50_000_000
# No two jobs share so many digits of a hash by chance.
JOB_DIGITS = 20


class _Urgency(NamedTuple):
    """A place in the queue. The greater of two comes first."""

    risk: float
    earliness: int


def script_json(data: object) -> bytes:
    """Write data as JSON that can stand inside a script element, since no text in it can start a tag."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c").encode(errors="replace")


def _identity(segment: Segment) -> list[str | None]:
    """Give what a segment is known by: its source and id or, with neither, the engines' texts."""
    if segment.source is not None or segment.id is not None:
        return [segment.source, segment.id]
    return [*sorted(segment.texts)]


class ReviewQueue:
    """The entries of the segments that are most in need of review, and of all that have been reviewed."""

    def __init__(self, procedure: Procedure, sampled: SampledInput) -> None:
        """Start with no entry. The choices come from a `procedure`, for a `sampled` input."""
        self._procedure = procedure
        self._sampled = sampled
        self._job = hashlib.sha256()
        self._heap: list[tuple[_Urgency, bytes]] = []
        self._bytes = 0
        self._last_dropped: _Urgency | None = None
        # Saving from the page writes these decisions again, so none of them may be dropped.
        self._reviewed: list[bytes] = []

    def add(self, selection: Selection) -> None:
        """Take in a selection, and drop the least urgent ones if the queue is then too large."""
        self._job.update(script_json(_identity((selection.replaced or selection).segment)))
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

    @property
    def job(self) -> str:
        """A name for the segments so far, which stays the same when they are combined in another way."""
        return self._job.hexdigest()[:JOB_DIGITS]

    def entries(self) -> list[bytes]:
        """Give the JSON of each entry, the riskiest first and the reviewed ones last."""
        return [entry for _, entry in sorted(self._heap, reverse=True)] + self._reviewed

    def _encoded(self, selection: Selection) -> bytes:
        sampled = self._sampled
        return script_json(
            entry_of(selection, self._procedure, sampled.settings.placeholders, sampled.pool.ensemble.habits)
        )
