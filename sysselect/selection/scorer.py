"""From a pool to scores and choices. A scorer is pure, so any thread or machine may run it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, IntArray, first_maxima
from sysselect.features.exceptions import InputError
from sysselect.features.groups import DEFAULT, GROUPS, group_of, groups_without_tuning
from sysselect.features.groups.base import Columns, Sample
from sysselect.features.groups.extraction import States, extract, fit_states
from sysselect.features.groups.measurements import Measurements, measurements_of
from sysselect.features.groups.posterior import MEMORY, POSTERIOR
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.pool import Pool
from sysselect.mert.pairwise import NaiveBayes
from sysselect.model.fusion import Fusion
from sysselect.model.parameters import Parameters, default_parameters
from sysselect.selection.reasons import USER_WEIGHT, reasons_for
from sysselect.selection.scored import Scored
from sysselect.selection.strategy import GREEDY, MBR_BLEU, MODEL

# A weight of 5 then adds about three points, which is more than most candidates of a segment differ by.
POINTS_PER_LOG_WEIGHT = 2.0
MIN_WEIGHT = 1e-9
# A feature that varies less than this cannot be scaled to any number of points.
MIN_SPREAD = 1e-9
# Scores that agree to so many decimals tie, so that the canonical order decides and not a rounding error.
TIE_DECIMALS = 9


@dataclass(frozen=True)
class Scorer:
    """A model made ready for one input."""

    states: States
    weights: Mapping[str, float]
    bayes: NaiveBayes | None = None
    method: str = MODEL
    fusion: Fusion | None = None
    with_reasons: bool = False
    """Whether to find the features that set each choice apart, for a report."""
    measurements: Measurements = field(default_factory=dict, repr=False)
    """What the outside resources have made of the sample's texts, which then need not be measured again."""

    @classmethod
    def of(cls, model: Parameters, sample: Pool, groups: Sequence[str] | None = None) -> "Scorer":
        """Fit what the model leaves open to a sample of the input. `groups` take the place of the model's own."""
        names = _groups_for(model, sample) if groups is None else groups
        keeps_all = model.keeps_state_for(len(sample.corpus))
        known = {
            name: state
            for name, state in model.states.items()
            if model.tuned and (keeps_all or GROUPS[name].supervised)
        }
        if unknown := [name for name in names if name not in known]:
            defaults = default_parameters().states if model.tuned else model.states
            known |= fit_states(Sample.unlabelled(sample, defaults), unknown)
        states = {name: known[name] for name in names}
        weights = model.weights if model.tuned else {**model.weights, **_untuned_weights(sample, states)}
        scorer = cls(states, weights, model.bayes, measurements=dict(measurements_of(sample.analysis)))
        return scorer._ready_for_memory() if sample.analysis.settings.memory_index else scorer

    def _ready_for_memory(self) -> "Scorer":
        """Let a model that was tuned without a memory read one as the default model does.

        What that adds to the expected gain then counts as much as the gain itself.
        """
        posterior = self.states.get(POSTERIOR.name)
        if posterior is None or POSTERIOR.qualified(MEMORY) in self.weights or self.bayes:
            return self
        coefficients = default_parameters().states[POSTERIOR.name].memory_coefficients
        states = {**self.states, POSTERIOR.name: replace(posterior, memory_coefficients=coefficients)}
        weight = max(self.weights.get(POSTERIOR.qualified("gain"), 0.0), 0.0)
        return replace(self, states=states, weights={**self.weights, POSTERIOR.qualified(MEMORY): weight})

    def features(self, pool: Pool) -> Columns:
        """Compute the features of the candidates of a pool."""
        measurements_of(pool.analysis).update(self.measurements)
        return extract(pool, self.states)

    def choose(self, pool: Pool) -> Scored:
        """Score the candidates of a pool, and choose one in each segment."""
        columns = self.features(pool)
        scores = self.weigh(pool, columns) if self.method == MODEL else self._consensus(pool)
        parts = self.contributions(columns) if self.with_reasons and not self.bayes else {}
        return self.fuse(pool, self.decide(pool, scores, parts))

    def decide(self, pool: Pool, scores: FloatArray, parts: Columns) -> Scored:
        """Choose by the `scores` in each segment of a pool. `parts` has the points that each feature adds to them."""
        scored = Scored.of(pool, scores, best_eligible(pool, scores))
        if self.method == GREEDY:
            scored = replace(scored, statistics=pool.cross_statistics)
        if self.with_reasons:
            weighted = {USER_WEIGHT: user_points(pool)} if self.method == MODEL else {}
            scored = replace(scored, reasons=reasons_for(pool, {**parts, **weighted}))
        return scored

    def fuse(self, pool: Pool, scored: Scored) -> Scored:
        """Swap sentences and spans into the choices for a pool, if fusing is on."""
        if not self.fusion:
            return scored
        from sysselect.fusion.fuser import Fuser

        fuser = Fuser(pool, scored.scores, scored.choices, self.states[POSTERIOR.name], ~pool.corpus.protected)
        return replace(scored, fused=fuser.fuse(self.fusion))

    def contributions(self, columns: Columns) -> Columns:
        """Give the points that each feature adds to each candidate's score."""
        return {name: self.weights.get(name, 0.0) * values for name, values in columns.items()}

    def weigh(self, pool: Pool, columns: Columns) -> FloatArray:
        """Score each candidate by its features and by the user's trust in its system."""
        return self.weigh_features(pool, columns) + user_points(pool)

    def weigh_features(self, pool: Pool, columns: Columns) -> FloatArray:
        """Score each candidate by its features. One that is absent, such as a missing system's, adds nothing."""
        scores: FloatArray = np.zeros(len(pool.votes))
        if self.bayes:
            table = np.column_stack([columns.get(name, scores) for name in self.weights])
            scores = self.bayes.scores(table, pool.corpus.offsets, pool.votes > 0)
        else:
            for name, values in columns.items():
                scores += self.weights.get(name, 0.0) * values
        if not np.isfinite(scores).all():
            raise InputError("the model gives scores that are not numbers; it is damaged, or an outside score is huge")
        return scores

    def _consensus(self, pool: Pool) -> FloatArray:
        if self.method == GREEDY:
            return 100 * smoothed_bleu(pool.cross_statistics)
        analysis = pool.analysis
        votes = pool.corpus.by_system(analysis.settings.weights, 1.0)
        if analysis.settings.guards:
            votes = np.where((pool.votes > 0) & pool.voters, votes, 0)
        agreement = analysis.bleu if self.method == MBR_BLEU else analysis.chrf
        return 100 * analysis.pairs.mean(agreement, votes[analysis.pairs.reference])


