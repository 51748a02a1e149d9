"""Document-level quality estimation as a prior: how much better than the rest a system translated this document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, ratio
from sysselect.features.documents.agreement import Translations
from sysselect.features.groups.base import Columns, Group, Sample
from sysselect.features.metrics.bleu import smoothed_bleu
from sysselect.features.models.svr import Hyperparameters, Svr, fit_svr
from sysselect.features.pool import Pool

MAX_TRANSLATIONS = 800
POINT = Hyperparameters(cost=0.5, gamma=0.2, epsilon=0.3)


@dataclass(frozen=True)
class PriorModel:
    svr: Svr
    merits: Mapping[str, float]
    """Each system's mean lead on the dev set. Empty in the default model."""


def _features(translations: Translations, merits: Mapping[str, float]) -> FloatArray:
    table = np.column_stack(list(translations.agreement().values()))
    means, names = translations.block_means(table), translations.pool.analysis.corpus.names
    known = [np.array([merits.get(name, 0.0) for name in names])[translations.systems]] if merits else []
    return np.column_stack([table - means, means[:, 0], *known])


def _leads(translations: Translations) -> FloatArray:
    """[translation]: its BLEU against the references, less the mean of its document."""
    bleu = smoothed_bleu(translations.sums(translations.pool.analysis.reference_statistics))[:, None]
    return (bleu - translations.block_means(bleu))[:, 0]


def fit_prior(pools: Sequence[Pool], labelled: Sequence[BoolArray], by_system: bool) -> PriorModel | None:
    """Fit on the documents whose segments are all labelled; None if there are none."""
    parts, merits = [], {}
    for pool, shown in zip(pools, labelled, strict=True):
        translations, corpus = Translations(pool), pool.analysis.corpus
        rows = np.flatnonzero(np.logical_and.reduceat(shown, corpus.blocks[:-1])[translations.blocks])
        leads, weights = (_leads(translations)[rows], np.sqrt(translations.sums(pool.usual_words[:, None])[rows, 0]))
        if by_system:
            totals = [
                np.bincount(translations.systems[rows], each, len(corpus.names)) for each in (leads * weights, weights)
            ]
            merits = dict(zip(corpus.names, ratio(*totals).tolist(), strict=True))
        kept = np.random.default_rng(0).permutation(len(rows))[: MAX_TRANSLATIONS // len(pools)]
        parts.append((_features(translations, merits)[rows[kept]], leads[kept], weights[kept]))
    features, leads, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    return PriorModel(fit_svr(features, leads, POINT, weights / weights.mean()), merits) if len(leads) else None


def _fit(sample: Sample) -> PriorModel:
    fitted = fit_prior([sample.pool], [sample.labelled], by_system=True) if sample.labelled.any() else None
    return fitted or sample.defaults["prior"]


def _score(pool: Pool, model: PriorModel) -> Columns:
    translations = Translations(pool)
    return {"document": model.svr.predict(_features(translations, model.merits))[translations.of_candidate]}


PRIOR = Group(
    "prior",
    _score,
    _fit,
    PriorModel,
    supervised=True,
    needs="documents (-d) and named systems",
    available=lambda analysis: analysis.corpus.documents is not None and bool(analysis.corpus.names),
)
