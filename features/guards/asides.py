"""Finding an LLM's preamble or note, in any language: a start or an end that other engines have no trace of."""

import re
from collections.abc import Sequence

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio
from sysselect.features.facts.chat_phrases import PREAMBLE
from sysselect.features.guards.base import Fault, Guard, Inspection, marked
from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.letters import COLON, OPENING, SENTENCE_ENDS
from sysselect.features.text.overlap import support

BOUNDARY = lazy_pattern(r"[:：]|[.!?…]+[\"”“»)]*\s|[。！？\n]|\s(?=[(\[*])|(?=（)")
# Chat models wrap their answers and alternatives in Markdown.
FENCE = "```"
# No sound translation is this many times the usual size, and so many letters more.
FAR_LONGER = 2
FAR_LONGER_LETTERS = 25
# An aside adds at least a few words, so only a text that is this much longer gets a closer look.
LONGER = 1.08
LONGER_LETTERS = 8
# Without the source, a colon is spare if the text has this many more than the mean of its peers.
SPARE_COLONS = 0.3
# The closest few peers are enough to show what the text should say, and more would match an aside by chance.
PEERS = 4
# A shorter start or end is a label or an interjection that the text may rightly have.
MIN_ASIDE_BYTES = 12
# The peers hold little of an aside, and clearly more of the rest.
MAX_ASIDE_SUPPORT = 0.3
MIN_BODY_SUPPORT = 0.5
MIN_CONTRAST = 0.35
# A part far larger than the text's surplus is a part of the translation.
MAX_ASIDE_OVER_SURPLUS = 2.5
# The peers are compared over so many more characters than the aside has, since their wording shifts.
MARGIN = 15


def _is_aside(aside: str, body: str, edges: Sequence[str], source_edge: str) -> bool:
    """Tell whether the peers' texts at this end match the body and not the aside, which would else be a paraphrase."""
    gloss = aside.strip(" ()（）.。")
    if len(aside.strip().encode(errors="replace")) < MIN_ASIDE_BYTES or gloss in source_edge:
        return False
    outer = support(aside, " ".join([*edges, source_edge]))
    inner = max(support(edge, body) for edge in edges)
    return outer < MAX_ASIDE_SUPPORT and inner > max(MIN_BODY_SUPPORT, outer + MIN_CONTRAST)


def has_aside(text: str, peers: Sequence[str], source: str, surplus: float, needs_colon: bool = False) -> bool:
    """Tell whether a cut at a boundary leaves what the peers say, and drops what none of them says.

    `surplus` is the share of the text by which it is longer than is usual for its segment. With `needs_colon`, only a
    part that has a colon counts.
    """
    text = text.lower()
    source = source.lower()
    peers = [peer.lower() for peer in peers]
    cuts = [match.end() for match in BOUNDARY.finditer(text, 0, len(text) - 1)]
    if not cuts:
        return False
    usual = sum(map(len, peers)) / len(peers)
    longest = MAX_ASIDE_OVER_SURPLUS * surplus * len(text)
    heads = {min(cuts, key=lambda cut: abs(len(text) - cut - usual))}
    if text[cuts[0] - 1] in ":：":
        heads.add(cuts[0])
    tail = len(text) - min(cuts, key=lambda cut: abs(cut - usual))
    splits = [(text[:size], text[size:], slice(size + MARGIN)) for size in heads]
    splits.append((text[-tail:], text[:-tail], slice(-tail - MARGIN, None)))
    return any(
        _is_aside(aside, body, [peer[edge] for peer in peers], source[edge])
        for aside, body, edge in splits
        if len(aside) <= longest and (not needs_colon or re.search("[:：]", aside))
    )


def _fenced(analysis: Analysis, peers: BoolArray) -> BoolArray:
    """Mark the candidates that have a Markdown fence where the source, or else most peers, have none."""
    corpus = analysis.corpus
    if not (analysis.candidates.points.ids == ord(FENCE[0])).any():
        return np.zeros(len(corpus.plain), bool)
    fenced = np.array([FENCE in text for text in corpus.plain])
    if corpus.sources:
        return fenced & ~np.array([FENCE in text for text in corpus.sources])[corpus.segment]
    return fenced & (corpus.median(fenced * 1, peers) < 1)


