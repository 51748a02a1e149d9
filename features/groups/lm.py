"""Language-model scores (section 4.5 of Vilar et al. 2011), from the user's models or from the text at hand."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import FloatArray, KeyArray, row_sums
from sysselect.features.exceptions import InputError, import_extra
from sysselect.features.file_cache import file_cache
from sysselect.features.groups.base import Columns, Group, Sample, in_odd_half
from sysselect.features.groups.measurements import measured
from sysselect.features.models.kneser_ney import LanguageModel, estimate
from sysselect.features.pool import Pool
from sysselect.features.text.tokens import Tokens

# Fluency alone favours short and bland texts, so an untuned language model only settles close calls.
UNTUNED_POINTS = 0.5


@dataclass(frozen=True)
class HalfModels:
    """A language model from each half of a sample, and the keys of the odd half's segments."""

    odd_keys: KeyArray
    even: LanguageModel
    odd: LanguageModel


@file_cache
def _load_kenlm(path: str) -> Any:
    kenlm = import_extra("kenlm", "lm")
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(path, config)
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not an ARPA or KenLM binary model of order 2 to 6: {error}") from error


def kenlm_scores(path: str, tokens: Tokens) -> FloatArray:
    """Give each text's log10 probability and number of unknown words [text, 2] under the model in a file."""
    model = _load_kenlm(path)
    texts = [" ".join(tokens.words(text)).replace("\0", "") for text in range(len(tokens))]
    unknown = np.array([word not in model for word in tokens.types], bool)
    return np.column_stack([[model.score(text) for text in texts], row_sums(unknown[tokens.ids], tokens.offsets)])


def _outside_scores(analysis: Analysis, path: str) -> FloatArray:
    plain = analysis.corpus.plain
    candidate_of = {text: candidate for candidate, text in enumerate(plain)}

    def score(new: list[str]) -> list[list[float]]:
        candidates = np.array([candidate_of[text] for text in new])
        return kenlm_scores(path, analysis.candidates.tokens.take(candidates)).tolist()

    return np.array(measured(analysis, f"--lm {path}", plain, score))


def _fit(sample: Sample) -> HalfModels | None:
    """Train on one text for each segment: near-copies of a sentence would ruin Kneser-Ney's counts of counts."""
    analysis = sample.pool.analysis
    if analysis.settings.lm:
        return None
    keys, odd = sample.halves()
    texts = sample.central(1)
    in_odd = odd[analysis.corpus.segment[texts]]
    tokens = analysis.candidates.tokens
    return HalfModels(keys, estimate(tokens.take(texts[~in_odd])).model, estimate(tokens.take(texts[in_odd])).model)


def _per_word(prefix: str, scores: FloatArray, tokens: Tokens) -> Columns:
    logprob, unknown = scores.T / (tokens.lengths + 1)
    return {f"{prefix}logprob": logprob, f"{prefix}unknown": unknown}


def _score(pool: Pool, models: HalfModels | None) -> Columns:
    """The user's models are known by their numbers, since their files may be renamed."""
    analysis = pool.analysis
    tokens = analysis.candidates.tokens
    columns = Columns()
    for number, path in enumerate(analysis.settings.lm, 1):
        columns |= _per_word(f"{number}.", _outside_scores(analysis, path), tokens)
    if models is not None:
        odd = in_odd_half(analysis, models.odd_keys)[analysis.corpus.segment]
        scores = np.empty((len(tokens), 2))
        scores[odd] = models.even.score(tokens, np.flatnonzero(odd))
        scores[~odd] = models.odd.score(tokens, np.flatnonzero(~odd))
        columns |= _per_word("", scores, tokens)
    return columns


LM = Group(
    "lm",
    _score,
    _fit,
    HalfModels | None,
    on_request=True,
    brought_by=lambda analysis: "--lm" if analysis.settings.lm else None,
    untuned_points=lambda feature: UNTUNED_POINTS if feature.endswith("logprob") else 0.0,
)
