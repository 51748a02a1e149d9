"""The table of features, row by row, for an input of any size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from sysselect.dataset import Dataset
from sysselect.features.arrays import FloatArray
from sysselect.features.groups.extraction import extract
from sysselect.features.pool import Pool
from sysselect.features.settings import Settings
from sysselect.model.parameters import Model
from sysselect.selection.preparation import prepare
from sysselect.selection.scorer import Scorer

DECIMALS = 6


@dataclass(frozen=True, slots=True)
class FeatureRow:
    line: int
    system: str
    text: str
    values: Sequence[float]
    score: float


def _table(scorer: Scorer, pool: Pool) -> tuple[list[str], FloatArray]:
    """The names, and [candidate, feature] in the input's order with the score as a last column."""
    columns = extract(pool, scorer.states)
    table = np.column_stack([*columns.values(), scorer.weigh(pool, columns)])
    return list(columns), table[np.argsort(pool.analysis.corpus.positions)].round(DECIMALS) + 0.0


def feature_rows(
    dataset: Dataset,
    model: Model,
    settings: Settings,
    groups: Sequence[str] | None = None,
    scheduler: str | None = None,
) -> tuple[list[str], Iterator[FeatureRow]]:
    sampled, scorer = prepare(dataset, model, settings, groups)
    chunks = sampled.map(_table, scorer, scheduler)
    first = next(chunks)

    def rows() -> Iterator[FeatureRow]:
        line = 0
        for segments, (_, table) in chain([first], chunks):
            values = iter(table.tolist())
            for segment in segments:
                line += 1
                for name, text, row in zip(segment.names, segment.texts, values, strict=False):
                    yield FeatureRow(line, name, text, row[:-1], row[-1])

    return first[1][0], rows()
