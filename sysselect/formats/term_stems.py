"""memoQ's marks within a term: a bar before an ending that may change, and a star for any ending."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import product

from sysselect.features.text.lemmas import word_forms
from sysselect.features.text.word_forms import MAX_ENDING
from sysselect.formats.delimited import Row

# A term with several stars has every pairing of their words, so each star gives only its shortest ones.
MAX_COMPLETIONS = 8

_BAR = re.compile(r"(?<=\w)\||(?<!\S)\*(?=\w)")
"""A star before a word goes too, since compounds match in any case."""
_STEM = re.compile(r"([^\W\d_]{2,})\*")


def with_whole_words(rows: Sequence[Row], column: int, language: str | None) -> list[Row]:
    """Give the `rows` with each marked term in a `column` as the list of its whole wordings in a `language`."""
    terms = [_BAR.sub("", cells[column]) for _, cells in rows]
    completions = _completions({stem.lower() for term in terms for stem in _STEM.findall(term)}, language)

    def wordings(term: str) -> str:
        # The stems are at the odd places.
        pieces = enumerate(_STEM.split(term))
        choices = [[piece + end for end in completions[piece.lower()]] if at % 2 else [piece] for at, piece in pieces]
        return "; ".join(map("".join, product(*choices)))

    return [
        (number, [*cells[:column], wordings(term), *cells[column + 1 :]])
        for (number, cells), term in zip(rows, terms, strict=True)
    ]


def _completions(stems: Collection[str], language: str | None) -> dict[str, list[str]]:
    """Give the short endings that make a base form of each of the `stems`, the empty one first."""
    endings: defaultdict[str, set[str]] = defaultdict(set)
    for lemma in set(word_forms(language).values()) if stems else ():
        for size in range(1, MAX_ENDING + 1):
            if (stem := lemma[:-size].lower()) in stems:
                endings[stem].add(lemma[-size:])
    return {stem: ["", *sorted(sorted(endings[stem]), key=len)[:MAX_COMPLETIONS]] for stem in stems}
