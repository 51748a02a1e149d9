"""Cutting the candidates of a paragraph into groups of sentences that say the same thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.letters import SENTENCE_ENDS
from sysselect.features.panel import Ballot
from sysselect.features.sentences import split_sentences
from sysselect.fusion.alignment import UNMATCHED, align_with_choices
from sysselect.fusion.integrity import skeleton

MIN_SHARE = 0.5
MAX_LENGTH_RATIO = 1.5
LENGTH_SLACK = 8


@dataclass(frozen=True)
class SentenceGroup:
    """One or more sentences of a segment's choice, as each candidate that has their boundaries puts them."""

    segment: int
    candidates: Sequence[int]
    """The choice comes first."""
    texts: Sequence[str]
    spacing: str
    """What follows these sentences in the choice."""


@dataclass(frozen=True)
class _Cutter:
    ballot: Ballot
    partners: IntArray
    token_ends: IntArray
    """[token + 1]: characters other than spaces, summed over the tokens so far."""

    def boundaries(self, candidate: int) -> dict[int, int]:
        """For each place between sentences, the number of words before it, and the number of characters."""
        analysis = self.ballot.analysis
        sentences = split_sentences(analysis.corpus.texts[candidate], analysis.settings.target_language)[:-1]
        first, last = analysis.candidates.tokens.offsets[candidate : candidate + 2]
        ends = self.token_ends[first : last + 1] - self.token_ends[first]
        letters = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
        return dict(zip(ends.searchsorted(letters).tolist(), accumulate(map(len, sentences)), strict=True))

    def shared(self, candidate: int, wanted: Sequence[int]) -> dict[int, int]:
        """Where the candidate has each of the choice's boundaries, if no matched word crosses it and it is alone."""
        offsets = self.ballot.analysis.candidates.tokens.offsets
        partners = self.partners[offsets[candidate] : offsets[candidate + 1]].tolist()
        found: dict[int, list[int]] = {}
        for words, place in self.boundaries(candidate).items():
            before = next((partner for partner in reversed(partners[:words]) if partner != UNMATCHED), -1)
            after = next((partner for partner in partners[words:] if partner != UNMATCHED), wanted[-1])
            if len(fitting := [boundary for boundary in wanted if before < boundary <= after]) == 1:
                found.setdefault(fitting[0], []).append(place)
        return {boundary: places[0] for boundary, places in found.items() if len(places) == 1}

    def groups(self, segment: int, choice: int, donors: Sequence[int]) -> Iterator[SentenceGroup]:
        texts, votes = self.ballot.analysis.corpus.texts, self.ballot.votes
        own = self.boundaries(choice)
        if not own:
            return
        places = {choice: own} | {donor: self.shared(donor, list(own)) for donor in donors if donor != choice}
        agreed = [cut for cut in own if sum(votes[each] for each in places if cut in places[each]) >= MIN_SHARE]
        for candidate, known in places.items():
            known |= {-1: 0, -2: len(texts[candidate])}
        for start, end in pairwise([-1, *agreed, -2] if agreed else []):
            pieces = {
                each: texts[each][at[start] : at[end]] for each, at in places.items() if start in at and end in at
            }
            whole = pieces[choice]
            size, needed = len(whole.strip()), skeleton(whole)
            kept = {
                each: piece.strip()
                for each, piece in pieces.items()
                if _similar_sizes(len(piece.strip()), size) and (piece == whole or skeleton(piece) == needed)
            }
            yield SentenceGroup(segment, list(kept), list(kept.values()), whole[len(whole.rstrip()) :])


def _similar_sizes(one: int, other: int) -> bool:
    return min(one, other) > 0 and max(one, other) <= MAX_LENGTH_RATIO * min(one, other) + LENGTH_SLACK


def sentence_groups(ballot: Ballot, choices: IntArray, wanted: BoolArray) -> list[SentenceGroup]:
    """In order, the groups of each wanted segment that has several. Those of the choice join up to the choice."""
    analysis = ballot.analysis
    tokens, offsets = analysis.candidates.tokens, analysis.corpus.offsets
    donors, partners = align_with_choices(ballot, choices)
    sizes = np.array([len(word) for word in tokens.types], int)
    cutter = _Cutter(ballot, partners, np.concatenate([[0], np.cumsum(sizes[tokens.ids])]))
    may_split = wanted & donors[choices] & analysis.candidates.kinds[choices, SENTENCE_ENDS].any(axis=1)
    return [
        group
        for segment in np.flatnonzero(may_split).tolist()
        for group in cutter.groups(
            segment,
            int(choices[segment]),
            [each for each in range(*offsets[segment : segment + 2]) if donors[each]],
        )
    ]
