"""Selecting for human preference (section 5.2 of Vilar et al. 2011)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.human import HumanEvaluation, Preferences, compare
from sysselect.features.arrays import BoolArray, FloatArray, first_maxima, offsets_of
from sysselect.features.groups.extraction import CrossFitting
from sysselect.formats import Judgements
from sysselect.mert.objectives import MEAN_SCORE, mean_statistics
from sysselect.mert.pairwise import NaiveBayes
from sysselect.mert.regularised import lead
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import log
from sysselect.selection.choices import Selection
from sysselect.selection.judging import combined_leads
from sysselect.selection.model import Model
from sysselect.selection.scorer import TIE_DECIMALS
from sysselect.tables import Table
from sysselect.tuning.distillation import fit_features, fit_weights, only, telling_folds, with_trust
from sysselect.tuning.steps import model_of, one_blas_thread, run_on

LINEAR = "linear ranker"
BAYES = "naive Bayes"
# More pairs than this do not change the densities of Naive Bayes.
MAX_PAIRS = 100_000
# People's scores are noisy, so a method must beat the first one by this many standard errors to take its place.
CONVINCING = 2.0


@dataclass(frozen=True)
class HumanTuning:
    """A model that is tuned to people's judgements, and how well it agrees with them."""

    model: Model
    method: str
    """The name of the method that cross-validation chose."""
    evaluation: HumanEvaluation
    """The model's row is cross-validated."""
    selections: Sequence[Selection]
    sampled: SampledInput

    def tables(self) -> list[Table]:
        """Present the model's agreement with people beside the systems'."""
        note = f"The model ({self.method}) is cross-validated over documents, its choice of method included."
        return [replace(table, note=note) for table in self.evaluation.tables()]


@dataclass(frozen=True)
class _Learner:
    """Fits and cross-validates methods. A table holds the features, and `seen` marks the judgements to look at."""

    crossing: CrossFitting
    preferences: Preferences
    leads: FloatArray
    methods: Sequence[str]

    def fit(self, method: str, table: FloatArray, seen: BoolArray) -> NaiveBayes | FloatArray:
        """Give the paper's ranker, or the weights of a linear one."""
        pairs = self.preferences.pairs[seen[self.preferences.pairs[:, 0]]]
        if method == LINEAR or not len(pairs):
            return fit_weights(self.crossing, table, only(self.leads, seen))
        better, worse = pairs[:: len(pairs) // MAX_PAIRS + 1].T
        return NaiveBayes.fit(table[better] - table[worse])

    def _scores(self, method: str, table: FloatArray, seen: BoolArray, fold: int) -> FloatArray:
        """Fit a method, and score the candidates of one fold by it."""
        sample = self.crossing.sample
        held = self.crossing.candidate_folds == fold
        learnt = self.fit(method, table, seen)
        if not isinstance(learnt, NaiveBayes):
            return table[held] @ learnt
        offsets = offsets_of(np.diff(sample.pool.corpus.offsets)[sample.folds.folds == fold])
        return learnt.scores(table[held], offsets, sample.pool.votes[held] > 0)

    def _trial(self, method: str, table: FloatArray, seen: BoolArray) -> FloatArray:
        """Cross-validate a method, and give the statistics of its choices among the judged candidates."""
        scores = np.zeros(len(table))
        for fold, others in telling_folds(self.crossing, seen):
            scores[self.crossing.candidate_folds == fold] = self._scores(method, table, others, fold)
        choices = first_maxima(np.where(seen, scores.round(TIE_DECIMALS), -np.inf), self.preferences.corpus.offsets)
        return mean_statistics(only(self.leads, seen)[choices])

    def best(self, table: FloatArray, seen: BoolArray) -> str:
        """Pick the first method, unless people convincingly prefer the cross-validated choices of another."""
        first, *rivals = self.methods
        if not rivals:
            return first
        usual = self._trial(first, table, seen)
        for rival in rivals:
            gain = lead(MEAN_SCORE, self._trial(rival, table, seen), usual, self.crossing.sample.folds.units)
            if gain.value > CONVINCING * gain.error:
                return rival
        return first

    def held_out(self) -> FloatArray:
        """Score each candidate with the trust, the method and the weights that the other folds give."""
        scores = np.zeros(len(self.leads))
        for fold, seen in telling_folds(self.crossing, np.isfinite(self.leads)):
            _, table = with_trust(self.crossing, only(self.leads, seen))
            scores[self.crossing.candidate_folds == fold] = self._scores(self.best(table, seen), table, seen, fold)
            # Otherwise this table would stay in memory while the next one is made.
            del table
        return scores


def tune_to_people(
    sampled: SampledInput, judgements: Judgements, features: Sequence[str], methods: Sequence[str] = (LINEAR, BAYES)
) -> HumanTuning:
    """Fit the trust and the named groups of `features` to the judgements of a whole input, by one of the `methods`."""
    corpus = sampled.corpus
    preferences = Preferences.of(judgements, corpus)
    judged = preferences.judged_systems
    if unjudged := [name for system, name in enumerate(corpus.names) if system not in judged]:
        log.warning(f"--human does not judge {', '.join(unjudged)}; they vote, and are scored by the general features")
    leads = combined_leads(corpus, [preferences.scores])
    with one_blas_thread():
        crossing = fit_features(sampled, features)
        learner = _Learner(crossing, preferences, leads, methods)
        held_out = learner.held_out()
        states, table = with_trust(crossing, leads)
        method = learner.best(table, np.isfinite(leads))
        learnt = learner.fit(method, table, np.isfinite(leads))
    bayes = learnt if isinstance(learnt, NaiveBayes) else None
    weights = np.zeros(len(crossing.names)) if isinstance(learnt, NaiveBayes) else learnt
    model = model_of(crossing, dict(zip(crossing.names, weights.tolist(), strict=True)), "human")
    model = replace(model, states=states, bayes=bayes)
    _, selections = run_on(sampled, model)
    evaluation = compare(preferences, sampled.pool.eligible, held_out, judged)
    return HumanTuning(model, method, evaluation, selections, sampled)
