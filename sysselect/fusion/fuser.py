"""Fusing a chunk: a choice for each group of sentences, then spans, then the guards on the result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

import numpy as np

from sysselect.chunks import Block, build_corpus
from sysselect.dataset import Segment
from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.extraction import extract
from sysselect.features.panel import Ballot, cast_votes
from sysselect.fusion.parameters import Fusion, Span
from sysselect.fusion.sentences import SentenceGroup, sentence_groups
from sysselect.fusion.spans import Piece, Splicer
from sysselect.selector import Selector, best_eligible

# The groups that make sense of a sentence without its own source, document or outside score.
SENTENCE_FEATURES = ("cross-bleu", "pairwise", "systems", "length", "errors", "posterior")
WITNESSES = 2


class Fuser:
    def __init__(self, selector: Selector, ballot: Ballot, choices: IntArray, wanted: BoolArray | None = None) -> None:
        """`wanted` [segment] limits the work to some segments."""
        self.selector, self.choices = selector, choices
        self.corpus = ballot.analysis.corpus
        self.wanted = np.ones(len(choices), bool) if wanted is None else wanted
        self.ballot = ballot

    def _segment(self, segment: int, texts: Sequence[str], candidates: Sequence[int] | None = None) -> Segment:
        corpus = self.corpus
        named = [corpus.names[corpus.systems[each]] for each in candidates] if candidates and corpus.names else None
        return Segment(texts, named, corpus.sources[segment] if corpus.sources else None)

    def _analyse(self, segments: list[Segment]) -> Analysis:
        names = self.corpus.names if segments[0].systems else ()
        return Analysis(build_corpus([Block(segments, 0)], names), self.selector.settings)

    @cached_property
    def _groups(self) -> list[SentenceGroup]:
        return sentence_groups(self.ballot, self.choices, self.wanted)

    @cached_property
    def _sentences(self) -> tuple[Ballot, IntArray, list[int]]:
        """The groups as segments of their own, the model's choices there, and the candidate behind each text."""
        analysis = self._analyse([self._segment(each.segment, each.texts, each.candidates) for each in self._groups])
        ballot = cast_votes(analysis, self.ballot.panel, faults=np.zeros(len(analysis.corpus.plain), np.int64))
        states = {name: state for name, state in self.selector.states.items() if name in SENTENCE_FEATURES}
        origins = np.concatenate([group.candidates for group in self._groups])[analysis.corpus.positions]
        return (
            ballot,
            best_eligible(ballot, self.selector.weigh(ballot, extract(ballot, states))),
            origins.tolist(),
        )

    @cached_property
    def _sentence_splicer(self) -> Splicer:
        ballot, choices, _ = self._sentences
        return Splicer(ballot, choices, self.selector.states["posterior"], np.ones(len(choices), bool))

    @cached_property
    def _segment_splicer(self) -> Splicer:
        return Splicer(self.ballot, self.choices, self.selector.states["posterior"], self.wanted)

    def pieces(self, fusion: Fusion) -> dict[int, list[Piece]]:
        """By segment, before the guards."""
        fused = self._segment_splicer.splice(fusion) if fusion.spans else {}
        if not fusion.sentences or not self._groups:
            return fused
        ballot, choices, origins = self._sentences
        spliced = self._sentence_splicer.splice(fusion) if fusion.spans else {}
        for segment, members in groupby(enumerate(self._groups), key=lambda member: member[1].segment):
            choice = int(self.choices[segment])
            whole = self.corpus.texts[choice]
            fused[segment] = [(choice, whole[: len(whole) - len(whole.lstrip())])]
            for index, group in members:
                pieces = spliced.get(index) or [(choices[index], ballot.analysis.corpus.texts[choices[index]])]
                fused[segment] += [
                    *((origins[at], text) for at, text in pieces),
                    (origins[pieces[-1][0]], group.spacing),
                ]
        return fused

    def fuse(self, fusion: Fusion) -> dict[int, list[Span]]:
        """The spans of each segment whose text changes and passes the guards."""
        corpus, pieces = self.corpus, self.pieces(fusion)
        texts = {segment: "".join(text for _, text in own) for segment, own in pieces.items()}
        changed = {segment: text for segment, text in texts.items() if text != corpus.texts[self.choices[segment]]}
        return {
            segment: [
                Span(
                    "".join(text for _, text in run),
                    int(corpus.positions[candidate] - corpus.offsets[segment]),
                )
                for candidate, run in groupby(
                    (piece for piece in pieces[segment] if piece[1]), key=lambda piece: piece[0]
                )
            ]
            for segment in self._sound(changed)
        }

    def _sound(self, texts: Mapping[int, str]) -> list[int]:
        """The segments whose new text is eligible beside the choice and the candidates with the most votes."""
        if not texts:
            return []
        corpus, segments = self.corpus, []
        for segment, text in texts.items():
            first, last = corpus.offsets[segment : segment + 2]
            trusted = first + np.argsort(-self.ballot.votes[first:last], kind="stable")[:WITNESSES]
            witnesses = [self.choices[segment], *(each for each in trusted if self.ballot.votes[each])]
            segments.append(self._segment(segment, [text, *(corpus.texts[each] for each in witnesses)]))
        analysis = self._analyse(segments)
        ballot = cast_votes(replace(analysis, settings=replace(analysis.settings, weights={})), self.ballot.panel)
        new = np.argsort(analysis.corpus.positions)[analysis.corpus.offsets[:-1]]
        return [
            segment for segment, at in zip(texts, new, strict=True) if ballot.eligible[at] and not ballot.faults[at]
        ]
