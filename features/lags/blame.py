"""Deciding which file has slipped, from how each stands to several others.

The files of a window are its systems, then the source, then the reference.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import filterfalse

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.lags.file_pairs import Dispute, FilePair, dissent_among
from sysselect.features.lags.placement import UNRELATED
from sysselect.features.lags.repeats import repeats_in
from sysselect.features.lags.sentences import NO_SENTENCES, CueSentences
from sysselect.features.lags.sketches import EMPTY, MIN_TELLING_BUCKETS, NEAR, Sketches, filled
from sysselect.features.lags.splits import Splits
from sysselect.features.lags.strays import Certainty, Stray

# Each system is compared with so many that follow it by name, and so with twice as many in all.
NEIGHBOURS = 3
# Of two files that disagree, one is to blame if it disagrees with this much more of the others.
CLEAR_LEAD = 0.2
# Two odd engines may disagree with each other, though each is in line with more than this share of the rest.
MAJORITY = 0.5
# A slip that is over within so many lines, margins included, may be a clause that a translation has rightly moved.
MAX_MOVED_LINES = 12
# On such a stretch, a file is to blame if the log odds that it fits the others are lower by so much.
CLEAR_MISFIT = 2.0
# Short of this, the blame rests on a length or a blank and is now and then wrong, so the other file is in doubt.
SURE_MISFIT = 6.0
# A blank line counts so much against it, since it is what a lost line is padded with.
BLANK_MISFIT = 2.5
# Two engines may cross their synonyms throughout a menu of so many labels, margins included.
MAX_CROSSED_LABELS = 16
# An engine that has the very text of the source on more than this share of the lines has not translated it.
MIN_COPIED_SHARE = 0.9
# Crossings with less lead than this are often just crossed wordings, so they leave no system out.
LIKELY_LEAD = 0.6


class Blame:
    """Which of the systems and the source hold other segments' text, on each line of a window."""

    def __init__(self, window: Sketches, min_lines: int = 0, has_cues: bool = False) -> None:
        """Judge the files of a `window`. With `min_lines`, only a proven slip of so many lines counts.

        If it `has_cues`, each sentence is taken from one system, so text that moves within one is no slip.
        """
        window = _without_copies(window)
        self._window = window
        self._source = len(window.buckets) - 2
        self.slipped: BoolArray = np.zeros(window.log_lengths.shape, bool)
        """Whether each file has slipped on each line."""
        self.unsure: BoolArray = np.zeros_like(self.slipped)
        """Whether it may have."""
        self.undecided: list[Dispute] = []
        """The slips that have no clear culprit."""
        sentences = CueSentences.of(window) if has_cues else NO_SENTENCES
        splits = None if min_lines else Splits(window)
        self._among_systems = [
            FilePair.of(window, *pair, splits, sentences).with_unlike() for pair in _neighbours(self._source)
        ]
        self._comparisons = self._among_systems + self._with_source()
        self._of_file: dict[int, list[FilePair]] = defaultdict(list)
        for each in self._comparisons:
            self._of_file[each.one].append(each)
            self._of_file[each.other].append(each)
        slips = [dispute for each in self._comparisons for dispute in each.disputes(each.slipped)]
        slips = [dispute for dispute in slips if dispute.rows.stop - dispute.rows.start >= min_lines]
        if slips:
            self._settle_slips(slips)
        if not (min_lines or self.undecided):
            for each in self._among_systems:
                for dispute in each.disputes(each.suspicion > 0):
                    self._settle_suspicion(dispute, each.suspicion[dispute.rows].max() >= LIKELY_LEAD)
            self._settle_strays()
            self._settle_repeats()

    def _with_source(self) -> list[FilePair]:
        comparisons = [FilePair.of(self._window, system, self._source) for system in range(self._source)]
        # A chatty engine's lengths are unlike the source's too, so that alone is no evidence against either.
        disputed = dissent_among(self._among_systems, self._window) > 0
        wrong_source = np.all([each.unlike for each in comparisons], axis=0)
        return [each.with_unlike(disputed[each.one] | wrong_source) for each in comparisons]

    def _settle_slips(self, slips: Iterable[Dispute]) -> None:
        dissent = dissent_among(self._comparisons, self._window)
        short = []
        doubtful = []
        for dispute in slips:
            one, other, rows, _ = dispute
            lead = dissent[one, rows].mean() - dissent[other, rows].mean()
            culprit = one if lead > 0 else other
            if rows.stop - rows.start <= MAX_MOVED_LINES:
                if other == self._source:
                    self.slipped[one, rows] |= lead > CLEAR_LEAD
                else:
                    short.append(dispute)
            elif _is_borne_out(dispute, dissent[culprit, rows].mean()):
                continue
            elif abs(lead) > CLEAR_LEAD:
                self.slipped[culprit, rows] = True
            else:
                doubtful.append(dispute)
        # The clearest go first, since one culprit explains all its disputes.
        for dispute in sorted(short, key=lambda each: -abs(self._lead_in_fit(each))):
            if self._blame_again(dispute):
                continue
            # If a clause has moved, either may be right, but a mix of the two would drop or repeat it.
            if self._has_misfit(dispute) or self._may_have_moved(dispute):
                self._blame_misfit(dispute)
            else:
                doubtful.append(dispute)
        for dispute in filterfalse(self._blame_again, doubtful):
            if self._may_be_synonyms(dispute):
                self.unsure[[dispute.one, dispute.other], dispute.rows] = True
            else:
                self.undecided.append(dispute)

    def _settle_suspicion(self, dispute: Dispute, is_likely: bool) -> None:
        """Leave out the system that the other files speak against if a slip is likely, or else doubt the suspects."""
        one, other, rows, _ = dispute
        suspects = [system for system in (one, other) if self._is_outvoted(system, rows)]
        if not suspects or self.slipped[[one, other], rows].any(axis=0).all():
            return
        if is_likely and self._blame_again(dispute):
            return
        if is_likely and self._has_misfit(dispute):
            self._blame_misfit(dispute)
        else:
            self.unsure[suspects, rows] = True

    def _settle_strays(self) -> None:
        """Leave out a swapped or split line where most neighbours speak against one system, and doubt the others."""
        if not any(each.strays for each in self._among_systems):
            return
        is_outvoted = self._share_against(Certainty.LIKELY) > MAJORITY
        self.slipped |= is_outvoted & (is_outvoted.sum(axis=0) == 1)
        is_suspect = self._share_against(Certainty.POSSIBLE) >= MAJORITY
        self.unsure |= is_suspect
        for each in self._among_systems:
            for stray in each.strays:
                if stray.certainty >= Certainty.LIKELY and is_suspect[:, stray.lines][[each.one, each.other]].all():
                    self._settle_stray(each.one, each.other, stray)

    def _settle_stray(self, one: int, other: int, stray: Stray) -> None:
        """Lay a stray that two systems dispute on the one whose lines fit the other files worse."""
        lines = stray.lines
        if self.slipped[:, lines][[one, other]].any():
            return
        lead = self._fit(one, other, lines) - self._fit(other, one, lines)
        stretch = Dispute(one, other, slice(lines[0], lines[-1] + 1), lines[:0])
        may_have_moved = np.ptp(lines) < MAX_MOVED_LINES and self._may_have_moved(stretch)
        if abs(lead) >= CLEAR_MISFIT:
            self.slipped[one if lead < 0 else other, lines] = True
            self.unsure[one, lines] = self.unsure[other, lines] = abs(lead) < SURE_MISFIT
        elif stray.certainty == Certainty.PROVEN and not may_have_moved:
            self.undecided.append(stretch)

    def _settle_repeats(self) -> None:
        """Leave out or doubt the lines that no neighbour bears out, and that their system has at another place."""
        is_borne_out = np.zeros_like(self.slipped)
        for each in self._among_systems:
            is_borne_out[[each.one, each.other]] |= each.alike
        has_rivals = np.isfinite(self._window.log_lengths[: self._source]).sum(axis=0) > 1
        for system in range(self._source):
            sure, likely = repeats_in(self._window.part(system), self._window.part(self._source), is_borne_out[system])
            self.slipped[system, sure] |= has_rivals[sure]
            self.unsure[system, likely] = True

    def _share_against(self, least: Certainty) -> FloatArray:
        """Give the share [file, line] of neighbours that take a line for a stray, less those that bear it out."""
        votes = np.zeros(self.slipped.shape, np.int16)
        for each in self._among_systems:
            pair = [each.one, each.other]
            suspects = each.suspects(least)
            votes[pair] += suspects & ~self.slipped[pair].any(axis=0)
            votes[pair] -= each.alike & ~suspects
        return votes / np.clip(self._source - 1, 1, 2 * NEIGHBOURS)

    def _is_outvoted(self, system: int, rows: slice) -> bool:
        """Tell whether a system crosses at least half of its neighbours on some rows, and more than bear it out."""
        own = [each for each in self._of_file[system] if each.other != self._source]
        crossed = sum(each.suspicion[rows].any() for each in own)
        return bool(crossed >= MAJORITY * len(own) and crossed > sum(each.alike[rows].mean() for each in own))

    def _lead_in_fit(self, dispute: Dispute) -> float:
        """Give the log odds that the first system of a dispute has its lines in their places, and not the second.

        The other files say where each line fits better, which does not favour the engine that is more like them.
        """
        one, other, rows, lags = dispute
        moved = np.flatnonzero((lags != 0) & (np.abs(lags) <= NEAR))
        lines = rows.start + moved
        partners = lines + lags[moved]
        is_inside = (partners >= 0) & (partners < self.slipped.shape[1])
        lines = lines[is_inside]
        partners = partners[is_inside]
        lead = self._fit(one, other, lines, partners) - self._fit(other, one, partners, lines)
        [pair] = (each for each in self._of_file[one] if each.other == other)
        return lead + CLEAR_MISFIT * pair.blame_for_splits(rows)

    def _fit(self, system: int, rival: int, lines: IntArray, places: IntArray | None = None) -> float:
        """Give the log odds that some lines of a system belong where they are, going by the files but a `rival`.

        The alternative is that they belong at the rival's nearby `places` for them, or else just anywhere.
        """
        odds = 0 if places is None else -BLANK_MISFIT * np.isnan(self._window.log_lengths[system, places]).sum()
        # What a label shares with its source is mostly chance, such as a first letter, unless the two are alike.
        is_telling = filled(self._window.buckets[system, lines]) >= MIN_TELLING_BUCKETS
        for each in self._of_file[system]:
            if rival not in (each.one, each.other):
                gains = each.odds_of(system, lines, lines)
                if places is not None:
                    gains = gains - each.odds_of(system, lines, places)
                odds += gains[is_telling | each.alike[lines]].sum() if each.other == self._source else gains.sum()
        return float(odds)

    def _blame_again(self, dispute: Dispute) -> bool:
        """Lay a dispute on whichever file is known to have slipped there, and tell whether one is."""
        one, other, rows, _ = dispute
        culprits = [file for file in (one, other) if self.slipped[file, rows].any()]
        self.slipped[culprits, rows] = True
        return bool(culprits)

    def _has_misfit(self, dispute: Dispute) -> bool:
        return abs(self._lead_in_fit(dispute)) >= CLEAR_MISFIT

    def _blame_misfit(self, dispute: Dispute) -> None:
        """Lay a dispute on the system that fits the other files worse."""
        one, other, rows, _ = dispute
        lead = self._lead_in_fit(dispute)
        self.slipped[one if lead < 0 else other, rows] = True
        if abs(lead) < SURE_MISFIT:
            self.unsure[[one, other], rows] = True

    def _may_be_synonyms(self, dispute: Dispute) -> bool:
        """Tell whether two systems dispute a few lines that are mostly so short that they may be crossed synonyms."""
        one, other, rows, _ = dispute
        sizes = filled(self._window.buckets[one, rows])
        are_labels = bool(np.median(sizes) < MIN_TELLING_BUCKETS)
        return are_labels and len(sizes) <= MAX_CROSSED_LABELS and other != self._source

    def _may_have_moved(self, dispute: Dispute) -> bool:
        """Tell whether a dispute may be over a clause that has moved within a sentence of several lines."""
        one, other, rows, _ = dispute
        runs_on = {file: self._window.part(file).part(rows).runs_on() for file in (one, other, self._source)}
        back_in_line = rows.stop < self.slipped.shape[1]
        return back_in_line and (runs_on[self._source] or (runs_on[one] and runs_on[other]))


