"""What the judges' scores say of the systems, and so of candidates that no judge has seen."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, row_of
from sysselect.features.corpus import Corpus
from sysselect.features.pool import Pool
from sysselect.model.calibration import Calibration, KnownScale
from sysselect.model.checks import MAX_MAGNITUDE
from sysselect.selection.judging import Scale, centred, mean_of_known, spread_of

# A system's mean starts from zero with the weight of so many lines, and its mean in a document likewise.
SYSTEM_SHRINKAGE = 1
DOCUMENT_SHRINKAGE = 4
# After so many rounds, the means of the systems that compete have settled.
BACKFITTING_ROUNDS = 10
# A system that the guards often catch also makes errors that they miss, and that judges overlook. Its prior falls by
# this much for each unit of the logarithm of its broken lines.
COST_OF_BREAKING = 0.4
# Even a good system breaks one line and this share of the rest, so fewer say little.
USUAL_BROKEN_SHARE = 0.01
# The logarithm is cut off here, so that a system which is broken in places can still win where it is sound.
MAX_BREAKING = 1.5
# A lead of a quarter of a standard deviation in the prior multiplies a system's trust by e.
TRUST_SHARPNESS = 4.0
# One score is much noisier than a mean, so it counts for only this share in its candidate's trust.
SURPRISE_IN_TRUST = 0.25
# This much of the votes is added to the trust, so that the most trusted candidate still has pseudo-references.
VOTES_IN_TRUST = 0.02
# A judge is recognised by scores that lie between these percentiles of its scores on the dev set.
USUAL_PERCENTILES = (1, 99)


@dataclass(frozen=True)
class Quality:
    """The quality of each candidate in three parts that add up, in standard deviations of the judges' scores."""

    system: FloatArray
    """The prior of its system."""
    document: FloatArray
    """How much better than that its system does in this document."""
    surprise: FloatArray
    """How much better its own score is than its system's mean; 0 if it has no score."""

    def trust(self, pool: Pool) -> FloatArray:
        """Tilt the votes of the `pool` towards the better candidates. The result sums to one in each segment."""
        corpus = pool.corpus
        quality = np.where(pool.votes > 0, self.system + self.document + SURPRISE_IN_TRUST * self.surprise, -np.inf)
        tilted = corpus.shares(pool.votes * np.exp(TRUST_SHARPNESS * (quality - corpus.greatest(quality))))
        return corpus.shares(tilted + VOTES_IN_TRUST * pool.votes)


