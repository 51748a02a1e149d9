"""People's judgements of the candidates, and how well outputs and models agree with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, first_maxima, row_sums
from sysselect.features.arrays.pairs import Pairs
from sysselect.features.corpus import Corpus
from sysselect.features.exceptions import InputError
from sysselect.features.pool import Pool
from sysselect.features.settings import Settings
from sysselect.formats import Judgements
from sysselect.mert.pairwise import kendall_tau, majority_vote
from sysselect.model.parameters import Model
from sysselect.selection.preparation import SampledInput
from sysselect.selection.run import Run, Strategy
from sysselect.tables import Cell, Table


@dataclass(frozen=True)
class Preferences:
    """People's judgements, attached to the candidates of a corpus."""

    corpus: Corpus
    scores: FloatArray
    """[candidate], NaN where not judged. From pairwise judgements, the percentage of comparisons won."""
    pairs: IntArray
    """[pair, 2]: the better and the worse candidate."""

    @classmethod
    def of(cls, judgements: Judgements, corpus: Corpus) -> "Preferences":
        cells = zip((corpus.segment + 1).tolist(), corpus.systems.tolist(), strict=True)
        index = {(line, corpus.names[system]): at for at, (line, system) in enumerate(cells) if corpus.names}
        last = max([*(line for line, _ in judgements.scores), *(pair[0] for pair in judgements.pairs)], default=0)
        if last > len(corpus):
            raise InputError(f"--human judges line {last:,}, but there are only {len(corpus):,} segments")
        if judgements.scores:
            scores = np.array([judgements.scores.get(cell, np.nan) for cell in index] or [np.nan] * len(corpus.plain))
            both = Pairs(corpus.offsets)
            pairs = np.column_stack([both.hypothesis, both.reference])[scores[both.hypothesis] > scores[both.reference]]
        else:
            found = [[index.get((line, name), -1) for name in names] for line, *names in judgements.pairs]
            pairs = majority_vote(np.array([pair for pair in found if min(pair) >= 0], int).reshape(-1, 2))
            wins, games = (np.bincount(each, minlength=len(corpus.plain)) for each in (pairs[:, 0], pairs.ravel()))
            scores = np.where(games > 0, 100 * wins / np.maximum(games, 1), np.nan)
        if not len(pairs):
            raise InputError(
                f"--human has no two of the systems ({', '.join(corpus.names)}) judged differently on one line; "
                f"it judges {', '.join(judgements.systems)}. Name the files to match with NAME=PATH"
            )
        return cls(corpus, scores, pairs)

    def outcome(self, texts: Sequence[str | None]) -> tuple[FloatArray, BoolArray]:
        """[segment]: the mean score of the judged candidates with that plain text (or NaN), and whether one is best."""
        corpus = self.corpus
        same = np.isfinite(self.scores) & (np.array(corpus.plain, object) == np.array(texts, object)[corpus.segment])
        found = row_sums(same, corpus.offsets) > 0
        best = same & (self.scores == corpus.greatest(np.nan_to_num(self.scores, nan=-np.inf)))
        return np.where(found, corpus.mean(np.nan_to_num(self.scores), same * 1.0), np.nan), row_sums(
            best, corpus.offsets
        ) > 0

    def texts_by(self, scores: FloatArray, pool: Pool) -> list[str | None]:
        """The choices that some scores make among the judged candidates."""
        rank = np.isfinite(self.scores) * 2 + pool.eligible
        choices = first_maxima(
            np.where(rank == self.corpus.greatest(rank), scores.round(9), -np.inf), self.corpus.offsets
        )
        return [self.corpus.plain[choice] for choice in choices]


@dataclass(frozen=True)
class Agreement:
    mean_score: float
    accuracy: float
    """How often, in percent, the text is one that people scored best."""
    lines: int
    tau: float | None = None


@dataclass(frozen=True)
class HumanEvaluation:
    rows: Mapping[str, Agreement]

    def tables(self) -> list[Table]:
        rows: list[Sequence[Cell]] = [[name, a.mean_score, a.accuracy, a.tau, a.lines] for name, a in self.rows.items()]
        return [
            Table("Agreement with people", ["output", "mean score", "select-best %", "Kendall's tau", "lines"], rows, 3)
        ]


def compare(
    preferences: Preferences, pool: Pool, scorers: Mapping[str, FloatArray], systems: Sequence[int]
) -> HumanEvaluation:
    """Scorers' choices and systems' outputs, on the lines that are judged for all of them if there are any."""
    texts = {name: preferences.texts_by(scores, pool) for name, scores in scorers.items()}
    texts |= {preferences.corpus.names[system]: preferences.corpus.output_of(system) for system in systems}
    outcomes = {name: preferences.outcome(own) for name, own in texts.items()}
    judged = {name: np.isfinite(scores) for name, (scores, _) in outcomes.items()}
    most = max(own.sum() for own in judged.values())
    common = np.all([own for own in judged.values() if own.sum() >= most / 2], axis=0)
    rows = {}
    for name, (scores, best) in outcomes.items():
        lines = judged[name] & common if common.any() else judged[name]
        tau = kendall_tau(scorers[name].round(9), preferences.pairs) if name in scorers else None
        mean, accuracy = (float(each[lines].mean()) if lines.any() else np.nan for each in (scores, 100 * best))
        rows[name] = Agreement(mean, accuracy, int(lines.sum()), tau)
    return HumanEvaluation(rows)


def evaluate_against_people(
    dataset: Dataset, judgements: Judgements, model: Model, settings: Settings
) -> HumanEvaluation:
    """Each file by the scores of the judged texts that it matches, and the model's choice among the judged systems."""
    sampled = SampledInput.of(dataset, settings, whole=True)
    corpus = sampled.analysis.corpus
    preferences = Preferences.of(judgements, corpus)
    judged = {corpus.names[system] for system in corpus.systems[np.isfinite(preferences.scores)]}
    # A file that people did not judge, such as a combined output, must not vote for itself.
    voters = dataset.only(judged | set(model.systems))
    run = Run(voters, model, settings, Strategy())
    by_line = [selection.scores for selection in run]
    scores = [
        by_line[line].get(corpus.names[system], 0.0)
        for line, system in zip(corpus.segment, corpus.systems, strict=True)
    ]
    return compare(preferences, sampled.pool, {"(model)": np.array(scores)}, range(len(corpus.names)))
