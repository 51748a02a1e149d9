"""What each kind of judge provides, and the few things that the kinds share."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sysselect.features.exceptions import InputError

Pair = tuple[str | None, str]
"""A source segment, if there is one, and a translation of it."""

TIMEOUT_VARIABLE = "SYSSELECT_JUDGE_TIMEOUT"
QUOTED_CHARACTERS = 200
"""So much of an answer shows what went wrong and keeps the message readable."""


class Languages(NamedTuple):
    """The tags of the source and target languages, where they are known."""

    source: str | None
    target: str | None


class MiscountError(InputError):
    """A judge gave too many answers, so its earlier scores may belong to other texts."""


class Refusal(NamedTuple):
    """What a judge that works gives in place of a score for a text that it will not score."""

    reason: str


Answers = Mapping[Pair, float | Refusal]


class Backend(ABC):
    """A way to score translations. Making one starts, imports and contacts nothing."""

    name: str
    needs_source = False

    @abstractmethod
    def identity(self) -> object:
        """Describe all that changes a score, as a value for JSON; None keeps the scores off the disk."""

    @abstractmethod
    def score(self, pairs: Sequence[Pair]) -> Iterator[Answers]:
        """Score the distinct `pairs`, and yield each batch once its scores are sure to be its own. Higher is better."""

    def close(self, abort: bool) -> None:  # noqa: B027
        """Release what scoring has started. With `abort` the run has failed, and nothing is waited for."""


def chosen_timeout() -> float | None:
    """Give the seconds that the user allows a judge for one answer, or None if they are not set."""
    value = os.environ.get(TIMEOUT_VARIABLE)
    if not value:
        return None
    seconds = finite_number(value)
    if seconds is None or seconds <= 0:
        raise InputError(f"{TIMEOUT_VARIABLE} must be a positive number of seconds, not {value!r}")
    return seconds


def finite_number(value: object) -> float | None:
    """Read `value` as a finite number, or give None."""
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def quoted(answer: str) -> str:
    """Quote the start of a judge's `answer` for a message."""
    if len(answer) > QUOTED_CHARACTERS:
        answer = answer[:QUOTED_CHARACTERS] + "..."
    return repr(answer)
