"""Finding a refusal or a server's error that occurs only once, by its words, where a rival says something else."""

import numpy as np

from sysselect.features.arrays import BoolArray
from sysselect.features.facts.chat_phrases import REFUSAL, is_server_error
from sysselect.features.facts.negation import negations_of
from sysselect.features.guards.base import Fault, Guard, Inspection, marked

# Two translations of a real apology or error message have more than this chrF.
MAX_LIKENESS = 0.25
# Refusals and errors are short.
MAX_LETTERS = 300


def _find(inspection: Inspection) -> BoolArray:
    analysis = inspection.analysis
    corpus = analysis.corpus
    rivals = inspection.peers()[analysis.pairs.reference]
    has_unlike_rival = np.logical_or.reduceat(rivals & (analysis.chrf < MAX_LIKENESS), analysis.pairs.rows[:-1])
    replies = has_unlike_rival & (analysis.candidates.sizes <= MAX_LETTERS)
    for candidate in marked(replies):
        replies[candidate] = _is_reply(inspection, candidate)
    if not replies.any():
        return replies
    others = inspection.peers() & ~replies
    return replies & corpus.greatest(others) & (analysis.nearest(others) < MAX_LIKENESS)


def _is_reply(inspection: Inspection, candidate: int) -> bool:
    """Tell whether a candidate reads as a refusal or an error, and its source gives no sign of being one."""
    corpus = inspection.analysis.corpus
    text = corpus.plain[candidate].lower()
    source = corpus.sources[corpus.segment[candidate]].lower() if corpus.sources else ""
    if is_server_error(text):
        return ":" not in source and "：" not in source
    if not REFUSAL.search(text):
        return False
    in_source = negations_of(inspection.source_language)
    in_target = negations_of(inspection.target_language)
    source_is_negative = in_source is not None and in_source.pattern.search(source) is not None
    is_negative = in_target is None or in_target.pattern.search(text) is not None
    return is_negative and not (source_is_negative and REFUSAL.search(source))


REFUSALS = Guard(Fault.STOCK, _find)
