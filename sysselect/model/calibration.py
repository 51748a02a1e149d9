"""What a model keeps of the judges that it was tuned with. It is numbers only, and cannot start or name a judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class KnownScale:
    """One judge's scale on the dev set. The range of its usual scores is how the judge is recognised later."""

    low: float
    high: float
    unit: float
    """The usual distance of a score from its segment's median."""
    spread: float
    """The standard deviation of those distances, in units."""


@dataclass(frozen=True)
class Calibration:
    """What a dev set showed of the judges and the systems, for inputs that are too short to show it themselves."""

    scales: Sequence[KnownScale]
    means: Mapping[str, float]
    """Each system's mean lead, averaged over the judges."""
    spread: float
    """The standard deviation of the judges' mean lead."""
    breaking: Mapping[str, float]
    """How much more often each system is broken than the soundest one, as a logarithm."""
    consensus_spread: float
    """The standard deviation, within segments, of the consensus that goes by the judges' trust."""
    model_spread: float
    """The same for the model's score."""
