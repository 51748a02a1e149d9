"""Hjerson's error rates against the closest pseudo-reference (section 4.2 of Vilar et al. 2011)."""

import numpy as np

from sysselect.features.groups.base import Columns, Group
from sysselect.features.metrics.edits import pair_distances
from sysselect.features.metrics.hjerson import classify_errors
from sysselect.features.pool import Pool
from sysselect.features.text.lemmas import base_ids

# Aligning takes quadratic time, so only so many tokens of a candidate are read.
MAX_WORDS = 1024
RATES = {"EXTer": "EXTer", "hINFer": "hypINFer", "hLEXer": "hypLEXer", "hRer": "hypRer", "MISer": "MISer", "WER": "Wer"}
"""The paper's name for each rate, and Hjerson's."""


def _score(pool: Pool, _: None) -> Columns:
    analysis = pool.analysis
    tokens = analysis.candidates.tokens.head(MAX_WORDS)
    pairs = analysis.pairs
    bases = base_ids(tokens.types, analysis.settings.target_language)
    counts = classify_errors(tokens, bases, pairs, pair_distances(tokens, pairs), pool.pair_votes > 0).counts()
    columns = Columns()
    for feature, rate in RATES.items():
        errors, lengths = counts[rate]
        columns[feature] = np.minimum(errors / np.maximum(lengths, 1), 1)
    return columns


ERRORS = Group("errors", _score, on_request=True)
