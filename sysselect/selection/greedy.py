"""The greedy consensus (section 3.2 of Vilar et al. 2011), which needs no model."""

from dataclasses import replace

import numpy as np

from sysselect.mert.objectives import OBJECTIVES
from sysselect.mert.oracle import greedy
from sysselect.mert.problem import Problem
from sysselect.selection.scored import ScoredChunks


def greedy_consensus(chunks: ScoredChunks) -> ScoredChunks:
    """Let each segment do the best for the corpus BLEU so far, with the choices not taken as the references."""
    totals = None
    for segments, scored in chunks:
        assert scored.statistics is not None
        if totals is None:
            totals = np.zeros(scored.statistics.shape[1])
        problem = Problem(scored.statistics, scored.statistics, scored.offsets, OBJECTIVES["bleu"])
        problem = problem.keep(scored.eligible)
        choices = greedy(problem.statistics, problem.offsets, problem.objective, totals)
        yield segments, replace(scored, choices=np.flatnonzero(scored.eligible)[choices])
