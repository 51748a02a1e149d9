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

# Fitting an SVR takes quadratic time, and more documents than this add little.
MAX_TRANSLATIONS = 800
# A document's lead is a noisy label, so the SVR is smooth and ignores small errors.
POINT = Hyperparameters(cost=0.5, gamma=0.2, epsilon=0.3)


@dataclass(frozen=True)
class PriorModel:
    """A regression from a translation's agreement with the others to its lead over them."""

    svr: Svr
    merits: Mapping[str, float]
    """Each system's mean lead on the dev set. It is empty in the default model."""


def _features(translations: Translations, merits: Mapping[str, float]) -> FloatArray:
    table = np.column_stack(list(translations.agreement().values()))
    means = translations.block_means(table)
    columns = [table - means, means[:, 0]]
    if merits:
        by_system = np.array([merits.get(name, 0.0) for name in translations.pool.corpus.names])
        columns.append(by_system[translations.systems])
    return np.column_stack(columns)


def _leads(translations: Translations) -> FloatArray:
    """Give each translation's BLEU against the references, less the mean of its document."""
    bleu = smoothed_bleu(translations.sums(translations.pool.analysis.reference_statistics))[:, None]
    return (bleu - translations.block_means(bleu))[:, 0]


def _rounded(values: FloatArray) -> FloatArray:
    """Drop the digits in which CPUs differ. libsvm stops near its optimum, at a point that those digits would move."""
    return values.astype(np.float32).astype(float)


def fit_prior(pools: Sequence[Pool], labelled: Sequence[BoolArray], by_system: bool) -> PriorModel | None:
    """Fit on the documents of the `pools` whose segments are all `labelled`; give None if there are none.

    With `by_system`, which takes a single pool, each system's mean lead is one more input of the regression.
    """
    parts = []
    merits: dict[str, float] = {}
    for pool, shown in zip(pools, labelled, strict=True):
        translations = Translations(pool)
        names = pool.corpus.names
        rows = np.flatnonzero(np.logical_and.reduceat(shown, pool.corpus.blocks[:-1])[translations.blocks])
        leads = _leads(translations)[rows]
        weights = np.sqrt(translations.sums(pool.usual_words[:, None])[rows, 0])
        if by_system:
            systems = translations.systems[rows]
            means = ratio(np.bincount(systems, leads * weights, len(names)), np.bincount(systems, weights, len(names)))
            merits = dict(zip(names, means.tolist(), strict=True))
        kept = np.random.default_rng(0).permutation(len(rows))[: MAX_TRANSLATIONS // len(pools)]
        parts.append((_features(translations, merits)[rows[kept]], leads[kept], weights[kept]))
    features, leads, weights = map(np.concatenate, zip(*parts, strict=True))
    if not len(leads):
        return None
    return PriorModel(fit_svr(_rounded(features), _rounded(leads), POINT, _rounded(weights / weights.mean())), merits)


def _fit(sample: Sample) -> PriorModel:
    fitted = fit_prior([sample.pool], [sample.labelled], by_system=True) if sample.labelled.any() else None
    return fitted or sample.defaults[PRIOR.name]


def _score(pool: Pool, model: PriorModel) -> Columns:
    translations = Translations(pool)
    return {"document": model.svr.predict(_features(translations, model.merits))[translations.of_candidate]}


PRIOR: Group[PriorModel] = Group(
    "prior",
    _score,
    _fit,
    PriorModel,
    supervised=True,
    needs="documents (-d) and named systems",
    available=lambda analysis: analysis.corpus.documents is not None and bool(analysis.corpus.names),
)
