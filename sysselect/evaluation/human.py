"""People's judgements of the candidates, and how well outputs and models agree with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, first_maxima
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.features.settings import Settings
from sysselect.formats import Judgements
from sysselect.mert.pairwise import kendall_tau, majority_vote
from sysselect.model.parameters import Parameters
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.run import Run
from sysselect.selection.scorer import TIE_DECIMALS
from sysselect.selection.strategy import Strategy
from sysselect.tables import Cell, Table

MODEL_ROW = "(model)"
# An output that is judged on under this share of the most-judged one's lines does not narrow the common lines.
MIN_JUDGED_SHARE = 0.5
# A hundred candidates have fewer pairs than this. An even spread of them stands for the pairs of a larger segment.
MAX_SEGMENT_PAIRS = 5_000


def _candidate_numbers(corpus: Corpus) -> dict[tuple[int, str], int]:
    """Give the number of each candidate by its line, from 1, and its system."""
    if not corpus.names:
        return {}
    cells = zip((corpus.segment + 1).tolist(), corpus.systems.tolist(), strict=True)
    return {(line, corpus.names[system]): candidate for candidate, (line, system) in enumerate(cells)}


def _ordered_pairs(corpus: Corpus, scores: FloatArray) -> IntArray:
    """Give the better and the worse candidate of the pairs within a segment whose `scores` differ."""
    parts = []
    for first, last in pairwise(corpus.offsets.tolist()):
        pairs = np.argwhere(scores[first:last, None] > scores[first:last])
        parts.append(first + pairs[:: len(pairs) // MAX_SEGMENT_PAIRS + 1])
    return np.concatenate(parts)


@dataclass(frozen=True)
class Preferences:
    """People's judgements, attached to the candidates of a corpus."""

    corpus: Corpus
    scores: FloatArray
    """Each candidate's score, or NaN. From pairwise judgements, it is the percentage of comparisons won."""
    pairs: IntArray
    """The better and the worse candidate of each pair that people did not tie. Shape: [pair, 2]."""

    @classmethod
    def of(cls, judgements: Judgements, corpus: Corpus) -> "Preferences":
        """Attach judgements to a corpus by line and system, or refuse them if they do not belong to it."""
        lines = [line for line, _ in judgements.scores] + [line for line, _, _ in judgements.pairs]
        last = max(lines, default=0)
        if last > len(corpus):
            raise InputError(f"--human judges line {last:,}, but there are only {len(corpus):,} segments")
        numbers = _candidate_numbers(corpus)
        scores = np.full(len(corpus.plain), np.nan)
        if judgements.scores:
            for cell, candidate in numbers.items():
                scores[candidate] = judgements.scores.get(cell, np.nan)
            pairs = _ordered_pairs(corpus, scores)
        else:
            found = ([numbers.get((line, name)) for name in names] for line, *names in judgements.pairs)
            pairs = majority_vote(np.array([pair for pair in found if None not in pair], int).reshape(-1, 2))
            wins = np.bincount(pairs[:, 0], minlength=len(scores))
            comparisons = np.bincount(pairs.ravel(), minlength=len(scores))
            np.divide(100 * wins, comparisons, out=scores, where=comparisons > 0)
        if not len(pairs):
            raise InputError(
                f"--human has no two of the systems ({', '.join(corpus.names)}) judged differently on one line; "
                f"it judges {', '.join(judgements.systems)}. Name the files to match with NAME=PATH"
            )
        return cls(corpus, scores, pairs)

    @property
    def judged_systems(self) -> list[int]:
        """The numbers of the systems that have any judged candidate."""
        return np.unique(self.corpus.systems[np.isfinite(self.scores)]).tolist()

    @cached_property
    def _verdicts(self) -> dict[tuple[int, str | None], tuple[float, bool]]:
        """The mean score of each judged text, and whether it has the best score, by its segment and the text."""
        corpus = self.corpus
        judged = np.flatnonzero(np.isfinite(self.scores))
        is_best = self.scores == corpus.greatest(np.nan_to_num(self.scores, nan=-np.inf))
        _, firsts, texts = np.unique(corpus.text_numbers[judged], return_index=True, return_inverse=True)
        means = np.bincount(texts, self.scores[judged]) / np.bincount(texts)
        wins = np.bincount(texts, is_best[judged]) > 0
        keys = [(int(corpus.segment[candidate]), corpus.plain[candidate]) for candidate in judged[firsts]]
        return dict(zip(keys, zip(means.tolist(), wins.tolist(), strict=True), strict=True))

    def outcome(self, texts: Sequence[str | None]) -> tuple[FloatArray, BoolArray]:
        """Give each segment's plain text the mean score of the judged candidates that equal it, or else NaN.

        Also mark the segments where one of those candidates is the best.
        """
        means, wins = zip(*(self._verdicts.get(key, (np.nan, False)) for key in enumerate(texts)), strict=True)
        return np.array(means), np.array(wins)

    def texts_by(self, scores: FloatArray, eligible: BoolArray) -> list[str | None]:
        """Give the choices that some scores make among the judged candidates, the `eligible` ones first."""
        rank = 2 * np.isfinite(self.scores) + eligible
        competing = np.where(rank == self.corpus.greatest(rank), scores.round(TIE_DECIMALS), -np.inf)
        return [self.corpus.plain[choice] for choice in first_maxima(competing, self.corpus.offsets)]


