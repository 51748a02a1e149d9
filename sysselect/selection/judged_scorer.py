"""Choosing with a judge: its means are the prior and set the trust in the consensus, and its score is a feature."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.groups.base import Columns
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.groups.systems import FOLLOW_POINTS, indicator_of
from sysselect.features.pool import Pool
from sysselect.features.posterior.model import Evidence
from sysselect.judges.backend import Pair
from sysselect.model.calibration import Calibration
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.judge_prior import JudgePrior, Quality
from sysselect.selection.judging import LiveJudges, by_name, has_rivals, mean_of_known, pairs_of
from sysselect.selection.risk import JudgeRanking, unsettled_disputes
from sysselect.selection.scored import Scored
from sysselect.selection.scorer import MIN_SPREAD, TIE_DECIMALS, Scorer, user_points
from sysselect.selection.shortlist import draw_judged_sample, shortlist, with_contenders, worth_asking

# A standard deviation of the judges' scores is worth so many points, which keeps scores near the usual size.
POINTS = 2.0
# What a standard deviation of each feature is worth beside one of a candidate's own score. They were chosen on the
# dev halves of benchmarks/judges.py.
SYSTEM_WEIGHT = 2.0
DOCUMENT_WEIGHT = 0.25
CONSENSUS_WEIGHT = 0.15
DEFAULT_MODEL_WEIGHT = 0.15
# A tuned model has learnt what its user wants, which the default one cannot know.
TUNED_MODEL_WEIGHT = 0.75
# A paragraph with a lapse loses a near tie.
COST_OF_LAPSE = 0.25


@dataclass(frozen=True)
class JudgedScorer:
    """A model and some judges, made ready for one input. Without live judges it is pure, as a Scorer is."""

    scorer: Scorer
    tuned: bool
    """A tuned model keeps the trust that its weights were fitted to."""
    prior: JudgePrior
    live: LiveJudges
    judge_all: bool
    known: Mapping[Pair, Sequence[float]]
    """The live judges' scores for the sample."""
    ranking: JudgeRanking
    consensus_weight: float = 0.0
    """The weight of the trusted consensus, over its standard deviation in the sample."""
    model_weight: float = 0.0
    """The same for the model's score."""

    @classmethod
    def of(
        cls, scorer: Scorer, tuned: bool, sampled: SampledInput, live: LiveJudges, judge_all: bool
    ) -> "JudgedScorer":
        """Learn the prior from the sample of an input. The `live` judges score all of it only with `judge_all`."""
        pool = with_contenders(sampled.pool)
        corpus = pool.corpus
        tables = _table_columns(pool)
        asked = worth_asking(pool) if judge_all else draw_judged_sample(pool, sampled.lines)
        known = live.ask(list(pairs_of(corpus, asked).values()))
        columns = tables + live.columns(corpus, asked, known)
        if not tuned and POSTERIOR.name in scorer.states:
            # Posteriors that have no trust of their own go by the votes, which the judges will have tilted.
            posterior = replace(scorer.states[POSTERIOR.name], trust={})
            scorer = replace(scorer, states={**scorer.states, POSTERIOR.name: posterior})
        judged = cls(scorer, tuned, JudgePrior.of(pool, columns), live, judge_all, known, JudgeRanking.of(columns))

        estimate = judged.prior.estimate(corpus, columns)
        model_scores = _model_scores(scorer, judged._trusting(pool, estimate))
        judged = judged._with_weights(pool.spread(_consensus(pool, estimate)), pool.spread(model_scores))
        if judge_all or not live:
            return judged

        # The sample's shortlists must be paid for in any case, and they tell the best systems apart.
        asked |= judged._shortlist(sampled.pool, pool, estimate, model_scores, asked)
        known |= live.ask([pair for pair in pairs_of(corpus, asked).values() if pair not in known])
        columns = tables + live.columns(corpus, asked, known)
        prior = judged.prior.refined(corpus, columns)
        return replace(judged, prior=prior, known=known, ranking=JudgeRanking.of(columns))

    @classmethod
    def calibrated(
        cls, scorer: Scorer, calibration: Calibration, sample: Pool, live: LiveJudges, judge_all: bool
    ) -> "JudgedScorer":
        """Go by a tuned model's `calibration`, for an input whose `sample` is too short to learn the prior from."""
        scorer = _not_following(scorer)
        pool = with_contenders(sample)
        corpus = pool.corpus
        asked = np.zeros(len(pool.votes), bool)
        tables = _table_columns(pool)
        columns = tables + live.columns(corpus, asked)
        prior = JudgePrior.recalled(calibration, corpus, columns)
        judged = cls(scorer, True, prior, live, judge_all, {}, JudgeRanking.of(columns))
        judged = judged._with_weights(calibration.consensus_spread, calibration.model_spread)
        if not live:
            return judged
        if judge_all:
            asked = worth_asking(pool)
        else:
            estimate = judged.prior.estimate(corpus, columns)
            asked = judged._shortlist(sample, pool, estimate, _model_scores(scorer, pool), asked)
        known = live.ask(list(pairs_of(corpus, asked).values()))
        columns = tables + live.columns(corpus, asked, known)
        prior = JudgePrior.recalled(calibration, corpus, columns)
        return replace(judged, prior=prior, known=known, ranking=JudgeRanking.of(columns))

    def _with_weights(self, consensus_spread: float, model_spread: float) -> "JudgedScorer":
        """Weigh the consensus and the model's score, which have these standard deviations."""
        model_weight = TUNED_MODEL_WEIGHT if self.tuned else DEFAULT_MODEL_WEIGHT
        return replace(
            self,
            consensus_weight=CONSENSUS_WEIGHT * _inverse(consensus_spread),
            model_weight=model_weight * _inverse(model_spread),
        )

    def choose(self, guarded: Pool) -> Scored:
        """Score the candidates of a pool as the guards left it, ask the judges what is worth asking, and choose."""
        pool = with_contenders(guarded)
        corpus = pool.corpus
        tables = _table_columns(pool)
        asked = worth_asking(pool) if self.judge_all else self._already_known(pool)
        answers = self.live.columns(corpus, asked, self.known)
        estimate = self.prior.estimate(corpus, tables + answers)
        trusting = self._trusting(pool, estimate)
        features = self.scorer.features(trusting)
        model_scores = self.scorer.weigh_features(trusting, features)
        if self.live and not self.judge_all:
            asked |= self._shortlist(guarded, pool, estimate, model_scores, asked)
            answers = self.live.columns(corpus, asked, self.known)
            estimate = self.prior.estimate(corpus, tables + answers)
        parts = self._parts(guarded, estimate)
        scores = self._total(pool, parts, model_scores)

        if self.scorer.with_reasons and not self.scorer.bayes:
            for name, points in self.scorer.contributions(features).items():
                parts[name] = POINTS * self.model_weight * points
        scored = replace(
            self.scorer.decide(pool, scores, parts),
            judge_scores=by_name(corpus.judged, self.live, answers),
            judge_leads=estimate.system + estimate.document + estimate.surprise,
            judge_ranks=self.ranking.ranks(tables + answers),
            # The guards' own pool says which disputes are open, since here a paragraph with a lapse may win too.
            unsettled=unsettled_disputes(guarded),
        )
        return self._keep_better_fusions(pool, self.scorer.fuse(trusting, scored))

    def _already_known(self, pool: Pool) -> BoolArray:
        """Mark the candidates whose scores the sample has paid for."""
        known = np.zeros(len(pool.votes), bool)
        if self.known:
            for candidate, pair in pairs_of(pool.corpus, worth_asking(pool)).items():
                known[candidate] = pair in self.known
        return known

    def _trusting(self, pool: Pool, estimate: Quality) -> Pool:
        """Give the pool as the model's features are to see it."""
        return pool if self.tuned else replace(pool, votes=estimate.trust(pool))

    def _parts(self, guarded: Pool, estimate: Quality) -> Columns:
        """Give the points that each candidate gets from each of the judges' features."""
        return {
            "judge.score": POINTS * estimate.surprise,
            "judge.system": POINTS * SYSTEM_WEIGHT * estimate.system,
            "judge.document": POINTS * DOCUMENT_WEIGHT * estimate.document,
            "judge.consensus": POINTS * self.consensus_weight * _consensus(guarded, estimate),
            "judge.lapse": np.where(guarded.eligible, 0, -POINTS * COST_OF_LAPSE),
        }

    def _total(self, pool: Pool, parts: Columns, model_scores: FloatArray) -> FloatArray:
        """Add the judges' `parts` to the points from the model and from the user's weights."""
        unjudged = POINTS * self.model_weight * _leads(pool, model_scores) + user_points(pool)
        return sum(parts.values(), start=unjudged)

    def _shortlist(
        self, guarded: Pool, pool: Pool, estimate: Quality, model_scores: FloatArray, asked: BoolArray
    ) -> BoolArray:
        """Mark the shortlist of each segment in which no two rivals have been `asked` about yet."""
        corpus = pool.corpus
        merits = self._total(pool, self._parts(guarded, estimate), model_scores) / POINTS
        return shortlist(pool, merits.round(TIE_DECIMALS)) & ~corpus.greatest(has_rivals(corpus, asked))

    def _keep_better_fusions(self, pool: Pool, scored: Scored) -> Scored:
        """Undo each fused text that the live judges do not score above the choice that it was made from."""
        if not (self.live and scored.fused):
            return scored
        corpus = pool.corpus
        fused = []
        chosen = []
        for segment, spans in scored.fused.items():
            source = corpus.given_sources[segment]
            fused.append((source, "".join(span.text for span in spans)))
            chosen.append((source, corpus.texts[scored.choices[segment]]))
        answers = self.live.ask([*fused, *chosen])
        gains = np.array([answers[pair] for pair in fused]) - np.array([answers[pair] for pair in chosen])
        scales = self.prior.scales[-len(self.live) :]
        is_better = mean_of_known([scale.bounded(own) for scale, own in zip(scales, gains.T, strict=True)]) > 0
        return replace(scored, fused=dict(compress(scored.fused.items(), is_better)))


