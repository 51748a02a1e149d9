"""Which system a candidate comes from, and how well it agrees with each named system."""

import numpy as np

from sysselect.features.groups.base import Columns, Group
from sysselect.features.pool import Pool


def _score(pool: Pool, _: None) -> Columns:
    analysis = pool.analysis
    corpus, pairs = analysis.corpus, analysis.pairs
    # Where a system is absent or broken, the consensus stands in for it.
    agreement = pool.mean_chrf[None].repeat(len(corpus.names), axis=0)
    voting = np.flatnonzero(pool.votes[pairs.reference] > 0)
    agreement[corpus.systems[pairs.reference[voting]], pairs.hypothesis[voting]] = analysis.chrf[voting]
    return {f"is.{name}": (corpus.systems == system) * 1.0 for system, name in enumerate(corpus.names)} | {
        f"like.{name}": row for name, row in zip(corpus.names, agreement, strict=True)
    }


SYSTEMS = Group("systems", _score, needs="named systems", available=lambda analysis: bool(analysis.corpus.names))
