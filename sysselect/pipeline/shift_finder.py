"""Finding the files whose lines have slipped against the others'."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.arrays import BoolArray
from sysselect.features.lags.blame import Blame, slips_of_reference
from sysselect.features.lags.placement import runs_of
from sysselect.features.lags.sentences import trimmed
from sysselect.features.lags.sketches import FAR, Sketches, sketch
from sysselect.pipeline.chunks import Block, in_chunks, segments_of
from sysselect.pipeline.shifts import Shift, Shifts

# So many lines are judged at a time, with FAR more on either side as their context.
WINDOW_LINES = 2_000
# Among strings that were matched by key, only a slip of so many lines counts: a batch that came back out of step.
MIN_KEYED_LINES = 25

SOURCE = "the source"
REFERENCE = "the reference"


def _add(shifts: list[Shift], new: Shift, may_go_on: bool) -> None:
    """Add a shift. If it `may_go_on` from an earlier window, join it to its file's that ends where it starts."""
    for place, old in enumerate(shifts if may_go_on else ()):
        if (old.name, old.against, old.lines.stop) == (new.name, new.against, new.lines.start):
            shifts[place] = replace(old, lines=range(old.lines.start, new.lines.stop))
            return
    shifts.append(new)


class ShiftFinder:
    """Watches the blocks of the first pass go by, holding only the sketches of a window of lines."""

    def __init__(self, systems: Sequence[str], keyed: bool = False, has_cues: bool = False) -> None:
        self._has_cues = has_cues
        self.shifts = Shifts()
        # Neighbouring strings of a catalog are often alike, and with a few gaps among them look like a short slip.
        self._min_lines = MIN_KEYED_LINES if keyed else 0
        self._systems = tuple(systems)
        self._names = (*systems, SOURCE, REFERENCE)
        self._source = len(systems)
        self._held: list[Sketches] = []
        self._first_line = 1
        """That of the held sketches."""
        self._judged = 0
        """How many of the held lines are only there as context."""

    def watch(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """Pass the blocks on unchanged. Once they have all gone by, `shifts` is complete."""
        if not self._systems:
            yield from blocks
            return
        lines = 0
        for chunk in in_chunks(blocks):
            segments = segments_of(chunk)
            self._hold(segments)
            lines += len(segments)
            if lines - self._first_line >= WINDOW_LINES + 2 * FAR:
                self._judge(last=False)
            yield from chunk
        if lines > 1:
            self._judge(last=True)

    def _hold(self, segments: Sequence[Segment]) -> None:
        texts: list[str] = []
        for segment in segments:
            if segment.protected:
                # Such a text stays in any case, and its reader has checked its place.
                texts += [""] * len(self._systems)
            elif segment.systems == self._systems:
                texts += segment.texts
            else:
                present = dict(zip(segment.names, segment.texts, strict=True))
                texts += [present.get(name, "") for name in self._systems]
            texts += [segment.source or "", segment.references[0] if segment.references else ""]
        if self._has_cues:
            texts = list(map(trimmed, texts))
        shape = (len(segments), len(self._names))
        self._held.append(Sketches._make(each.reshape(shape + each.shape[1:]).swapaxes(0, 1) for each in sketch(texts)))

    def _judge(self, last: bool) -> None:
        """Find the shifts in the held lines. Unless they are the `last`, their end waits for its context."""
        window = Sketches(
            *(np.ascontiguousarray(np.concatenate(parts, axis=1)) for parts in zip(*self._held, strict=True))
        )
        lines = window.log_lengths.shape[1]
        judged = range(self._judged, lines if last else lines - FAR)
        self._blame_systems(window, judged)
        self._note(self.shifts.of_reference, slips_of_reference(window), judged, REFERENCE)
        self._held = [Sketches._make(each[:, -2 * FAR :] for each in window)]
        self._first_line += lines - 2 * FAR
        self._judged = FAR

    def _note(self, shifts: list[Shift], rows: BoolArray, judged: range, name: str, against: str | None = None) -> None:
        rows = rows[judged.start : judged.stop]
        start = self._first_line + judged.start
        for first, last in runs_of(rows):
            if rows[first]:
                _add(shifts, Shift(name, range(start + first, start + last), against), may_go_on=first == 0)

    def _blame_systems(self, window: Sketches, judged: range) -> None:
        blame = Blame(window, self._min_lines, self._has_cues)
        for one, other, rows, _ in blame.undecided:
            marked: BoolArray = np.zeros(blame.slipped.shape[1], bool)
            marked[rows] = True
            self._note(self.shifts.incurable, marked, judged, self._names[one], self._names[other])
        for system, name in enumerate(self._systems):
            self._note(self.shifts.of_systems, blame.slipped[system], judged, name)
            self._note(self.shifts.unsure, blame.unsure[system], judged, name)
        self._note(self.shifts.incurable, blame.slipped[self._source], judged, SOURCE)
        self._note(self.shifts.incurable, np.logical_and.reduce(blame.slipped[: self._source]), judged, "every system")
