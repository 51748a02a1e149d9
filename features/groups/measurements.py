"""What the slow outside resources have made of each text, so that a text of the sample is measured only once."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from sysselect.features.analysis import Analysis

Result = TypeVar("Result")
Measurements = dict[tuple[str, str], Any]
"""A result by the name of the resource and the text."""


def _no_measurements(_: Analysis) -> Measurements:
    return {}


def measurements_of(analysis: Analysis) -> Measurements:
    """Give the measurements that are kept with an `analysis`. A chunk's may be filled with those of the sample."""
    return analysis.once(_no_measurements)


def measured(
    analysis: Analysis, resource: str, texts: Sequence[str], measure: Callable[[list[str]], Iterable[Result]]
) -> list[Result]:
    """Give a named `resource`'s result for each of the `texts`. `measure` gets those that are new to the `analysis`."""
    known = measurements_of(analysis)
    if new := [text for text in dict.fromkeys(texts) if (resource, text) not in known]:
        known.update(((resource, text), result) for text, result in zip(new, measure(new), strict=True))
    return [known[resource, text] for text in texts]
