"""What each theme has in a choice's favour, in words that are true of this very pair of candidates."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.text.words import as_text, words_of
from sysselect.report.phrases import listed
from sysselect.report.procedure import MEANS, Procedure
from sysselect.selection.choices import Selection
from sysselect.selection.reasons import AGREEMENT, JUDGED_HERE, LENGTH, TRUST, Theme

AGREED = "its wording is closer to what the other engines agree on"
# A lead in chrF that is smaller than this is no difference that a reader could find.
MIN_LEAD = 0.001
# So many phrases, of so many words each, are read at a glance.
PHRASES_QUOTED = 3
WORDS_QUOTED = 6


@dataclass(frozen=True)
class RunOff:
    """A choice and its runner-up."""

    selection: Selection
    rival: int
    texts: Sequence[str]
    """Those with which the engines competed."""
    procedure: Procedure

    def praise(self, theme: Theme) -> str:
        """Say what a `theme` has in the choice's favour, in more exact words than its own where there are any."""
        if theme == AGREEMENT:
            return AGREED if self.has_plain_agreement else self._trusted_agreement()
        if theme == TRUST:
            return self._weight()
        if theme == LENGTH:
            return self._length()
        if theme == JUDGED_HERE:
            return self._judged()
        if theme in MEANS.values() and self.procedure.weights:
            return f"{theme.praise}, with each engine counted by your weights"
        return theme.praise

    @cached_property
    def has_plain_agreement(self) -> bool:
        """Whether the choice is the closer of the two to the other engines, when each of those has one vote."""
        if self._closeness is None:
            return False
        to_third_parties = self._closeness.sum() - self._closeness[[self.selection.position, self.rival]].sum()
        # chrF is not symmetric, so the two texts' scores against each other could tip the mean over all the others.
        return bool(min(to_third_parties, self._closeness.sum()) > MIN_LEAD)

    def evidence(self) -> list[str]:
        """Quote the choice's words that most engines share and the rival lacks, or else those of the rival alone."""
        name = self.selection.segment.names[self.rival]
        words = {text: words_of(text) for text in set(self.texts)}
        spaced = [_spaced(words[text]) for text in self.texts]
        own = words[self.texts[self.selection.position]]
        theirs = words[self.texts[self.rival]]

        def owners(phrase: Sequence[str]) -> int:
            wanted = _spaced(phrase)
            return sum(wanted in each for each in spaced)

        if shared := [phrase for phrase in _phrases(own, theirs) if 2 * owners(phrase) > len(spaced)]:
            return [f"Most engines have {_quoted(shared)}, which {name} lacks."]
        if lone := [phrase for phrase in _phrases(theirs, own) if owners(phrase) == 1]:
            return [f"Only {name} has {_quoted(lone)}."]
        return []

    @cached_property
    def _closeness(self) -> FloatArray | None:
        """How much closer the choice is than its rival to each candidate that has a vote."""
        reasons = self.selection.reasons
        if reasons is None or reasons.likeness is None:
            return None
        return reasons.likeness[self.selection.position] - reasons.likeness[self.rival]

    def _trusted_agreement(self) -> str:
        """Name whose trust tilts the votes towards the choice, if anybody's does."""
        procedure = self.procedure
        truster = f"the model has learnt {'in tuning' if procedure.tuned else 'from this job'} to trust"
        for trust, usual, of_itself, of_others in (
            (procedure.weights, 1.0, self._weight(), "it is closer to the engines that you gave more weight"),
            (procedure.trust, 0.0, f"{truster} its engine more", f"it is closer to the engines that {truster} most"),
        ):
            shares = self._by_candidate(trust, usual)
            if self._closeness is None or not np.ptp(shares) or self._closeness @ shares <= 0:
                continue
            if shares[self.selection.position] > shares[self.rival]:
                return of_itself
            if len(shares) > 2:
                return of_others
        return AGREEMENT.praise

    def _by_candidate(self, trust: Mapping[str, float], usual: float) -> FloatArray:
        return np.array([trust.get(name, usual) for name in self.selection.segment.names[: len(self.texts)]])

    def _weight(self) -> str:
        weights = self._by_candidate(self.procedure.weights, 1.0)
        is_alone_at_top = np.count_nonzero(weights >= weights[self.selection.position]) == 1
        return "it comes from your most trusted engine" if is_alone_at_top else TRUST.praise

    def _length(self) -> str:
        excess = len(self.texts[self.selection.position]) - len(self.texts[self.rival])
        if not excess:
            return LENGTH.praise
        return f"the model prefers the {'longer' if excess > 0 else 'shorter'} text here"

    def _judged(self) -> str:
        selection = self.selection
        pairs = [(scores[selection.position], scores[self.rival]) for scores in selection.judge_scores.values()]
        if all(math.isnan(own) for own, _ in pairs):
            return "the judge finds that one worse than is usual for its engine"
        return "the judge scores it higher" if all(own > other for own, other in pairs) else JUDGED_HERE.praise


def _spaced(words: Sequence[str]) -> str:
    return f" {' '.join(words)} ".casefold()


def _phrases(words: Sequence[str], others: Sequence[str]) -> list[tuple[str, ...]]:
    """Give the starts of the runs of `words` that the `others` lack, each once."""
    known = set(map(str.casefold, others))
    runs = groupby(words, key=lambda word: word.casefold() in known)
    return list(dict.fromkeys(tuple(run)[:WORDS_QUOTED] for is_known, run in runs if not is_known))


def _quoted(phrases: Sequence[Sequence[str]]) -> str:
    """Quote the longest of some phrases, which say more than an article does."""
    longest = sorted(map(as_text, phrases), key=len, reverse=True)[:PHRASES_QUOTED]
    return listed([f"“{phrase}”" for phrase in longest])
