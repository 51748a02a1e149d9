"""Parse statistics, and their source-to-target ratios (section 4.3 of Vilar et al. 2011)."""

from collections.abc import Sequence

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.groups.base import Columns, Group
from sysselect.features.groups.measurements import measured
from sysselect.features.parsing import load_parser, parse_statistics
from sysselect.features.pool import Pool

PER_WORD = ("log_likelihood", "best_tree")
# Parsers accept much that is wrong, so untuned they only settle close calls.
UNTUNED_POINTS = {"log_likelihood": 0.25, "failed": -0.25}


def _statistics(analysis: Analysis, parser: str, texts: Sequence[str], language: str | None) -> Columns:
    def parse(new: list[str]) -> list[dict[str, float]]:
        columns = parse_statistics(load_parser(parser, language), new, language)
        return [dict(zip(columns, row, strict=True)) for row in np.column_stack(list(columns.values())).tolist()]

    rows = measured(analysis, f"--parser {parser} {language}", texts, parse)
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _score(pool: Pool, _: None) -> Columns:
    corpus = pool.corpus
    settings = pool.analysis.settings
    target = _statistics(pool.analysis, settings.parser or "", corpus.plain, settings.target_language)
    words = np.maximum(pool.analysis.candidates.tokens.lengths, 1)
    columns = {name: values / words if name in PER_WORD else np.log1p(values) for name, values in target.items()}
    if settings.source_parser is None or corpus.sources is None:
        return columns
    source = _statistics(pool.analysis, settings.source_parser, corpus.sources, settings.source_language)
    for name, values in source.items():
        if name in target and name != "failed":
            # Within a segment the source is constant, so only the distance from a ratio of one says more.
            of_source = np.log1p(np.abs(values[corpus.segment]))
            columns[f"{name}-ratio"] = np.abs(of_source - np.log1p(np.abs(target[name])))
    return columns


PARSE = Group(
    "parse",
    _score,
    needs="--parser",
    available=lambda analysis: analysis.settings.parser is not None,
    brought_by=lambda analysis: "--parser" if analysis.settings.parser else None,
    untuned_points=lambda feature: UNTUNED_POINTS.get(feature, 0.0),
)