def user_points(pool: Pool) -> FloatArray:
    """Give each candidate the points for the weight that the user has given its system."""
    trust = pool.corpus.by_system(pool.analysis.settings.weights, 1.0)
    return POINTS_PER_LOG_WEIGHT * np.log(np.maximum(trust, MIN_WEIGHT))


def _groups_for(model: Parameters, sample: Pool) -> list[str]:
    """Name the model's groups that the input allows. An untuned one also takes those of the user's resources."""
    if model.tuned:
        return [name for name in model.states if GROUPS[name].available(sample.analysis)]
    weighted = [name for name, group in GROUPS.items() if model.features_of(name) and group.available(sample.analysis)]
    return groups_without_tuning([DEFAULT, *weighted], sample.analysis)


def _untuned_weights(sample: Pool, states: States) -> dict[str, float]:
    """Weigh the features of the user's own resources, which the default model cannot know, as their groups say."""
    brought = {name: state for name, state in states.items() if GROUPS[name].brought_by(sample.analysis)}
    weights = {}
    for name, values in extract(sample, brought).items():
        points = group_of(name).untuned_points(name.partition(".")[2])
        spread = sample.spread(values)
        weights[name] = points / spread if spread > MIN_SPREAD else 0.0
    return weights


def best_eligible(pool: Pool, scores: FloatArray) -> IntArray:
    """Give each segment's candidate with the best score, among those that may win."""
    return best_among(pool.eligible, scores, pool.corpus.offsets)


def best_among(marked: BoolArray, scores: FloatArray, offsets: IntArray) -> IntArray:
    """Give the `marked` candidate with the best of the `scores` in each of the segments that `offsets` bound."""
    return first_maxima(np.where(marked, scores.round(TIE_DECIMALS), -np.inf), offsets)
