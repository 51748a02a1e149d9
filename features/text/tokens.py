"""Texts as arrays of characters and of tokens.

A kernel follows the rules of the usual tokenisers, which are those of NIST's mteval-v13a as sacrebleu applies them.
Any other tokeniser is sacrebleu's own.
"""

import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from sysselect.features.arrays import IntArray, KeyArray, offsets_of, sizes_of, take_rows
from sysselect.features.arrays.hashing import KeyTable, hash_spans
from sysselect.features.arrays.kernels import bare_kernel
from sysselect.features.exceptions import InputError

CODE_POINTS = 0x110000
LAST_ASCII = 0x7F
LAST_SPACE = 0x3000
"""Unicode has no white space after the ideographic space."""

# A character joins its neighbours in a token, separates tokens, or is a token by itself. A digit joins too, and it
# decides which of those the full stop, comma or hyphen beside it does.
JOINING, SPACE, STANDALONE, DIGIT, STOP_OR_COMMA, HYPHEN = range(6)

_KERNEL_TOKENIZERS = ("13a", "zh", "char", "none")
_REWRITTEN_BY_13A = {"<skipped>": "", "-\n": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}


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

    def distinct(self) -> list[int]:
        """List the symbols that occur, in rising order."""
        return np.flatnonzero(np.bincount(self.ids)).tolist()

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
        used = part.distinct()
        words += [part.types[word] for word in used]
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


@cache
def _kinds_of_13a() -> IntArray:
    """Give the table of each code point's kind under mteval-v13a."""
    kinds = _spaces().copy()
    kinds[list(string.punctuation.replace("'", "").encode())] = STANDALONE
    kinds[list(string.digits.encode())] = DIGIT
    kinds[list(b".,")] = STOP_OR_COMMA
    kinds[ord("-")] = HYPHEN
    return kinds


def _kinds(points: Symbols, tokenizer: str) -> IntArray:
    """Give a table that has the kind of each code point of some texts, under a tokeniser."""
    kinds = _kinds_of_13a() if tokenizer in ("13a", "zh") else _spaces()
    if tokenizer in ("13a", "none"):
        return kinds
    alone = points.distinct()
    if tokenizer == "zh":
        alone = [point for point in alone if point > LAST_ASCII and _stands_alone(point)]
    kinds = kinds.copy()
    kinds[alone] = np.where(kinds[alone] == SPACE, SPACE, STANDALONE)
    return kinds


@bare_kernel
def _split(
    points: IntArray,
    offsets: IntArray,
    kinds: IntArray,
    padded: bool,
    starts: IntArray,
    ends: IntArray,
    token_offsets: IntArray,
) -> None:
    """Fill in where each token starts and ends among the points, and the offsets of each text's tokens.

    A full stop or a comma stands alone if it has a neighbour that is no digit. With `padded`, the edge of a text
    is such a neighbour. A mark that was parted from what precedes it does not in turn part the next mark.
    """
    opened = 0
    closed = 0
    for text in range(len(offsets) - 1):
        end = offsets[text + 1]
        previous = SPACE
        after_digit = False
        parts_mark = padded
        for position in range(offsets[text], end):
            kind = kinds[np.uint32(points[position])]
            is_digit = kind == DIGIT
            is_parted_mark = False
            if kind == STOP_OR_COMMA:
                is_parted_mark = parts_mark
                parted_from_next = kinds[np.uint32(points[position + 1])] != DIGIT if position + 1 < end else padded
                kind = STANDALONE if is_parted_mark or parted_from_next else JOINING
            elif kind == HYPHEN:
                kind = STANDALONE if after_digit else JOINING
            elif is_digit:
                kind = JOINING
            boundary = (kind != JOINING) | (previous != JOINING)
            # Writing always and advancing on a condition avoids a mispredicted branch for each word.
            starts[opened] = position
            ends[closed] = position
            closed += boundary & (previous != SPACE)
            opened += boundary & (kind != SPACE)
            previous = kind
            after_digit = is_digit
            parts_mark = not (is_digit | is_parted_mark)
        ends[closed] = end
        closed = opened
        token_offsets[text + 1] = opened


def tokenize(texts: Sequence[str], tokenizer: str, points: Symbols | None = None) -> Tokens:
    """Split `texts` into the tokens that sacrebleu's BLEU would count with the `tokenizer` of this name.

    `points` are the texts' code points, if they are at hand.
    """
    if tokenizer not in _KERNEL_TOKENIZERS:
        split = sacrebleu_tokenizer(tokenizer)
        return tokenize([split(text.rstrip()) for text in texts], "none")
    prepared = _prepared(texts, tokenizer)
    if points is None or prepared != texts:
        points = code_points(prepared)
    starts, ends, offsets = _find_tokens(points, tokenizer)
    types = KeyTable(hash_spans(points.ids, starts, ends))
    joined = "".join(prepared)
    spans = zip(starts[types.firsts].tolist(), ends[types.firsts].tolist(), strict=True)
    return Tokens(types.ids, offsets, [joined[start:end] for start, end in spans], types.keys)


def _prepared(texts: Sequence[str], tokenizer: str) -> Sequence[str]:
    """Give the texts as a tokeniser rewrites them before it splits them."""
    if tokenizer == "zh":
        return [text.strip() for text in texts]
    if tokenizer == "13a":
        return [_rewritten(text) if "&" in text or "<" in text or "\n" in text else text for text in texts]
    return texts


def _rewritten(text: str) -> str:
    """Undo XML's escapes and the hyphens at the ends of lines, as mteval-v13a does."""
    text = text.rstrip()
    for old, new in _REWRITTEN_BY_13A.items():
        text = text.replace(old, new)
    return text


def _find_tokens(points: Symbols, tokenizer: str) -> tuple[IntArray, IntArray, IntArray]:
    """Give each token's start and end among the points, and the offsets [text + 1] of each text's tokens."""
    starts, ends = np.empty((2, len(points.ids) + 1), np.int64)
    offsets = np.zeros_like(points.offsets)
    _split(points.ids, points.offsets, _kinds(points, tokenizer), tokenizer == "13a", starts, ends, offsets)
    return starts[: offsets[-1]], ends[: offsets[-1]], offsets
