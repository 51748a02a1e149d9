"""Words as treebanks have them."""

import re
from collections.abc import Callable
from functools import cache

from sysselect.features.patterns import lazy_pattern

_SPELLINGS = {
    **dict.fromkeys(["``", "''", "“", "”", "„", "«", "»"], '"'),
    **dict.fromkeys(["`", "‘", "’"], "'"),
    **dict(zip(["-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"], "()[]{}", strict=True)),
    "…": "...",
}
_SPELLING = lazy_pattern("|".join(map(re.escape, _SPELLINGS)))


def plain_spelling(text: str) -> str:
    """Straighten quotes and undo the Penn Treebank's escapes in a `text`, so that treebanks and raw text agree."""
    return _SPELLING.sub(lambda match: _SPELLINGS[match[0]], text)


@cache
def _tokenizer() -> Callable[[str], list[str]]:
    from nltk.tokenize import NLTKWordTokenizer

    return NLTKWordTokenizer().tokenize


def split_words(sentence: str) -> list[str]:
    """Split one `sentence` as the Penn Treebank does ("do", "n't"), but leave its double quotes straight."""
    return ['"' if word in ("``", "''") else word for word in _tokenizer()(sentence)]


def treebank_words(sentence: str) -> list[str]:
    """Tokenise one `sentence` as the Penn Treebank does, with plain quotes and brackets."""
    return split_words(plain_spelling(sentence))