def _without_copies(window: Sketches) -> Sketches:
    """Blank out each system that mostly repeats the source, since the source would else be a witness twice."""
    source = len(window.buckets) - 2
    has_text = np.isfinite(window.log_lengths[source])
    repeats = (window.buckets[:source] == window.buckets[source]).all(axis=2) & has_text
    copies = np.flatnonzero(repeats.sum(axis=1) > MIN_COPIED_SHARE * has_text.sum())
    if not len(copies):
        return window
    blanked = window._replace(buckets=window.buckets.copy(), log_lengths=window.log_lengths.copy())
    blanked.buckets[copies] = EMPTY
    blanked.log_lengths[copies] = np.nan
    return blanked


def _is_borne_out(dispute: Dispute, dissent: float) -> bool:
    """Tell whether the other files clear the likelier culprit of a dispute, given the share that `dissent` from it.

    Where no lines match at a distance, and the two are only unlike, one other file that is in line with both will do.
    """
    shows_slip = ((dispute.lags != 0) & (dispute.lags != UNRELATED)).any()
    return dissent < MAJORITY if shows_slip else dissent <= MAJORITY


def _neighbours(count: int) -> Sequence[tuple[int, int]]:
    """List the pairs to compare among so many systems."""
    pairs = {(system, (system + step) % count) for system in range(count) for step in range(1, NEIGHBOURS + 1)}
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})


def slips_of_reference(window: Sketches) -> BoolArray:
    """Mark the lines of a `window` on which the reference has slipped.

    It has no say about the other files, since it must never sway a choice.
    """
    source = len(window.buckets) - 2
    reference = source + 1
    witnesses = [*range(min(source, 2 * NEIGHBOURS)), source]
    if np.isnan(window.log_lengths[reference]).all():
        return np.zeros(window.log_lengths.shape[1], bool)
    comparisons = [FilePair.of(window, reference, file).with_unlike() for file in witnesses]
    return dissent_among(comparisons, window)[reference] > MAJORITY
