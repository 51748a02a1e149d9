"""The table of features, row by row, for an input of any size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from sysselect.dataset import Dataset, Segment
from sysselect.features.arrays import FloatArray
from sysselect.features.groups import ALL, choose_groups, groups_without_tuning, refuse_unused_resources
from sysselect.features.pool import Pool
from sysselect.features.settings import Settings
from sysselect.model.parameters import Parameters
from sysselect.selection.preparation import sample_for
from sysselect.selection.scorer import Scorer

DECIMALS = 6


@dataclass(frozen=True, slots=True)
class FeatureRow:
    """A candidate with the values of its features, and the model's score."""

    line: int
    system: str
    text: str
    values: Sequence[float]
    score: float


@dataclass(frozen=True)
class FeatureTable:
    """The features of every candidate."""

    names: Sequence[str]
    rows: Iterator[FeatureRow]
    """These are computed as they are read, in the input's order, and can be read once."""


def _chunk_table(scorer: Scorer, pool: Pool) -> tuple[list[str], FloatArray]:
    """Give the names, and the values [candidate, feature] in the input's order with the score as a last column."""
    columns = scorer.features(pool)
    table = np.column_stack([*columns.values(), scorer.weigh(pool, columns)])
    # Adding zero turns a negative zero into a plain one.
    return list(columns), table[np.argsort(pool.corpus.positions)].round(DECIMALS) + 0.0


def _rows(chunks: Iterator[tuple[list[Segment], tuple[list[str], FloatArray]]]) -> Iterator[FeatureRow]:
    line = 0
    for segments, (_, table) in chunks:
        values = iter(table.tolist())
        for segment in segments:
            line += 1
            for name, text in zip(segment.names, segment.texts, strict=True):
                *features, score = next(values)
                yield FeatureRow(line, name, text, features, score)


def compute_features(
    dataset: Dataset, model: Parameters, settings: Settings, features: Sequence[str] | None, scheduler: str | None
) -> FeatureTable:
    """Compute the named groups of `features`, or else a tuned model's, or else all those that need no tuning."""
    sampled = sample_for(model, dataset, settings)
    sampled.warn_about_systems()
    if features is None and not model.tuned:
        features = groups_without_tuning([ALL], sampled.analysis)
    groups = None if features is None else choose_groups(features, sampled.analysis)
    scorer = Scorer.of(model, sampled.pool, groups)
    refuse_unused_resources(scorer.states, replace(sampled.analysis, settings=settings), "--features or the model")
    chunks = sampled.map(partial(_chunk_table, scorer), scheduler)
    first = next(chunks)
    _, (names, _) = first
    return FeatureTable(names, _rows(chain([first], chunks)))
