from itertools import product

import numpy as np
import pytest

import sysselect
from sysselect.selection.documents import best_path


@pytest.mark.parametrize("seed", range(8))
def test_the_switch_penalty_is_solved_exactly(seed):
    scores = np.random.default_rng(seed).normal(size=(6, 3))
    scores[2, seed % 3] = -np.inf

    def value(path):
        return scores[range(6), path].sum() - 0.7 * np.count_nonzero(np.diff(path))

    assert value(best_path(scores, 0.7)) == pytest.approx(max(map(value, product(range(3), repeat=6))))


@pytest.mark.parametrize("strategy", [{"level": "document"}, {"switch_penalty": 1e6}])
def test_a_document_keeps_one_voice_but_ships_no_broken_line(half, strategy):
    dev = half("dev")
    selections = sysselect.combine(dev.systems, source=dev.source, documents=dev.documents, **strategy).selections
    assert not any(each.flags for each in selections)
    for document in set(dev.documents):
        own = [each for each in selections if each.segment.document == document]
        records = [each.explanation() for each in own]
        assert any(
            all(name in (each["system"], *each["faults"], *each.get("barred", ())) for each in records)
            for name in dev.systems
        )
