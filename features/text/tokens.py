"""Texts as arrays of characters and of tokens.

sacrebleu owns the tokenisers. The usual ones treat each piece between spaces by itself, so a kernel finds
the distinct pieces and sacrebleu sees each of them once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from typing import Self

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray, offsets_of, sizes_of, take_rows
from sysselect.features.arrays.hashing import KeyTable, hash_spans
from sysselect.features.arrays.kernels import bare_kernel
from sysselect.features.exceptions import InputError

PIECEWISE_TOKENIZERS = ("13a", "zh", "char", "none")
"""What these make of a piece between spaces does not depend on the other pieces."""
CODE_POINTS = 0x110000
LAST_ASCII = 0x7F
LAST_SPACE = 0x3000
"""Unicode has no white space after the ideographic space."""

# A character joins its neighbours in a piece, separates pieces, or is a piece by itself.
JOINING, SPACE, STANDALONE = range(3)

# The bits that mark the first and the last piece of a text.
FIRST_PIECE = 1
LAST_PIECE = 2


@dataclass(frozen=True)
class Symbols:
    """A sequence of integers for each text."""

    ids: IntArray
    offsets: IntArray
    """The offsets [text + 1] of each text in `ids`."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> IntArray:
        """The number of symbols in each text."""
        return sizes_of(self.offsets)

    def take(self, texts: IntArray) -> Self:
        """Keep the `texts` with these numbers, in this order."""
        positions, offsets = take_rows(self.offsets, texts)
        return replace(self, ids=self.ids[positions], offsets=offsets)

    def head(self, limit: int) -> Self:
        """Keep at most `limit` symbols of each text, which bounds the work of quadratic algorithms."""
        if self.lengths.max(initial=0) <= limit:
            return self
        place_in_text = np.arange(len(self.ids)) - np.repeat(self.offsets[:-1], self.lengths)
        kept = place_in_text < limit
        return replace(self, ids=self.ids[kept], offsets=offsets_of(np.minimum(self.lengths, limit)))


@dataclass(frozen=True)
class Tokens(Symbols):
    """Symbols that stand for the words in `types`."""

    types: Sequence[str]
    type_keys: KeyArray

    @cached_property
    def keys(self) -> KeyArray:
        """The hash key of each token's word."""
        return self.type_keys[self.ids]

    def words(self, text: int) -> list[str]:
        """Give the words of the `text` with this number."""
        return [self.types[word] for word in self.ids[self.offsets[text] : self.offsets[text + 1]].tolist()]

    def spans(self, text: int, original: str) -> list[tuple[int, int]]:
        """Locate each token of a `text` in its `original` string. One that the tokeniser rewrote gets an empty span."""
        spans = []
        position = 0
        for word in self.words(text):
            start = original.find(word, position)
            if start < 0:
                spans.append((position, position))
            else:
                position = start + len(word)
                spans.append((start, position))
        return spans


def join_tokens(parts: Sequence[Tokens]) -> Tokens:
    """Put the texts of all `parts` in a row, over one vocabulary that holds only the words in use."""
    words: list[str] = []
    keys = []
    for part in parts:
        used = np.flatnonzero(np.bincount(part.ids))
        words += [part.types[word] for word in used.tolist()]
        keys.append(part.type_keys[used])
    types = KeyTable(np.concatenate(keys))
    ids = np.concatenate([types.find(part.type_keys)[part.ids] for part in parts])
    offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
    return Tokens(ids, offsets, [words[first] for first in types.firsts.tolist()], types.keys)


def code_points(texts: Sequence[str]) -> Symbols:
    """Give the Unicode code points of `texts`."""
    offsets = offsets_of(map(len, texts))
    # numpy stores a string as 32-bit code points, and pads an empty one.
    points = np.array(["".join(texts)]).view(np.int32)
    return Symbols(points[: offsets[-1]], offsets)


def text_keys(texts: Sequence[str]) -> KeyArray:
    """Give the hash key of each of the `texts`."""
    points = code_points(texts)
    return hash_spans(points.ids, points.offsets[:-1], points.offsets[1:])


@cache
def _spaces() -> IntArray:
    """Give the table in which each code point is SPACE or JOINING."""
    kinds = np.zeros(CODE_POINTS, np.uint8)
    kinds[[point for point in range(LAST_SPACE + 1) if chr(point).isspace()]] = SPACE
    return kinds


@bare_kernel
def _drop_spaces(points: IntArray, offsets: IntArray, kinds: IntArray, kept: IntArray, ends: IntArray) -> None:
    count = 0
    for text in range(len(offsets) - 1):
        for point in points[offsets[text] : offsets[text + 1]]:
            # Writing always and advancing on a condition avoids a mispredicted branch for each word.
            kept[count] = point
            count += kinds[np.uint32(point)] != SPACE
        ends[text + 1] = count


def characters(points: Symbols) -> Symbols:
    """Drop the white space from the code `points` of texts. What is left is what chrF compares."""
    kept = np.empty_like(points.ids)
    offsets = np.zeros_like(points.offsets)
    _drop_spaces(points.ids, points.offsets, _spaces(), kept, offsets)
    return Symbols(kept[: offsets[-1]], offsets)


@cache
def sacrebleu_tokenizer(name: str) -> Callable[[str], str]:
    """Load sacrebleu's tokeniser of this `name`, which gives a text back with spaces between its tokens."""
    from sacrebleu.metrics import BLEU

    if name not in BLEU.TOKENIZERS:
        raise InputError(f"there is no tokeniser {name!r}; choose from {', '.join(BLEU.TOKENIZERS)}")
    try:
        return BLEU(tokenize=name).tokenizer
    except (ImportError, RuntimeError, OSError) as error:
        raise InputError(f"the tokeniser {name} cannot be loaded: {' '.join(str(error).split())}") from error


