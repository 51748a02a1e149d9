"""Tune to people's scores on each dev half, and measure on the test half. Only the scored systems are candidates.

python benchmarks/human.py CORPORA [--sets NAME...]
"""

import numpy as np
from corpora import TestSet, command_line, load_sets, print_table

from sysselect.evaluation.human import evaluate_against_people
from sysselect.features.settings import Settings
from sysselect.formats import read_judgements
from sysselect.pipeline.sampling import SampledInput
from sysselect.selection.model import Model
from sysselect.tuning.human import BAYES, LINEAR, tune_to_people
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
    def __init__(self, test_set: TestSet) -> None:
        self.set = test_set
        self.dev, self.test = (read_judgements(test_set.file(half, "human.tsv")) for half in ("dev", "test"))
        self.systems = sorted({system for _, system in self.dev.scores} & set(test_set.systems))

    def tune(self, features: list[str], methods: tuple[str, ...] = (LINEAR, BAYES)) -> tuple[Model, str, str]:
        """The model, its method, and the system that people scored best on dev."""
        parsers = (
            {"parser": PARSERS[self.set.target], "source_parser": PARSERS[self.set.source]}
            if "parse" in features
            else {}
        )
        sampled = SampledInput.of(self.set.dataset("dev", self.systems), Settings(**parsers), whole=True)
        result = tune_to_people(sampled, self.dev, features, methods)
        return result.model, result.method, max(self.systems, key=lambda name: result.evaluation.rows[name].mean_score)

    def measure(self, model: Model) -> dict:
        return evaluate_against_people(self.set.dataset("test", self.systems), self.test, model, Settings()).rows

    def summary(self) -> list[object]:
        model, method, favourite = self.tune(["default"])
        for_bleu = tune_model(self.set.dataset("dev", self.systems), Settings(), Recipe("bleu", estimate=False)).model
        rows, bleu = self.measure(model), self.measure(for_bleu)["(model)"]
        ours = rows["(model)"]
        return [
            self.set.name,
            method,
            ours.tau,
            ours.accuracy,
            ours.mean_score,
            rows[favourite].mean_score,
            bleu.mean_score,
            bleu.tau,
        ]


def main() -> None:
    options = command_line(__doc__).parse_args()
    trials = [Trial(each) for each in load_sets(options.corpora, options.sets) if each.file("dev", "human.tsv")]
    header = [
        "Set",
        "Method",
        "Tau",
        "Select-best %",
        "Mean score",
        "Best system's",
        "Reference-tuned's",
        "Reference-tuned's tau",
    ]
    rows = [trial.summary() for trial in trials]
    print_table(
        header,
        [*rows, ["**mean**", "", np.mean([row[2] for row in rows]), "", "", "", "", np.mean([row[7] for row in rows])]],
        digits=3,
    )

    parsable = [trial for trial in trials if trial.set.target in PARSERS]
    print(f"By feature set, over {', '.join(trial.set.name for trial in parsable)}\n")

    def by_features(features: list[str], methods: tuple[str, ...]) -> list[float]:
        found = [trial.measure(trial.tune(features, methods)[0])["(model)"] for trial in parsable]
        return [np.mean([each.tau for each in found]), np.mean([each.accuracy for each in found])]

    rows = (
        [name, *by_features(features, (BAYES,)), *by_features(features, (LINEAR,))]
        for name, features in FEATURE_SETS.items()
    )
    print_table(["Features", "Naive Bayes: tau", "select-best %", "Linear: tau", "select-best %"], rows, digits=3)


if __name__ == "__main__":
    main()
