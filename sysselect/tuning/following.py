"""Making a model follow one system, where selection cannot beat it."""

from collections.abc import Mapping

from sysselect.features.groups.systems import FOLLOW_POINTS, indicator_of


def following(weights: Mapping[str, float], system: str) -> dict[str, float] | None:
    """Give the `weights` so changed that a `system` wins, or None if their features do not tell the systems apart."""
    indicator = indicator_of(system)
    if indicator not in weights:
        return None
    return {**weights, indicator: weights[indicator] + FOLLOW_POINTS}
