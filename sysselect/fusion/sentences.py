"""Cutting the candidates of a paragraph into groups of sentences that say the same thing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.text.letters import SENTENCE_ENDS
from sysselect.features.text.sentences import split_sentences
from sysselect.fusion.alignment import UNMATCHED, Alignment
from sysselect.fusion.integrity import skeleton

MIN_SHARE = 0.5
MAX_LENGTH_RATIO = 1.5
LENGTH_SLACK = 8

Place = tuple[int, int]
"""A place in a candidate, as a number of words and a number of characters."""


@dataclass(frozen=True)
class SentenceGroup:
    """One or more sentences of a segment's choice, as each candidate that has their boundaries puts them."""

    segment: int
    versions: Mapping[int, tuple[int, int, str]]
    """By candidate, the choice first: the first word, the word after the last, and the text."""
    spacing: str
    """What follows these sentences in the choice."""

    @property
    def texts(self) -> list[str]:
        return [text for _, _, text in self.versions.values()]


@dataclass(frozen=True)
class _Cutter:
    alignment: Alignment
    token_ends: IntArray
    """[token + 1]: characters other than spaces, summed over the tokens so far."""

    def boundaries(self, candidate: int) -> list[Place]:
        """The places between its sentences, and its end."""
        analysis = self.alignment.pool.analysis
        sentences = split_sentences(analysis.corpus.texts[candidate], analysis.settings.target_language)
        first, last = analysis.candidates.tokens.offsets[candidate : candidate + 2].tolist()
        letters = accumulate((len("".join(each.split())) for each in sentences[:-1]), initial=self.token_ends[first])
        words = self.token_ends[first:last].searchsorted(list(letters)[1:]).tolist()
        return list(zip([*words, last - first], accumulate(map(len, sentences)), strict=True))

    def shared(self, candidate: int, wanted: Sequence[int]) -> dict[int, Place]:
        """Its place for each of the choice's boundaries that it has exactly once, with no matched word crossing."""
        offsets = self.alignment.pool.analysis.candidates.tokens.offsets
        partners = self.alignment.partners[offsets[candidate] : offsets[candidate + 1]].tolist()
        *inner, end = self.boundaries(candidate)
        found = {0: [(0, 0)], wanted[-1]: [end]}
        for place in inner:
            before = next((each for each in reversed(partners[: place[0]]) if each != UNMATCHED), -1)
            after = next((each for each in partners[place[0] :] if each != UNMATCHED), wanted[-1])
            if len(fitting := [boundary for boundary in wanted[:-1] if before < boundary <= after]) == 1:
                found.setdefault(fitting[0], []).append(place)
        return {boundary: places[0] for boundary, places in found.items() if len(places) == 1}

    def groups(self, segment: int) -> Iterator[SentenceGroup]:
        pool, choice = self.alignment.pool, int(self.alignment.choices[segment])
        corpus, own = pool.analysis.corpus, {place[0]: place for place in [(0, 0), *self.boundaries(choice)]}
        if len(own) < 3:
            return
        donors = (each for each in range(*corpus.offsets[segment : segment + 2]) if self.alignment.donors[each])
        places = {choice: own} | {donor: self.shared(donor, list(own)[1:]) for donor in donors if donor != choice}
        votes = {each: pool.votes[each] for each in places}
        needed = MIN_SHARE * sum(votes.values())
        agreed = [cut for cut in own if sum(votes[each] for each in places if cut in places[each]) >= needed]
        for start, end in pairwise(agreed if len(agreed) > 2 else []):
            whole = corpus.texts[choice][own[start][1] : own[end][1]]
            versions, fixed = {}, skeleton(whole)
            for candidate, at in places.items():
                if start in at and end in at:
                    text = corpus.texts[candidate][at[start][1] : at[end][1]].strip()
                    if _similar_sizes(len(text), len(whole.strip())) and skeleton(text) == fixed:
                        versions[candidate] = at[start][0], at[end][0], text
            yield SentenceGroup(segment, versions, whole[len(whole.rstrip()) :])


def _similar_sizes(one: int, other: int) -> bool:
    return min(one, other) > 0 and max(one, other) <= MAX_LENGTH_RATIO * min(one, other) + LENGTH_SLACK


def sentence_groups(alignment: Alignment, wanted: BoolArray) -> list[SentenceGroup]:
    """In order, the groups of each wanted segment that has several. Those of the choice join up to the choice."""
    texts, choices = alignment.pool.analysis.candidates, alignment.choices
    sizes = np.array([len(word) for word in texts.tokens.types], int)
    cutter = _Cutter(alignment, np.concatenate([[0], np.cumsum(sizes[texts.tokens.ids])]))
    may_split = wanted & alignment.donors[choices] & texts.kinds[choices, SENTENCE_ENDS].any(axis=1)
    return [group for segment in np.flatnonzero(may_split).tolist() for group in cutter.groups(segment)]
