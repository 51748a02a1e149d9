"""What a guard is: a fault, and a function that finds the candidates which have it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntFlag, auto
from typing import Self

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, row_sums
from sysselect.features.guards.habits import Habits
from sysselect.features.guards.norms import Norms

# On the dev halves, people found no more errors in lines whose lapse so many engines, and this share of them, had too.
MIN_COMMON_COUNT = 4
MIN_COMMON_SHARE = 0.25


class Fault(IntFlag):
    """The ways in which a candidate can be broken, from the mildest to the worst.

    Where no candidate is sound, those whose worst fault is the mildest compete. Models store the values of the
    first four members, which must therefore keep their places.
    """

    TOKENISED = auto()
    LOWERCASED = auto()
    LAYOUT = auto()
    EMOJI = auto()
    MARKUP = auto()
    ASIDE = auto()
    GARBLED = auto()
    OMISSION = auto()
    UNTRANSLATED = auto()
    NEGATION = auto()
    NUMBER = auto()
    TRUNCATED = auto()
    LOOP = auto()
    UNRELATED = auto()
    LANGUAGE = auto()
    COPY = auto()
    STOCK = auto()
    BLANK = auto()


NO_FAULT = Fault(0)


def fault_names(faults: int) -> list[str]:
    """Name the members of a set of faults, the worst last."""
    return [str(fault.name).lower() for fault in Fault(faults)] if faults else []


@dataclass(frozen=True)
class Inspection:
    """What a guard may look at: the corpus, its norms, and what the guards before it have found."""

    analysis: Analysis
    norms: Norms
    voters: BoolArray
    """Whether each candidate votes. Duplicate engines do not, since they would sway what is usual."""
    faults: IntArray
    """The faults found so far in each candidate."""
    lapses: IntArray
    """How many likely errors were found so far in each candidate."""
    habits: Habits

    @property
    def source_language(self) -> str | None:
        """The language whose word lists apply to the source."""
        return self.analysis.settings.source_language or self.habits.source_language

    @property
    def target_language(self) -> str | None:
        """The language whose word lists apply to the candidates."""
        return self.analysis.settings.target_language or self.habits.target_language

    def peers(self, ignoring: Fault = NO_FAULT) -> BoolArray:
        """Mark the voters that have no fault so far, other than the ignored ones."""
        return self.voters & (self.faults & ~int(ignoring) == 0)

    def is_common(self, doubted: BoolArray) -> BoolArray:
        """Mark the candidates of each segment in which so many peers are `doubted` that it is likely just a wording."""
        corpus = self.analysis.corpus
        peers = self.peers()
        count = row_sums((doubted & peers).astype(np.int64), corpus.offsets)
        return ((count >= MIN_COMMON_COUNT) & (corpus.mean(doubted, peers) >= MIN_COMMON_SHARE))[corpus.segment]

    def room(self) -> FloatArray:
        """Give each candidate the length limit of its segment, or infinity."""
        corpus = self.analysis.corpus
        room = np.full(len(corpus), np.inf)
        for segment, limit in corpus.limits.items():
            room[segment] = limit.size
        return room[corpus.segment]

    def usual_sizes(self) -> FloatArray:
        """Give each candidate the median size of its segment's translations, with the source counted as one."""
        analysis = self.analysis
        expected = None if analysis.corpus.sources is None else self.norms.expansion * analysis.sources.sizes
        peers = self.peers(ignoring=Fault.TRUNCATED | Fault.UNRELATED)
        return analysis.corpus.median(analysis.candidates.sizes, peers, expected)


@dataclass(frozen=True)
class Verdict:
    """What a guard says of each candidate, where it can be more or less sure."""

    faulty: BoolArray
    """Whether it surely has the fault."""
    lapses: IntArray
    """How many likely errors it has. A candidate with lapses loses to one with fewer, but it votes and has no flag."""
    dissent: BoolArray
    """Whether it differs on a fact from the source or from other candidates, whichever of them is right."""

    @classmethod
    def clean(cls, count: int) -> Self:
        """Make a verdict that finds nothing in so many candidates, for a guard to fill in."""
        return cls(np.zeros(count, bool), np.zeros(count, np.int64), np.zeros(count, bool))


@dataclass(frozen=True)
class Guard:
    """A check of every candidate for one fault."""

    fault: Fault
    find: Callable[[Inspection], BoolArray | Verdict]
    """Marks the candidates that have the fault, or gives a verdict. A segment's result depends on no other segment."""
    needs_source: bool = False
    """Whether it compares candidates with their source, and so is not run on a corpus that has none."""


def marked(mask: BoolArray) -> list[int]:
    """List the marked positions, for the few candidates that need a closer look in Python."""
    return mask.nonzero()[0].tolist()
