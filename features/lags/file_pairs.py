"""How two files stand to each other on each line of a window, and how many files dissent from each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio
from sysselect.features.lags.crossings import IN_LINE_OVERLAP
from sysselect.features.lags.placement import UNRELATED, lengths_differ, place_lines, runs_of
from sysselect.features.lags.sentences import NO_SENTENCES, CueSentences
from sysselect.features.lags.sketches import NEAR, Sketches
from sysselect.features.lags.splits import Splits
from sysselect.features.lags.strays import Certainty, Stray, swaps_of

# Where exactly a slip starts and ends is uncertain by this many lines, beyond its own size.
MARGIN = 1


@dataclass(frozen=True)
class FilePair:
    """Two files, by their numbers, and the lines of a window on which they are in line or have slipped."""

    one: int
    other: int
    lags: IntArray
    """The distance from each line of the first file to the line of the other that it seems to belong with."""
    odds: FloatArray
    """The log odds [line, lag + NEAR] that a line of the first belongs with one of the other."""
    in_line: BoolArray
    slipped: BoolArray
    unlike: BoolArray
    """Where the two hold different segments, with no slip to explain it."""
    suspicion: FloatArray
    """The lead of the crossings that make each line suspect, or 0. On a line that has slipped it is infinite."""
    alike: BoolArray
    """Where the wordings of the two show them to be in line."""
    strays: Sequence[Stray]
    """The lines that seem swapped or split."""

    @classmethod
    def of(
        cls,
        window: Sketches,
        one: int,
        other: int,
        splits: Splits | None = None,
        sentences: CueSentences = NO_SENTENCES,
    ) -> "FilePair":
        """Compare `one` file of a `window` with an `other`. With its `splits`, single lines are looked at too.

        Text that moves within one of the `sentences` has not slipped.
        """
        files = (window.part(one), window.part(other))
        lags, odds, overlaps, crossings = place_lines(*files)
        slipped = np.zeros(len(lags), bool)
        unlike = np.zeros(len(lags), bool)
        # A file that has slipped counts as such until it is seen to be in line again.
        for first, last in runs_of(lags != 0):
            if not lags[first]:
                continue
            moved = first + np.flatnonzero(lags[first:last] != UNRELATED)
            slips = lags[moved]
            if slips.any() and sentences.explain(moved, slips, overlaps):
                lags[first:last] = 0
            elif slips.any():
                margin = np.abs(slips).max() + MARGIN
                slipped[max(first - margin, 0) : last + margin] = True
            elif lengths_differ(*(file.part(slice(first, last)) for file in files)):
                unlike[max(first - MARGIN, 0) : last + MARGIN] = True
        in_line = (lags == 0) & ~slipped & ~unlike
        suspicion = np.zeros(len(lags))
        for rows, own in crossings.suspected() if splits else ():
            if all(sentences.hold([each.line, each.partner]) for each in own):
                continue
            suspicion[rows] = np.maximum(suspicion[rows], sum(each.lead for each in own))
            for line, partner, _ in own:
                lags[line] = partner - line
        suspicion[slipped] = np.inf
        alike = (overlaps[:, NEAR] >= IN_LINE_OVERLAP) & (suspicion == 0)
        strays = (
            _with_splits(swaps_of(*files, overlaps), splits.between(one, other, overlaps[:, NEAR])) if splits else []
        )
        # The first two lines of a stray are the swapped ones, or the halves of the split one.
        strays = [each for each in strays if not sentences.hold(each.lines[:2])]
        return cls(one, other, lags, odds, in_line, slipped, unlike, suspicion, alike, strays)

    def with_unlike(self, counted: BoolArray | bool = True) -> "FilePair":
        """Take the lines on which the two are unlike for slipped ones, as far as they are `counted`."""
        return replace(self, slipped=self.slipped | (self.unlike & counted))

    def disputes(self, marked: BoolArray) -> Iterator["Dispute"]:
        """Give a dispute between the two for each run of `marked` lines."""
        for first, last in runs_of(marked):
            if marked[first]:
                yield Dispute(self.one, self.other, slice(first, last), self.lags[first:last])

    def suspects(self, least: Certainty) -> BoolArray:
        """Mark the lines [file, line] of the first file and the other that are strays of the `least` certainty."""
        suspects = np.zeros((2, len(self.lags)), bool)
        for stray in self.strays:
            for culprit in stray.culprits if stray.certainty >= least else ():
                suspects[culprit, stray.lines] = True
        return suspects

    def blame_for_splits(self, rows: slice) -> int:
        """Give -1 if the first file has plainly split or joined a line on some `rows`, 1 if the other has, or 0."""
        within = (each for each in self.strays if rows.start <= each.lines[-1] and each.lines[0] < rows.stop)
        culprits = [each.culprits for each in within]
        return ((1,) in culprits) - ((0,) in culprits)

    def odds_of(self, file: int, lines: IntArray, places: IntArray) -> FloatArray:
        """Give the log odds that some `lines` of one `file` of the two belong at these nearby `places` of the other."""
        ones, others = (lines, places) if file == self.one else (places, lines)
        return self.odds[ones, others - ones + NEAR]


def _with_splits(swaps: Iterable[Stray], splits: Sequence[Stray]) -> list[Stray]:
    """List some `splits`, and those `swaps` that touch none with a clear culprit. Half a line may match by chance."""
    explained = {line for each in splits if len(each.culprits) == 1 for line in each.lines.tolist()}
    return [*(each for each in swaps if explained.isdisjoint(each.lines.tolist())), *splits]


class Dispute(NamedTuple):
    """Two files, by their numbers, and a stretch of lines on which they are not in line."""

    one: int
    other: int
    rows: slice
    lags: IntArray
    """Those of the first file's lines in the stretch."""


def dissent_among(comparisons: Iterable[FilePair], window: Sketches) -> FloatArray:
    """Give the share [file, line] of a `window`'s files that a file has slipped against, if the `comparisons` tell."""
    slipped = np.zeros(window.log_lengths.shape, np.int16)
    in_line = np.zeros_like(slipped)
    for each in comparisons:
        for file in (each.one, each.other):
            slipped[file] += each.slipped
            in_line[file] += each.in_line
    return ratio(slipped, slipped + in_line)
