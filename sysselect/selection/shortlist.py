"""Which candidates a judge may decide between, and which of them are worth a call."""

from dataclasses import replace

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray, first_maxima, row_sums
from sysselect.features.pool import Pool
from sysselect.features.text.placeholders import Damage
from sysselect.selection.judging import has_rivals

# In a segment of more letters than this, most of the lapses that the guards suspect are only free wording.
PARAGRAPH_LETTERS = 200
# The sample has this share of the segments, within these limits. Fifteen tell the good systems from the bad ones.
SAMPLE_SHARE = 0.04
MIN_SAMPLE = 15
MAX_SAMPLE = 200
# A shortlist has room for this share of a segment's texts, and for at least so many.
SHORTLIST_SHARE = 0.25
MIN_SHORTLIST = 3
# A score hardly ever makes up for a deficit of more standard deviations than this.
MAX_DEFICIT = 2.5


def with_contenders(pool: Pool) -> Pool:
    """Let the paragraphs that only have lapses win too. Faults, the user's rules and placeholders bind as before."""
    analysis = pool.analysis
    corpus = pool.corpus
    is_paragraph = corpus.mean(analysis.candidates.sizes, pool.votes)[corpus.segment] > PARAGRAPH_LETTERS
    is_sound = (pool.faults == 0) & (pool.votes > 0)
    keeps_rules = pool.obedient & (analysis.markup_damage != Damage.DOUBTFUL)
    return replace(pool, eligible=pool.eligible | (is_paragraph & is_sound & keeps_rules))


def worth_asking(pool: Pool) -> BoolArray:
    """Mark the sound candidates of a `pool` that may win, in the segments where there is something to choose."""
    return has_rivals(pool.corpus, pool.eligible & (pool.faults == 0))


def draw_judged_sample(sample: Pool, lines: int) -> BoolArray:
    """Mark the candidates of a few seeded segments of the `sample`, which stands for an input of so many `lines`."""
    corpus = sample.corpus
    askable = worth_asking(sample)
    size = int(np.clip(SAMPLE_SHARE * lines, MIN_SAMPLE, MAX_SAMPLE))
    segments = np.random.default_rng(0).permutation(np.unique(corpus.segment[askable]))[:size]
    return askable & np.isin(corpus.segment, segments)


def shortlist(pool: Pool, merits: FloatArray) -> BoolArray:
    """Mark the candidates with each segment's best texts by their `merits` so far, unless one is far ahead."""
    corpus = pool.corpus
    texts = corpus.text_numbers
    askable = worth_asking(pool)
    waiting = np.where(askable, merits, -np.inf)
    waiting[waiting < corpus.greatest(waiting) - MAX_DEFICIT] = -np.inf
    distinct = row_sums(np.diff(texts, prepend=-1), corpus.offsets)
    room = np.maximum(MIN_SHORTLIST, (SHORTLIST_SHARE * distinct).astype(int))
    listed = np.zeros(len(merits), bool)
    for place in range(room.max()):
        best = first_maxima(waiting, corpus.offsets)
        has_room = (place < room) & np.isfinite(waiting[best])
        listed |= has_room[corpus.segment] & (texts == texts[best][corpus.segment])
        waiting[listed] = -np.inf
    return has_rivals(corpus, listed & askable)
