"""A model: the weights of the features, and everything that was fitted to produce them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sysselect.features.ensemble import Ensemble
from sysselect.features.groups import GROUPS
from sysselect.features.settings import Settings
from sysselect.mert.pairwise import NaiveBayes
from sysselect.model.fusion import Fusion
from sysselect.model.storage import as_type, restore, store

if TYPE_CHECKING:
    from sysselect.selection.choices import Selection
    from sysselect.selection.model import Service

KIND = "selection"
DEFAULT_MODEL = Path(__file__).parent / "fitted" / "default.model"


@dataclass(frozen=True)
class Model:
    weights: Mapping[str, float]
    """By feature name. Scores are roughly in points of sentence BLEU."""
    states: Mapping[str, Any]
    """By feature group."""
    settings: Settings = field(default_factory=Settings)
    systems: tuple[str, ...] = ()
    metric: str = "bleu"
    ensemble: Ensemble | None = None
    """That of the dev set; the default model has none."""
    needs_source: bool = False
    fingerprints: Mapping[str, str] = field(default_factory=dict)
    """The hash of each outside resource, by path."""
    bayes: NaiveBayes | None = None
    """If set, it ranks the candidates in place of the weights, whose names give its features."""
    fusion: Fusion | None = None

    @property
    def tuned(self) -> bool:
        return self.ensemble is not None

    def save(self, path: str | Path) -> None:
        store(self, KIND, path)

    def select(
        self,
        candidates: Mapping[str, str] | Sequence[str],
        source: str | None = None,
        scores: Mapping[str, Mapping[str, float]] | None = None,
    ) -> "Selection":
        """Choose for one segment, given its candidates by system name. Safe to call from several threads.

        `scores` gives the outside features that the model was tuned with, by name and then by system.
        """
        return self._service.select(candidates, source, scores or {})

    @cached_property
    def _service(self) -> "Service":
        from sysselect.selection.model import Service

        return Service(self)


def _build(data: Any) -> Model:
    model = as_type({"ensemble": data["panel"], **data} if isinstance(data, dict) and "panel" in data else data, Model)
    return replace(model, states={name: as_type(state, GROUPS[name].state) for name, state in model.states.items()})


def load_model(path: str | Path | None = None) -> Model:
    """A model that `tune` wrote or, with no path, the default one."""
    return default_model() if path is None else restore(path, KIND, _build)


@cache
def default_model() -> Model:
    return load_model(DEFAULT_MODEL)
