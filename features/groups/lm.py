"""Language-model scores (section 4.5 of Vilar et al. 2011), from the user's models or from the text at hand."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sysselect.features.arrays import FloatArray, KeyArray
from sysselect.features.exceptions import InputError, import_extra
from sysselect.features.groups.base import Columns, Group, Sample, in_odd_half
from sysselect.features.models.kneser_ney import LanguageModel, estimate
from sysselect.features.pool import Pool
from sysselect.features.text.tokens import Tokens


@dataclass(frozen=True)
class HalfModels:
    odd_keys: KeyArray
    even: LanguageModel
    odd: LanguageModel


@cache
def _load_kenlm(path: str) -> Any:
    kenlm = import_extra("kenlm", "lm")
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(path, config)
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not an ARPA or KenLM binary model of order 2 to 6: {error}") from error


def kenlm_scores(path: str, tokens: Tokens) -> FloatArray:
    """[text, 2]: the log10 probability and the number of unknown words."""
    model = _load_kenlm(path)
    texts = [" ".join(tokens.words(text)).replace("\0", "") for text in range(len(tokens))]
    unknown = np.concatenate([[0], np.cumsum(np.array([word not in model for word in tokens.types], int)[tokens.ids])])
    return np.column_stack([[model.score(text) for text in texts], np.diff(unknown[tokens.offsets])])


def _fit(sample: Sample) -> HalfModels | None:
    """One text for each segment: near-copies of a sentence would ruin Kneser-Ney's counts of counts."""
    analysis = sample.pool.analysis
    if analysis.settings.lm:
        return None
    (keys, odd), texts = sample.halves(), sample.central(1)
    in_odd = odd[analysis.corpus.segment[texts]]
    even_model, odd_model = (estimate(analysis.candidates.tokens.take(texts[half])).model for half in (~in_odd, in_odd))
    return HalfModels(keys, even_model, odd_model)


def _per_word(prefix: str, scores: FloatArray, tokens: Tokens) -> Columns:
    return {
        f"{prefix}logprob": scores[:, 0] / (tokens.lengths + 1),
        f"{prefix}unknown": scores[:, 1] / (tokens.lengths + 1),
    }


def _score(pool: Pool, models: HalfModels | None) -> Columns:
    analysis = pool.analysis
    tokens, columns = analysis.candidates.tokens, Columns()
    for number, path in enumerate(analysis.settings.lm, 1):
        columns |= _per_word(f"{number}.{Path(path).name}.", kenlm_scores(path, tokens), tokens)
    if models is not None:
        scores, odd = (np.empty((len(tokens), 2)), in_odd_half(analysis, models.odd_keys)[analysis.corpus.segment])
        for model, texts in (models.even, np.flatnonzero(odd)), (models.odd, np.flatnonzero(~odd)):
            scores[texts] = model.score(tokens, texts)
        columns |= _per_word("", scores, tokens)
    return columns


LM = Group("lm", _score, _fit, HalfModels | None)
