"""Which system a candidate comes from, and how well it agrees with each named system."""

import numpy as np

from sysselect.features.groups.base import Columns, Group
from sysselect.features.pool import Pool

# With this weight on its indicator, a system wins wherever it is sound.
FOLLOW_POINTS = 100.0


def _score(pool: Pool, _: None) -> Columns:
    corpus = pool.corpus
    pairs = pool.analysis.pairs
    # Where a system is absent or broken, the consensus stands in for it.
    agreement = pool.mean_chrf[None].repeat(len(corpus.names), axis=0)
    voting = np.flatnonzero(pool.votes[pairs.reference] > 0)
    agreement[corpus.systems[pairs.reference[voting]], pairs.hypothesis[voting]] = pool.analysis.chrf[voting]
    indicators = {f"is.{name}": (corpus.systems == system).astype(float) for system, name in enumerate(corpus.names)}
    return indicators | {f"like.{name}": row for name, row in zip(corpus.names, agreement, strict=True)}


SYSTEMS = Group(
    "systems", _score, needs="named systems", available=lambda analysis: bool(analysis.corpus.names), names_systems=True
)


def indicator_of(system: str) -> str:
    """Name the feature that is 1 for a system's candidates and 0 for all others."""
    return SYSTEMS.qualified(f"is.{system}")
