"""Fitting the default model, which names no system and no language, to several dev sets.

    python benchmarks/default_model.py CORPORA

rewrites the model that ships in the package.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from corpora import TestSet, command_line, load_sets
from default_memory import with_memory_weights

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.groups import DEFAULT, groups_without_tuning
from sysselect.features.groups.base import Columns, Sample
from sysselect.features.groups.extraction import States, extract, fit_states
from sysselect.features.groups.posterior import by_reputation, literalness
from sysselect.features.groups.prior import fit_prior
from sysselect.features.posterior.training import fit_default_posterior
from sysselect.features.settings import Settings
from sysselect.mert.smooth import maximise_expected
from sysselect.model.parameters import DEFAULT_MODEL
from sysselect.selection.model import Model, load_model
from sysselect.tuning.steps import one_blas_thread

START = {"posterior.bleu": 20.0, "posterior.chrf": 10.0, "posterior.gain": 10.0}
STIFFNESS = 0.5
LEARNT = ("posterior", "prior")
# The families are left out in so many groups. A fit without each single one would take four times as long.
FAMILY_FOLDS = 3


class Lesson:
    """A dev set with its source, and the features that do not depend on the default model."""

    def __init__(self, dev: ReferencedSet) -> None:
        self.dev = dev
        self.pool = dev.sampled.pool
        self.groups = groups_without_tuning([DEFAULT], dev.sampled.analysis)
        sample = Sample.unlabelled(self.pool)
        self.columns = extract(self.pool, fit_states(sample, [name for name in self.groups if name not in LEARNT]))
        self.literalness = literalness(sample)

    def table(self, states: States) -> Columns:
        """Give all the features, under a default model's `states`."""
        own = {name: state for name, state in states.items() if name in self.groups}
        own["posterior"] = by_reputation(states["posterior"], self.pool, self.literalness)
        return self.columns | extract(self.pool, own)


def fit_default_model(lessons: Sequence[Lesson]) -> Model:
    documented = [lesson for lesson in lessons if "prior" in lesson.groups]
    states = {
        "posterior": fit_default_posterior([each.pool for each in lessons], [each.literalness for each in lessons]),
        "prior": fit_prior(
            [each.pool for each in documented], [each.dev.labelled for each in documented], by_system=False
        ),
    }
    tables = [lesson.table(states) for lesson in lessons]
    names = list(dict.fromkeys(name for table in tables for name in table))
    problems = []
    for lesson, table in zip(lessons, tables, strict=True):
        features = np.column_stack([table.get(name, np.zeros(len(lesson.pool.votes))) for name in names])
        problems.append(lesson.dev.problem("bleu", features).keep(lesson.pool.eligible))
    weights = maximise_expected(problems, np.array([START.get(name, 0.0) for name in names]), STIFFNESS)
    return Model(weights=dict(zip(names, weights.tolist(), strict=True)), states=states)


def lessons_of(test_set: TestSet) -> list[Lesson]:
    """Give the dev half with all its systems, and with a few of them, as most users have."""
    halves = test_set.dataset("dev"), test_set.dataset("dev", test_set.random_systems(4, seed=0))
    return [Lesson(ReferencedSet.of(half, Settings())) for half in halves]


def without_each_family(corpora: Path) -> Callable[[TestSet], Model]:
    """Give a function from a set to a default model fitted without its family, which overlaps its test half."""
    with one_blas_thread():
        lessons = {each: lessons_of(each) for each in load_sets(corpora)}
        families = sorted({each.family for each in lessons})
        folds = {family: number % FAMILY_FOLDS for number, family in enumerate(families)}
        models = [
            fit_default_model([one for each, own in lessons.items() if folds[each.family] != fold for one in own])
            for fold in range(FAMILY_FOLDS)
        ]
    return lambda test_set: models[folds[test_set.family]]


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--memory-only", action="store_true", help="refit only how a translation memory is read")
    arguments = parser.parse_args()
    with one_blas_thread():
        sets = load_sets(arguments.corpora)
        if arguments.memory_only:
            model = load_model()
        else:
            model = fit_default_model([lesson for each in sets for lesson in lessons_of(each)])
        with_memory_weights(model, sets).save(DEFAULT_MODEL)


if __name__ == "__main__":
    main()
