"""Finding the files whose lines have slipped against the others', and leaving those lines out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.arrays import BoolArray, FloatArray, ratio
from sysselect.features.lags import FAR, MIN_SLIPPED_LINES, UNRELATED, Sketches, find_lags, runs_of, sketch
from sysselect.pipeline.chunks import Block, in_chunks, segments_of

# Each system is compared with so many that follow it by name, and so with twice as many in all.
NEIGHBOURS = 3
# So many lines are judged at a time, with FAR more on either side as their context.
WINDOW_LINES = 2_000
# Where exactly a slip starts and ends is uncertain by this many lines, beyond its own size.
MARGIN = 1
# Of two files that disagree, one is to blame if it disagrees with this much more of the others.
CLEAR_LEAD = 0.2

SOURCE = "the source"
REFERENCE = "the reference"


@dataclass(frozen=True)
class Shift:
    """A stretch of lines, numbered from 1, on which a file holds other segments' text."""

    name: str
    lines: range
    against: str | None = None
    """The other file, where there is no telling which of the two has slipped."""

    def __str__(self) -> str:
        where = f"from about line {self.lines[0]:,} to {self.lines[-1]:,}"
        return f"{self.name} is shifted against {self.against or 'the other files'} {where}"


@dataclass
class Shifts:
    """All the shifts in an input."""

    of_systems: list[Shift] = field(default_factory=list)
    """Those that leaving out a system's lines would cure."""
    incurable: list[Shift] = field(default_factory=list)
    """Those of the source, and those that have no clear culprit."""
    of_reference: list[Shift] = field(default_factory=list)

    def cure(self, segments: Iterable[Segment], first_line: int = 1) -> Iterator[Segment]:
        """Give the segments, the first of which is on `first_line`, without the candidates that are shifted."""
        waiting = sorted(self.of_systems, key=lambda shift: -shift.lines.start)
        current: list[Shift] = []
        for line, segment in enumerate(segments, first_line):
            while waiting and waiting[-1].lines.start <= line:
                current.append(waiting.pop())
            current = [shift for shift in current if line in shift.lines]
            yield _without(segment, {shift.name for shift in current}) if current else segment


def first_of_each(shifts: Iterable[Shift]) -> list[Shift]:
    """Keep the first of each file's shifts, which is the one to tell the user of."""
    firsts: dict[str, Shift] = {}
    for shift in shifts:
        firsts.setdefault(shift.name, shift)
    return list(firsts.values())


def _without(segment: Segment, systems: set[str]) -> Segment:
    """Blank some systems' candidates, which then lose as any blank does."""
    if segment.protected:
        return segment
    texts = ["" if name in systems else text for name, text in zip(segment.names, segment.texts, strict=True)]
    return replace(segment, texts=texts)


def _add(shifts: list[Shift], new: Shift) -> None:
    """Add a shift, joined to one of the same file that ends where it starts."""
    for place, old in enumerate(shifts):
        if (old.name, old.against, old.lines.stop) == (new.name, new.against, new.lines.start):
            shifts[place] = replace(old, lines=range(old.lines.start, new.lines.stop))
            return
    shifts.append(new)


@dataclass(frozen=True)
class _Comparison:
    """Two files, by their numbers, and the lines of a window on which they are in line or have slipped."""

    one: int
    other: int
    in_line: BoolArray
    slipped: BoolArray

    @classmethod
    def of(cls, window: Sketches, one: int, other: int) -> "_Comparison":
        lags = find_lags(*(Sketches(window.buckets[file], window.log_lengths[file]) for file in (one, other)))
        slipped = np.zeros(len(lags), bool)
        # A file that has slipped counts as such until it is seen to be in line again.
        for first, last in runs_of(lags == 0):
            slips = lags[first:last][lags[first:last] != UNRELATED]
            if slips.any():
                margin = np.abs(slips).max() + MARGIN
                slipped[max(first - margin, 0) : last + margin] = True
        return cls(one, other, (lags == 0) & ~slipped, slipped)


def _dissent(comparisons: Sequence[_Comparison], shape: tuple[int, ...]) -> FloatArray:
    """Give the share [file, line] of the files that say anything which a file has slipped against."""
    slipped = np.zeros(shape)
    in_line = np.zeros(shape)
    for each in comparisons:
        slipped[[each.one, each.other]] += each.slipped
        in_line[[each.one, each.other]] += each.in_line
    return ratio(slipped, slipped + in_line)


