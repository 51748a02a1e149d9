"""Tune to people's scores on each dev half, and measure on the test half. Only the scored systems are candidates.

python benchmarks/human.py CORPORA [--sets NAME...]
"""

from collections.abc import Mapping, Sequence

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table

from sysselect.evaluation.human import MODEL_ROW, Agreement, evaluate_against_people
from sysselect.features.settings import Settings
from sysselect.formats import read_judgements
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.model import Model
from sysselect.tuning.human import BAYES, LINEAR, HumanTuning, tune_to_people
from sysselect.tuning.references import Recipe, tune_model

FEATURE_SETS = {
    "basic (LM, length, source checks)": ["lm", "length", "source"],
    "basic, IBM1": ["lm", "length", "source", "ibm1"],
    "basic, parses": ["lm", "length", "source", "parse"],
    "basic, parses, IBM1": ["lm", "length", "source", "parse", "ibm1"],
    "paper": ["paper"],
    "default": ["default"],
    "all": ["all"],
}
PARSERS = {"en": "spacy:en_core_web_sm", "de": "spacy:de_core_news_sm"}


class Trial:
    """A set in which people scored the systems, with their judgements of each half."""

    def __init__(self, test_set: TestSet) -> None:
        self.set = test_set
        self.dev = read_judgements(test_set.file("dev", "human.tsv"))
        self.test = read_judgements(test_set.file("test", "human.tsv"))
        self.systems = sorted({system for _, system in self.dev.scores} & set(test_set.systems))

    def tune(self, features: Sequence[str], methods: tuple[str, ...] = (LINEAR, BAYES)) -> HumanTuning:
        """Fit the best of the `methods` to the dev half's judgements."""
        settings = Settings()
        if "parse" in features:
            settings = Settings(parser=PARSERS[self.set.target], source_parser=PARSERS[self.set.source])
        sampled = SampledInput.of(self.set.dataset("dev", self.systems), settings, whole=True)
        return tune_to_people(sampled, self.dev, features, methods)

    def measure(self, model: Model) -> Mapping[str, Agreement]:
        """Measure a `model` and each system against the test half's judgements."""
        return evaluate_against_people(self.set.dataset("test", self.systems), self.test, model, Settings()).rows

    def summary(self) -> dict[str, object]:
        """Compare tuning to people with the system that they liked best on dev, and with tuning to references."""
        tuning = self.tune(["default"])
        favourite = max(self.systems, key=lambda name: tuning.evaluation.rows[name].mean_score)
        rows = self.measure(tuning.model)
        for_bleu = tune_model(self.set.dataset("dev", self.systems), Settings(), Recipe("bleu", estimate=False)).model
        by_references = self.measure(for_bleu)[MODEL_ROW]
        return {
            "Set": self.set.name,
            "Method": tuning.method,
            "Tau": rows[MODEL_ROW].tau,
            "Select-best %": rows[MODEL_ROW].accuracy,
            "Mean score": rows[MODEL_ROW].mean_score,
            "Best system's": rows[favourite].mean_score,
            "Reference-tuned's": by_references.mean_score,
            "Reference-tuned's tau": by_references.tau,
        }


def print_summaries(trials: Sequence[Trial]) -> None:
    """Print a row for each of the `trials`. Only the taus have a mean, since the sets' scales differ."""
    summaries = [trial.summary() for trial in trials]
    means = dict.fromkeys(summaries[0], "") | {"Set": "**mean**"}
    for column in "Tau", "Reference-tuned's tau":
        means[column] = np.mean([each[column] for each in summaries])
    print_table(list(means), (list(row.values()) for row in [*summaries, means]), digits=3)


def print_feature_sets(trials: Sequence[Trial]) -> None:
    """Print each feature set's means over the `trials`, by each method."""

    def means(features: Sequence[str], method: str) -> list[float]:
        found = [trial.measure(trial.tune(features, (method,)).model)[MODEL_ROW] for trial in trials]
        return [np.mean([each.tau for each in found]), np.mean([each.accuracy for each in found])]

    print(f"By feature set, over {', '.join(trial.set.name for trial in trials)}\n")
    rows = ([name, *means(features, BAYES), *means(features, LINEAR)] for name, features in FEATURE_SETS.items())
    print_table(["Features", "Naive Bayes: tau", "select-best %", "Linear: tau", "select-best %"], rows, digits=3)


def main() -> None:
    options = command_line(__doc__).parse_args()
    trials = [Trial(each) for each in load_sets(options.corpora, options.sets) if each.file("dev", "human.tsv")]
    print_summaries(trials)
    print_feature_sets([trial for trial in trials if trial.set.target in PARSERS])


if __name__ == "__main__":
    main()
