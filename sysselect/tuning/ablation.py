"""What each feature group is worth on a dev set (Tables 5 and 6 of Vilar et al. 2011), cross-validated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sysselect.evaluation.checks import objective_named
from sysselect.evaluation.references import ReferencedSet
from sysselect.features.arrays import IntArray
from sysselect.features.groups import group_of
from sysselect.features.groups.folds import FOLDS
from sysselect.selection.scorer import best_eligible
from sysselect.tables import Cell, Table
from sysselect.tuning.cross_validation import Fit, Fitter
from sysselect.tuning.dev_sample import DevSample
from sysselect.tuning.goal import Goal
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
    others: Sequence["Ablation"] = ()
    """The same choices measured by the objective's other metrics, which is chrF under the default."""

    def tables(self) -> list[Table]:
        """Present the groups' scores and the weights' signs."""
        header = ["group", "features"]
        worst: list[Cell] = ["worst system", None]
        best: list[Cell] = ["best system", None]
        groups: dict[str, list[Cell]] = {name: [name, size] for name, size in self.sizes.items()}
        everything: list[Cell] = ["all", sum(self.sizes.values())]
        for measured in (self, *self.others):
            label = objective_named(measured.metric).label
            header += [f"{label} alone", f"{label} left out"]
            worst += [measured.worst_system, None]
            best += [measured.best_system, None]
            everything += [measured.everything, None]
            for name, row in groups.items():
                row += [measured.alone[name], measured.left_out.get(name)]
        signs: list[list[Cell]] = []
        for name, weights in self.weights.items():
            if not group_of(name).names_systems:
                sign = int(np.sign(np.mean(weights)))
                signs.append([name, SIGNS[sign], int(np.sum(np.sign(weights) == sign))])
        note = "+ favours a higher value."
        return [
            Table("Feature groups", header, [worst, best, *groups.values(), everything]),
            Table("Signs of the weights", ["feature", "sign", f"folds of {FOLDS}"], signs, note=note),
        ]


def ablate_groups(whole: ReferencedSet, recipe: Recipe) -> Ablation:
    """Tune on a `whole` dev set by a recipe, with each of its feature groups alone and left out."""
    sample = DevSample.of(whole)
    dev = sample.dev
    goal = Goal(dev, recipe.metric)

    def held_out_choices(fitter: Fitter, fits: Sequence[Fit]) -> IntArray:
        return best_eligible(dev.sampled.pool, fitter.held_out_scores(fits))

    def choices_with(names: Sequence[str]) -> IntArray:
        fitter = replace(full, names=names)
        return held_out_choices(fitter, fitter.fit_each(range(FOLDS)))

    with one_blas_thread():
        crossing = cross_fit(dev.sampled, dev.labelled, recipe.features, nested=True, beyond=sample.habits_beyond)
        full = Fitter(goal, crossing, recipe.seed, crossing.names)
        members = {group: [name for name in full.names if group_of(name).name == group] for group in crossing.states}
        rest = {group: [name for name in full.names if name not in names] for group, names in members.items()}
        fits = full.fit_each(range(FOLDS))
        everything = held_out_choices(full, fits)
        alone = {group: choices_with(names) for group, names in members.items()}
        left_out = {group: choices_with(names) for group, names in rest.items() if names}

    def measured_by(metric: str) -> Ablation:
        objective = objective_named(metric)
        statistics = dev.statistics(metric)
        return Ablation(
            metric=metric,
            worst_system=objective.sign * float(objective.utilities(goal.by_system[metric].sum(axis=1)).min()),
            best_system=objective.score(full.baseline_statistics(metric, fits)),
            everything=objective.score(statistics[everything]),
            sizes={group: len(names) for group, names in members.items()},
            alone={group: objective.score(statistics[choices]) for group, choices in alone.items()},
            left_out={group: objective.score(statistics[choices]) for group, choices in left_out.items()},
            weights={name: [fit.weights.get(name, 0.0) for fit in fits] for name in full.names},
        )

    main, *others = map(measured_by, goal.metrics)
    return replace(main, others=others)
