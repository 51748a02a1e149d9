"""Tiny jobs that compile the kernels which a command needs last, or which only other commands need.

    python -m sysselect.pipeline.warm_up SHARE COUNT [LANGUAGE]

This runs one share of them, out of so many. LANGUAGE is the option `-l`.
The jobs must pass the same types as real ones do.
"""

import gc
import sys

import numpy as np

from sysselect.dataset import Segment
from sysselect.features.analysis import Analysis
from sysselect.features.metrics.bleu import bleu_statistics, smoothed_bleu
from sysselect.features.metrics.ter import ter_edits
from sysselect.features.models.ibm1 import train_ibm1
from sysselect.features.settings import Settings
from sysselect.features.text.dictionary import dictionary_for
from sysselect.features.text.tags import parse_languages, primary_language
from sysselect.mert.objectives import MEAN_SCORE, mean_statistics
from sysselect.mert.oracle import iterated
from sysselect.mert.problem import Problem
from sysselect.mert.search import mert
from sysselect.pipeline.chunks import Block, build_corpus

SEGMENT = Segment(("a b", "b a"), source="a b")
ANALYSIS = Analysis(build_corpus([Block([SEGMENT])], ()), Settings(tokenizer="none"))


def _scoring() -> None:
    tokens = ANALYSIS.candidates.tokens
    train_ibm1(tokens, tokens).score(ANALYSIS, np.arange(1), np.zeros((len(tokens), 2)))
    everyone = np.ones(len(tokens), bool)
    smoothed_bleu(bleu_statistics(tokens, ANALYSIS.ngrams, ANALYSIS.corpus.offsets, everyone, np.arange(len(tokens))))


def _tuning() -> None:
    scores = np.array([0.0, 1.0])
    problem = Problem(scores[:, None], mean_statistics(scores), ANALYSIS.corpus.offsets, MEAN_SCORE)
    mert(problem, np.ones(1), restarts=0)
    iterated(problem)


def _evaluation() -> None:
    ter_edits(ANALYSIS.candidates.tokens, ANALYSIS.pairs.hypothesis, ANALYSIS.pairs.reference)


JOBS = (_scoring, _tuning, _evaluation)


def main(share: str, count: str, language: str | None = None) -> None:
    """Run one `share` of the jobs. The first also unpacks the dictionary, which a command needs before the kernels."""
    gc.disable()
    if share == "0":
        _, target = parse_languages(language)
        dictionary_for(primary_language(target))
    for job in JOBS[int(share) :: int(count)]:
        job()


if __name__ == "__main__":
    main(*sys.argv[1:])
