import numpy as np
import pytest

from sysselect.mert.objectives import OBJECTIVES
from sysselect.mert.problem import Problem


@pytest.fixture(scope="session")
def edit_problem():
    """Three candidates a segment; the first feature is the number of edits, blurred, and the others are noise."""

    def build(segments, noise, seed=0):
        random = np.random.default_rng(seed)
        edits = random.integers(0, 9, 3 * segments)
        features = np.column_stack([edits + random.normal(0, noise, len(edits)), random.normal(size=(len(edits), 4))])
        statistics = np.column_stack([edits, np.full(len(edits), 12)]).astype(float)
        return Problem(features, statistics, np.arange(0, len(edits) + 1, 3), OBJECTIVES["ter"])

    return build


@pytest.fixture(scope="session")
def brevity_problem():
    """Four candidates a segment. Short ones are more precise, so BLEU is best at the kink of the brevity penalty."""

    def build(segments, seed):
        random = np.random.default_rng(seed)
        lengths = random.integers(11, 18, (4 * segments, 1))
        totals = lengths - np.arange(4)
        quality = random.uniform(0.7, 0.9, lengths.shape) - 0.02 * (lengths - 14)
        matches = random.binomial(totals, quality ** np.arange(1, 5))
        statistics = np.hstack([lengths, np.full_like(lengths, 14), matches, totals]).astype(float)
        features = np.hstack([quality, lengths, random.normal(size=(len(lengths), 10))])
        features += random.normal(0, 0.03, features.shape)
        return Problem(features, statistics, np.arange(0, len(lengths) + 1, 4), OBJECTIVES["bleu"])

    return build
