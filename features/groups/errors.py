"""Hjerson's error rates against the closest pseudo-reference (section 4.2 of Vilar et al. 2011)."""

import numpy as np

from sysselect.features.groups.base import Columns, Group
from sysselect.features.metrics.edits import pair_distances
from sysselect.features.metrics.hjerson import classify_errors
from sysselect.features.pool import Pool
from sysselect.features.text.lemmas import base_ids

MAX_WORDS = 1024
RATES = {"EXTer": "EXTer", "hINFer": "hypINFer", "hLEXer": "hypLEXer", "hRer": "hypRer", "MISer": "MISer", "WER": "Wer"}


def _score(pool: Pool, _: None) -> Columns:
    analysis = pool.analysis
    tokens, pairs = analysis.candidates.tokens.head(MAX_WORDS), analysis.pairs
    bases = base_ids(tokens.types, analysis.settings.target_language)
    counts = classify_errors(tokens, bases, pairs, pair_distances(tokens, pairs), pool.pair_votes > 0).counts()
    errors, lengths = np.array([counts[rate] for rate in RATES.values()]).transpose(1, 0, 2)
    return dict(zip(RATES, np.minimum(errors / np.maximum(lengths, 1), 1), strict=True))


ERRORS = Group("errors", _score)
