"""Finding candidates that stop before the end."""

from sysselect.features.arrays import BoolArray
from sysselect.features.guards.base import Fault, Guard, Inspection, marked
from sysselect.features.text.letters import SENTENCE_ENDS
from sysselect.features.text.overlap import support

# No sound translation is under this share of the usual size, unless the segment is so short that few letters differ.
FAR_SHORTER = 0.5
FAR_SHORTER_LETTERS = 20
# One that is merely this much shorter is cut off only if it also stops in the middle of a sentence.
SHORTER = 0.8
SHORTER_LETTERS = 7
# The longer candidates must hold this share of its text, or it is a terse wording and not their beginning.
MIN_SUPPORT = 0.6
COMMAS = ",，、"


def _find(inspection: Inspection) -> BoolArray:
    corpus = inspection.analysis.corpus
    sizes = inspection.analysis.candidates.sizes
    usual = inspection.usual_sizes()
    peers = inspection.peers()
    truncated = (sizes < FAR_SHORTER * usual) & (usual - sizes > FAR_SHORTER_LETTERS)
    if corpus.sources is not None:
        # A finished text that is as long as its source suggests is whole, however much the others have added.
        expected = inspection.norms.expansion * inspection.analysis.sources.sizes[corpus.segment]
        truncated &= (sizes < expected * SHORTER) | ~inspection.analysis.candidates.kinds[:, SENTENCE_ENDS].any(axis=1)
    # Under a length limit that the usual wording breaks, a far shorter one is what was asked for.
    truncated &= sizes < FAR_SHORTER * inspection.room()
    shorter = (sizes < SHORTER * usual) & (usual - sizes > SHORTER_LETTERS) & (sizes > 0)
    for candidate in marked(shorter & ~truncated):
        text = corpus.plain[candidate]
        if not (text[-1].isalnum() or text[-1] in COMMAS):
            continue
        segment = corpus.segment[candidate]
        # Where the source has no closing mark either, to lack one is no sign of a cut.
        if corpus.sources and corpus.sources[segment][-1:].isalnum() and text[-1] not in COMMAS:
            continue
        members = corpus.candidates_of(segment)
        longer = [corpus.plain[peer] for peer in members if peers[peer] and sizes[peer] > sizes[candidate]]
        whole = [*longer, corpus.sources[segment]] if corpus.sources and corpus.sources[segment] else longer
        most_end_in_a_mark = 2 * sum(not each[-1].isalnum() for each in whole) >= len(whole)
        truncated[candidate] = most_end_in_a_mark and support(text, " ".join(longer)) > MIN_SUPPORT
    return truncated


TRUNCATION = Guard(Fault.TRUNCATED, _find)
