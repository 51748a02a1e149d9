"""Making swaps of tokens in the text itself, so that the result keeps its candidates' own spelling and spacing."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from sysselect.features.corpus import Corpus
from sysselect.features.text.tokens import Tokens
from sysselect.fusion.integrity import ENCLOSERS, skeleton
from sysselect.fusion.swaps import NO_ANCHOR, Swap


class CandidatePiece(NamedTuple):
    """A stretch of a candidate's text."""

    candidate: int
    text: str


class _Replacement(NamedTuple):
    """Some characters of the choice, and what takes their place."""

    old: slice
    new: CandidatePiece


class Assembler:
    """Builds fused texts from the candidates of one corpus."""

    def __init__(self, corpus: Corpus, tokens: Tokens) -> None:
        """Prepare to cut up the texts of `corpus`, whose words are `tokens`."""
        self._corpus = corpus
        self._tokens = tokens
        self._token_spans = cache(lambda candidate: tokens.spans(candidate, corpus.texts[candidate]))

    def assemble(self, choice: int, swaps: Iterable[Swap]) -> list[CandidatePiece]:
        """Give the pieces of the candidate `choice` after its `swaps`, which are in the order of the text.

        If making them all would change the text's numbers, tags or balance, only those without quotes and brackets
        are made. If that fails too, there are no pieces.
        """
        text = self._corpus.texts[choice]
        replacements = self._locate(choice, self._attested(choice, swaps))
        plain = [each for each in replacements if not ENCLOSERS.search(text[each.old] + each.new.text)]
        for attempt in (replacements, plain):
            if not attempt:
                break
            pieces = _splice(choice, text, attempt)
            if skeleton("".join(piece.text for piece in pieces)) == skeleton(text):
                return pieces
        return []

    def _attested(self, choice: int, swaps: Iterable[Swap]) -> list[Swap]:
        """Drop each swap of sentences whose seams would make a trigram that no candidate has. Anchors prevent that."""
        ids = self._tokens.ids
        position, choice_end = self._tokens.offsets[choice : choice + 2]
        known: set[tuple[int, ...]] = set()
        kept = []
        words: list[int] = []
        for swap in swaps:
            with_swap = words + ids[position : swap.start].tolist() + ids[swap.donor_start : swap.donor_end].tolist()
            if swap.anchor == NO_ANCHOR:
                known = known or self._known_trigrams(self._corpus.segment[choice])
                next_two = ids[swap.end : choice_end][:2].tolist()
                if not _trigrams(with_swap + next_two) <= known:
                    continue
            kept.append(swap)
            words = with_swap
            position = swap.end
        return kept

    def _known_trigrams(self, segment: int) -> set[tuple[int, ...]]:
        """Give the trigrams of all candidates of a segment."""
        offsets = self._tokens.offsets
        first, last = self._corpus.offsets[segment : segment + 2]
        known = set()
        for candidate in range(first, last):
            known |= _trigrams(self._tokens.ids[offsets[candidate] : offsets[candidate + 1]].tolist())
        return known

    def _locate(self, choice: int, swaps: Iterable[Swap]) -> list[_Replacement]:
        """Turn swaps of tokens into replacements of characters, leaving out those that cannot be found."""
        replacements = []
        for swap in swaps:
            anchored = swap.anchor != NO_ANCHOR
            old = self._characters(choice, swap.start, swap.end, anchored)
            new = self._characters(swap.donor, swap.donor_start, swap.donor_end, anchored)
            if old is not None and new is not None:
                replacements.append(_Replacement(old, CandidatePiece(swap.donor, self._corpus.texts[swap.donor][new])))
        return replacements

    def _characters(self, candidate: int, start: int, end: int, anchored: bool) -> slice | None:
        """Find the characters of some tokens, with the spacing up to any anchors.

        There is no answer if the tokeniser rewrote any token of the candidate, since the places are then unsure.
        """
        spans = self._token_spans(candidate)
        if any(first == last for first, last in spans):
            return None
        starts, ends = zip(*spans, strict=True)
        start -= self._tokens.offsets[candidate]
        end -= self._tokens.offsets[candidate]
        first_character = ends[start - 1] if anchored and start > 0 else starts[start]
        last_character = starts[end] if anchored and end < len(spans) else ends[end - 1]
        return slice(first_character, last_character)


def _trigrams(words: list[int]) -> set[tuple[int, ...]]:
    return set(zip(words, words[1:], words[2:], strict=False))


def _splice(choice: int, text: str, replacements: Sequence[_Replacement]) -> list[CandidatePiece]:
    """Give the pieces of the choice's `text` with the replacements made; none of them is empty."""
    pieces = []
    position = 0
    for old, new in replacements:
        pieces += [CandidatePiece(choice, text[position : old.start]), new]
        position = old.stop
    pieces.append(CandidatePiece(choice, text[position:]))
    return [piece for piece in pieces if piece.text]
