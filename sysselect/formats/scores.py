"""Outside scores, joined to the candidates that they are for."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from sysselect.dataset import Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.formats.names import some_of

# A scorer fails on a line now and then. With more gaps than this, the scores are of another or an unfinished run.
MAX_UNSCORED_SHARE = 0.1

ScoreTable = Mapping[tuple[int, str], float]
"""Scores by line, counted from 1, and system."""


def with_scores(dataset: Dataset, name: str, table: ScoreTable, origin: str | None = None) -> Dataset:
    """Give the dataset with the table's values as the feature `name`; an absent or NaN value is missing.

    Systems match in any case, and one that matches nothing is refused. Scores past the last line, or with many gaps,
    are refused when the segments have been read. `origin` is what messages call the table, such as its path.
    """
    origin = origin or f"the table of the scores {name!r}"
    if not dataset.systems:
        raise InputError("--scores are given by system, and these candidates have no systems")
    scores = by_own_names(table, dataset.systems, origin)
    last_scored = max((line for line, _ in scores), default=0)

    def values_of(line: int, segment: Segment) -> list[float]:
        return [scores.get((line, system), math.nan) for system in segment.names]

    return with_values(dataset, name, values_of, origin, last_scored)


def with_values(
    dataset: Dataset, name: str, values_of: Callable[[int, Segment], list[float]], origin: str, last_scored: int = 0
) -> Dataset:
    """Give each segment the feature `name`, from a function of its line and itself, and refuse it if it has many gaps.

    `origin` is what messages call the scores, and `last_scored` a line that the dataset must reach.
    """

    def segments() -> Iterator[Segment]:
        needed: Counter[str] = Counter()
        unscored: Counter[str] = Counter()
        line = 0
        for line, segment in enumerate(dataset.segments(), 1):
            values = values_of(line, segment)
            systems = segment.names if dataset.systems else ["the candidates"] * len(values)
            for system, text, value in zip(systems, segment.texts, values, strict=True):
                if text.strip() and not segment.protected:
                    needed[system] += 1
                    if math.isnan(value):
                        unscored[system] += 1
            yield replace(segment, scores={**segment.scores, name: values})
        if last_scored > line:
            raise InputError(f"{origin} scores line {last_scored:,}, but there are only {line:,} segments")
        _refuse_gaps(needed, unscored, origin)

    return replace(dataset, segments=segments)


def by_own_names(table: ScoreTable, systems: Sequence[str], origin: str) -> ScoreTable:
    """Give the table with its systems spelled as the dataset spells them."""
    own_names = {}
    unknown = []
    for given in sorted({system for _, system in table}):
        matches = [given] if given in systems else [each for each in systems if each.casefold() == given.casefold()]
        if len(matches) == 1:
            own_names[given] = matches[0]
        else:
            unknown.append(given)
    if unknown:
        raise InputError(
            f"{origin} scores {some_of(unknown)}, but the systems are {some_of(systems)}; "
            "correct the names, or remove their scores"
        )
    scores = {}
    for (line, given), value in table.items():
        if (line, own_names[given]) in scores:
            raise InputError(f"{origin} scores line {line:,} of {own_names[given]} under two spellings of that name")
        if line < 1 or math.isinf(value):
            raise InputError(f"{origin} gives {value} for line {line} of {given}; scores are finite, and lines from 1")
        scores[line, own_names[given]] = value
    return scores


def _refuse_gaps(needed: Counter[str], unscored: Counter[str], origin: str) -> None:
    """Refuse a system with no score, or with many gaps. One gap is allowed however short the input is."""
    counts = [
        f"{gaps:,} of {needed[system]:,} lines of {system}"
        for system, gaps in sorted(unscored.items())
        if gaps == needed[system] or gaps > max(1, MAX_UNSCORED_SHARE * needed[system])
    ]
    if counts:
        raise InputError(
            f"{origin} has no score for {some_of(counts)}; at least {1 - MAX_UNSCORED_SHARE:.0%} of each system's "
            "lines need one"
        )
