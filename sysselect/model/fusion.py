"""The parameters and the result of fusing."""

from dataclasses import dataclass, replace

LEVELS = ("sentences", "spans")


@dataclass(frozen=True)
class Fusion:
    sentences: bool = True
    spans: bool = True
    margin: float = 0.2
    """The expected gain, in matched words, that a swap must exceed."""
    extra_word_cost: float = 0.0
    """Added to the posterior's cost of a word; it sets the length of the result."""

    def up_to(self, level: str) -> "Fusion":
        return replace(self, spans=self.spans and level == "spans")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    position: int
    """Of the candidate that it comes from, among its segment's texts as they were given."""
