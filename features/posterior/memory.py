"""The signals by which a translation memory moves the n-gram posteriors.

For each order, a logistic regression over them shifts the logits that the engines alone have given. It names no
system and no word, so it suits any model and any memory, however that has grown.
"""

import numpy as np

from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.memory.recall import Recall

# An n-gram that is in so many units counts as half established.
HALF_ESTABLISHED_UNITS = 3
# One that is in this share of them counts as half common. Common words are in any memory, and say little of a team.
HALF_COMMON_RATE = 0.02
# A memory of text like the input has a relatedness near 1, and one of another kind of text has about this.
UNRELATED = 0.5


def memory_signals(said: Recall, share: FloatArray, repeated: BoolArray) -> dict[str, np.ndarray]:
    """Give the signals of one order's slots, in the order in which models store their coefficients.

    They come from what the memory has `said`, each slot's `share` of the trust, and whether it is `repeated` in its
    text. All are zero if the memory has none of a segment's words.
    """
    established = said.count / (said.count + HALF_ESTABLISHED_UNITS)
    of_style = {
        "seen": said.count > 0,
        "established": established,
        "established by share": established * share,
        "established and repeated": established * repeated,
        "common": said.rate / (said.rate + HALF_COMMON_RATE),
        "given a phrase": said.phrase,
        "familiar source": said.familiarity,
        "familiar source by share": said.familiarity * share,
    }
    # How another team writes says nothing of this one. A translation of this very phrase still counts.
    relevance = np.clip((said.relatedness - UNRELATED) / (1 - UNRELATED), 0, 1)
    return {name: signal * relevance for name, signal in of_style.items()} | {
        "given a phrase, above chance": np.maximum(said.phrase - said.rate, 0) ** 2,
        "tied to a phrase": said.mutual,
        "in a fuzzy match": said.fuzzy**2,
        "not in the closest match": said.closest**2 - said.fuzzy**2,
    }
