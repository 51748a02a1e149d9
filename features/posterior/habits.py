"""What a dev set's references said about each n-gram: the habits of the user's own translators."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, KeyArray, row_of
from sysselect.features.arrays.hashing import ABSENT, KeyTable, mix_arrays
from sysselect.features.metrics.slots import ngram_keys

# The rows of the tallies, in the order in which models store them: how much more often than expected the references
# had the n-gram where a candidate proposed it, the variance of that surplus, and how often they had it at all.
TALLIES = 3
SURPLUS, VARIANCE, COUNT = range(TALLIES)

# The rows of the habits' signals. Stored coefficients rely on this order.
QUICK_HABIT, SLOW_HABIT, LOG_VARIANCE, LOG_COUNT, SEEN = range(5)
# A habit is the surplus over its variance plus one of these. The first believes a few cases; the second needs many.
QUICK_SHRINKAGE = 2
SLOW_SHRINKAGE = 20

# No n-gram is expected with certainty, either way, so that every case adds some variance.
MIN_EXPECTATION = 0.01
MAX_EXPECTATION = 0.97
# An n-gram that no reference has is forgotten below this variance. Most are such, and they tell next to nothing.
MIN_VARIANCE = 0.15
# The lines beyond a large dev set's sample give the habits of at most so many n-grams of each order. A model holds
# them all in memory, and those with the least evidence seldom come again.
MAX_HABITS = 300_000


@dataclass(frozen=True)
class NgramHabits:
    """What the references of a dev set said about the n-grams of one order."""

    keys: KeyArray
    tallies: FloatArray
    """A row for each tally and a column for each key. One more column, of zeros, serves unknown n-grams."""

    @classmethod
    def of(cls, keys: KeyArray, tallies: FloatArray) -> "NgramHabits":
        """Make the habits of the n-grams with these `keys` from their `tallies` [tally, n-gram]."""
        return cls(keys, np.pad(tallies, [(0, 0), (0, 1)]).astype(np.float32))

    def tallies_of(self, keys: KeyArray) -> FloatArray:
        """Give the tallies [tally, n-gram] of the n-grams with these `keys`."""
        return self.tallies.take(self._table.find(keys), axis=1)

    def completed_by(self, other: "NgramHabits") -> "NgramHabits":
        """Add the habits of the n-grams that only the `other` knows."""
        new = np.flatnonzero(self._table.find(other.keys) == ABSENT)
        return self.of(
            np.concatenate([self.keys, other.keys[new]]), np.hstack([self.tallies[:, :-1], other.tallies[:, new]])
        )

    def recall(self, keys: KeyArray) -> FloatArray:
        """Give the signals [signal, n-gram] of the n-grams with these `keys`."""
        return self._signals.take(self._table.find(keys), axis=1)

    @cached_property
    def _table(self) -> KeyTable:
        return KeyTable(self.keys)

    @cached_property
    def _signals(self) -> FloatArray:
        return _signals_of(self.tallies)


def _signals_of(tallies: FloatArray) -> FloatArray:
    surplus, variance, count = tallies
    quick_habit = surplus / (variance + QUICK_SHRINKAGE)
    slow_habit = surplus / (variance + SLOW_SHRINKAGE)
    return np.array([quick_habit, slow_habit, np.log1p(variance), np.log1p(count), count > 0], np.float32)


def _significant(tallies: FloatArray) -> BoolArray:
    """Say which n-grams are worth remembering: those that were proposed often, or that a reference has."""
    return (tallies[VARIANCE] > MIN_VARIANCE) | (tallies[COUNT] > 0)


def _expectations(shares: FloatArray, found: BoolArray, shown: BoolArray) -> FloatArray:
    """Give each slot's chance of being in a reference by its share of the trust alone, fitted on the shown slots."""
    hits = shares[shown] @ found[shown]
    squares = shares[shown] @ shares[shown] + 1
    return np.clip(MIN_EXPECTATION + shares * hits / squares, 0, MAX_EXPECTATION)


def _tally(table: KeyTable, events: FloatArray) -> FloatArray:
    return np.array([np.bincount(table.ids, row) for row in events], float)


def _events(
    analysis: Analysis, order: int, trust: FloatArray, labelled: BoolArray
) -> tuple[KeyArray, IntArray, FloatArray]:
    """Give the key, the segment and the tallies [tally, event] of each event. An unlabelled segment's are zero.

    An event is a slot of the candidates or, after all of those, an n-gram of a reference.
    """
    slots = analysis.slots[order]
    found = analysis.in_references[order]
    references, reference_segments = analysis.references
    reference_keys, reference_texts = ngram_keys(references, order)
    proposed = slice(0, len(slots))
    written = slice(len(slots), None)
    keys = np.concatenate([slots.keys, reference_keys])
    segments = np.concatenate([row_of(slots.offsets), reference_segments[reference_texts]])
    shown = labelled[segments]
    expected = _expectations(slots.support(trust), found, shown[proposed])
    events = np.zeros((TALLIES, len(keys)))
    events[SURPLUS, proposed] = found - expected
    events[VARIANCE, proposed] = expected * (1 - expected)
    events[COUNT, written] = 1
    events[:, ~shown] = 0
    return keys, segments, events


def _significant_habits(keys: KeyArray, totals: FloatArray) -> NgramHabits:
    kept = _significant(totals)
    return NgramHabits.of(keys[kept], totals[:, kept])


def tally_habits(analysis: Analysis, order: int, trust: FloatArray, labelled: BoolArray) -> NgramHabits:
    """Tally the n-grams of one `order` over the `labelled` segments of an `analysis`, whose candidates have `trust`."""
    keys, _, events = _events(analysis, order, trust, labelled)
    table = KeyTable(keys)
    return _significant_habits(table.keys, _tally(table, events))


def sum_habits(parts: Sequence[NgramHabits]) -> NgramHabits:
    """Add up the habits of one order from several `parts` of a dev set, and keep those with the most evidence."""
    table = KeyTable(np.concatenate([part.keys for part in parts]))
    totals = _tally(table, np.hstack([part.tallies[:, :-1] for part in parts]))
    # The evidence is rounded so that the keys settle near-ties, alike on every CPU.
    evidence = (totals[VARIANCE] + totals[COUNT]).round(1)
    kept = np.lexsort((table.keys, -evidence))[:MAX_HABITS]
    return NgramHabits.of(table.keys[kept], totals[:, kept])


def learn_habits(
    analysis: Analysis,
    order: int,
    trust: FloatArray,
    labelled: BoolArray,
    units: IntArray,
    beyond: NgramHabits | None = None,
) -> tuple[NgramHabits, FloatArray]:
    """Tally the n-grams of one `order` (0 for words) over the `labelled` segments of an `analysis`.

    `trust` weighs the candidates, and `units` gives each segment's document. What the lines `beyond` the analysis
    say of its n-grams is added. The result is the habits, and their signals [signal, slot] as they would be had
    each slot's own document not been seen.
    """
    keys, segments, events = _events(analysis, order, trust, labelled)
    overall = KeyTable(keys)
    totals = _tally(overall, events)
    if beyond:
        totals += beyond.tallies_of(overall.keys)

    proposed = slice(0, len(analysis.slots[order]))
    by_unit = KeyTable(mix_arrays(keys, units[segments].astype(np.uint64)))
    own = _tally(by_unit, events).take(by_unit.ids[proposed], axis=1)
    elsewhere = totals.take(overall.ids[proposed], axis=1) - own
    elsewhere = np.where(_significant(elsewhere), elsewhere, 0)
    return _significant_habits(overall.keys, totals), _signals_of(elsewhere.astype(np.float32))
