"""Parsing long sentences in pieces, so that a cubic parser's time grows linearly with the text."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from nltk import Tree

from sysselect.features.parsing.interface import ROOT, Parse, joint_scores

MAX_PIECE_WORDS = 64
"""Few real sentences are longer, and the time for one piece grows with the cube of this."""
MIN_PIECE_WORDS = MAX_PIECE_WORDS // 4
"""No cut leaves less on either side, as a scrap of a sentence seldom has a sensible tree."""

_BREAK_STRENGTH = {".": 3, "?": 3, "!": 3, ";": 2, ":": 2, ",": 1}


def parse_in_pieces(
    sentences: Sequence[list[str]],
    parse_pieces: Callable[[list[list[str]]], Iterable[Parse]],
    score_names: Sequence[str],
) -> list[Parse]:
    """Parse the pieces of all `sentences` in one call of `parse_pieces`, and put each one's trees under one root.

    The pieces' scores with the `score_names` are joined too.
    """
    cuts = [cut_into_pieces(words) for words in sentences]
    pieces = [piece for cut in cuts for piece in cut]
    parses = iter(parse_pieces(pieces) if pieces else ())
    return [_join(list(islice(parses, len(cut))), score_names) for cut in cuts]


def cut_into_pieces(words: list[str]) -> list[list[str]]:
    """Cut `words` into pieces of at most MAX_PIECE_WORDS, each after the last of its strongest punctuation."""
    pieces = []
    start = 0
    while len(words) - start > MAX_PIECE_WORDS:
        latest = min(start + MAX_PIECE_WORDS, len(words) - MIN_PIECE_WORDS)
        ends = range(latest, start + MIN_PIECE_WORDS, -1)
        end = max(ends, key=lambda end: _BREAK_STRENGTH.get(words[end - 1], 0))
        pieces.append(words[start:end])
        start = end
    return [*pieces, words[start:]] if words else []


def _join(parses: list[Parse], score_names: Sequence[str]) -> Parse:
    """Join the parses of a sentence's pieces. It has a tree only if all of them have one."""
    if len(parses) == 1:
        return parses[0]
    trees = [parse.tree for parse in parses if parse.tree is not None]
    return Parse(
        [token for parse in parses for token in parse.tokens],
        [tag for parse in parses for tag in parse.tags],
        Tree(ROOT, [node for tree in trees for node in tree]) if 0 < len(trees) == len(parses) else None,
        joint_scores([parse.scores for parse in parses], score_names),
    )
