"""IBM1 scores in both directions (section 4.4 of Vilar et al. 2011)."""

from dataclasses import dataclass

import numpy as np

from sysselect.features.arrays import BoolArray, KeyArray
from sysselect.features.exceptions import InputError
from sysselect.features.groups.base import Columns, Group, Sample, has_source, in_odd_half
from sysselect.features.models.ibm1 import in_pieces, train_ibm1
from sysselect.features.models.lexicon import Lexicon
from sysselect.features.models.lexicon_files import load_lexicon, source_is_given
from sysselect.features.pool import Pool
from sysselect.features.text.tokens import join_tokens

# A second wording teaches synonyms; more would only repeat the first two.
CANDIDATES_PER_SEGMENT = 2


@dataclass(frozen=True)
class HalfLexicons:
    """A translation table from each half of a sample, and the keys of the odd half's segments."""

    odd_keys: KeyArray
    even: Lexicon
    odd: Lexicon


def _train(sample: Sample, half: BoolArray) -> Lexicon:
    analysis = sample.pool.analysis
    texts = sample.central(CANDIDATES_PER_SEGMENT)
    texts = texts[half[analysis.corpus.segment[texts]]]
    targets = [analysis.candidates.tokens.take(texts)]
    segments = [analysis.corpus.segment[texts]]
    if sample.labelled.any():
        references, segment = analysis.references
        shown = np.flatnonzero((half & sample.labelled)[segment])
        targets.append(references.take(shown))
        segments.append(segment[shown])
    sources = join_tokens([analysis.sources.tokens.take(np.concatenate(segments))])
    return train_ibm1(*in_pieces(sources, join_tokens(targets)))


def fit_ibm1(sample: Sample) -> HalfLexicons | bool:
    """Train two tables on a `sample` or, for the user's own, find which way round it is."""
    analysis = sample.pool.analysis
    if analysis.settings.ibm1:
        return source_is_given(analysis.settings.ibm1, analysis.sources.tokens)
    keys, odd = sample.halves()
    return HalfLexicons(keys, _train(sample, ~odd), _train(sample, odd))


def score_ibm1(pool: Pool, state: HalfLexicons | bool) -> Columns:
    """Give the mean log-probabilities of a `pool`'s candidates, in each direction, by the tables of a `state`."""
    analysis = pool.analysis
    scores = np.zeros((len(analysis.corpus.plain), 2))
    if isinstance(state, bool):
        if not analysis.settings.ibm1:
            raise InputError("the model is damaged: it has neither a translation table nor the path of one")
        load_lexicon(analysis.settings.ibm1, state).score(analysis, np.arange(len(analysis.corpus)), scores)
    else:
        odd = in_odd_half(analysis, state.odd_keys)
        state.even.score(analysis, np.flatnonzero(odd), scores)
        state.odd.score(analysis, np.flatnonzero(~odd), scores)
    return {"forward": scores[:, 0], "backward": scores[:, 1]}


IBM1 = Group(
    "ibm1",
    score_ibm1,
    fit_ibm1,
    HalfLexicons | bool,
    supervised=True,
    on_request=True,
    needs="the source (-s)",
    available=has_source,
    brought_by=lambda analysis: "--ibm1" if analysis.settings.ibm1 else None,
)
