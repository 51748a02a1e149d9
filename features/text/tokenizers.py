"""Splitting texts into the tokens that sacrebleu's BLEU would count.

A kernel follows the rules of the usual tokenisers, which are those of NIST's mteval-v13a as sacrebleu applies them.
Any other tokeniser is sacrebleu's own.
"""

import string
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.arrays.hashing import KeyTable, hash_spans
from sysselect.features.arrays.kernels import bare_kernel
from sysselect.features.exceptions import InputError
from sysselect.features.text.tokens import JOINING, SPACE, Symbols, Tokens, code_points, space_kinds

LAST_ASCII = 0x7F
# A character may also be a token by itself. A digit joins its neighbours, and it decides whether a full stop, a comma
# or a hyphen beside it does so too.
STANDALONE, DIGIT, STOP_OR_COMMA, HYPHEN = range(SPACE + 1, SPACE + 5)

_KERNEL_TOKENIZERS = ("13a", "zh", "char", "none")
_REWRITTEN_BY_13A = {"<skipped>": "", "-\n": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}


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
    kinds = space_kinds().copy()
    kinds[list(string.punctuation.replace("'", "").encode())] = STANDALONE
    kinds[list(string.digits.encode())] = DIGIT
    kinds[list(b".,")] = STOP_OR_COMMA
    kinds[ord("-")] = HYPHEN
    return kinds


def _kinds(points: Symbols, tokenizer: str) -> IntArray:
    """Give a table that has the kind of each code point of some texts, under a tokeniser."""
    kinds = _kinds_of_13a() if tokenizer in ("13a", "zh") else space_kinds()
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
