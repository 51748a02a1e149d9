"""How the choices of a report were made, as far as their reasons depend on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sysselect.selection.reasons import OTHER, Theme
from sysselect.selection.strategy import GREEDY, MBR_BLEU, MBR_CHRF, Strategy

MEANS = {
    MBR_BLEU: Theme("Mean BLEU against the others", "it is closer to the rest by BLEU"),
    MBR_CHRF: Theme("Mean chrF against the others", "it is closer to the rest by chrF"),
}
"""The scores that are a mean over the candidates, in which each counts by its engine's weight."""
_BY_METHOD = {**MEANS, GREEDY: Theme("BLEU against all the others", "more of its wording occurs in the rest")}
_RANKER = Theme("The ranker", "the ranker that was tuned on people's judgements prefers it")


@dataclass(frozen=True)
class Procedure:
    """How the choices of a report were made."""

    strategy: Strategy = field(default_factory=Strategy)
    weights: Mapping[str, float] = field(default_factory=dict)
    """How far the user trusts each system."""
    trust: Mapping[str, float] = field(default_factory=dict)
    """How far the model does."""
    tuned: bool = False
    """Whether that trust comes from tuning, and not from the input."""
    with_memory: bool = False
    """Whether a translation memory's exact matches were added to the engines' candidates."""
    by_ranker: bool = False
    """Whether a ranker gave the scores, which are then no sum of features."""
    oracle_metric: str | None = None
    """The label of the metric, where an oracle chose with the references at hand."""

    @property
    def whole_score(self) -> Theme:
        """The theme that stands for as much of a score as no feature accounts for."""
        if self.oracle_metric:
            return Theme(f"{self.oracle_metric} against the reference", "it is closer to the reference")
        return _RANKER if self.by_ranker else _BY_METHOD.get(self.strategy.method, OTHER)