def _has_spare_colon(analysis: Analysis, peers: BoolArray) -> BoolArray:
    corpus = analysis.corpus
    colons = analysis.candidates.kinds[:, COLON]
    if corpus.sources is None:
        return colons > corpus.mean(colons, peers)[corpus.segment] + SPARE_COLONS
    return colons > analysis.sources.kinds[corpus.segment, COLON]


def _announced(analysis: Analysis, suspects: BoolArray, peers: BoolArray) -> BoolArray:
    """Mark the suspects that start by announcing a translation, where some peer does not."""
    announced = suspects.copy()
    for candidate in marked(suspects):
        announced[candidate] = PREAMBLE.search(analysis.corpus.plain[candidate].lower()) is not None
    sizes = analysis.candidates.sizes
    shortest = analysis.corpus.least(np.where(peers & ~announced, sizes, np.inf))
    return announced & (sizes > shortest + LONGER_LETTERS)


def _breaks(kinds: IntArray) -> IntArray:
    """Count the marks that may set an aside apart, from each text's kinds of character."""
    return kinds[:, SENTENCE_ENDS].sum(axis=1) + kinds[:, COLON] + kinds[:, OPENING]


def _misfits(inspection: Inspection) -> FloatArray:
    """Give how far each candidate is from the size that its source suggests, or 0 where that is not known."""
    analysis = inspection.analysis
    sizes = analysis.candidates.sizes
    if analysis.corpus.sources is None or not inspection.norms.reliable:
        return np.zeros(len(sizes))
    return np.abs(sizes - inspection.norms.expansion * analysis.sources.sizes[analysis.corpus.segment])


def _find(inspection: Inspection) -> BoolArray:
    analysis = inspection.analysis
    corpus = analysis.corpus
    sizes = analysis.candidates.sizes
    usual = inspection.usual_sizes()
    # A peer that may have dropped a sentence would make that sentence look like an aside.
    peers = inspection.peers(ignoring=Fault.UNRELATED) & (inspection.lapses == 0)
    sound = inspection.faults == 0
    asides = sound & (_fenced(analysis, peers) | (sizes > FAR_LONGER * usual + FAR_LONGER_LETTERS))

    # An aside makes a text longer and brings its own punctuation; only such texts get a closer look.
    breaks = _breaks(analysis.candidates.kinds)
    longer = (sizes > LONGER * usual + LONGER_LETTERS) & (breaks > corpus.mean(breaks, peers)[corpus.segment])
    if corpus.sources is not None:
        longer &= breaks > _breaks(analysis.sources.kinds)[corpus.segment]
    has_spare_colon = _has_spare_colon(analysis, peers)
    suspect = longer | has_spare_colon & (sizes > usual)
    misfits = _misfits(inspection)
    surplus = 1 - ratio(usual, sizes)
    if corpus.sources is not None:
        asides |= _announced(analysis, sound & has_spare_colon, peers)
    for candidate in marked(sound & ~asides & suspect):
        segment = corpus.segment[candidate]
        likeness = analysis.chrf[analysis.pairs.rows[candidate] : analysis.pairs.rows[candidate + 1]]
        closest_first = corpus.offsets[segment] + np.argsort(-likeness, kind="stable")
        # Where the source has room for all of the text, it is the plainer peer that lacks something.
        fits_better = (misfits[closest_first] <= misfits[candidate]) | has_spare_colon[candidate]
        is_plainer = peers[closest_first] & (breaks[closest_first] < breaks[candidate])
        plainer = [corpus.plain[peer] for peer in closest_first[is_plainer & fits_better]]
        if plainer:
            source = corpus.sources[segment] if corpus.sources else ""
            # A text of about the usual size is a suspect for its colon alone, which must then be in the aside.
            text = corpus.plain[candidate]
            asides[candidate] = has_aside(text, plainer[:PEERS], source, surplus[candidate], not longer[candidate])
    return asides


ASIDES = Guard(Fault.ASIDE, _find)
