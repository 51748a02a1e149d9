"""What a guard is: a fault, and a function that finds the candidates which have it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntFlag, auto

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray
from sysselect.features.guards.norms import Norms


class Fault(IntFlag):
    """The ways in which a candidate can be broken, from the mildest to the worst.

    Where no candidate is sound, those whose worst fault is the mildest compete. Models store the values of the
    first two members, which must therefore keep their places.
    """

    TOKENISED = auto()
    LOWERCASED = auto()
    MARKUP = auto()
    ASIDE = auto()
    TRUNCATED = auto()
    LOOP = auto()
    UNRELATED = auto()
    LANGUAGE = auto()
    COPY = auto()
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

    def peers(self, ignoring: Fault = NO_FAULT) -> BoolArray:
        """Mark the voters that have no fault so far, other than the ignored ones."""
        return self.voters & (self.faults & ~int(ignoring) == 0)

    def usual_sizes(self) -> FloatArray:
        """Give each candidate the median size of its segment's translations, with the source counted as one."""
        analysis = self.analysis
        expected = None if analysis.corpus.sources is None else self.norms.expansion * analysis.sources.sizes
        peers = self.peers(ignoring=Fault.TRUNCATED | Fault.UNRELATED)
        return analysis.corpus.median(analysis.candidates.sizes, peers, expected)


@dataclass(frozen=True)
class Guard:
    """A check of every candidate for one fault."""

    fault: Fault
    find: Callable[[Inspection], BoolArray]
    """Marks the candidates that have the fault. Its result for a segment depends on no other segment."""


def marked(mask: BoolArray) -> list[int]:
    """List the marked positions, for the few candidates that need a closer look in Python."""
    return mask.nonzero()[0].tolist()
