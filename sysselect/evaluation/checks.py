"""What every measurement against references needs: a metric that exists, and a reference for each segment."""

from collections.abc import Sequence

from sysselect.features.exceptions import InputError
from sysselect.mert.objectives import OBJECTIVES, Objective


def objective_named(metric: str) -> Objective:
    """Give the objective of a metric, or refuse a name that is none."""
    if metric not in OBJECTIVES:
        raise InputError(f"there is no metric {metric!r}; choose from {', '.join(OBJECTIVES)}")
    return OBJECTIVES[metric]


def require_references(references: Sequence[Sequence[str]]) -> None:
    """Refuse an input, given each of its segments' `references`, if a segment has none."""
    counts = list(map(len, references))
    if not all(counts):
        where = f"segment {counts.index(0) + 1} has none" if any(counts) else "give them with -r"
        raise InputError(f"this needs references: {where}")