class ShiftFinder:
    """Watches the blocks of the first pass go by, holding only the sketches of a window of lines."""

    def __init__(self, systems: Sequence[str]) -> None:
        self.shifts = Shifts()
        self._systems = tuple(systems)
        self._names = (*systems, SOURCE, REFERENCE)
        self._source = len(systems)
        self._reference = len(systems) + 1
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
        if lines > MIN_SLIPPED_LINES:
            self._judge(last=True)

    def _hold(self, segments: Sequence[Segment]) -> None:
        texts: list[str] = []
        for segment in segments:
            if segment.systems == self._systems:
                texts += segment.texts
            else:
                present = dict(zip(segment.names, segment.texts, strict=True))
                texts += [present.get(name, "") for name in self._systems]
            texts += [segment.source or "", segment.references[0] if segment.references else ""]
        by_line = (part.reshape(len(segments), len(self._names), *part.shape[1:]) for part in sketch(texts))
        self._held.append(Sketches(*(part.swapaxes(0, 1) for part in by_line)))

    def _judge(self, last: bool) -> None:
        """Find the shifts in the held lines. Unless they are the `last`, their end waits for its context."""
        window = Sketches(
            *(np.ascontiguousarray(np.concatenate(parts, axis=1)) for parts in zip(*self._held, strict=True))
        )
        lines = window.log_lengths.shape[1]
        judged = range(self._judged, lines if last else lines - FAR)
        self._blame_systems(window, judged)
        self._blame_reference(window, judged)
        self._held = [Sketches(*(part[:, -2 * FAR :] for part in window))]
        self._first_line += lines - 2 * FAR
        self._judged = FAR

    def _note(self, shifts: list[Shift], rows: BoolArray, judged: range, name: str, against: str | None = None) -> None:
        rows = rows[judged.start : judged.stop]
        start = self._first_line + judged.start
        for first, last in runs_of(rows):
            if rows[first]:
                _add(shifts, Shift(name, range(start + first, start + last), against))

    def _blame_systems(self, window: Sketches, judged: range) -> None:
        count = len(self._systems)
        pairs = {(system, self._source) for system in range(count)}
        for system in range(count):
            neighbours = {(system + step) % count for step in range(1, NEIGHBOURS + 1)} - {system}
            pairs |= {(min(system, other), max(system, other)) for other in neighbours}
        comparisons = [_Comparison.of(window, one, other) for one, other in sorted(pairs)]
        slips = [
            (each.one, each.other, slice(first, last))
            for each in comparisons
            for first, last in runs_of(each.slipped)
            if each.slipped[first]
        ]
        if not slips:
            return
        dissent = _dissent(comparisons, window.log_lengths.shape)
        blamed = np.zeros(dissent.shape, bool)
        doubtful = []
        for one, other, rows in slips:
            lead = dissent[one, rows].mean() - dissent[other, rows].mean()
            if abs(lead) > CLEAR_LEAD:
                blamed[one if lead > 0 else other, rows] = True
            else:
                doubtful.append((one, other, rows))
        for one, other, rows in doubtful:
            suspects = [file for file in (one, other) if blamed[file, rows].any()]
            blamed[suspects, rows] = True
            if not suspects:
                marked = np.zeros(blamed.shape[1], bool)
                marked[rows] = True
                self._note(self.shifts.incurable, marked, judged, self._names[one], self._names[other])
        for system, name in enumerate(self._systems):
            self._note(self.shifts.of_systems, blamed[system], judged, name)
        self._note(self.shifts.incurable, blamed[self._source], judged, SOURCE)

    def _blame_reference(self, window: Sketches, judged: range) -> None:
        """The reference has no say about the others, since it must never sway a choice."""
        witnesses = range(min(len(self._systems), 2 * NEIGHBOURS))
        comparisons = [_Comparison.of(window, self._reference, file) for file in (*witnesses, self._source)]
        dissent = _dissent(comparisons, window.log_lengths.shape)[self._reference]
        self._note(self.shifts.of_reference, dissent > 1 / 2, judged, REFERENCE)
