"""Texts as arrays of characters and of tokens.

sacrebleu owns the tokenisers. The usual ones treat each piece between spaces by itself, so a kernel finds
the distinct pieces and sacrebleu sees each of them once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Self

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray, offsets_of, sizes_of, take_rows
from sysselect.features.arrays.hashing import KeyTable, hash_spans
from sysselect.features.arrays.kernels import kernel
from sysselect.features.exceptions import InputError

PIECEWISE_TOKENIZERS = ("13a", "zh", "char", "none")
CODE_POINTS = 0x110000
LAST_SPACE = 0x3000
JOINING, SPACE, STANDALONE = 0, 1, 2


@dataclass(frozen=True)
class Symbols:
    """A sequence of integers for each text."""

    ids: IntArray
    offsets: IntArray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> IntArray:
        return sizes_of(self.offsets)

    def take(self, texts: IntArray) -> Self:
        positions, offsets = take_rows(self.offsets, texts)
        return replace(self, ids=self.ids[positions], offsets=offsets)

    def head(self, limit: int) -> Self:
        """At most `limit` symbols of each text, which bounds the work of quadratic algorithms."""
        if self.lengths.max(initial=0) <= limit:
            return self
        kept = np.arange(len(self.ids)) - np.repeat(self.offsets[:-1], self.lengths) < limit
        return replace(self, ids=self.ids[kept], offsets=offsets_of(np.minimum(self.lengths, limit)))


@dataclass(frozen=True)
class Tokens(Symbols):
    """Symbols that stand for the words in `types`."""

    types: Sequence[str]
    type_keys: KeyArray

    @cached_property
    def keys(self) -> KeyArray:
        return self.type_keys[self.ids]

    def words(self, text: int) -> list[str]:
        return [self.types[word] for word in self.ids[self.offsets[text] : self.offsets[text + 1]].tolist()]

    def spans(self, text: int, original: str) -> list[tuple[int, int]]:
        """The character offsets of a text's tokens; one that the tokeniser rewrote gets an empty span."""
        spans, position = [], 0
        for word in self.words(text):
            start = original.find(word, position)
            end = start + len(word)
            if start < 0:
                start = end = position
            spans.append((start, end))
            position = end
        return spans


def join_tokens(parts: Sequence[Tokens]) -> Tokens:
    """The texts of all parts, over one vocabulary that holds only the words in use."""
    used = [np.flatnonzero(np.bincount(part.ids)) for part in parts]
    types = KeyTable(np.concatenate([part.type_keys[ids] for part, ids in zip(parts, used, strict=True)]))
    words = [part.types[word] for part, ids in zip(parts, used, strict=True) for word in ids.tolist()]
    ids = np.concatenate([types.find(part.type_keys)[part.ids] for part in parts])
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    return Tokens(ids, offsets, [words[first] for first in types.firsts.tolist()], types.keys)


def code_points(texts: Sequence[str]) -> Symbols:
    offsets = offsets_of(map(len, texts))
    return Symbols(np.array(["".join(texts)]).view(np.int32)[: offsets[-1]], offsets)


def text_keys(texts: Sequence[str]) -> KeyArray:
    points = code_points(texts)
    return hash_spans(points.ids, points.offsets[:-1], points.offsets[1:])


@cache
def _spaces() -> IntArray:
    kinds = np.zeros(CODE_POINTS, np.uint8)
    kinds[[point for point in range(LAST_SPACE + 1) if chr(point).isspace()]] = SPACE
    return kinds


@kernel
def _drop_spaces(points: IntArray, offsets: IntArray, kinds: IntArray, kept: IntArray, ends: IntArray) -> None:
    count = 0
    for text in range(len(offsets) - 1):
        for point in points[offsets[text] : offsets[text + 1]]:
            kept[count] = point
            count += kinds[np.uint32(point)] != SPACE
        ends[text + 1] = count


def characters(points: Symbols) -> Symbols:
    """The code points other than white space, which is what chrF compares."""
    kept, offsets = np.empty_like(points.ids), np.zeros_like(points.offsets)
    _drop_spaces(points.ids, points.offsets, _spaces(), kept, offsets)
    return Symbols(kept[: offsets[-1]], offsets)


@cache
def sacrebleu_tokenizer(name: str) -> Callable[[str], str]:
    from sacrebleu.metrics import BLEU

    if name not in BLEU.TOKENIZERS:
        raise InputError(f"there is no tokeniser {name!r}; choose from {', '.join(BLEU.TOKENIZERS)}")
    try:
        return BLEU(tokenize=name).tokenizer
    except (ImportError, RuntimeError, OSError) as error:
        raise InputError(f"the tokeniser {name} cannot be loaded: {' '.join(str(error).split())}") from error


