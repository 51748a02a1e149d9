"""Learning the trust in each system, and the weights, from scores of the candidates: people's or a judge's.

The scores come as leads over their segment's mean, in standard deviations, with NaN where there is none. The less
they tell, the nearer the model stays to the untuned one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, row_sums
from sysselect.features.corpus import Corpus
from sysselect.features.groups.base import Columns
from sysselect.features.groups.extraction import CrossFitting, States, extract
from sysselect.features.groups.folds import FOLDS, Folds, assign_folds
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.groups.systems import SYSTEMS
from sysselect.features.pool import Pool
from sysselect.features.posterior.trust import mean_leads
from sysselect.mert.regression import fit_leads
from sysselect.model.parameters import default_parameters
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.model import Model
from sysselect.selection.scorer import MIN_SPREAD, Scorer, best_among
from sysselect.tuning.goal import EXPECTED_BLEU
from sysselect.tuning.steps import cross_fit, model_of

# This brings a model's scores near to points of sentence BLEU, in which `--weight` and the margins are set.
POINTS_PER_LEAD = 5.0
# A mean lead of a quarter of a standard deviation, which is a clear one, multiplies a system's vote by e.
LEAD_SHARPNESS = 4
# Beside the evidence of one segment, a standard deviation of the untuned score counts for this lead. That falls with
# the root of the evidence, as the error of the fit does. This and the next were chosen on simulated reviews.
UNTUNED_LEAD = 0.25
# The untuned model's trust in the systems counts for the evidence of so many segments.
UNTUNED_TRUST = 0.2
# Even among few candidates, a pick does not say by how much the others lost, so it counts for at most this much.
MAX_PICK_EVIDENCE = 0.1
# With more systems than this, a weight for the likeness to each would only add noise, and double the table.
MAX_LIKENESSES = 64
LIKENESS = SYSTEMS.qualified("like.")

Hidden = int | None
"""The fold whose leads are not looked at, or None to look at all."""


def only(leads: FloatArray, shown: BoolArray) -> FloatArray:
    """Hide all the `leads` but those of the `shown` candidates."""
    return np.where(shown, leads, np.nan)


def evidence_in(corpus: Corpus, leads: FloatArray) -> float:
    """Count the segments of a `corpus` that have `leads`, with a mere pick counting for less than full scores.

    Where the leads take just two values, as a reviewer's do, nothing orders the losers. A pick among n candidates
    then orders 2/n of their pairs, and counts for at most the square of that share.
    """
    known = np.isfinite(leads)
    highest = corpus.greatest(np.where(known, leads, -np.inf))
    lowest = corpus.least(np.where(known, leads, np.inf))
    is_graded = row_sums((lowest < leads) & (leads < highest), corpus.offsets) > 0
    sizes = row_sums(known, corpus.offsets)
    compared = sizes > 1
    of_pick = np.minimum((2 / sizes[compared]) ** 2, MAX_PICK_EVIDENCE)
    return float(np.where(is_graded[compared], 1, of_pick).sum())


def _trusting(sample: Pool, states: States, corpus: Corpus, leads: FloatArray) -> States:
    """Give the posteriors' state with a trust in the systems that lead in a `corpus`, which has this `sample`."""
    if POSTERIOR.name not in states:
        return {}
    posterior = states[POSTERIOR.name]
    if corpus.names:
        votes = np.array([sample.ensemble.votes[name] for name in corpus.names])
        learnt = votes * np.exp(LEAD_SHARPNESS * mean_leads(corpus, leads))
        untuned = np.array([posterior.trust[name] for name in corpus.names])
        trust = evidence_in(corpus, leads) * learnt / learnt.sum() + UNTUNED_TRUST * untuned
        posterior = replace(posterior, trust=dict(zip(corpus.names, (trust / trust.sum()).tolist(), strict=True)))
    return {POSTERIOR.name: posterior}


def _untuned_weights(sample: Pool, names: Sequence[str]) -> FloatArray:
    """Give the untuned model's weights for the named features, or zeros if its main feature is not among them."""
    weights = Scorer.of(default_parameters(), sample).weights if EXPECTED_BLEU in names else {}
    return np.array([weights.get(name, 0.0) for name in names])


def _extract_all(every: Sequence[States], pool: Pool) -> tuple[BoolArray, FloatArray, list[Columns]]:
    """Give which candidates of a `pool` may win, their votes, and their features under `every` one of some states."""
    return pool.eligible, pool.votes, [extract(pool, states) for states in every]


