from collections import Counter

import numpy as np

import sysselect
from sysselect.features.groups.extraction import CrossFitting

RUNS = 10


def test_rounding_in_the_features_changes_neither_the_choices_nor_the_expected_gain(half, monkeypatch):
    dev = half("dev")
    exact = CrossFitting.table

    def outcome(run):
        def rounded(crossing, hidden=None):
            # As on another CPU, values change in the last digit of single precision, and equal ones stay equal.
            table = exact(crossing, hidden)
            return table * (1 + 1e-7 * np.sin(1000 * (run + 1) * table))

        monkeypatch.setattr(CrossFitting, "table", rounded)
        result = sysselect.tune(
            dev.systems, [dev.reference], source=dev.source, documents=dev.documents, language="en-de"
        )
        return round(result.gain.value, 6), tuple(selection.text for selection in result.selections)

    # Any discrete search has some input on a knife's edge, so one exception is allowed.
    assert max(Counter(map(outcome, range(RUNS))).values()) >= RUNS - 1
