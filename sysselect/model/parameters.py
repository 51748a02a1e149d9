"""What a selection model stores: the weights of the features, and everything that was fitted to produce them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from sysselect.features.ensemble import Ensemble
from sysselect.features.groups import GROUPS
from sysselect.mert.bootstrap import Estimate
from sysselect.mert.pairwise import NaiveBayes
from sysselect.model.calibration import Calibration
from sysselect.model.checks import require
from sysselect.model.fusion import Fusion
from sysselect.model.resources import Dependent, active_resources
from sysselect.model.storage import as_type

DEFAULT_MODEL = Path(__file__).parent / "fitted" / "default.model"


@dataclass(frozen=True)
class ExpectedGain:
    """The cross-validated difference from the best system that tuning found, which a report can then quote."""

    label: str
    """The name of the metric."""
    baseline: str
    change: Estimate


@dataclass(frozen=True, kw_only=True)
class Parameters(Dependent):
    """The stored fields of a selection model."""

    kind = "selection"

    weights: Mapping[str, float]
    """The weight of each feature, by its full name. Scores are roughly in points of sentence BLEU."""
    states: Mapping[str, Any]
    """The fitted state of each feature group."""
    systems: tuple[str, ...] = ()
    metric: str = "bleu"
    ensemble: Ensemble | None = None
    """That of the dev set. The default model has none."""
    needs_source: bool = False
    bayes: NaiveBayes | None = None
    """If this is set, it ranks the candidates in place of the weights, whose names give its features."""
    fusion: Fusion | None = None
    expected: ExpectedGain | None = None
    refits: bool = False
    """Whether each input gives the votes and the state that needs no references, as format 1 specified."""
    calibration: Calibration | None = None
    """The scales and the priors of the judges, if the model was tuned with any."""

    @property
    def tuned(self) -> bool:
        """Whether the model was fitted to particular systems, as the default one was not."""
        return self.ensemble is not None

    def keeps_state_for(self, lines: int) -> bool:
        """Tell whether all that was fitted to the dev set serves an input of so many lines. One is too few to refit."""
        return self.tuned and (lines == 1 or not self.refits)

    def needed_options(self) -> list[str]:
        """List the options that a run with the stored model must be given."""
        options = ["-s SOURCE"] if self.needs_source else []
        return options + list(active_resources(self.settings).values())

    def features_of(self, group: str) -> list[str]:
        """List the weighted features of a group, by their names within it."""
        prefix = GROUPS[group].qualified("")
        return [name.removeprefix(prefix) for name in self.weights if name.startswith(prefix)]

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """Build the parameters from a file's plain data. The type of each state is the one that its group names."""
        untyped = super().from_data(data)
        require(untyped.states.keys() <= GROUPS.keys(), "it has an unknown feature group")
        require(not untyped.bayes or len(untyped.bayes.spreads) == len(untyped.weights), "its ranker lacks features")
        states = {name: as_type(state, GROUPS[name].state) for name, state in untyped.states.items()}
        return replace(untyped, states=states)


@cache
def default_parameters() -> Parameters:
    """Give the parameters that ship with the package, which name no system and no language."""
    return Parameters.load(DEFAULT_MODEL)
