"""What each feature group is worth on a dev set (Tables 5 and 6 of Vilar et al. 2011), cross-validated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.groups import group_of
from sysselect.features.groups.folds import FOLDS
from sysselect.selection.scorer import best_eligible
from sysselect.tables import Cell, Table
from sysselect.tuning.cross_validation import Fit, Fitter
from sysselect.tuning.references import Recipe
from sysselect.tuning.steps import cross_fit, one_blas_thread

SIGNS = {-1: "-", 0: "0", 1: "+"}


@dataclass(frozen=True)
class Ablation:
    """Cross-validated scores with each feature group alone and left out."""

    metric: str
    worst_system: float
    best_system: float
    everything: float
    """The score with all the groups."""
    sizes: Mapping[str, int]
    """The number of features in each group."""
    alone: Mapping[str, float]
    left_out: Mapping[str, float]
    weights: Mapping[str, Sequence[float]]
    """Each feature's weight in each fold's model."""

    def tables(self) -> list[Table]:
        """Present the groups' scores and the weights' signs."""
        label = objective_named(self.metric).label
        rows: list[Sequence[Cell]] = [
            ["worst system", None, self.worst_system, None],
            ["best system", None, self.best_system, None],
            *([name, size, self.alone[name], self.left_out.get(name)] for name, size in self.sizes.items()),
            ["all", sum(self.sizes.values()), self.everything, None],
        ]
        signs: list[list[Cell]] = []
        for name, weights in self.weights.items():
            if not group_of(name).names_systems:
                sign = int(np.sign(np.mean(weights)))
                signs.append([name, SIGNS[sign], int(np.sum(np.sign(weights) == sign))])
        note = "+ favours a higher value."
        return [
            Table("Feature groups", ["group", "features", f"{label} alone", f"{label} left out"], rows),
            Table("Signs of the weights", ["feature", "sign", f"folds of {FOLDS}"], signs, note=note),
        ]


def ablate_groups(dev: ReferencedSet, recipe: Recipe) -> Ablation:
    """Tune on a dev set by a recipe, with each of its feature groups alone and left out."""
    objective = objective_named(recipe.metric)
    statistics = dev.statistics(recipe.metric)

    def held_out_score(fitter: Fitter, fits: Sequence[Fit]) -> float:
        return objective.score(statistics[best_eligible(dev.sampled.pool, fitter.held_out_scores(fits))])

    def score_with(names: Sequence[str]) -> float:
        fitter = replace(full, names=names)
        return held_out_score(fitter, fitter.fit_each(range(FOLDS)))

    with one_blas_thread():
        crossing = cross_fit(dev.sampled, dev.labelled, recipe.features, nested=True)
        full = Fitter(dev, crossing, recipe.metric, recipe.seed, crossing.names)
        members = {group: [name for name in full.names if group_of(name).name == group] for group in crossing.states}
        others = {group: [name for name in full.names if name not in names] for group, names in members.items()}
        fits = full.fit_each(range(FOLDS))
        return Ablation(
            metric=recipe.metric,
            worst_system=objective.sign * float(objective.utilities(dev.by_system(recipe.metric).sum(axis=1)).min()),
            best_system=objective.score(full.baseline_statistics(fits)),
            everything=held_out_score(full, fits),
            sizes={group: len(names) for group, names in members.items()},
            alone={group: score_with(names) for group, names in members.items()},
            left_out={group: score_with(names) for group, names in others.items() if names},
            weights={name: [fit.weights[name] for fit in fits] for name in full.names},
        )
