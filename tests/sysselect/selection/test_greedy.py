import numpy as np
from sacrebleu.metrics import BLEU

import sysselect


def test_the_greedy_consensus_is_the_papers(half):
    systems, chosen, others = half("test").systems, [], []
    for candidates in map(sorted, zip(*systems.values(), strict=True)):
        rests = [candidates[:at] + candidates[at + 1 :] for at in range(len(candidates))]
        scores = [
            BLEU().corpus_score([*chosen, text], list(zip(*others, rest, strict=True))).score
            for text, rest in zip(candidates, rests, strict=True)
        ]
        chosen.append(candidates[np.argmax(scores)])
        others.append(rests[np.argmax(scores)])
    assert sysselect.combine(systems, method="greedy", guards=False).texts == chosen
