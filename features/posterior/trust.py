"""Learning from references, or from scores of the candidates, how far to trust each system."""

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.corpus import Corpus
from sysselect.features.metrics.bleu import MATCHES
from sysselect.features.pool import Pool
from sysselect.features.posterior.reputation import shares_by_name

# The ensemble's votes count for this many n-grams, or a few lines, so that a tiny dev set cannot overturn them.
TRUST_SHRINKAGE = 300
# Each system is imagined to have this many more lines with no lead, so that a few lucky ones count for little.
NEUTRAL_LINES = 10


def learn_trust(pool: Pool, labelled: BoolArray) -> dict[str, float]:
    """Find the weighted vote of the `pool`'s systems that best predicts the n-grams of the `labelled` references.

    This is non-negative least squares with a row for each slot, shrunk towards the ensemble's votes. Its normal
    equations are sums of clipped matches, which are at hand.
    """
    from scipy.optimize import nnls

    analysis = pool.analysis
    corpus = pool.corpus
    pairs = analysis.pairs
    count = len(corpus.names)
    if not count:
        return {}
    counted = (pool.votes > 0) & labelled[corpus.segment]
    shared = np.where(counted[pairs.hypothesis] & counted[pairs.reference], analysis.ngrams.matches.sum(axis=1), 0)
    cells = corpus.systems[pairs.hypothesis] * count + corpus.systems[pairs.reference]
    gram = np.bincount(cells, shared, count**2).reshape(count, count)
    matches = np.where(counted, analysis.reference_statistics[:, MATCHES].sum(axis=1), 0)
    hits = np.bincount(corpus.systems, matches, count)

    # The prior is the multiple of the votes that fits best.
    votes = np.array([pool.ensemble.votes[name] for name in corpus.names])
    prior = votes * (votes @ hits + 1) / (votes @ gram @ votes + 1)
    root = np.linalg.cholesky(gram + TRUST_SHRINKAGE * np.eye(count))
    trust, _ = nnls(root.T, np.linalg.solve(root, hits + TRUST_SHRINKAGE * prior))
    return shares_by_name(pool, trust)


def mean_leads(corpus: Corpus, leads: FloatArray) -> FloatArray:
    """Give each system of the `corpus` the mean of its candidates' `leads` that are not NaN, shrunk towards zero."""
    count = len(corpus.names)
    lines = np.bincount(corpus.systems, np.isfinite(leads), count)
    return np.bincount(corpus.systems, np.nan_to_num(leads), count) / (lines + NEUTRAL_LINES)
