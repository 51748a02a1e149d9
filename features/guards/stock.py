"""Finding stock replies: one text that an engine returns for many different sources, such as a refusal or an error."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, KeyArray, row_means
from sysselect.features.arrays.hashing import hash_spans
from sysselect.features.guards.base import Fault, Guard, Inspection, marked
from sysselect.features.text.overlap import support

# Two segments differ if the shorter has under this share of its text in the longer.
MAX_OVERLAP = 0.3
# A text that has this chrF with another candidate of its segment may be a translation there.
MIN_LIKENESS = 0.4
# A text with so many letters is a stock reply if it stands in so many different segments.
SEGMENTS_BY_LETTERS = ((35, 2), (20, 3), (0, 4))
# Many short sources rightly come out as "OK", so they say nothing against a text that is as short.
SHORT_LETTERS = 16


def _keys(analysis: Analysis) -> KeyArray:
    """Give each candidate a key. That of a long text ignores its digits, since errors quote times and request numbers.

    In a short text, such as "4月" for April, the digits are the meaning.
    """
    points = analysis.candidates.points
    is_digit = (points.ids >= ord("0")) & (points.ids <= ord("9"))
    is_digit &= np.repeat(analysis.candidates.sizes > SHORT_LETTERS, points.lengths)
    masked = np.where(is_digit, np.int32(ord("0")), points.ids)
    return hash_spans(masked, points.offsets[:-1], points.offsets[1:])


def _stands_alone(analysis: Analysis, keys: KeyArray) -> BoolArray:
    """Mark the candidates that are unlike at least half of the other texts of their segment."""
    pairs = analysis.pairs
    rivals = (keys[pairs.hypothesis] != keys[pairs.reference]) & (analysis.candidates.sizes[pairs.reference] > 0)
    return row_means(analysis.chrf < MIN_LIKENESS, rivals, pairs.rows) >= 0.5


def _differ(texts: Sequence[str], needed: int) -> bool:
    """Tell whether so many of the texts have little in common."""
    different: list[str] = []
    for text in sorted({text.lower() for text in texts}, key=lambda text: (-len(text), text)):
        if all(support(text, longer) < MAX_OVERLAP for longer in different):
            different.append(text)
        if len(different) == needed:
            return True
    return False


def find_stock_replies(analysis: Analysis) -> tuple[int, ...]:
    """Give the keys of the texts that stand alone in several segments, which have different sources or rivals."""
    corpus = analysis.corpus
    sizes = analysis.candidates.sizes
    keys = _keys(analysis)
    occurrences = defaultdict(list)
    is_telling = (sizes > 0) & (corpus.greatest(sizes) > SHORT_LETTERS)
    for candidate in marked(is_telling & _stands_alone(analysis, keys)):
        occurrences[int(keys[candidate])].append(candidate)

    def subject(candidate: int) -> str:
        segment = corpus.segment[candidate]
        if corpus.sources is not None:
            return corpus.sources[segment]
        return next(
            corpus.plain[each]
            for each in corpus.candidates_of(segment)
            if sizes[each] and keys[each] != keys[candidate]
        )

    replies = []
    for key, candidates in occurrences.items():
        needed = next(count for letters, count in SEGMENTS_BY_LETTERS if sizes[candidates[0]] >= letters)
        if len(candidates) >= needed and _differ(list(map(subject, candidates)), needed):
            replies.append(key)
    return tuple(sorted(replies))


def _find(inspection: Inspection) -> BoolArray:
    analysis = inspection.analysis
    if not inspection.habits.stock_replies:
        return np.zeros(len(analysis.corpus.plain), bool)
    keys = _keys(analysis)
    is_stock = np.isin(keys, np.array(inspection.habits.stock_replies, np.uint64), kind="sort")
    is_stock &= analysis.nearest(~is_stock) < MIN_LIKENESS
    # "Error" is right for "Fehler", which shows in there being no other answer.
    has_rival = analysis.corpus.greatest((inspection.faults == 0) & ~is_stock)
    return is_stock & (has_rival | (analysis.candidates.sizes > SHORT_LETTERS))


STOCK_REPLIES = Guard(Fault.STOCK, _find)
