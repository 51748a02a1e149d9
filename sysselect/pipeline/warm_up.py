"""Tiny jobs that compile the kernels which a command needs last, or which only other commands need.

    python -m sysselect.pipeline.warm_up SHARE COUNT

This runs one share of them, out of so many. The jobs must pass the same types as real ones do.
"""

import gc
import sys

import numpy as np

from sysselect.features.arrays.pairs import Pairs
from sysselect.features.metrics.edits import pair_distances
from sysselect.features.metrics.hjerson import classify_errors
from sysselect.features.metrics.ter import ter_edits
from sysselect.features.models.ibm1 import train_direction
from sysselect.features.models.kneser_ney import estimate
from sysselect.features.text.tokens import Tokens
from sysselect.mert.objectives import MEAN_SCORE, mean_statistics
from sysselect.mert.oracle import iterated
from sysselect.mert.problem import Problem
from sysselect.mert.search import mert

# The texts "a b" and "b a". Tokenising them would compile what the command itself compiles first.
TOKENS = Tokens(np.array([0, 1, 1, 0], np.int32), np.array([0, 2, 4]), ["a", "b"], np.array([1, 2], np.uint64))
PAIRS = Pairs(np.array([0, 2]))


def _features() -> None:
    bases = np.arange(len(TOKENS.types), dtype=np.int32)
    classify_errors(TOKENS, bases, PAIRS, pair_distances(TOKENS, PAIRS), np.ones(len(PAIRS), bool))
    train_direction(TOKENS, TOKENS, iterations=1, threshold=0)
    estimate(TOKENS).model.score(TOKENS, np.arange(len(TOKENS)))


def _tuning() -> None:
    scores = np.array([0.0, 1.0])
    problem = Problem(scores[:, None], mean_statistics(scores), PAIRS.segments, MEAN_SCORE)
    mert(problem, np.ones(1), restarts=0)
    iterated(problem)


def _evaluation() -> None:
    ter_edits(TOKENS, PAIRS.hypothesis, PAIRS.reference)


# `tune` itself compiles the kernels of tuning, so those come last.
JOBS = (_features, _evaluation, _tuning)

if __name__ == "__main__":
    gc.disable()
    share, count = map(int, sys.argv[1:])
    for job in JOBS[share::count]:
        job()