@cache
def _stands_alone(point: int) -> bool:
    """Tell whether the Chinese tokeniser parts a character from the letters on both its sides."""
    return len(sacrebleu_tokenizer("zh")(f"a{chr(point)}a").split()) == 3


def _kinds(points: Symbols, tokenizer: str) -> IntArray:
    """Give the table in which each code point of some texts is JOINING, SPACE or STANDALONE."""
    if tokenizer not in ("zh", "char"):
        return _spaces()
    alone = np.flatnonzero(np.bincount(points.ids)).tolist()
    if tokenizer == "zh":
        # Whether an ASCII mark is split off depends on its neighbours, so it stays in their piece.
        alone = [point for point in alone if point > LAST_ASCII and _stands_alone(point)]
    kinds = _spaces().copy()
    kinds[alone] = np.where(kinds[alone] == SPACE, SPACE, STANDALONE)
    return kinds


@bare_kernel
def _split(
    points: IntArray, offsets: IntArray, kinds: IntArray, starts: IntArray, ends: IntArray, piece_offsets: IntArray
) -> None:
    """Fill in where each piece starts and ends among the points, and the offsets of each text's pieces."""
    opened = 0
    closed = 0
    for text in range(len(offsets) - 1):
        previous = SPACE
        for position in range(offsets[text], offsets[text + 1]):
            kind = kinds[np.uint32(points[position])]
            boundary = (kind != JOINING) | (previous != JOINING)
            # Writing always and advancing on a condition avoids a mispredicted branch for each word.
            starts[opened] = position
            ends[closed] = position
            closed += boundary & (previous != SPACE)
            opened += boundary & (kind != SPACE)
            previous = kind
        ends[closed] = offsets[text + 1]
        closed = opened
        piece_offsets[text + 1] = opened


def tokenize(texts: Sequence[str], tokenizer: str, points: Symbols | None = None) -> Tokens:
    """Split `texts` into the tokens that sacrebleu's BLEU would count with the `tokenizer` of this name.

    `points` are the texts' code points, if they are at hand.
    """
    if tokenizer not in PIECEWISE_TOKENIZERS:
        split = sacrebleu_tokenizer(tokenizer)
        return tokenize([split(text.rstrip()) for text in texts], "none")
    joined = "".join(texts)
    if tokenizer == "13a" and "\n" in joined:
        return tokenize([_join_lines(text) for text in texts], tokenizer)

    points = points or code_points(texts)
    starts, ends, offsets = _find_pieces(points, tokenizer)
    keys = hash_spans(points.ids, starts, ends)
    edges = _edges(offsets) if tokenizer == "zh" else np.zeros(len(keys), np.uint8)
    pieces = KeyTable(keys + edges.astype(np.uint64))
    firsts = pieces.firsts
    distinct = zip(starts[firsts].tolist(), ends[firsts].tolist(), edges[firsts].tolist(), strict=True)
    words_by_piece = [_split_piece(joined[start:end], edge, tokenizer) for start, end, edge in distinct]

    words = list(chain.from_iterable(words_by_piece))
    types = KeyTable(text_keys(words))
    vocabulary = [words[first] for first in types.firsts.tolist()]
    by_piece = Symbols(types.ids, offsets_of(map(len, words_by_piece))).take(pieces.ids)
    return Tokens(by_piece.ids, by_piece.offsets[offsets], vocabulary, types.keys)


def _join_lines(text: str) -> str:
    """Take the one step of 13a that reaches across pieces: it rejoins a word that is hyphenated at a line's end."""
    return text.rstrip().replace("<skipped>", "").replace("-\n", "").replace("\n", " ")


def _find_pieces(points: Symbols, tokenizer: str) -> tuple[IntArray, IntArray, IntArray]:
    """Give each piece's start and end among the points, and the offsets [text + 1] of each text's pieces."""
    starts, ends = np.empty((2, len(points.ids) + 1), np.int64)
    offsets = np.zeros_like(points.offsets)
    _split(points.ids, points.offsets, _kinds(points, tokenizer), starts, ends, offsets)
    return starts[: offsets[-1]], ends[: offsets[-1]], offsets


def _edges(offsets: IntArray) -> IntArray:
    """Mark each text's FIRST_PIECE and LAST_PIECE, since the Chinese tokeniser treats those differently."""
    filled = sizes_of(offsets) > 0
    edges = np.zeros(offsets[-1], np.uint8)
    edges[offsets[:-1][filled]] |= FIRST_PIECE
    edges[offsets[1:][filled] - 1] |= LAST_PIECE
    return edges


def _split_piece(piece: str, edge: int, tokenizer: str) -> Sequence[str]:
    """Give the tokens of one piece. sacrebleu is asked only where it might split it."""
    if tokenizer in ("none", "char") or piece.isalnum():
        return (piece,)
    split = sacrebleu_tokenizer(tokenizer)
    if tokenizer == "13a" and piece[:-1].isalpha():
        # Most other pieces are a word and a mark. Any word would do, so with "a" sacrebleu's cache has the answer.
        first, *rest = split(f"a{piece[-1]}").split()
        return piece[:-1] + first.removeprefix("a"), *rest
    if tokenizer == "13a":
        return split(piece).split()
    # The word "a" stands in for the piece's neighbours, where it has any.
    before = [] if edge & FIRST_PIECE else ["a"]
    after = [] if edge & LAST_PIECE else ["a"]
    words = split(" ".join([*before, piece, *after])).split()
    return words[len(before) : len(words) - len(after)]