@cache
def _stands_alone(point: int) -> bool:
    return len(sacrebleu_tokenizer("zh")(f"a{chr(point)}a").split()) == 3


def _kinds(points: Symbols, tokenizer: str) -> IntArray:
    """For each code point, whether it joins a piece, separates pieces or is a piece by itself."""
    if tokenizer not in ("zh", "char"):
        return _spaces()
    present = np.flatnonzero(np.bincount(points.ids)).tolist()
    alone = present if tokenizer == "char" else [p for p in present if p > 127 and _stands_alone(p)]
    kinds = _spaces().copy()
    kinds[alone] = np.where(kinds[alone] == SPACE, SPACE, STANDALONE)
    return kinds


@kernel
def _split(
    points: IntArray, offsets: IntArray, kinds: IntArray, starts: IntArray, ends: IntArray, counts: IntArray
) -> None:
    opened = closed = 0
    for text in range(len(offsets) - 1):
        previous = SPACE
        for position in range(offsets[text], offsets[text + 1]):
            kind = kinds[np.uint32(points[position])]
            boundary = kind + previous != JOINING
            # Writing always and advancing on a condition avoids a mispredicted branch for each word.
            ends[closed] = starts[opened] = position
            closed += boundary & (previous != SPACE)
            opened += boundary & (kind != SPACE)
            previous = kind
        ends[closed] = offsets[text + 1]
        closed = opened
        counts[text + 1] = opened


def tokenize(texts: Sequence[str], tokenizer: str, points: Symbols | None = None) -> Tokens:
    """The tokens that sacrebleu's BLEU would count. `points` are the texts' code points, if at hand."""
    if tokenizer not in PIECEWISE_TOKENIZERS:
        split = sacrebleu_tokenizer(tokenizer)
        return tokenize([split(text.rstrip()) for text in texts], "none")
    joined = "".join(texts)
    if tokenizer == "13a" and "\n" in joined:
        whole = [text.rstrip().replace("<skipped>", "").replace("-\n", "") for text in texts]
        return tokenize([text.replace("\n", " ") for text in whole], tokenizer)

    points = points or code_points(texts)
    starts, ends = np.empty((2, len(points.ids) + 1), np.int64)
    offsets = np.zeros_like(points.offsets)
    _split(points.ids, points.offsets, _kinds(points, tokenizer), starts, ends, offsets)
    starts, ends = starts[: offsets[-1]], ends[: offsets[-1]]
    keys = hash_spans(points.ids, starts, ends)
    edges = _edges(offsets) if tokenizer == "zh" else np.zeros(len(keys), np.uint8)
    pieces = KeyTable((keys + edges).view(np.uint64))
    found = zip(*(column[pieces.firsts].tolist() for column in (starts, ends, edges)), strict=True)
    words = [_split_piece(joined[start:end], edge, tokenizer) for start, end, edge in found]

    flat = list(chain.from_iterable(words))
    types = KeyTable(text_keys(flat))
    expanded = Symbols(types.ids, offsets_of(map(len, words))).take(pieces.ids)
    return Tokens(expanded.ids, expanded.offsets[offsets], [flat[i] for i in types.firsts.tolist()], types.keys)


def _edges(offsets: IntArray) -> IntArray:
    """1 for a text's first piece plus 2 for its last: the Chinese tokeniser treats those differently."""
    filled = np.array([bounds for bounds in pairwise(offsets.tolist()) if bounds[0] < bounds[1]], int)
    edges = np.zeros(offsets[-1], np.uint8)
    if len(filled):
        edges[filled[:, 0]] += 1
        edges[filled[:, 1] - 1] += 2
    return edges


def _split_piece(piece: str, edge: int, tokenizer: str) -> Sequence[str]:
    if tokenizer in ("none", "char") or piece.isalnum():
        return (piece,)
    if tokenizer == "13a" and piece[:-1].isalpha():
        # Most other pieces are a word and a mark, and the word makes no difference; sacrebleu caches the rest.
        first, *rest = sacrebleu_tokenizer(tokenizer)(f"a{piece[-1]}").split()
        return piece[:-1] + first[1:], *rest
    if tokenizer == "13a":
        return sacrebleu_tokenizer(tokenizer)(piece).split()
    before, after = ([] if edge & side else ["a"] for side in (1, 2))
    words = sacrebleu_tokenizer(tokenizer)(" ".join([*before, piece, *after])).split()
    return words[len(before) : len(words) - len(after)]
