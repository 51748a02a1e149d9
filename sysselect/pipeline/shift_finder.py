"""Finding the files whose lines have slipped against the others'."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.arrays import BoolArray, FloatArray, ratio
from sysselect.features.lags.placement import UNRELATED, lengths_differ, place_lines, runs_of
from sysselect.features.lags.sketches import FAR, Sketches, sketch
from sysselect.pipeline.chunks import Block, in_chunks, segments_of
from sysselect.pipeline.shifts import Shift, Shifts

# Each system is compared with so many that follow it by name, and so with twice as many in all.
NEIGHBOURS = 3
# So many lines are judged at a time, with FAR more on either side as their context.
WINDOW_LINES = 2_000
# Where exactly a slip starts and ends is uncertain by this many lines, beyond its own size.
MARGIN = 1
# Of two files that disagree, one is to blame if it disagrees with this much more of the others.
CLEAR_LEAD = 0.2
# Two odd engines may disagree with each other, though each is in line with more than this share of the rest.
MAJORITY = 0.5
# A slip that is over within so many lines, margins included, may be a clause that a translation has rightly moved.
MAX_MOVED_LINES = 12
# On such a stretch, a file is to blame if the log odds that it fits the others are lower by so much.
CLEAR_MISFIT = 2.0
# A blank line counts so much against it, since it is what a lost line is padded with.
BLANK_MISFIT = 2.5
# Among strings that were matched by key, only a slip of so many lines counts: a batch that came back out of step.
MIN_KEYED_LINES = 25

SOURCE = "the source"
REFERENCE = "the reference"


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
    unlike: BoolArray
    """Where the two hold different segments, with no slip to explain it."""
    odds: FloatArray
    """The log odds that the two belong together on each line."""

    @classmethod
    def of(cls, window: Sketches, one: int, other: int) -> "_Comparison":
        files = (window.part(one), window.part(other))
        lags, odds = place_lines(*files)
        slipped = np.zeros(len(lags), bool)
        unlike = np.zeros(len(lags), bool)
        # A file that has slipped counts as such until it is seen to be in line again.
        for first, last in runs_of(lags == 0):
            slips = lags[first:last][lags[first:last] != UNRELATED]
            if slips.any():
                margin = np.abs(slips).max() + MARGIN
                slipped[max(first - margin, 0) : last + margin] = True
            elif lags[first] and lengths_differ(*(file.part(slice(first, last)) for file in files)):
                unlike[max(first - MARGIN, 0) : last + MARGIN] = True
        return cls(one, other, (lags == 0) & ~slipped & ~unlike, slipped, unlike, odds)

    def with_unlike(self, counted: BoolArray | bool = True) -> "_Comparison":
        """Take the lines on which the two are unlike for slipped ones, as far as they are `counted`."""
        return replace(self, slipped=self.slipped | (self.unlike & counted))


def _dissent(comparisons: Sequence[_Comparison], shape: tuple[int, ...]) -> FloatArray:
    """Give the share [file, line] of the files that say anything which a file has slipped against."""
    slipped = np.zeros(shape)
    in_line = np.zeros(shape)
    for each in comparisons:
        slipped[[each.one, each.other]] += each.slipped
        in_line[[each.one, each.other]] += each.in_line
    return ratio(slipped, slipped + in_line)


def _support(comparisons: Sequence[_Comparison], window: Sketches) -> FloatArray:
    """Give the log odds [file, line] that a line is in its place, from all the files that it was compared with."""
    support = -BLANK_MISFIT * np.isnan(window.log_lengths)
    for each in comparisons:
        support[[each.one, each.other]] += each.odds
    return support


def _misfit(window: Sketches, support: FloatArray, files: tuple[int, int, int], rows: slice) -> int | None:
    """Of two systems that differ on a few rows, give the one to leave out, or None if there is no telling.

    The `files` are those two and the source.
    """
    one, other, _ = files
    lead = support[one, rows].sum() - support[other, rows].sum()
    back_in_line = rows.stop < support.shape[1]
    # Where a sentence runs on, either may be right, but a mix of the two would drop or repeat a clause.
    one_runs_on, other_runs_on, source_runs_on = (window.part(file).part(rows).runs_on() for file in files)
    may_have_moved = back_in_line and (source_runs_on or (one_runs_on and other_runs_on))
    if abs(lead) >= CLEAR_MISFIT or may_have_moved:
        return one if lead < 0 else other
    return None


class ShiftFinder:
    """Watches the blocks of the first pass go by, holding only the sketches of a window of lines."""

    def __init__(self, systems: Sequence[str], keyed: bool = False) -> None:
        self.shifts = Shifts()
        # Neighbouring strings of a catalog are often alike, and with a few gaps among them look like a short slip.
        self._min_lines = MIN_KEYED_LINES if keyed else 0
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
        if lines > 1:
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
        self._blame_reference(window, judged)
        self._held = [Sketches._make(each[:, -2 * FAR :] for each in window)]
        self._first_line += lines - 2 * FAR
        self._judged = FAR

    def _note(self, shifts: list[Shift], rows: BoolArray, judged: range, name: str, against: str | None = None) -> None:
        rows = rows[judged.start : judged.stop]
        start = self._first_line + judged.start
        for first, last in runs_of(rows):
            if rows[first]:
                _add(shifts, Shift(name, range(start + first, start + last), against))

    def _compare_systems(self, window: Sketches) -> list[_Comparison]:
        """Compare each system with its neighbours and with the source."""
        count = len(self._systems)
        pairs: set[tuple[int, int]] = set()
        for system in range(count):
            neighbours = {(system + step) % count for step in range(1, NEIGHBOURS + 1)} - {system}
            pairs |= {(min(system, other), max(system, other)) for other in neighbours}
        among_systems = [_Comparison.of(window, one, other).with_unlike() for one, other in sorted(pairs)]
        with_source = [_Comparison.of(window, system, self._source) for system in range(count)]
        # A chatty engine's lengths are unlike the source's too, so that alone is no evidence against either.
        disputed = _dissent(among_systems, window.log_lengths.shape) > 0
        wrong_source = np.all([each.unlike for each in with_source], axis=0)
        return among_systems + [each.with_unlike(disputed[each.one] | wrong_source) for each in with_source]

    def _blame_systems(self, window: Sketches, judged: range) -> None:
        comparisons = self._compare_systems(window)
        slips = [
            (each.one, each.other, slice(first, last))
            for each in comparisons
            for first, last in runs_of(each.slipped)
            if each.slipped[first] and last - first >= self._min_lines
        ]
        if not slips:
            return
        dissent = _dissent(comparisons, window.log_lengths.shape)
        support = _support(comparisons, window)
        blamed: BoolArray = np.zeros(dissent.shape, bool)
        doubtful = []
        for one, other, rows in slips:
            lead = dissent[one, rows].mean() - dissent[other, rows].mean()
            is_clear = abs(lead) > CLEAR_LEAD
            culprit = one if lead > 0 else other
            if rows.stop - rows.start <= MAX_MOVED_LINES:
                if other == self._source:
                    blamed[one, rows] |= lead > CLEAR_LEAD
                elif (misfit := _misfit(window, support, (one, other, self._source), rows)) is not None:
                    blamed[misfit, rows] = True
                else:
                    doubtful.append((one, other, rows))
            elif dissent[culprit, rows].mean() < MAJORITY:
                continue
            elif is_clear:
                blamed[culprit, rows] = True
            else:
                doubtful.append((one, other, rows))
        for one, other, rows in doubtful:
            suspects = [file for file in (one, other) if blamed[file, rows].any()]
            blamed[suspects, rows] = True
            if not suspects:
                marked: BoolArray = np.zeros(blamed.shape[1], bool)
                marked[rows] = True
                self._note(self.shifts.incurable, marked, judged, self._names[one], self._names[other])
        for system, name in enumerate(self._systems):
            self._note(self.shifts.of_systems, blamed[system], judged, name)
        self._note(self.shifts.incurable, blamed[self._source], judged, SOURCE)
        self._note(self.shifts.incurable, np.logical_and.reduce(blamed[: self._source]), judged, "every system")

    def _blame_reference(self, window: Sketches, judged: range) -> None:
        """The reference has no say about the others, since it must never sway a choice."""
        witnesses = range(min(len(self._systems), 2 * NEIGHBOURS))
        comparisons = [
            _Comparison.of(window, self._reference, file).with_unlike() for file in (*witnesses, self._source)
        ]
        dissent = _dissent(comparisons, window.log_lengths.shape)[self._reference]
        self._note(self.shifts.of_reference, dissent > MAJORITY, judged, REFERENCE)