def calibrate(scorer: Scorer, guarded: Pool, columns: Sequence[FloatArray]) -> Calibration:
    """Learn what a tuned model, whose `scorer` this is, keeps of the judges' scores in `columns` for its dev pool."""
    pool = with_contenders(guarded)
    prior = JudgePrior.of(pool, columns)
    consensus = _consensus(pool, prior.estimate(pool.corpus, columns))
    return prior.calibration(columns, pool.spread(consensus), pool.spread(_model_scores(_not_following(scorer), pool)))


def _not_following(scorer: Scorer) -> Scorer:
    """Take away the bonus with which a model follows one system. It would leave no rival to ask the judge about."""
    weights = dict(scorer.weights)
    for name, weight in weights.items():
        if name.startswith(indicator_of("")) and weight > FOLLOW_POINTS / 2:
            weights[name] -= FOLLOW_POINTS
    return replace(scorer, weights=weights)


def _model_scores(scorer: Scorer, pool: Pool) -> FloatArray:
    return scorer.weigh_features(pool, scorer.features(pool))


def _table_columns(pool: Pool) -> list[FloatArray]:
    """Give the scores of the judges' tables for the candidates that compete, in the order of the tables' names."""
    corpus = pool.corpus
    competing = has_rivals(corpus, pool.eligible)
    return [np.where(competing, corpus.judged[name], np.nan) for name in sorted(corpus.judged)]


def _consensus(pool: Pool, estimate: Quality) -> FloatArray:
    """Give each candidate's lead in chrF against all of its segment, itself included, by the judges' trust."""
    return _leads(pool, Evidence(pool, estimate.trust(pool)).trusted_mean(pool.analysis.chrf))


def _leads(pool: Pool, values: FloatArray) -> FloatArray:
    """Take each segment's mean from the values, which keeps a score near zero for a usual candidate."""
    return values - pool.corpus.mean(values, pool.votes)[pool.corpus.segment]


def _inverse(spread: float) -> float:
    """Give the factor that scales a feature with this `spread` to a standard deviation of 1, or 0 if it is constant."""
    return 1 / spread if spread > MIN_SPREAD else 0.0