@dataclass(frozen=True)
class Distiller:
    """The features of all the candidates of a dev set, and the leads to fit them to."""

    crossing: CrossFitting
    """The features' states, which are fitted to a sample of the dev set."""
    corpus: Corpus
    folds: Folds
    leads: FloatArray
    eligible: BoolArray
    votes: FloatArray
    names: Sequence[str]
    values: FloatArray
    """The table [candidate, feature]. Its columns of the posteriors are those that were last asked for."""
    posteriors: Mapping[Hidden, Mapping[int, FloatArray]]
    """The columns that depend on the trust, by their places in the table."""
    states: States
    """The states with the trust that all the leads give."""
    untuned: FloatArray
    """The untuned model's weights."""

    @classmethod
    def of(cls, whole: SampledInput, sampled: SampledInput, features: Sequence[str], leads: FloatArray) -> "Distiller":
        """Compute the named groups of `features` for a `whole` input that has these `leads`, chunk by chunk.

        `sampled` is the same input with the sample to which the features are fitted. No reference is looked at.
        """
        corpus = whole.corpus
        crossing = cross_fit(sampled, np.zeros(len(sampled.corpus), bool), features, nested=False)
        folds = assign_folds(whole.analysis)
        trusting = {
            hidden: _trusting(sampled.pool, crossing.states, corpus, only(leads, folds.folds[corpus.segment] != hidden))
            for hidden in (None, *range(FOLDS))
        }
        is_crowded = len(corpus.names) > MAX_LIKENESSES
        names = [name for name in crossing.names if not (is_crowded and name.startswith(LIKENESS))]
        values = np.empty((len(leads), len(names)))
        eligible = np.empty(len(leads), bool)
        votes = np.empty(len(leads))
        posteriors: dict[Hidden, dict[int, FloatArray]] = {hidden: {} for hidden in trusting}
        rows = slice(0, 0)
        chunks = sampled.map(partial(_extract_all, [crossing.states, *trusting.values()]))
        for _, (own_eligible, own_votes, (columns, *trusted)) in chunks:
            rows = slice(rows.stop, rows.stop + len(own_votes))
            values[rows] = np.column_stack([columns[name] for name in names])
            eligible[rows] = own_eligible
            votes[rows] = own_votes
            for kept, own in zip(posteriors.values(), trusted, strict=True):
                for name, column in own.items():
                    kept.setdefault(names.index(name), np.empty(len(leads)))[rows] = column
        states = {**crossing.states, **trusting[None]}
        untuned = _untuned_weights(sampled.pool, names)
        return cls(crossing, corpus, folds, leads, eligible, votes, names, values, posteriors, states, untuned)

    def in_fold(self, fold: int) -> BoolArray:
        """Mark the candidates of a `fold`."""
        return self.folds.folds[self.corpus.segment] == fold

    def telling_folds(self, known: BoolArray) -> Iterator[tuple[int, BoolArray]]:
        """Give each fold that has `known` candidates both inside and outside it, and mark those outside."""
        for fold in range(FOLDS):
            seen = known & ~self.in_fold(fold)
            if 0 < seen.sum() < known.sum():
                yield fold, seen

    def table(self, hidden: Hidden = None) -> FloatArray:
        """Give the table in which the trust has not seen the `hidden` fold. The next call overwrites it."""
        for place, column in self.posteriors[hidden].items():
            self.values[:, place] = column
        return self.values

    def fit_weights(self, table: FloatArray, seen: BoolArray) -> FloatArray:
        """Fit a weight for each feature of the `table` to the leads of the `seen` candidates."""
        corpus = self.corpus
        leads = only(self.leads, seen)
        evidence = evidence_in(corpus, leads)
        if not evidence:
            return self.untuned
        worth = evidence / len(np.unique(corpus.segment[np.isfinite(leads)]))
        weights = POINTS_PER_LEAD * fit_leads(table, leads, corpus.offsets, worth)
        scores = table @ self.untuned
        spread = np.sqrt(
            np.average((scores - corpus.mean(scores, self.votes)[corpus.segment]) ** 2, weights=self.votes)
        )
        if spread < MIN_SPREAD:
            return weights
        pull = POINTS_PER_LEAD * UNTUNED_LEAD / np.sqrt(evidence) / spread
        return (weights + pull * self.untuned) / (1 + pull)

    def choices(self, scores: FloatArray) -> IntArray:
        """Give each segment's candidate with the best of the `scores`, among those that may win."""
        return best_among(self.eligible, scores, self.corpus.offsets)

    def model(self, weights: Mapping[str, float], metric: str) -> Model:
        """Make the model of some `weights`, which were tuned for a `metric`."""
        return replace(model_of(self.crossing, weights, metric), states=self.states)

    def named(self, weights: FloatArray) -> dict[str, float]:
        """Give the `weights` by the names of their features."""
        return dict(zip(self.names, weights.tolist(), strict=True))
