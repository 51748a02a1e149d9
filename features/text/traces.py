"""The letters of a word that survive in its inflections and compounds, for a quick test before a slow one."""

from unicodedata import normalize

from sysselect.features.patterns import lazy_pattern

# An ending may change all but a word's first letters, as in Datum and Daten.
FIRST_LETTERS = 3
# A prefix or a changed vowel spoils those, but leaves a stretch of this length, as in anmelden and angemeldet.
STRETCH = 4
# Fewer pieces than this are sooner sought in a word than its stretches are listed.
FEW_PIECES = 100

_ACCENT = lazy_pattern("[\u0300-\u036f]")


def _bare(word: str) -> str:
    return word if word.isascii() else _ACCENT.sub("", normalize("NFD", word.casefold()))


class Traces:
    """The traces of some folded words."""

    def __init__(self) -> None:
        """Start without any word."""
        self._pieces: set[str] = set()
        self._sizes: set[int] = set()

    def add(self, word: str) -> None:
        """Add the traces of a word. A single letter leaves none."""
        word = _bare(word)
        if len(word) > 1:
            pieces = [word[:FIRST_LETTERS], *_stretches(word, STRETCH)]
            self._pieces.update(pieces)
            self._sizes.update(map(len, pieces))

    def are_in(self, word: str) -> bool:
        """Tell whether a folded word has a trace of any of the words."""
        word = _bare(word)
        if len(self._pieces) < FEW_PIECES:
            return any(map(word.__contains__, self._pieces))
        return any(not self._pieces.isdisjoint(_stretches(word, size)) for size in self._sizes)


def _stretches(word: str, size: int) -> list[str]:
    return [word[start : start + size] for start in range(len(word) - size + 1)]