@dataclass(frozen=True)
class Agreement:
    """How well people liked one output."""

    mean_score: float
    accuracy: float
    """How often, in percent, the text is one that people scored best."""
    lines: int
    tau: float | None = None
    """Kendall's tau between a model's scores and people's."""


@dataclass(frozen=True)
class HumanEvaluation:
    """How well people liked a model's choices and each system's output."""

    rows: Mapping[str, Agreement]

    def tables(self) -> list[Table]:
        """Present the agreement of each output."""
        header = ["output", "mean score", "select-best %", "Kendall's tau", "lines"]
        rows: list[list[Cell]] = [
            [name, row.mean_score, row.accuracy, row.tau, row.lines] for name, row in self.rows.items()
        ]
        return [Table("Agreement with people", header, rows, digits=3)]


def compare(
    preferences: Preferences, eligible: BoolArray, model_scores: FloatArray, systems: Sequence[int]
) -> HumanEvaluation:
    """Measure a model's `eligible` choices and some systems' outputs, on the lines judged for all if there are any."""
    corpus = preferences.corpus
    texts = {MODEL_ROW: preferences.texts_by(model_scores, eligible)}
    texts |= {corpus.names[system]: corpus.output_of(system) for system in systems}
    taus = {MODEL_ROW: kendall_tau(model_scores.round(TIE_DECIMALS), preferences.pairs)}
    outcomes = {name: preferences.outcome(own) for name, own in texts.items()}
    judged = {name: np.isfinite(scores) for name, (scores, _) in outcomes.items()}
    most = max(own.sum() for own in judged.values())
    common = np.all([own for own in judged.values() if own.sum() >= MIN_JUDGED_SHARE * most], axis=0)
    rows = {}
    for name, (scores, best) in outcomes.items():
        lines = judged[name] & common if common.any() else judged[name]
        if lines.any():
            accuracy = 100 * float(best[lines].mean())
            rows[name] = Agreement(float(scores[lines].mean()), accuracy, int(lines.sum()), taus.get(name))
        else:
            rows[name] = Agreement(np.nan, np.nan, 0, taus.get(name))
    return HumanEvaluation(rows)


def evaluate_against_people(
    dataset: Dataset, judgements: Judgements, model: Parameters, settings: Settings
) -> HumanEvaluation:
    """Measure each system of a dataset by the judged texts that it matches, and a model's choice among the judged."""
    sampled = SampledInput.of(dataset, settings, whole=True)
    corpus = sampled.corpus
    preferences = Preferences.of(judgements, corpus)
    # A file that people did not judge, such as a combined output, must not vote for itself.
    voters = dataset.only({corpus.names[system] for system in preferences.judged_systems} | set(model.systems))
    by_line = [selection.scores for selection in Run(voters, model, settings, Strategy())]
    scores = [by_line[line - 1].get(system, 0.0) for line, system in _candidate_numbers(corpus)]
    return compare(preferences, sampled.pool.eligible, np.array(scores), range(len(corpus.names)))
