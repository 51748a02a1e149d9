"""What speaks for each candidate of a segment, gathered under the few themes that a reviewer can follow.

None of it depends on which candidate wins, so it still holds when a later step chooses again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.groups.base import Columns
from sysselect.features.pool import Pool

USER_WEIGHT = "weight"
"""Names the points that come from `--weight`, as if they were a feature."""


@dataclass(frozen=True)
class Theme:
    """Some features that say the same kind of thing."""

    label: str
    praise: str
    """What they say of a candidate that they favour over another."""
    features: tuple[str, ...] = ()
    """The full names of features, or the parts of those before a dot."""


AGREEMENT = Theme(
    "Agreement, weighted by the trust in each engine",
    "the model rates its choice of words higher",
    ("posterior", "pairwise", "cross-bleu", "errors", "systems"),
)
LENGTH = Theme("Length", "the model prefers its number of words", ("length",))
TRUST = Theme("Your weights", "you gave its engine more weight", (USER_WEIGHT,))
JUDGED_HERE = Theme(
    "The judge on this segment", "it stands better with the judge than its engine usually does", ("judge.score",)
)
OTHER = Theme("Other features", "the model's other features favour it")
THEMES = (
    AGREEMENT,
    TRUST,
    Theme("The engine's record in tuning", "its engine did better in tuning", ("systems.is",)),
    Theme("The engine in this document", "its engine does better in this document", ("prior", "judge.document")),
    LENGTH,
    Theme("Fluency", "the model prefers its word order and grammar", ("lm", "parse")),
    Theme("Match with the source", "the model prefers how it follows the source", ("ibm1", "source", "embeddings")),
    Theme("Translation memory", "it is closer to your translation memory", ("memory", "posterior.memory")),
    Theme("Outside scores", "your own scores favour it", ("scores",)),
    JUDGED_HERE,
    Theme("The judge on the engine", "the judge rates its engine higher overall", ("judge.system",)),
    Theme("The judge's trust", "it is closer to the engines that the judge trusts most", ("judge.consensus",)),
    Theme("Likely errors", "it has fewer likely errors", ("judge.lapse",)),
)
_THEME_OF = {name: theme for theme in THEMES for name in theme.features}


@dataclass(frozen=True, eq=False)
class Reasons:
    """What speaks for each candidate of one segment, in the order of `segment.texts`."""

    themes: Sequence[Theme]
    points: FloatArray
    """What each theme adds to each score. Shape: [candidate, theme]."""
    likeness: FloatArray | None = None
    """The chrF of each engine's text against each one, or 0 against a broken one. Shape: [hypothesis, reference]."""

    def leads(self, winner: int, rival: int) -> dict[Theme, float]:
        """Give the points by which each theme favours the `winner` over the `rival`."""
        return dict(zip(self.themes, (self.points[winner] - self.points[rival]).tolist(), strict=True))


def theme_of(feature: str) -> Theme:
    """Find the theme that names the longest start of a feature's name."""
    name = feature
    while name and name not in _THEME_OF:
        name = name.rpartition(".")[0]
    return _THEME_OF.get(name, OTHER)


def reasons_for(pool: Pool, parts: Columns) -> list[Reasons]:
    """Give the reasons in each segment of a pool, from the points that each feature of `parts` adds to the scores."""
    corpus = pool.corpus
    themes = list(dict.fromkeys(map(theme_of, parts)))
    points = np.zeros((len(corpus.positions), len(themes)))
    for feature, own in parts.items():
        points[corpus.positions, themes.index(theme_of(feature))] += own
    pairs = pool.analysis.pairs
    chrf = pool.analysis.chrf * ((pool.faults == 0) | (pool.votes > 0))[pairs.reference]
    reasons = []
    for start, end in pairwise(corpus.offsets.tolist()):
        as_given = np.argsort(corpus.positions[start:end])
        likeness = chrf[pairs.rows[start] : pairs.rows[end]].reshape(end - start, end - start)
        reasons.append(Reasons(themes, points[start:end], likeness[as_given][:, as_given]))
    return reasons
