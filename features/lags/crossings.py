"""Finding single lines that belong with another file's neighbouring line, which is too short a slip for a run."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.lags.sketches import EMPTY, FAR, MIN_TELLING_BUCKETS, NEAR, Sketches, filled

# Two lines cross if their overlap leads by so much over that of either with the line beside it.
MIN_LEAD = 0.08
# With this overlap, two lines beside each other are seen to be in line.
IN_LINE_OVERLAP = 0.2
# A line that is split, or joined with another, differs in length from another engine's by at least this log ratio.
SPLIT_DIFFERENCE = 0.2
# Crossings that touch each other raise a suspicion once their leads add up to this. On the dev halves, two sound
# engines reach it on under one line in a thousand.
SUSPECT_LEAD = 0.16
# A lost line is often padded with a blank, so a blank where a line's partner should be is worth so much lead.
BLANK_LEAD = 0.15
# In files with a greater share of blanks, as in a catalog that is half translated, one more raises no suspicion.
RARE_BLANKS = 0.02
# A crossing proves a slip if it has this lead over all nearby lines, none of which it is in line with.
CLEAR_LEAD = 0.3
# A blank only counts towards that beside a line that fills so many buckets.
SENTENCE_BUCKETS = 22
# A line follows a pattern if others of its own file resemble it by this share of its overlap with its partner.
PATTERN_SHARE = 0.8
# One such line rules out a proof, but it takes so many close ones to rule out a suspicion.
PATTERN_LINES = 3
MIN_PATTERN_LIKENESS = 0.5


class Crossing(NamedTuple):
    """A line of one file, and the nearby line of another that matches it better than the lines beside either do."""

    line: int
    partner: int
    lead: float
    """By how much overlap it does so."""

    @property
    def first(self) -> int:
        """The earlier of the two lines."""
        return min(self.line, self.partner)

    @property
    def last(self) -> int:
        """The later of the two lines."""
        return max(self.line, self.partner)


class Crossings:
    """The crossings of two files."""

    def __init__(self, one: Sketches, other: Sketches, overlaps: FloatArray) -> None:
        """Take the sketches of `one` file and the `other`, and their `overlaps` [line, lag + NEAR]."""
        self._one = one
        self._other = other
        self._overlaps = overlaps
        in_place = overlaps[:, NEAR]
        lines = np.flatnonzero(overlaps >= in_place[:, None] + MIN_LEAD) // overlaps.shape[1]
        self._lines = lines[np.diff(lines, prepend=-1) > 0]
        columns = overlaps[self._lines].argmax(axis=1)
        self._partners = self._lines + columns - NEAR
        self._leads = overlaps[self._lines, columns] - np.maximum(in_place[self._lines], in_place[self._partners])

    def proven(self) -> Iterator[Crossing]:
        """Give the crossings that can only be slips."""
        for crossing in self._leading_by(CLEAR_LEAD - BLANK_LEAD):
            line, partner, lead = crossing
            *_, second, best = sorted(self._overlaps[line].tolist())
            rival = max(second, best - lead)
            if rival >= IN_LINE_OVERLAP:
                continue
            size = min(filled(self._one.buckets[line]), filled(self._other.buckets[partner]))
            needed = CLEAR_LEAD - BLANK_LEAD if self._blanks(crossing) and size >= SENTENCE_BUCKETS else CLEAR_LEAD
            if size >= MIN_TELLING_BUCKETS and best - rival >= needed and not self._lookalikes(crossing):
                yield crossing

    def suspected(self) -> Iterator[tuple[slice, list[Crossing]]]:
        """Give each stretch that may have slipped, or may just have crossed wordings, with its crossings."""
        blanks_tell = np.isnan([self._one.log_lengths, self._other.log_lengths]).mean() <= RARE_BLANKS
        blank_lead = BLANK_LEAD if blanks_tell else 0
        for crossings in _touching(filter(self._is_suspect, self._leading_by(MIN_LEAD))):
            if sum(each.lead + blank_lead * self._blanks(each) for each in crossings) < SUSPECT_LEAD:
                continue
            first = min(each.first for each in crossings)
            last = max(each.last for each in crossings)
            # The lines around them are suspect too, until the files are seen to be in line.
            before = self._count_until_in_line(range(first - 1, -1, -1))
            after = self._count_until_in_line(range(last + 1, len(self._overlaps)))
            yield slice(first - before, last + 1 + after), crossings

    def _count_until_in_line(self, lines: range) -> int:
        """Count some `lines`, up to NEAR, before the first that is seen to be in line."""
        return len(list(takewhile(self._may_be_out_of_line, lines[:NEAR])))

    def _may_be_out_of_line(self, line: int) -> bool:
        """Tell whether the two files differ on a line in their wording, or in length as if it were split or joined."""
        difference = abs(self._one.log_lengths[line] - self._other.log_lengths[line])
        return self._overlap(line, line) < IN_LINE_OVERLAP or difference >= SPLIT_DIFFERENCE

    def _leading_by(self, lead: float) -> Iterator[Crossing]:
        kept = self._leads >= lead
        crossings = map(Crossing, self._lines[kept].tolist(), self._partners[kept].tolist(), self._leads[kept].tolist())
        # Where each file has a gap, the two segments may simply be alike.
        return (crossing for crossing in crossings if self._blanks(crossing) < 2)

    def _blanks(self, crossing: Crossing) -> int:
        """Count the blanks among the two lines that lie beside the crossing's."""
        return int(np.isnan([self._one.log_lengths[crossing.partner], self._other.log_lengths[crossing.line]]).sum())

    def _overlap(self, line: int, partner: int) -> float:
        return float(self._overlaps[line, partner - line + NEAR])

    def _is_suspect(self, crossing: Crossing) -> bool:
        """Tell whether the partner matches no other line better, and the two follow no common pattern."""
        line, partner, _ = crossing
        nearby = range(max(partner - NEAR, 0), min(partner + NEAR + 1, len(self._overlaps)))
        if max(self._overlap(rival, partner) for rival in nearby) > self._overlap(line, partner):
            return False
        return self._lookalikes(crossing, MIN_PATTERN_LIKENESS) < PATTERN_LINES

    def _lookalikes(self, crossing: Crossing, least: float = 0) -> int:
        """Count the lines of its own file that either line resembles about as much as its partner, and by the `least`.

        Lines that follow one pattern match each other wherever two engines happen to word it alike.
        """
        line, partner, _ = crossing
        bound = max(PATTERN_SHARE * self._overlap(line, partner), least)
        likenesses = (_likeness_within(self._one, line), _likeness_within(self._other, partner))
        return max(int(np.count_nonzero(likeness >= bound)) for likeness in likenesses)


def _touching(crossings: Iterable[Crossing]) -> list[list[Crossing]]:
    """Group the crossings that have no line between them."""
    groups: list[list[Crossing]] = []
    last = 0
    for crossing in sorted(crossings, key=attrgetter("first")):
        if not groups or crossing.first > last + 1:
            groups.append([])
        groups[-1].append(crossing)
        last = max(last, crossing.last)
    return groups


def _likeness_within(file: Sketches, line: int) -> FloatArray:
    """Give the share of a line's buckets that each other line of its own file has, within FAR lines."""
    own = file.buckets[line]
    others = np.concatenate([file.buckets[max(line - FAR, 0) : line], file.buckets[line + 1 : line + FAR]])
    return np.count_nonzero((others == own) & (own != EMPTY), axis=1) / filled(own)