@dataclass(frozen=True)
class JudgePrior:
    """What a sample shows of the judges and the systems."""

    scales: Sequence[Scale]
    means: Sequence[Mapping[str, float]]
    """For each judge, each system's mean lead."""
    spread: float
    """The standard deviation of the judges' mean lead, which is less than 1 where they disagree."""
    breaking: Mapping[str, float]
    """How much more often each system is broken than the soundest one, as a logarithm."""

    @classmethod
    def of(cls, sample: Pool, columns: Sequence[FloatArray]) -> "JudgePrior":
        """Learn from each judge's scores in `columns` for the candidates of a `sample`, with NaN where it has none."""
        corpus = sample.corpus
        scales = [Scale.of(corpus, scores) for scores in columns]
        leads = [scale.leads(corpus, scores) for scale, scores in zip(scales, columns, strict=True)]
        means = [_system_means(corpus, own, {}) for own in leads]
        return cls(scales, means, spread_of(mean_of_known(leads)), _breaking(sample))

    @classmethod
    def recalled(cls, calibration: Calibration, corpus: Corpus, columns: Sequence[FloatArray]) -> "JudgePrior":
        """Take the prior from a model's `calibration`, for judges that gave the scores in `columns` to a `corpus`."""
        scales = [_recognised(calibration.scales, scores) or Scale.of(corpus, scores) for scores in columns]
        return cls(scales, [calibration.means] * len(columns), calibration.spread, calibration.breaking)

    def calibration(self, columns: Sequence[FloatArray], consensus_spread: float, model_spread: float) -> Calibration:
        """Give what a model keeps of this prior, which was learnt from the `columns`, and of its features' spreads."""
        scales = []
        for scale, scores in zip(self.scales, columns, strict=True):
            if not scale.unit:
                continue
            low, high = np.nanpercentile(scores, USUAL_PERCENTILES).tolist()
            if low < high and max(-low, high, scale.unit) <= MAX_MAGNITUDE:
                scales.append(KnownScale(low, high, scale.unit, scale.spread))
        names = list(self.breaking)
        means = mean_of_known([np.array([own[name] for name in names]) for own in self.means])
        by_system = dict(zip(names, means.tolist(), strict=True))
        return Calibration(
            sorted(scales, key=astuple), by_system, self.spread, self.breaking, consensus_spread, model_spread
        )

    def refined(self, corpus: Corpus, columns: Sequence[FloatArray]) -> "JudgePrior":
        """Improve the systems' means with more scores in `columns`, which may cover only shortlists."""
        means = [
            _system_means(corpus, scale.leads(corpus, scores), start)
            for scale, scores, start in zip(self.scales, columns, self.means, strict=True)
        ]
        return replace(self, means=means)

    def estimate(self, corpus: Corpus, columns: Sequence[FloatArray]) -> Quality:
        """Estimate all candidates of a `corpus` from the judges' scores in `columns`, however few those are.

        A score is only set against the others of its segment, after their systems' means are taken out. So a
        candidate neither gains nor loses by which of its rivals were scored.
        """
        expected = [corpus.by_system(means, 0.0) for means in self.means]
        surprises = [
            centred(corpus, scale.leads(corpus, scores) - own)
            for scale, scores, own in zip(self.scales, columns, expected, strict=True)
        ]
        surprise = mean_of_known(list(np.nan_to_num(surprises))) / self.spread
        system = mean_of_known(expected) / self.spread - COST_OF_BREAKING * corpus.by_system(self.breaking, 0.0)
        is_scored = np.isfinite(mean_of_known(surprises))
        return Quality(system, _document_means(corpus, surprise, is_scored), surprise)


def _recognised(known: Sequence[KnownScale], scores: FloatArray) -> Scale | None:
    """Find the `known` scale that suits a judge's `scores` best, or None if they are unusual for all.

    A model cannot name its judges, and one may come as a file on one day and as a command on the next.
    """
    if not np.isfinite(scores).any():
        return None
    middle = np.nanmedian(scores)
    fitting = [scale for scale in known if scale.low <= middle <= scale.high]
    if not fitting:
        return None
    narrowest = min(fitting, key=lambda scale: scale.high - scale.low)
    return Scale(narrowest.unit, narrowest.spread)


def _system_means(corpus: Corpus, leads: FloatArray, start: Mapping[str, float]) -> dict[str, float]:
    """Fit the leads as a system's mean plus a segment's level, by backfitting from the means in `start`."""
    if not corpus.names:
        return {}
    means = np.array([start.get(name, 0.0) for name in corpus.names])
    counts = np.bincount(corpus.systems, np.isfinite(leads), len(means))
    for _ in range(BACKFITTING_ROUNDS):
        residuals = np.nan_to_num(centred(corpus, leads - means[corpus.systems]))
        unexplained = np.bincount(corpus.systems, residuals, len(means))
        means += (unexplained - SYSTEM_SHRINKAGE * means) / (counts + SYSTEM_SHRINKAGE)
    return dict(zip(corpus.names, means.tolist(), strict=True))


def _breaking(sample: Pool) -> dict[str, float]:
    corpus = sample.corpus
    if not corpus.names:
        return {}
    broken = np.bincount(corpus.systems, (sample.faults > 0) & (sample.votes == 0), len(corpus.names))
    logarithms = np.log1p(broken / (1 + USUAL_BROKEN_SHARE * len(corpus)))
    return dict(zip(corpus.names, np.minimum(logarithms - logarithms.min(), MAX_BREAKING).tolist(), strict=True))


def _document_means(corpus: Corpus, values: FloatArray, known: BoolArray) -> FloatArray:
    """Give each candidate the shrunken mean of the known values that its system has in its document."""
    if corpus.documents is None or not corpus.names:
        return np.zeros(len(values))
    cells = row_of(corpus.blocks)[corpus.segment] * len(corpus.names) + corpus.systems
    return (np.bincount(cells, values) / (np.bincount(cells, known) + DOCUMENT_SHRINKAGE))[cells]
