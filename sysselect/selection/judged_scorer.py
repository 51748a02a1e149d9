"""Choosing with a judge: its means are the prior and set the trust in the consensus, and its score is a feature."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.groups.base import Columns
from sysselect.features.groups.extraction import extract
from sysselect.features.groups.posterior import POSTERIOR
from sysselect.features.pool import Pool
from sysselect.features.posterior.model import Evidence
from sysselect.judges.backend import Pair
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.choices import Scored
from sysselect.selection.judge_prior import Estimate, JudgePrior
from sysselect.selection.judging import LiveJudges, has_rivals, mean_of_known, pairs_of
from sysselect.selection.scorer import MIN_SPREAD, TIE_DECIMALS, Scorer, user_points
from sysselect.selection.shortlist import draw_judged_sample, shortlist, with_contenders, worth_asking

# A standard deviation of the judges' scores is worth so many points, which keeps scores near the usual size.
POINTS = 2.0
# These are in standard deviations, and were chosen on the dev halves of benchmarks/judges.py.
WEIGHTS = {"judge.score": 1.0, "judge.system": 2.0, "judge.document": 0.25, "judge.consensus": 0.3, "judge.lapse": -0.5}
DEFAULT_MODEL_WEIGHT = 0.25
# A tuned model has learnt what its user wants, which the default one cannot know.
TUNED_MODEL_WEIGHT = 0.75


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
    consensus_unit: float = 0.0
    """This gives the trusted consensus a standard deviation of 1."""
    model_unit: float = 0.0
    """This does so for the model's score."""

    @classmethod
    def of(
        cls, scorer: Scorer, tuned: bool, sampled: SampledInput, live: LiveJudges, judge_all: bool
    ) -> "JudgedScorer":
        """Learn the prior from the sample of an input. The `live` judges score all of it only with `judge_all`."""
        pool = with_contenders(sampled.pool)
        wanted = worth_asking(pool) if judge_all else draw_judged_sample(pool, sampled.lines)
        known = live.ask(list(pairs_of(pool.corpus, wanted).values()))
        columns = _table_columns(pool) + live.columns(pool.corpus, wanted, known)
        if not tuned and POSTERIOR.name in scorer.states:
            # Posteriors that have no trust of their own go by the votes, which the judges will have tilted.
            posterior = replace(scorer.states[POSTERIOR.name], trust={})
            scorer = replace(scorer, states={**scorer.states, POSTERIOR.name: posterior})
        unscaled = cls(scorer, tuned, JudgePrior.of(pool, columns), live, judge_all, known)

        estimate = unscaled.prior.estimate(pool.corpus, columns)
        trusting = unscaled._trusting(pool, estimate)
        model_scores = scorer.weigh_features(trusting, extract(trusting, scorer.states))
        return replace(
            unscaled, consensus_unit=_unit(pool, _consensus(pool, estimate)), model_unit=_unit(pool, model_scores)
        )

    def choose(self, guarded: Pool) -> Scored:
        """Score the candidates of a pool as the guards left it, ask the judges what is worth asking, and choose."""
        pool = with_contenders(guarded)
        lapsed = pool.eligible & ~guarded.eligible
        asked = worth_asking(pool) if self.judge_all else self._already_known(pool)
        estimate = self._estimate(pool, asked)
        trusting = self._trusting(pool, estimate)
        features = extract(trusting, self.scorer.states)
        model_weight = self.model_unit * (TUNED_MODEL_WEIGHT if self.tuned else DEFAULT_MODEL_WEIGHT)
        others = POINTS * model_weight * self.scorer.weigh_features(trusting, features) + user_points(pool)

        parts = self._parts(pool, estimate, lapsed)
        if self.live and not self.judge_all:
            merits = ((others + sum(parts.values())) / POINTS).round(TIE_DECIMALS)
            parts = self._parts(pool, self._estimate(pool, asked | shortlist(pool, merits)), lapsed)
        scores = others + sum(parts.values())

        if self.scorer.with_reasons and not self.scorer.bayes:
            parts |= {name: POINTS * model_weight * own for name, own in self.scorer.contributions(features).items()}
        scored = self.scorer.decide(pool, scores, parts)
        return self._keep_better_fusions(pool, self.scorer.fuse(trusting, scored))

    def _already_known(self, pool: Pool) -> BoolArray:
        """Mark the candidates whose scores the sample has paid for."""
        known = np.zeros(len(pool.votes), bool)
        if self.known:
            for candidate, pair in pairs_of(pool.corpus, worth_asking(pool)).items():
                known[candidate] = pair in self.known
        return known

    def _estimate(self, pool: Pool, asked: BoolArray) -> Estimate:
        return self.prior.estimate(
            pool.corpus, _table_columns(pool) + self.live.columns(pool.corpus, asked, self.known)
        )

    def _trusting(self, pool: Pool, estimate: Estimate) -> Pool:
        """Give the pool as the model's features are to see it."""
        return pool if self.tuned else replace(pool, votes=estimate.trust(pool))

    def _parts(self, pool: Pool, estimate: Estimate, lapsed: BoolArray) -> Columns:
        """Give the points that each candidate gets from each of the judges' features."""
        features: Columns = {
            "judge.score": estimate.surprise,
            "judge.system": estimate.system,
            "judge.document": estimate.document,
            "judge.consensus": self.consensus_unit * _consensus(pool, estimate),
            "judge.lapse": lapsed.astype(float),
        }
        return {name: POINTS * WEIGHTS[name] * values for name, values in features.items()}

    def _keep_better_fusions(self, pool: Pool, scored: Scored) -> Scored:
        """Undo each fused text that the live judges do not score above the choice that it was made from."""
        if not (self.live and scored.fused):
            return scored
        corpus = pool.corpus
        sources = [corpus.given_sources[segment] for segment in scored.fused]
        fused = list(zip(sources, ("".join(span.text for span in own) for own in scored.fused.values()), strict=True))
        chosen = list(zip(sources, (corpus.texts[scored.choices[segment]] for segment in scored.fused), strict=True))
        answers = self.live.ask([*fused, *chosen])
        gains = np.array([answers[pair] for pair in fused]) - np.array([answers[pair] for pair in chosen])
        scales = self.prior.scales[-len(self.live) :]
        is_better = mean_of_known([scale.bounded(own) for scale, own in zip(scales, gains.T, strict=True)]) > 0
        kept = (item for item, better in zip(scored.fused.items(), is_better, strict=True) if better)
        return replace(scored, fused=dict(kept))


def _table_columns(pool: Pool) -> list[FloatArray]:
    """Give the scores of the judges' tables for the candidates that compete, in the order of the tables' names."""
    corpus = pool.corpus
    competing = has_rivals(corpus, pool.eligible)
    return [np.where(competing, corpus.judged[name], np.nan) for name in sorted(corpus.judged)]


def _consensus(pool: Pool, estimate: Estimate) -> FloatArray:
    """Give each candidate's chrF against all of its segment, itself included, by the judges' trust."""
    return Evidence(pool, estimate.trust(pool)).trusted_mean(pool.analysis.chrf)


def _unit(sample: Pool, values: FloatArray) -> float:
    spread = sample.spread(values)
    return 1 / spread if spread > MIN_SPREAD else 0.0
