"""From the arguments of `Model.select` to a dataset of one segment."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sysselect.dataset import MAX_CANDIDATES, MAX_CHARACTERS, Dataset, Segment
from sysselect.features.exceptions import InputError
from sysselect.features.text.tags import parse_languages
from sysselect.formats.missing_values import without_markers
from sysselect.formats.options import Feature
from sysselect.formats.scores import by_own_names

SegmentScores = Mapping[str, float | None] | Sequence[float | None] | Feature
"""The values by system name, the values in the order of the candidates, or a function that gives them."""


def as_score(value: object, name: str) -> float:
    """Read one of the user's values of the scores `name`. None and NaN stand for a missing one."""
    try:
        score = math.nan if value is None else float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise InputError(f"the scores {name!r} hold {value!r:.60}, which is not a number") from None
    if math.isinf(score):
        raise InputError(f"the scores {name!r} hold {score}, which is not a finite number")
    return score


def values_for(segment: Segment, name: str, scores: SegmentScores) -> list[float]:
    """Give the value of the scores `name` for each of a segment's candidates."""
    if callable(scores):
        return [as_score(scores(text, segment.source), name) for text in segment.texts]
    if not isinstance(scores, Mapping):
        if len(scores) != len(segment.texts):
            raise InputError(f"the scores {name!r} have {len(scores)} values for {len(segment.texts)} candidates")
        return [as_score(value, name) for value in scores]
    origin = f"the table of the scores {name!r}"
    table = by_own_names(
        {(1, system): as_score(value, name) for system, value in scores.items()}, segment.names, origin
    )
    for system, text in zip(segment.names, segment.texts, strict=True):
        if text.strip() and (1, system) not in table:
            raise InputError(f"{origin} has no score for {system}; give None where a score is missing")
    return [table.get((1, system), math.nan) for system in segment.names]


def dataset_of_segment(
    candidates: Mapping[str, str] | Sequence[str],
    source: str | None,
    scores: Mapping[str, SegmentScores],
    language: str | None,
) -> Dataset:
    """Check a segment's candidates, source and scores, and make them a dataset in the given language or pair."""
    systems = tuple(candidates) if isinstance(candidates, Mapping) else None
    texts = tuple(candidates.values() if isinstance(candidates, Mapping) else candidates)
    if isinstance(candidates, str) or not 1 <= len(texts) <= MAX_CANDIDATES:
        raise InputError(f"give 1 to {MAX_CANDIDATES:,} candidates, as a list or by system name")
    if not all(isinstance(text, str) and len(text) <= MAX_CHARACTERS for text in (*texts, source or "")):
        raise InputError(f"each candidate, and the source, must be one string of at most {MAX_CHARACTERS:,} characters")
    source_language, target_language = parse_languages(language)
    segment = Segment(tuple(without_markers(texts, source, target_language)), systems, source)
    segment = replace(segment, scores={name: values_for(segment, name, each) for name, each in scores.items()})
    return Dataset(lambda: iter([segment]), tuple(sorted(systems or ())), source_language, target_language)
