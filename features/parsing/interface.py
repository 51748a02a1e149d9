"""What every parser gives, and how to read its tags."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from nltk import Tree

ROOT = "ROOT"
MAX_TREES = 1000
"""The number of trees grows exponentially with a sentence's length, so counting stops here."""

# Noun tags start with N in most tag sets (Penn, universal, German, French, Chinese). The exceptions:
_OTHER_NOUN_TAGS = {"PROPN", "PM", "SUBST"}
_NOT_NOUN_TAGS = {"NUM", "NFP", "NEG"}

TaggedWords = list[tuple[str, str]]


@dataclass(frozen=True)
class Parse:
    """One sentence. `tree` has ROOT at the top and a tag over each token; it is None if parsing failed."""

    tokens: Sequence[str]
    tags: Sequence[str]
    tree: Tree | None
    scores: Mapping[str, float] = field(default_factory=dict)


class Parser(Protocol):
    """Takes raw sentences and gives one result for each, in order. Several threads may call it at once."""

    @property
    def score_names(self) -> tuple[str, ...]:
        """The keys of every `Parse.scores`."""

    def parse(self, sentences: Sequence[str]) -> Iterator[Parse]:
        """Analyse each of the `sentences`. A blank one, or one that has no analysis, gets no tree."""

    def tag(self, sentences: Sequence[str]) -> Iterator[TaggedWords]:
        """Give only the tokens and tags of each of the `sentences`, by the cheapest route that the back end has."""


def joint_scores(parts: Sequence[Mapping[str, float]], names: Iterable[str]) -> dict[str, float]:
    """Give a text's scores with these `names` from those of its `parts`. All are zero if it has none.

    Numbers of trees multiply, `depth` is that of the deepest part, and everything else adds up.
    """
    scores = {}
    for name in names:
        values = [part[name] for part in parts] or [0.0]
        if name == "trees":
            scores[name] = min(math.prod(values), MAX_TREES) if all(values) else 0.0
        elif name == "depth":
            scores[name] = max(values)
        else:
            scores[name] = sum(values)
    return scores


def bare_label(label: str) -> str:
    """Strip a `label` of function tags, indices and morphology: NP-SBJ=2 is NP, but -LRB- stays whole."""
    return label.partition("-")[0].partition("=")[0].partition("##")[0] or label


def is_noun(tag: str) -> bool:
    """Tell whether a `tag` from any of the back ends marks a common or a proper noun."""
    tag = bare_label(tag).upper()
    return tag in _OTHER_NOUN_TAGS or (tag.startswith("N") and tag not in _NOT_NOUN_TAGS)
