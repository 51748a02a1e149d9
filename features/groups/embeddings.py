"""A sentence encoder's similarities of each candidate to the others and to the source."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import FloatArray
from sysselect.features.exceptions import InputError, import_extra
from sysselect.features.file_cache import file_cache
from sysselect.features.groups.base import Columns, Group
from sysselect.features.groups.measurements import measured
from sysselect.features.pool import Pool

UNTUNED_POINTS = 1.0

# An encoder's tokeniser changes its own settings as it runs, so one thread at a time may use it.
_ENCODING = Lock()


@file_cache
def _encoder(name: str) -> Any:
    library = import_extra("sentence_transformers", "embed")
    try:
        return library.SentenceTransformer(name, device="cpu")
    except (OSError, ValueError) as error:
        raise InputError(f"the sentence encoder {name} cannot be loaded: {error}") from error


def _vectors(analysis: Analysis, texts: Sequence[str]) -> FloatArray:
    """Give unit vectors [text, dimension]."""
    name = analysis.settings.embeddings or ""

    def encode(new: list[str]) -> FloatArray:
        with _ENCODING:
            return _encoder(name).encode(new, normalize_embeddings=True, show_progress_bar=False)

    return np.array(measured(analysis, "--embeddings", texts, encode))


def _score(pool: Pool, _: None) -> Columns:
    corpus = pool.corpus
    vectors = _vectors(pool.analysis, corpus.plain)
    cosines = np.concatenate([(rows @ rows.T).ravel() for rows in np.split(vectors, corpus.offsets[1:-1])])
    columns = {"candidates": pool.analysis.pairs.mean(cosines, pool.pair_votes)}
    if corpus.sources is not None:
        columns["source"] = (vectors * _vectors(pool.analysis, corpus.sources)[corpus.segment]).sum(axis=1, dtype=float)
    return columns


EMBEDDINGS = Group(
    "embeddings",
    _score,
    needs="--embeddings",
    available=lambda analysis: analysis.settings.embeddings is not None,
    brought_by=lambda analysis: "--embeddings" if analysis.settings.embeddings else None,
    untuned_points=lambda feature: UNTUNED_POINTS,
)
