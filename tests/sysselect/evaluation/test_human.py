import numpy as np
import pytest

import sysselect
from sysselect.formats import Judgements


def test_an_output_gets_the_human_scores_of_the_texts_that_it_matches(half, brevity):
    systems = half("dev").systems
    shortest = [min(texts, key=len) for texts in zip(*systems.values(), strict=True)]
    rows = sysselect.evaluate_human(systems | {"output": shortest}, Judgements(brevity, [])).rows
    assert (rows["output"].accuracy, rows["output"].lines) == (100, 24)
    assert rows["output"].mean_score == pytest.approx(-np.mean([len(text) for text in shortest]))
    assert rows["(model)"].mean_score == pytest.approx(
        -np.mean([len(text) for text in sysselect.combine(systems).texts])
    )
