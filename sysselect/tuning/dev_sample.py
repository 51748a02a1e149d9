"""The part of a dev set that tuning holds in full, and what the rest of a large one adds to it.

A few dozen weights are settled by some thousands of lines. The translators' habits are not: each further line
teaches new words. So the lines beyond the sample are read a chunk at a time, for their habits alone.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import isqrt
from random import Random

import numpy as np

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.analysis import Analysis
from sysselect.features.arrays import KeyArray
from sysselect.features.metrics.ngrams import WORD_ORDERS
from sysselect.features.pool import Pool
from sysselect.features.posterior.habits import NgramHabits, sum_habits, tally_habits
from sysselect.features.posterior.model import trust_of
from sysselect.features.posterior.trust import learn_trust
from sysselect.pipeline.chunks import CHUNK_WORK, Block, build_corpus, in_chunks, segments_of
from sysselect.pipeline.sampling import SampledInput
from sysselect.pipeline.tasks import Task, map_locally
from sysselect.progress import log, progress

# This is in candidates of the usual length. It is more than any public dev set has, and takes about a gigabyte.
DEV_SAMPLE_WORK = 40_000
# Nearly every document that is longer than this has a part in the sample, so its other parts cannot be left unread.
MAX_DOCUMENT_LINES = 300
# With more systems than this, a chunk has fewer lines than systems, which is too few to learn the trust in each.
MAX_SYSTEMS_FOR_TRUST = isqrt(CHUNK_WORK)


def cut_down(whole: SampledInput, blocks: list[Block]) -> SampledInput:
    """Make a whole input of only some of the `blocks` of another."""
    segments = segments_of(blocks)
    corpus = build_corpus(blocks, whole.corpus.names, mend=not whole.settings.verbatim)
    return replace(
        whole,
        dataset=replace(whole.dataset, segments=segments.__iter__),
        blocks=blocks,
        lines=len(segments),
        analysis=Analysis(corpus, whole.settings),
    )


@dataclass(frozen=True)
class DevSample:
    """A dev set of bounded size."""

    dev: ReferencedSet
    beyond: Sequence[Block] = ()
    """The blocks that are left out of it."""

    @classmethod
    def of(cls, whole: ReferencedSet) -> "DevSample":
        """Take all of a `whole` dev set or, of a large one, a seeded sample of the blocks that have references."""
        sampled = whole.sampled
        if sum(block.work for block in sampled.blocks) <= DEV_SAMPLE_WORK:
            return cls(whole)
        is_useful = np.logical_or.reduceat(whole.labelled, whole.corpus.blocks[:-1])
        useful = [sampled.blocks[block] for block in np.flatnonzero(is_useful)]
        Random(0).shuffle(useful)
        count = max(int(np.cumsum([block.work for block in useful]).searchsorted(DEV_SAMPLE_WORK, "right")), 1)
        sample = cut_down(sampled, sorted(useful[:count], key=lambda block: block.first_line))
        log.info(f"The weights are fitted and cross-validated on {sample.lines:,} of the {sampled.lines:,} lines.")
        return cls(ReferencedSet(sample), useful[count:])

    def habits_beyond(self) -> list[NgramHabits]:
        """Give each order's habits in the lines beyond the sample, or none if there are no such lines.

        Those that share a source or a short document with the sample are skipped, as they would flatter its folds.
        """
        sampled = self.dev.sampled
        lines = Counter(segment.document for segment in segments_of([*sampled.blocks, *self.beyond]))
        shared = {name for name in sampled.corpus.documents or () if lines[name] <= MAX_DOCUMENT_LINES}
        tally = partial(_habits_apart_from, sampled.analysis.segment_keys, shared)
        task = Task(tally, sampled.settings, sampled.corpus.names, sampled.pool.ensemble)
        habits: list[NgramHabits] = []
        with progress("Reading the other references", len(self.beyond)) as advance:
            for chunk, own in map_locally(task, in_chunks(self.beyond)):
                habits = list(map(sum_habits, zip(habits, own, strict=True))) if habits else own
                advance(len(chunk))
        return habits


def _habits_apart_from(keys: KeyArray, documents: Collection[str], pool: Pool) -> list[NgramHabits]:
    """Tally each order's habits in the segments of a `pool` that have none of these `keys` and `documents`."""
    corpus = pool.corpus
    counted = np.array([any(map(str.strip, given)) for given in corpus.references])
    counted &= ~np.isin(pool.analysis.segment_keys, keys, kind="sort")
    if corpus.documents:
        counted &= np.array([name not in documents for name in corpus.documents])
    # The chunk's own trust serves, since that of the sample has seen the references of all its folds.
    trust = pool.votes if len(corpus.names) > MAX_SYSTEMS_FOR_TRUST else trust_of(pool, learn_trust(pool, counted))
    return [tally_habits(pool.analysis, order, trust, counted) for order in range(WORD_ORDERS)]
