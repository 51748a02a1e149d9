"""Parse statistics, and their source-to-target ratios (section 4.3 of Vilar et al. 2011)."""

import numpy as np

from sysselect.features.groups.base import Columns, Group
from sysselect.features.parsing import load_parser, parse_statistics
from sysselect.features.pool import Pool

PER_WORD = ("log_likelihood", "best_tree")


def _score(pool: Pool, _: None) -> Columns:
    corpus, settings = pool.analysis.corpus, pool.analysis.settings
    assert settings.parser is not None
    target = parse_statistics(
        load_parser(settings.parser, settings.target_language), corpus.plain, settings.target_language
    )
    words = np.maximum(pool.analysis.candidates.tokens.lengths, 1)
    columns = {name: values / words if name in PER_WORD else np.log1p(values) for name, values in target.items()}
    if settings.source_parser is not None and corpus.sources is not None:
        parser = load_parser(settings.source_parser, settings.source_language)
        for name, values in parse_statistics(parser, corpus.sources, settings.source_language).items():
            if name in target and name != "failed":
                # Within a segment the source is constant, so only the distance from a ratio of one says more.
                columns[f"{name}-ratio"] = np.abs(
                    np.log1p(np.abs(values[corpus.segment])) - np.log1p(np.abs(target[name]))
                )
    return columns


PARSE = Group("parse", _score, needs="--parser", available=lambda analysis: analysis.settings.parser is not None)
