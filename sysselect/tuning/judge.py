"""Distilling a judge into a model that runs without it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.references import FIRST_CANDIDATE
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, row_of
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.features.groups.folds import FOLDS, Folds
from sysselect.features.posterior.trust import mean_leads
from sysselect.formats.judge_option import JudgeOption
from sysselect.mert.objectives import MEAN_SCORE, mean_statistics
from sysselect.pipeline.narrowing import narrowed
from sysselect.pipeline.sampling import SampledInput
from sysselect.progress import counted
from sysselect.selection.judged_scorer import calibrate
from sysselect.selection.judging import MAX_SCORE, combined_leads, has_rivals, scores_by_judge
from sysselect.selection.model import Model
from sysselect.selection.scorer import Scorer
from sysselect.tuning.cross_validation import difference
from sysselect.tuning.distillation import Distiller, only
from sysselect.tuning.following import following
from sysselect.tuning.results import DevScores, Standing, Tuning
from sysselect.tuning.steps import one_blas_thread, run_on, warn_if_short

# Many judges score from 0 to 1, where systems differ in the third decimal.
DIGITS = 4


@dataclass(frozen=True)
class Verdicts:
    """What the judges said of the candidates of a dev set. Each array has NaN where they were not asked."""

    corpus: Corpus
    by_judge: Mapping[str, FloatArray]
    """Each judge's own scores, under a name that is safe to show."""
    leads: FloatArray
    """The judges' combined score, as a lead over the segment's mean in standard deviations."""
    in_sample: BoolArray
    """Whether each candidate is in the dev set's sample."""

    @classmethod
    def of(cls, whole: SampledInput, sampled: SampledInput, judge: JudgeOption) -> "Verdicts":
        """Ask the judges about each sound candidate of a `whole` input that has a rival. `sampled` has its sample."""
        corpus = whole.corpus
        sound = np.concatenate([own for _, own in sampled.map(lambda pool: pool.faults == 0)])
        by_judge = scores_by_judge(whole, judge, has_rivals(corpus, sound))
        leads = combined_leads(corpus, list(by_judge.values()))
        if not np.nan_to_num(leads).any():
            raise InputError(
                "--judge scores no two sound candidates of a segment differently, so there is nothing to learn from it"
            )
        drawn = np.isin([block.first_line for block in whole.blocks], [block.first_line for block in sampled.blocks])
        return cls(corpus, by_judge, leads, drawn[row_of(corpus.blocks)[corpus.segment]])

    def _favourite(self, leads: FloatArray) -> tuple[str, IntArray]:
        """Name the system that the `leads` favour, and give its candidate in each segment, or -1 where it is absent."""
        corpus = self.corpus
        if corpus.names:
            judged = np.bincount(corpus.systems, np.isfinite(leads), len(corpus.names)) > 0
            best = int(np.where(judged, mean_leads(corpus, leads), -np.inf).argmax())
            name = corpus.names[best]
            own = corpus.systems == best
        else:
            name = FIRST_CANDIDATE
            own = corpus.positions == corpus.offsets[corpus.segment]
        candidates = np.full(len(corpus), -1)
        candidates[corpus.segment[own]] = np.flatnonzero(own)
        return name, candidates

    def _unseen_favourite(self, folds: Folds) -> IntArray:
        """Give each segment the candidate of the system that the other folds favour."""
        own_folds = folds.folds[self.corpus.segment]
        by_fold = [self._favourite(only(self.leads, own_folds != fold))[1] for fold in range(FOLDS)]
        return np.choose(folds.folds, by_fold)

    def unbeaten_system(self, held_out: IntArray, folds: Folds, seed: int) -> str | None:
        """Name the judges' favourite system if it clearly beats a model's `held_out` choices on the `folds`."""
        gain = difference(MEAN_SCORE, *_paired(self.leads, held_out, self._unseen_favourite(folds)), folds.units, seed)
        return self._favourite(self.leads)[0] if gain.high < 0 else None

    def kept_in(self, model: Model, sampled: SampledInput) -> Model:
        """Give a `model` that was tuned on the `sampled` input the judges' scales and priors."""
        columns = [scores[self.in_sample] for scores in self.by_judge.values()]
        return replace(model, calibration=calibrate(Scorer.of(model, sampled.pool), sampled.pool, columns))

    def standing(self, choices: IntArray, held_out: IntArray | None, folds: Folds, seed: int) -> Standing:
        """Measure a model's `choices`, and its `held_out` ones on the `folds`, against the judges' favourite system."""
        corpus = self.corpus
        best_system, favourite = self._favourite(self.leads)
        unseen_favourite = self._unseen_favourite(folds)
        measures = {}
        for name, scores in self.by_judge.items():
            gain = None
            if held_out is not None:
                gain = difference(MEAN_SCORE, *_paired(scores, held_out, unseen_favourite), folds.units, seed)
            ours, theirs = _paired(scores, choices, favourite)
            measures[f"judge:{name}"] = DevScores(
                f"judge {name}", MEAN_SCORE.score(theirs), MEAN_SCORE.score(ours), gain
            )
        texts = counted(len(np.unique(corpus.text_numbers[np.isfinite(self.leads)])), "distinct text")
        note = f"The judging covered {texts}. Means are over the lines with a score for both outputs."
        return Standing("Judged dev scores", best_system, measures, DIGITS, note)


def _paired(scores: FloatArray, ours: IntArray, theirs: IntArray) -> tuple[FloatArray, FloatArray]:
    """Give the statistics of two outputs' mean `scores`, over the segments in which both have one."""
    # The spare value at the end serves a system that is absent.
    table = np.append(scores.clip(-MAX_SCORE, MAX_SCORE), np.nan)
    both = np.isfinite(table[ours]) & np.isfinite(table[theirs])
    return mean_statistics(only(table[ours], both)), mean_statistics(only(table[theirs], both))


def tune_to_judge(whole: SampledInput, judge: JudgeOption, features: Sequence[str], seed: int) -> Tuning:
    """Fit the trust and the named groups of `features` to what a `judge` says of a `whole` input.

    The `seed` is that of the bootstrap.
    """
    sampled = narrowed(whole)
    verdicts = Verdicts.of(whole, sampled, judge)
    leads = verdicts.leads
    warn_if_short(whole.lines, "the model's gain is uncertain")
    with one_blas_thread():
        distiller = Distiller.of(whole, sampled, features, leads)
        scores = np.zeros(len(leads))
        for fold, seen in distiller.telling_folds(np.isfinite(leads)):
            table = distiller.table(fold)
            held = distiller.in_fold(fold)
            scores[held] = table[held] @ distiller.fit_weights(table, seen)
        table = distiller.table()
        weights = distiller.named(distiller.fit_weights(table, np.isfinite(leads)))
    folds = distiller.folds
    unbeaten = verdicts.unbeaten_system(distiller.choices(scores), folds, seed)
    follower = following(weights, unbeaten) if unbeaten else None
    if follower:
        scores += table @ [follower[name] - weights[name] for name in distiller.names]
        weights = follower
    model = verdicts.kept_in(distiller.model(weights, "judge"), sampled)
    choices, selections = run_on(sampled, model)
    standing = verdicts.standing(choices, distiller.choices(scores), folds, seed)
    result = Tuning(model, [standing], selections, sampled, follows=bool(follower))
    result.advise()
    return result
