"""The BLEU that a candidate can expect under the n-gram posteriors, and its agreement with trusted systems."""

from collections.abc import Sequence
from dataclasses import replace

from sysselect.features.arrays import FloatArray
from sysselect.features.groups.base import Columns, Group, Sample, has_source
from sysselect.features.groups.ibm1 import fit_ibm1, score_ibm1
from sysselect.features.pool import Pool
from sysselect.features.posterior.latest import compute_logits
from sysselect.features.posterior.model import Evidence, PosteriorModel, sigmoid, trust_of
from sysselect.features.posterior.training import fit_posterior

# This weight turns the expected gain into points of BLEU. It is nearly the whole model; other features correct it.
GAIN_POINTS = 30.0
MEMORY = "memory"
"""The feature that says how much a translation memory changes the expected gain."""


def literalness(sample: Sample) -> FloatArray:
    """Give how well the words of each of a `sample`'s candidates account for the source's, one by one."""
    return score_ibm1(sample.pool, fit_ibm1(sample))["backward"]


def by_reputation(default: PosteriorModel, pool: Pool, literal: FloatArray | None) -> PosteriorModel:
    """Give the `default` model its guess at the trust in a `pool`'s systems, whose candidates are so `literal`."""
    return replace(default, trust=default.reputation.trust(pool, literal))


def _fit(sample: Sample) -> PosteriorModel:
    default = sample.defaults[POSTERIOR.name]
    pool = sample.pool
    if sample.labelled.any():
        return fit_posterior(pool, sample.labelled, sample.folds.units, default, sample.habits_beyond)
    literal = literalness(sample) if pool.corpus.names and has_source(pool.analysis) else None
    return by_reputation(default, pool, literal)


def _gains(pool: Pool, model: PosteriorModel, logits: Sequence[FloatArray]) -> FloatArray:
    """Give the BLEU that each candidate can expect, to first order, from each order's `logits`."""
    analysis = pool.analysis
    gains = -model.word_cost * analysis.candidates.tokens.lengths
    for slots, own, worth in zip(analysis.slots, logits, model.worths, strict=True):
        gains += worth * slots.totals(sigmoid(own))
    return gains / pool.usual_words


def _score(pool: Pool, model: PosteriorModel) -> Columns:
    analysis = pool.analysis
    evidence = Evidence(pool, trust_of(pool, model.trust))
    logits = compute_logits(evidence, model)
    columns = {
        "gain": _gains(pool, model, logits.of_engines),
        "bleu": evidence.trusted_bleu,
        "chrf": evidence.trusted_mean(analysis.chrf),
    }
    if analysis.settings.memory_index:
        columns[MEMORY] = _gains(pool, model, logits.final) - columns["gain"]
    return columns


POSTERIOR: Group[PosteriorModel] = Group(
    "posterior", _score, _fit, PosteriorModel, supervised=True, start_weights={"gain": GAIN_POINTS, MEMORY: GAIN_POINTS}
)
