"""Finding candidates in the wrong language where the right one is not known, by the corpus's own vocabulary."""

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, ratio
from sysselect.features.arrays.hashing import ABSENT
from sysselect.features.corpus import Corpus
from sysselect.features.guards.base import Inspection, marked
from sysselect.features.text.identification import identify
from sysselect.features.text.letters import CAPITALS, LETTERS

# The vocabulary has at least this share of a native text's words, and under this share of a foreign one's.
FAMILIAR = 0.7
UNFAMILIAR = 0.35
# It takes so many words to show that a text is native, and so many to show that it is not.
MIN_NATIVE_WORDS = 2
MIN_FOREIGN_WORDS = 5
# A text of rare native words still has this chrF with a peer of familiar ones.
MIN_RESEMBLANCE = 0.35
# The identifier doubts the right language of a sentence by less than this.
MIN_DOUBT = 1.0
# A peer that copies more than this share of its text is half translated, and a sound text need not resemble it.
MAX_COPIED_SHARE = 0.3


def spelt_types(analysis: Analysis) -> BoolArray:
    """Mark the candidates' types of token that consist of letters alone."""
    kinds = analysis.candidates.type_kinds
    return kinds[:, LETTERS].sum(axis=1) == kinds[:, :CAPITALS].sum(axis=1)


def known_share(analysis: Analysis, counted: BoolArray, known: BoolArray) -> tuple[FloatArray, FloatArray]:
    """Give the number of each candidate's counted words that the source lacks, and the known share of those.

    Shapes: counted [type], known [word slot], both results [candidate].
    """
    words = analysis.slots[0]
    own = counted[analysis.slot_types] & ~analysis.copied
    count = words.totals(own)
    return count, ratio(words.totals(own & known), count)


def of_unfamiliar_words(inspection: Inspection) -> BoolArray:
    """Mark the candidates whose words are unfamiliar, and which resemble no peer whose words are familiar."""
    analysis = inspection.analysis
    texts = analysis.candidates
    lower_case = spelt_types(analysis) & (texts.type_kinds[:, CAPITALS] == 0)
    known = inspection.norms.words.find(texts.tokens.type_keys) != ABSENT
    count, familiar = known_share(analysis, lower_case, known[analysis.slot_types])
    doubtful = (familiar < UNFAMILIAR) & (count >= MIN_FOREIGN_WORDS)
    if not doubtful.any():
        return doubtful
    native = inspection.peers() & (count >= MIN_NATIVE_WORDS) & (familiar >= FAMILIAR)
    native &= analysis.copied_share <= MAX_COPIED_SHARE
    doubtful &= analysis.corpus.greatest(native) & (analysis.nearest(native) < MIN_RESEMBLANCE)
    if not inspection.norms.reliable:
        # The vocabulary of a few lines lacks the words of any paraphrase, so the identifier must agree.
        for candidate in marked(doubtful):
            doubtful[candidate] = _is_unlike_in_language(analysis.corpus, candidate, native)
    return doubtful


def _is_unlike_in_language(corpus: Corpus, candidate: int, native: BoolArray) -> bool:
    peers = [corpus.plain[peer] for peer in corpus.candidates_of(corpus.segment[candidate]) if native[peer]]
    return identify(corpus.plain[candidate]).doubt(identify(" ".join(peers)).language) > MIN_DOUBT
