from collections import Counter

import numpy as np
from sacrebleu.metrics import BLEU

import sysselect
from sysselect.features.groups.extraction import CrossFitting
from sysselect.tuning import cross_validation

RUNS = 10


def test_rounding_in_the_features_changes_neither_the_choices_nor_the_expected_gain(half, monkeypatch):
    dev = half("dev")
    exact = CrossFitting.table

    def outcome(run):
        def rounded(crossing, hidden, names):
            # As on another CPU, values change in the last digit of single precision, and equal ones stay equal.
            table = exact(crossing, hidden, names)
            return table * (1 + 1e-7 * np.sin(1000 * (run + 1) * table))

        monkeypatch.setattr(CrossFitting, "table", rounded)
        result = sysselect.tune(
            dev.systems, [dev.reference], source=dev.source, documents=dev.documents, language="en-de"
        )
        return round(result.gain.value, 6), tuple(selection.text for selection in result.selections)

    # Any discrete search has some input on a knife's edge, so one exception is allowed.
    assert max(Counter(map(outcome, range(RUNS))).values()) >= RUNS - 1


def test_among_many_systems_only_the_best_get_weights_of_their_own(half, monkeypatch):
    dev = half("dev")
    monkeypatch.setattr(cross_validation, "MAX_WEIGHED_SYSTEMS", 2)
    scores = {name: BLEU().corpus_score(texts, [dev.reference]).score for name, texts in dev.systems.items()}
    best = sorted(scores, key=scores.get)[-2:]
    weights = sysselect.tune(dev.systems, [dev.reference]).model.weights
    own = {name for name in weights if name.startswith("systems.")}
    assert own == {f"systems.{kind}.{system}" for kind in ("is", "like") for system in best}
    ablation = sysselect.ablate(dev.systems, [dev.reference], features=["systems", "length"])
    assert not any(ablation.weights[f"systems.is.{min(scores, key=scores.get)}"])
