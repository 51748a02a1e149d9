"""The judges' scores as a measure of whole outputs, which needs no references."""

from dataclasses import dataclass

import numpy as np

from sysselect.evaluation.references import FIRST_CANDIDATE
from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.formats.judge_option import JudgeOption
from sysselect.mert.objectives import mean_statistics
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.judging import is_open, scores_by_judge

# Many judges score from 0 to 1, where two decimals would hide the differences between systems.
JUDGE_DIGITS = 4


def is_blank(corpus: Corpus) -> BoolArray:
    """Mark the candidates that have no text."""
    return np.array([not text for text in corpus.plain])


def measurable(corpus: Corpus) -> BoolArray:
    """Mark the candidates that a judge can measure: those with a text, in segments that are open to choice."""
    return is_open(corpus)[corpus.segment] & ~is_blank(corpus)


def is_first(corpus: Corpus) -> BoolArray:
    """Mark the candidate that was given first in each segment."""
    return corpus.positions == corpus.offsets[corpus.segment]


def measured_scores(
    sampled: SampledInput, judge: JudgeOption, wanted: BoolArray | None = None
) -> dict[str, FloatArray]:
    """Give each judge's scores for the measurable candidates of a whole input, or for the `wanted` among them."""
    asked = measurable(sampled.corpus)
    if wanted is not None:
        asked &= wanted
    if not asked.any():
        raise InputError("there is nothing for the judge to score, since every segment is blank or approved")
    return scores_by_judge(sampled, judge, asked)


@dataclass(frozen=True)
class JudgedSet:
    """A corpus with one score for each candidate.

    A blank or absent line counts as the lowest score of all, so that leaving out hard lines never helps a system.
    """

    corpus: Corpus
    given: FloatArray
    """The scores that the judge gave, with NaN where it gave none."""

    @property
    def systems(self) -> tuple[str, ...]:
        """The names of the outputs. Candidates that have no systems have one, the first of each segment."""
        return self.corpus.names or (FIRST_CANDIDATE,)

    @property
    def scores(self) -> FloatArray:
        """The score of each candidate. It is NaN in a segment that is not measured, and for a gap in a table."""
        corpus = self.corpus
        return np.where(is_blank(corpus) & is_open(corpus)[corpus.segment], np.nanmin(self.given), self.given)

    def by_system(self) -> FloatArray:
        """Give the statistics [system, segment, statistic] of MEAN_SCORE."""
        corpus = self.corpus
        if not corpus.names:
            return mean_statistics(self.scores[None, is_first(corpus)])
        table = np.tile(np.where(is_open(corpus), np.nanmin(self.given), np.nan), (len(corpus.names), 1))
        table[corpus.systems, corpus.segment] = self.scores
        return mean_statistics(table)
