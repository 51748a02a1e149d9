"""Scores from outside: the user's own, and those of an n-best list."""

from collections.abc import Sequence

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.groups.base import Columns, Group
from sysselect.features.pool import Pool

# A score that the user has taken the trouble to compute counts for more than the other untuned resources.
UNTUNED_POINTS = 2.0


def _score(pool: Pool, _: None) -> Columns:
    """A candidate that has no score gets its segment's mean, which neither helps nor harms it."""
    corpus = pool.corpus
    columns = Columns()
    for name, values in corpus.scores.items():
        known = np.isfinite(values)
        means = corpus.mean(np.where(known, values, 0), known)
        columns[name] = np.where(known, values, means[corpus.segment])
    return columns


def _brought_by(analysis: Analysis) -> str | None:
    """An n-best list's features come with it unasked, and nobody has said which way they point."""
    return "--scores" if analysis.corpus.scores and analysis.corpus.names else None


def _missing(analysis: Analysis, features: Sequence[str]) -> str | None:
    absent = [name for name in features if name not in analysis.corpus.scores]
    return f"the scores {', '.join(absent)}; give them with --scores" if absent else None


SCORES = Group(
    "scores",
    _score,
    needs="--scores",
    available=lambda analysis: bool(analysis.corpus.scores),
    brought_by=_brought_by,
    untuned_points=lambda feature: UNTUNED_POINTS,
    missing=_missing,
)
