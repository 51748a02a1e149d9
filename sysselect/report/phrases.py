"""The pieces that a report's sentences are made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode


@dataclass(frozen=True)
class Link:
    """Some words that lead to the segments which they count."""

    text: str
    show: str = "all"
    """One of the review's filters, such as `flagged` or `fault:loop`."""
    engine: str = ""

    @property
    def href(self) -> str:
        """The address within the page."""
        filters = {"show": self.show, "engine": self.engine} if self.engine else {"show": self.show}
        return f"#review?{urlencode(filters, errors='replace')}"


Sentence = Sequence[str | Link]


@dataclass(frozen=True)
class Answer:
    """A manager's question, with a short answer and the sentences that bear it out."""

    question: str
    headline: str
    sentences: Sequence[Sentence]


def listed(items: Sequence[str]) -> str:
    """Join some items as a sentence lists them: "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def percentage(count: int, total: int) -> str:
    """Write a share in whole percent, but never round some to none, or most to all."""
    percent = 100 * count / total
    if 0 < percent < 1:
        return "<1%"
    return ">99%" if 99 < percent < 100 else f"{percent:.0f}%"
