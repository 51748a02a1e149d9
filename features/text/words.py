"""The words of a text that belong to a language, as against its placeholders, addresses and numbers."""

from collections.abc import Iterable
from functools import lru_cache

import regex

from sysselect.features.text.placeholders import LITERAL, PLACEHOLDER

# The start of a long piece shows whether it is an address, and bounds the work of the pattern.
MAX_PIECE = 200
# The guards ask for the same few sources and candidates in turn.
CACHED_TEXTS = 256

# Chinese and Japanese have no spaces, so each character stands for a word. Latin names end where another script starts.
_WORD = regex.compile(
    r"""
      [\p{Han}\p{Hiragana}\p{Katakana}]
    | \p{Latin}[\p{Latin}\p{M}]*(?:['’-]\p{Latin}+)*
    | \p{Cyrillic}[\p{Cyrillic}\p{M}]*(?:['’-]\p{Cyrillic}+)*
    | \p{L}[[\p{L}\p{M}]--[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}]]*
    """,
    regex.VERBOSE | regex.VERSION1,
)
# In unspaced text an address runs into the words beside it, so these characters end a piece as a space does.
_PIECE = regex.compile(r"[\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]+|[^\s\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]+")
_SPACE_IN_UNSPACED = regex.compile(r"(?<=[\u3000-\u9fff]) (?=[\u3000-\u9fff])")


@lru_cache(maxsize=CACHED_TEXTS)
def words_of(text: str) -> tuple[str, ...]:
    """List the words of a text, leaving out placeholders, tags, addresses and handles."""
    pieces = _PIECE.findall(PLACEHOLDER.sub(" ", text))
    prose = [piece for piece in pieces if piece.isalpha() or not LITERAL.fullmatch(piece[:MAX_PIECE])]
    return tuple(_WORD.findall(" ".join(prose)))


def new_words(text: str, other: str) -> list[str]:
    """List the words of a text that the other text lacks, whatever their case."""
    shared = set(map(str.casefold, words_of(other)))
    return [word for word in words_of(text) if word.casefold() not in shared]


def as_text(words: Iterable[str]) -> str:
    """Join words with spaces, except between Chinese and Japanese characters."""
    return _SPACE_IN_UNSPACED.sub("", " ".join(words))
