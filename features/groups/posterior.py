"""The BLEU that a candidate can expect under the n-gram posteriors, and its agreement with trusted systems."""

from dataclasses import replace
from typing import Any

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.groups.base import Columns, Group, Sample
from sysselect.features.groups.ibm1 import IBM1
from sysselect.features.pool import Ballot
from sysselect.features.posterior.model import Evidence, PosteriorModel, posteriors, trust_of
from sysselect.features.posterior.training import fit_posterior


def literalness(ballot: Ballot, ibm1_state: Any) -> FloatArray:
    """[candidate]: how well its words account for the source's, one by one."""
    return IBM1.score(ballot, ibm1_state)["backward"]


def _fit(sample: Sample) -> PosteriorModel:
    default, ballot = sample.defaults["posterior"], sample.ballot
    if sample.labelled.any():
        return fit_posterior(ballot, sample.labelled, sample.folds.units, default)
    literal = literalness(ballot, sample.fitted["ibm1"]) if "ibm1" in sample.fitted else None
    return replace(default, trust=default.reputation.trust(ballot, literal))


def _score(ballot: Ballot, model: PosteriorModel) -> Columns:
    analysis = ballot.analysis
    evidence, pairs = Evidence(ballot, trust_of(ballot, model.trust)), analysis.pairs
    gains = -model.word_cost * analysis.candidates.tokens.lengths
    for slots, probabilities, worth in zip(analysis.slots, posteriors(evidence, model), model.worths, strict=True):
        gains += worth * slots.totals(probabilities)
    return {
        "gain": gains / ballot.usual_words,
        "bleu": evidence.trusted_bleu,
        "chrf": np.add.reduceat(analysis.chrf * evidence.trust[pairs.reference], pairs.rows[:-1]),
    }


POSTERIOR = Group("posterior", _score, _fit, PosteriorModel, supervised=True)
