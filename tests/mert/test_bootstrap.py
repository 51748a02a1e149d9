import numpy as np
import pytest

from sysselect.mert.bootstrap import p_value, resample
from sysselect.mert.objectives import OBJECTIVES


def test_the_bootstrap_spread_is_the_standard_error():
    edits = np.random.default_rng(0).normal(5, 2, 400)
    statistics = np.column_stack([edits, np.full(400, 100)])
    draws = resample(np.array([statistics, statistics]), OBJECTIVES["ter"], 0)
    assert draws[0].std() == pytest.approx(edits.std() / 20, rel=0.1)
    assert p_value(0, draws[0] - draws[1]) == 1
