"""What each feature group is worth on a dev set (Tables 5 and 6 of Vilar et al. 2011), cross-validated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.references import ReferencedSet, objective_named
from sysselect.features.groups.extraction import group_of
from sysselect.features.groups.folds import FOLDS
from sysselect.model.parameters import default_model
from sysselect.selection.scorer import best_eligible
from sysselect.tables import Cell, Table
from sysselect.tuning.cross_validation import Fitter
from sysselect.tuning.references import Recipe, cross_fit, fit_folds, one_blas_thread


@dataclass(frozen=True)
class Ablation:
    metric: str
    worst_system: float
    best_system: float
    everything: float
    sizes: Mapping[str, int]
    alone: Mapping[str, float]
    left_out: Mapping[str, float]
    weights: Mapping[str, Sequence[float]]
    """Each feature's weight in each fold's model."""

    def tables(self) -> list[Table]:
        label = objective_named(self.metric).label
        rows: list[Sequence[Cell]] = [
            ["worst system", None, self.worst_system, None],
            ["best system", None, self.best_system, None],
            *([name, size, self.alone[name], self.left_out.get(name)] for name, size in self.sizes.items()),
            ["all", sum(self.sizes.values()), self.everything, None],
        ]
        signs: list[list[Cell]] = [
            [name, "-0+"[int(np.sign(np.mean(own))) + 1], int(np.sum(np.sign(own) == np.sign(np.mean(own))))]
            for name, own in self.weights.items()
            if group_of(name) != "systems"
        ]
        return [
            Table("Feature groups", ["group", "features", f"{label} alone", f"{label} left out"], rows),
            Table(
                "Signs of the weights",
                ["feature", "sign", f"folds of {FOLDS}"],
                signs,
                note="+ favours a higher value.",
            ),
        ]


def ablate_groups(dev: ReferencedSet, recipe: Recipe) -> Ablation:
    objective, statistics = objective_named(recipe.metric), dev.statistics(recipe.metric)
    with one_blas_thread():
        crossing = cross_fit(dev.sampled, dev.labelled, recipe.features, True, default_model())
        full = Fitter(dev, crossing, recipe.metric, recipe.seed, crossing.names)
        members = {group: [name for name in full.names if group_of(name) == group] for group in crossing.states}

        def held_out(names: Sequence[str]) -> float:
            fitter = replace(full, names=names)
            scores = fitter.held_out_scores(fit_folds(fitter, range(FOLDS)))
            return objective.score(statistics[best_eligible(dev.sampled.pool, scores)])

        fits = fit_folds(full, range(FOLDS))
        return Ablation(
            metric=recipe.metric,
            worst_system=objective.sign * float(objective.utilities(dev.by_system(recipe.metric).sum(axis=1)).min()),
            best_system=objective.score(full.baseline_statistics(fits)),
            everything=objective.score(statistics[best_eligible(dev.sampled.pool, full.held_out_scores(fits))]),
            sizes={group: len(names) for group, names in members.items()},
            alone={group: held_out(names) for group, names in members.items()},
            left_out={
                group: held_out([name for name in full.names if name not in names])
                for group, names in members.items()
                if len(members) > 1
            },
            weights={name: [fit.weights[name] for fit in fits] for name in full.names},
        )
