"""Checks against the source: length ratio, numbers and punctuation."""

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.groups.base import Columns, Group, has_source
from sysselect.features.pool import Pool
from sysselect.features.text.letters import CURLY_QUOTE, DIGITS, MARKS, STOP, STRAIGHT_QUOTE

# So many letters are added to both lengths, since the ratio of two short texts says little.
SMOOTHING = 5


def _disagreement(counts: IntArray, source_counts: IntArray) -> FloatArray:
    return np.abs(counts - source_counts).sum(axis=1) / ((counts + source_counts).sum(axis=1) + 2)


def _marks(kinds: IntArray) -> IntArray:
    """Count the punctuation, with all quotation marks alike, since each language has its own."""
    marks = kinds[:, MARKS].copy()
    marks[:, STRAIGHT_QUOTE - STOP] += marks[:, CURLY_QUOTE - STOP]
    marks[:, CURLY_QUOTE - STOP] = 0
    return marks


def _score(pool: Pool, _: None) -> Columns:
    analysis = pool.analysis
    texts = analysis.candidates
    sources = analysis.sources
    segment = analysis.corpus.segment
    expected = pool.ensemble.norms.expansion * sources.sizes[segment]
    return {
        "length-ratio": np.abs(np.log((texts.sizes + SMOOTHING) / (expected + SMOOTHING))),
        # Digits rather than numbers, so that 1,000.5 agrees with 1 000,5 and a date may be reordered.
        "numbers": _disagreement(texts.kinds[:, DIGITS], sources.kinds[segment, DIGITS]),
        "punctuation": _disagreement(_marks(texts.kinds), _marks(sources.kinds)[segment]),
    }


SOURCE = Group("source", _score, needs="the source (-s)", available=has_source)
