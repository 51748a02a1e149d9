"""Finding the stretches in which one of two systems has split a line, and telling which of the two it is."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.lags.joins import joins_of
from sysselect.features.lags.placement import overlaps_within
from sysselect.features.lags.resemblance import Resemblance
from sysselect.features.lags.sketches import CAPITAL, COMMA, SMALL, STOP, Sketches
from sysselect.features.lags.split_odds import PRIORS, SplitEvidence, runs_on
from sysselect.features.lags.strays import Certainty, Stray

# A split needs these log odds. Short of the higher ones, with the source and without, it is often just a wording, so
# it leaves no system out.
POSSIBLE_ODDS = 1.0
LIKELY_ODDS = 3.5
# The odds suit a file of so many lines. A shorter one has fewer places for a false split, so it needs less for a doubt.
USUAL_LINES = 30
# A split may as well start or end at any line that has log odds within this much of the best.
CLOSE_ODDS = 3.0
# Much of what the source shows is what the rival has shown already, so it has this weight, and so much say at most.
SOURCE_WEIGHT = 0.5
MAX_SOURCE_ODDS = 5.0
# One of the two is to blame if the log odds speak against it by so much, as a line that plainly breaks off does.
CLEAR_ODDS = 3.0


class _Options(NamedTuple):
    """Some splits that two files may have, with an item for each."""

    splitters: IntArray
    """Which of the two has the first line short."""
    firsts: IntArray
    lagging: IntArray
    """How many lines come between the first and the joined one."""
    of_rival: FloatArray
    """The log odds without the source."""
    as_split: FloatArray
    """What the source adds to them if the splitter is to blame."""
    as_join: FloatArray
    """What it adds if the other has joined two lines, and made up for that by a split further down."""


class Splits:
    """The splits among the systems of a window."""

    def __init__(self, window: Sketches) -> None:
        self._window = window
        self._source = window.part(len(window.buckets) - 2)
        self._least_odds = POSSIBLE_ODDS - max(np.log(USUAL_LINES / len(self._source.buckets)), 0)
        self._against_source = cache(self._compare_with_source)

    def between(self, one: int, other: int, overlaps: FloatArray) -> list[Stray]:
        """List the splits and joins of `one` system and an `other`, given the `overlaps` of their lines in place."""
        systems = (one, other)
        files = (self._window.part(one), self._window.part(other))
        options = []
        for splitter, evidence in enumerate(_both_ways(*files, overlaps)):
            lines = evidence.likeliest_lines()
            odds = PRIORS + evidence.at(lines)
            as_split = self._odds_of_source(systems[splitter], lines, as_join=False)
            as_join = self._odds_of_source(systems[1 - splitter], lines, as_join=True)
            cells = np.nonzero(odds + np.maximum(as_split, as_join) > self._least_odds - CLOSE_ODDS)
            lagging, columns = cells
            splitters = np.full(len(columns), splitter)
            options.append(_Options(splitters, lines[columns], lagging, odds[cells], as_split[cells], as_join[cells]))
        splits = _strays(files, _Options._make(map(np.concatenate, zip(*options, strict=True))), self._least_odds)
        return [*splits, *joins_of(*files, self._source)]

    def _compare_with_source(self, system: int) -> tuple[SplitEvidence, SplitEvidence]:
        file = self._window.part(system)
        return _both_ways(file, self._source, overlaps_within(0, file, self._source)[:, 0])

    def _odds_of_source(self, system: int, lines: IntArray, as_join: bool) -> FloatArray:
        """Give what the source adds to the log odds [lagging lines, line] of a `system`'s split or join."""
        has_text = np.isfinite(self._source.log_lengths[lines] + self._window.log_lengths[system, lines])
        if not has_text.any():
            return np.zeros((len(PRIORS), len(lines)))
        evidence = self._against_source(system)[as_join].at(lines)
        odds = np.clip(SOURCE_WEIGHT * evidence, -MAX_SOURCE_ODDS, MAX_SOURCE_ODDS)
        return np.where(has_text & ~np.isnan(odds), odds, 0)


def _both_ways(one: Sketches, other: Sketches, overlaps: FloatArray) -> tuple[SplitEvidence, SplitEvidence]:
    """Give the evidence of splits in `one` file, and in the `other`."""
    resemblance = Resemblance.of(one, other)
    return SplitEvidence(one, other, overlaps, resemblance), SplitEvidence(other, one, overlaps, resemblance.reversed())


def _strays(files: tuple[Sketches, Sketches], options: _Options, least_odds: float) -> Iterator[Stray]:
    """Give the likeliest of the `options` that do not overlap, and have more than the `least_odds`."""
    firsts = options.firsts
    odds = options.of_rival + np.maximum(options.as_split, options.as_join)
    is_likely = np.minimum(odds, options.of_rival) >= LIKELY_ODDS
    # A short tail hardly shows in the line that it is joined to, so a file that surely lags gets a line of margin
    # at either end.
    margins = is_likely & (options.lagging > 0)
    stops = np.minimum(firsts + options.lagging + margins + 2, len(files[0].buckets))
    while odds.max(initial=-np.inf) > least_odds:
        best = odds.argmax()
        is_touching = (firsts < stops[best]) & (stops > firsts[best])
        is_close = is_touching & (odds >= odds[best] - CLOSE_ODDS)
        odds[is_touching] = -np.inf
        splitter = int(options.splitters[best])
        halves, rivals = (files[each].part(slice(firsts[best], firsts[best] + 2)) for each in (splitter, 1 - splitter))
        # An engine's error message comes again and again, and is no half of anything, nor a witness.
        if np.array_equal(*halves.buckets) or np.array_equal(*rivals.buckets):
            continue
        lines = np.arange(max((firsts - margins)[is_close].min(), 0), stops[is_close].max())
        lead = options.as_split[best] - options.as_join[best] + CLEAR_ODDS * _breaks_off(halves, rivals)
        if not is_likely[best]:
            yield Stray(lines, certainty=Certainty.POSSIBLE)
        elif abs(lead) < CLEAR_ODDS:
            yield Stray(lines)
        else:
            yield Stray(lines, (splitter if lead > 0 else 1 - splitter,))


def _breaks_off(halves: Sketches, rivals: Sketches) -> bool:
    """Tell whether the first of two `halves` plainly goes on in the second, unlike the first of their `rivals`."""
    has_comma = halves.ends[0] == COMMA != rivals.ends[0]
    has_small_letter = halves.starts[1] == SMALL and rivals.starts[1] == CAPITAL
    return bool(runs_on(halves)[0] and (rivals.ends[0] == STOP or has_comma or has_small_letter))
