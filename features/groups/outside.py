"""Scores from outside: the user's own, an n-best list's, and the similarities of a sentence encoder."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.exceptions import InputError, import_extra
from sysselect.features.groups.base import Columns, Group
from sysselect.features.pool import Pool


def _scores(pool: Pool, _: None) -> Columns:
    """A candidate that has no score gets its segment's mean, which neither helps nor harms it."""
    corpus, columns = pool.analysis.corpus, {}
    for name, values in corpus.scores.items():
        known = np.isfinite(values)
        columns[name] = np.where(known, values, corpus.mean(np.where(known, values, 0), known * 1.0)[corpus.segment])
    return columns


@cache
def _encoder(name: str) -> Any:
    library = import_extra("sentence_transformers", "embed")
    try:
        return library.SentenceTransformer(name, device="cpu")
    except (OSError, ValueError) as error:
        raise InputError(f"the sentence encoder {name} cannot be loaded: {error}") from error


def _encode(name: str, texts: Sequence[str]) -> FloatArray:
    distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    vectors = _encoder(name).encode(list(distinct), normalize_embeddings=True, show_progress_bar=False)
    return vectors[[distinct[text] for text in texts]]


def _similarities(pool: Pool, _: None) -> Columns:
    analysis = pool.analysis
    corpus, name = analysis.corpus, analysis.settings.embeddings or ""
    vectors = _encode(name, corpus.plain)
    cosines = np.concatenate([(rows @ rows.T).ravel() for rows in np.split(vectors, corpus.offsets[1:-1])])
    columns = {"candidates": analysis.pairs.mean(cosines, pool.pair_votes)}
    if corpus.sources is not None:
        columns["source"] = (vectors * _encode(name, corpus.sources)[corpus.segment]).sum(axis=1, dtype=float)
    return columns


SCORES = Group("scores", _scores, needs="--scores", available=lambda analysis: bool(analysis.corpus.scores))
EMBEDDINGS = Group(
    "embeddings",
    _similarities,
    needs="--embeddings",
    available=lambda analysis: analysis.settings.embeddings is not None,
)
