"""Cutting the candidates of a paragraph into groups of sentences that say the same thing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray, offsets_of
from sysselect.features.text.letters import SENTENCE_ENDS
from sysselect.features.text.sentences import split_sentences
from sysselect.fusion.alignment import UNMATCHED, Alignment
from sysselect.fusion.integrity import skeleton

MIN_SHARE = 0.5
"""A paragraph is cut only where this share of the votes ends a sentence, so that most candidates can compete."""

# A version that is much longer or shorter than the choice's says something else. The slack is in characters, and
# keeps short sentences from failing the ratio.
MAX_LENGTH_RATIO = 1.5
LENGTH_SLACK = 8


class _TextPlace(NamedTuple):
    """A place in a candidate, as the numbers of words and of characters before it."""

    words: int
    characters: int


_START = _TextPlace(0, 0)

_Cuts = dict[int, _TextPlace]
"""A candidate's own place for each of the choice's sentence boundaries, which are known by the words before them."""


class SentenceVersion(NamedTuple):
    """One candidate's wording of a group of sentences: its words start:end, and their text."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class SentenceGroup:
    """One or more sentences of a segment's choice, as each candidate that has their boundaries puts them."""

    segment: int
    versions: Mapping[int, SentenceVersion]
    """The version of each such candidate, with the choice's first."""
    spacing: str
    """What follows these sentences in the choice."""

    @property
    def texts(self) -> list[str]:
        """The text of each version."""
        return [version.text for version in self.versions.values()]


def sentence_groups(alignment: Alignment, wanted: BoolArray) -> list[SentenceGroup]:
    """Give, in order, the groups of each `wanted` segment of an `alignment` that has several.

    The choice's versions of a segment's groups join up to the choice.
    """
    texts = alignment.pool.analysis.candidates
    choices = alignment.choices
    word_sizes = np.array([len(word) for word in texts.tokens.types], int)
    cutter = _Cutter(alignment, offsets_of(word_sizes[texts.tokens.ids]))
    may_split = wanted & alignment.donors[choices] & texts.kinds[choices, SENTENCE_ENDS].any(axis=1)
    return [group for segment in np.flatnonzero(may_split).tolist() for group in cutter.groups(segment)]


@dataclass(frozen=True)
class _Cutter:
    """Finds the sentence boundaries that the candidates of an alignment share with their choice."""

    alignment: Alignment
    token_starts: IntArray
    """The number of characters, other than spaces, before each token of the corpus."""

    def groups(self, segment: int) -> Iterator[SentenceGroup]:
        """Cut a segment at the boundaries that enough votes agree on, if that gives several groups."""
        pool = self.alignment.pool
        choice = int(self.alignment.choices[segment])
        choice_cuts = {place.words: place for place in [_START, *self._boundaries(choice)]}
        if not _make_several_groups(list(choice_cuts)):
            return
        cuts = {choice: choice_cuts}
        first, last = pool.analysis.corpus.offsets[segment : segment + 2]
        for candidate in range(first, last):
            if candidate != choice and self.alignment.donors[candidate]:
                cuts[candidate] = self._shared_cuts(candidate, list(choice_cuts)[1:])

        def votes_for(boundary: int) -> float:
            return sum(pool.votes[candidate] for candidate in cuts if boundary in cuts[candidate])

        needed = MIN_SHARE * sum(pool.votes[candidate] for candidate in cuts)
        agreed = [boundary for boundary in choice_cuts if votes_for(boundary) >= needed]
        if _make_several_groups(agreed):
            for start, end in pairwise(agreed):
                yield self._group(segment, cuts, start, end)

    def _group(self, segment: int, cuts: Mapping[int, _Cuts], start: int, end: int) -> SentenceGroup:
        """Gather the versions between two boundaries that can stand in for the choice's."""
        texts = self.alignment.pool.analysis.corpus.texts
        choice = int(self.alignment.choices[segment])
        chosen = texts[choice][cuts[choice][start].characters : cuts[choice][end].characters]
        chosen_skeleton = skeleton(chosen)
        versions = {}
        for candidate, places in cuts.items():
            if start in places and end in places:
                text = texts[candidate][places[start].characters : places[end].characters].strip()
                if _similar_sizes(len(text), len(chosen.strip())) and skeleton(text) == chosen_skeleton:
                    versions[candidate] = SentenceVersion(places[start].words, places[end].words, text)
        return SentenceGroup(segment, versions, spacing=chosen[len(chosen.rstrip()) :])

    def _boundaries(self, candidate: int) -> list[_TextPlace]:
        """Give the places between a candidate's sentences, and its end."""
        analysis = self.alignment.pool.analysis
        sentences = split_sentences(analysis.corpus.texts[candidate], analysis.settings.target_language)
        first, last = analysis.candidates.tokens.offsets[candidate : candidate + 2].tolist()
        # Tokens and sentences are split from the text in different ways, but agree on all characters but spaces.
        sizes = (len("".join(sentence.split())) for sentence in sentences[:-1])
        sentence_ends = [self.token_starts[first] + size for size in accumulate(sizes)]
        words = [*self.token_starts[first:last].searchsorted(sentence_ends).tolist(), last - first]
        return list(map(_TextPlace, words, accumulate(map(len, sentences))))

    def _shared_cuts(self, candidate: int, boundaries: Sequence[int]) -> _Cuts:
        """Find each of the choice's `boundaries` that a candidate has exactly once, with no matched word crossing."""
        offsets = self.alignment.pool.analysis.candidates.tokens.offsets
        partners = self.alignment.partners[offsets[candidate] : offsets[candidate + 1]].tolist()
        *inner_boundaries, choice_end = boundaries
        *inner_places, end = self._boundaries(candidate)
        found = {0: [_START], choice_end: [end]}
        for place in inner_places:
            before = _first_matched(partners[: place.words][::-1], default=-1)
            after = _first_matched(partners[place.words :], default=choice_end)
            fitting = [boundary for boundary in inner_boundaries if before < boundary <= after]
            if len(fitting) == 1:
                found.setdefault(fitting[0], []).append(place)
        return {boundary: places[0] for boundary, places in found.items() if len(places) == 1}


def _make_several_groups(boundaries: Sequence[int]) -> bool:
    """Tell whether there is a boundary besides the two ends of the text."""
    return len(boundaries) > 2


def _first_matched(partners: Sequence[int], default: int) -> int:
    return next((partner for partner in partners if partner != UNMATCHED), default)


def _similar_sizes(one: int, other: int) -> bool:
    return min(one, other) > 0 and max(one, other) <= MAX_LENGTH_RATIO * min(one, other) + LENGTH_SLACK
