"""What a sample of one system's translations shows of their language and script."""

from collections.abc import Sequence
from functools import cached_property
from statistics import median_low

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.guards.script import source_of
from sysselect.features.text.dictionary import dictionary_for
from sysselect.features.text.identification import MAX_CHARACTERS, Identification, identify, kin_of
from sysselect.features.text.scripts import script_kept, with_letters_in
from sysselect.features.text.words import as_text, new_words

# So many of a system's texts, spread over the input, show how it writes.
SAMPLED_TEXTS = 36
# One long refusal must not outweigh the rest, so a text counts with at most so many times the usual number of words.
MAX_TIMES_USUAL = 2
# They are identified in up to so many parts, so that a system which fails on a stretch is not taken for foreign.
MAX_PARTS = 3
PART_CHARACTERS = 300
# Words of fewer bytes than this tell nothing. With more, the identifier must doubt the language this much in each part.
MIN_BYTES = 40
MIN_DOUBT = 2.5
# A few rare words cannot make so many seem foreign to a dictionary.
MANY_WORDS = 12
# One line in a script may be a name.
MIN_SCRIPT_LINES = 2


class SystemText:
    """Some of one system's translations."""

    def __init__(self, analysis: Analysis, candidates: Sequence[int]) -> None:
        self._analysis = analysis
        self._candidates = candidates[:: len(candidates) // SAMPLED_TEXTS + 1]

    @cached_property
    def _lines(self) -> list[list[str]]:
        """The words of each that its source lacks, which leaves out names and code."""
        plain = self._analysis.corpus.plain
        return [new_words(plain[each][:MAX_CHARACTERS], source_of(self._analysis, each)) for each in self._candidates]

    @cached_property
    def _words(self) -> list[str]:
        most = MAX_TIMES_USUAL * median_low([max(len(words), 1) for words in self._lines] or [0])
        return list(dict.fromkeys(word for words in self._lines for word in words[:most]))

    @property
    def has_many_words(self) -> bool:
        """Whether there are enough words to put to a dictionary."""
        return len(self._words) >= MANY_WORDS

    @cached_property
    def parts(self) -> list[Identification]:
        """The languages of the parts of their distinct words. Too few words have no parts."""
        text = as_text(self._words)
        if len(text.encode(errors="replace")) < MIN_BYTES:
            return []
        parts = np.array_split(np.array(self._words, object), np.clip(len(text) // PART_CHARACTERS, 1, MAX_PARTS))
        return [identify(as_text(part)) for part in parts]

    @property
    def language(self) -> str:
        """The code of the first part's language, or that of a better known one which cannot be told from it."""
        found = self.parts[0]
        return min((code for code in found.scores if code in kin_of(found.language)), key=len)

    def is_not_in(self, language: str, doubt: float = MIN_DOUBT) -> bool:
        """Tell whether the identifier has this `doubt` about a `language` in all the parts."""
        return bool(self.parts) and all(part.doubt(language) >= doubt for part in self.parts)

    def native_share(self, language: str, scripts: tuple[str, ...]) -> float:
        """Give the share of the words that are in a `language`'s dictionary or, if it has none, in its `scripts`."""
        dictionary = dictionary_for(language)
        native = dictionary.knows(self._words).sum() if dictionary else len(with_letters_in(self._words, scripts))
        return float(native / len(self._words)) if self._words else 1.0

    def script(self, scripts: tuple[str, ...]) -> str | None:
        """Name the one of a language's `scripts` that the translations keep to, if any."""
        return script_kept(list(map("".join, self._lines)), scripts, MIN_SCRIPT_LINES)
