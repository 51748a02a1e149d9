"""Learning the trust in each system, and the weights, from scores of the candidates: people's or a judge's.

The scores come as leads over their segment's mean, in standard deviations, with NaN where there is none.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.groups.extraction import CrossFitting, States, extract
from sysselect.features.groups.folds import FOLDS
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.posterior.trust import trust_from_leads
from sysselect.mert.regression import fit_leads
from sysselect.pipeline.sampling import SampledInput
from sysselect.tuning.steps import cross_fit

# This brings a model's scores near to points of sentence BLEU, in which `--weight` and the margins are set.
POINTS_PER_LEAD = 5.0


def fit_features(sampled: SampledInput, features: Sequence[str]) -> CrossFitting:
    """Fit the named groups of `features` to a whole input, without a look at any reference."""
    return cross_fit(sampled, np.zeros(len(sampled.corpus), bool), features, nested=False)


def only(leads: FloatArray, shown: BoolArray) -> FloatArray:
    """Hide all the `leads` but those of the `shown` candidates."""
    return np.where(shown, leads, np.nan)


def with_trust(crossing: CrossFitting, leads: FloatArray) -> tuple[States, FloatArray]:
    """Give the states and the table [candidate, feature] in which the posteriors trust the systems that lead."""
    pool = crossing.sample.pool
    table = crossing.table()
    if POSTERIOR.name not in crossing.states:
        return crossing.states, table
    trusting = {POSTERIOR.name: replace(crossing.states[POSTERIOR.name], trust=trust_from_leads(pool, leads))}
    for name, values in extract(pool, trusting).items():
        table[:, crossing.names.index(name)] = values
    return {**crossing.states, **trusting}, table


def fit_weights(crossing: CrossFitting, table: FloatArray, leads: FloatArray) -> FloatArray:
    """Fit a weight for each feature of the `table` to the `leads`."""
    return POINTS_PER_LEAD * fit_leads(table, leads, crossing.sample.pool.corpus.offsets)


def telling_folds(crossing: CrossFitting, known: BoolArray) -> Iterator[tuple[int, BoolArray]]:
    """Give each fold that has `known` candidates both inside and outside it, and mark those outside."""
    for fold in range(FOLDS):
        seen = known & (crossing.candidate_folds != fold)
        if 0 < seen.sum() < known.sum():
            yield fold, seen
