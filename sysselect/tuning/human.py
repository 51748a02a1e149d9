"""Selecting for human preference (section 5.2 of Vilar et al. 2011)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.human import HumanEvaluation, Preferences, compare
from sysselect.features.arrays import BoolArray, FloatArray, offsets_of
from sysselect.formats import Judgements
from sysselect.mert.objectives import MEAN_SCORE, mean_statistics
from sysselect.mert.pairwise import NaiveBayes
from sysselect.mert.regularised import lead
from sysselect.pipeline.narrowing import narrowed
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import log
from sysselect.selection.choices import Selection
from sysselect.selection.judging import combined_leads
from sysselect.selection.model import Model
from sysselect.selection.scorer import best_among
from sysselect.tables import Table
from sysselect.tuning.distillation import Distiller, evidence_in, only
from sysselect.tuning.steps import one_blas_thread, run_on

LINEAR = "linear ranker"
BAYES = "naive Bayes"
# More pairs than this do not change the densities of Naive Bayes.
MAX_PAIRS = 100_000
# People's scores are noisy, so a method must beat the first one by this many standard errors to take its place.
CONVINCING = 2.0
# The cost of Naive Bayes grows with the cube of the number of systems, so with more than this it is no rival.
MAX_BAYES_SYSTEMS = 32
# Nor is it on less evidence than so many segments give, since it cannot fall back on the untuned model.
MIN_BAYES_EVIDENCE = 30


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

    distiller: Distiller
    preferences: Preferences
    methods: Sequence[str]

    def fit(self, method: str, table: FloatArray, seen: BoolArray) -> NaiveBayes | FloatArray:
        """Give the paper's ranker, or the weights of a linear one."""
        pairs = self.preferences.pairs[seen[self.preferences.pairs[:, 0]]]
        if method == LINEAR or not len(pairs):
            return self.distiller.fit_weights(table, seen)
        better, worse = pairs[:: len(pairs) // MAX_PAIRS + 1].T
        return NaiveBayes.fit(table[better] - table[worse])

    def _scores(self, method: str, table: FloatArray, seen: BoolArray, fold: int) -> FloatArray:
        """Fit a method, and score the candidates of one fold by it."""
        distiller = self.distiller
        held = distiller.in_fold(fold)
        learnt = self.fit(method, table, seen)
        if not isinstance(learnt, NaiveBayes):
            return (table @ learnt)[held]
        offsets = offsets_of(np.diff(distiller.corpus.offsets)[distiller.folds.folds == fold])
        return learnt.scores(table[held], offsets, distiller.votes[held] > 0)

    def _trial(self, method: str, table: FloatArray, seen: BoolArray) -> FloatArray:
        """Cross-validate a method, and give the statistics of its choices among the judged candidates."""
        scores = np.zeros(len(table))
        for fold, others in self.distiller.telling_folds(seen):
            scores[self.distiller.in_fold(fold)] = self._scores(method, table, others, fold)
        choices = best_among(seen, scores, self.preferences.corpus.offsets)
        return mean_statistics(only(self.distiller.leads, seen)[choices])

    def best(self, table: FloatArray, seen: BoolArray) -> str:
        """Pick the first method, unless people convincingly prefer the cross-validated choices of another."""
        first, *rivals = self.methods
        corpus = self.distiller.corpus
        evidence = evidence_in(corpus, only(self.distiller.leads, seen))
        if not rivals or len(corpus.names) > MAX_BAYES_SYSTEMS or evidence < MIN_BAYES_EVIDENCE:
            return first
        usual = self._trial(first, table, seen)
        for rival in rivals:
            gain = lead(MEAN_SCORE, self._trial(rival, table, seen), usual, self.distiller.folds.units)
            if gain.value > CONVINCING * gain.error:
                return rival
        return first

    def held_out(self) -> FloatArray:
        """Score each candidate with the trust, the method and the weights that the other folds give."""
        distiller = self.distiller
        scores = np.zeros(len(distiller.leads))
        for fold, seen in distiller.telling_folds(np.isfinite(distiller.leads)):
            table = distiller.table(fold)
            scores[distiller.in_fold(fold)] = self._scores(self.best(table, seen), table, seen, fold)
        return scores


def tune_to_people(
    whole: SampledInput, judgements: Judgements, features: Sequence[str], methods: Sequence[str] = (LINEAR, BAYES)
) -> HumanTuning:
    """Fit the trust and the named groups of `features` to the judgements of a `whole` input, by one of `methods`."""
    corpus = whole.corpus
    preferences = Preferences.of(judgements, corpus)
    judged = preferences.judged_systems
    if unjudged := [name for system, name in enumerate(corpus.names) if system not in judged]:
        log.warning(f"--human does not judge {', '.join(unjudged)}; they vote, and are scored by the general features")
    leads = combined_leads(corpus, [preferences.scores])
    sampled = narrowed(whole)
    with one_blas_thread():
        distiller = Distiller.of(whole, sampled, features, leads)
        learner = _Learner(distiller, preferences, methods)
        held_out = learner.held_out()
        table = distiller.table()
        method = learner.best(table, np.isfinite(leads))
        learnt = learner.fit(method, table, np.isfinite(leads))
    if isinstance(learnt, NaiveBayes):
        model = replace(distiller.model(dict.fromkeys(distiller.names, 0.0), "human"), bayes=learnt)
    else:
        model = distiller.model(distiller.named(learnt), "human")
    evaluation = compare(preferences, distiller.eligible, held_out, judged)
    _, selections = run_on(sampled, model)
    return HumanTuning(model, method, evaluation, selections, sampled)
