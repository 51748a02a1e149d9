"""What a cell with digits says beside its source: the same number in another form, or a measure and nothing else."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sysselect.features.facts.spelling import MONTHS, is_spelled, month_names, number_words
from sysselect.features.facts.units import FIRST_UNSPACED_CHARACTER, THAI_LETTERS, units_named
from sysselect.features.text.tags import primary_language

# These are tried for a text whose language is not given. Each takes a few milliseconds to load.
COMMON_LANGUAGES = ("en", "de", "fr", "es", "ru", "zh")

# More digits than these are a code, which nobody spells out.
_NUMBER = re.compile(r"\d{1,3}(?:[,.\s]\d{3}){1,3}(?!\d)|\d{1,12}")
_WORD = re.compile(r"[^\W\d_]+|%")
# A translation often leaves out a word such as "a" or "of".
_SHORT_WORD = re.compile(r"[a-z]{1,2}")


def numbers_in(text: str) -> set[int]:
    """Give the whole numbers that a text has in digits, without the zeros of a time or a price."""
    return {int(re.sub(r"\D", "", digits)) for digits in _NUMBER.findall(text)} - {0}


@dataclass(frozen=True)
class QuantityWords:
    """The words for numbers, months and units on one side of a job."""

    languages: Sequence[str]

    @classmethod
    def of(cls, tag: str | None) -> "QuantityWords":
        """Give the words of the language with this `tag`, or those of the common languages if there is none."""
        language = primary_language(tag)
        return cls((language,) if language else COMMON_LANGUAGES)

    def spell(self, numbers: set[int], text: str) -> bool:
        """Tell whether there are `numbers`, and the `text` has them all in words."""
        return bool(numbers) and any(all(is_spelled(each, text, code) for each in numbers) for code in self.languages)

    def month(self, word: str) -> int | None:
        """Give the number of the month that a lower-case `word` names."""
        months = range(1, MONTHS + 1)
        return next((month for code in self.languages for month in months if word in month_names(month, code)), None)

    def other_words(self, text: str, numbers: Iterable[int] = (), with_units: bool = False) -> list[str]:
        """Give the words of a `text` that are no unit, month or part of these `numbers`. A `%` counts as a word."""
        words = [word for word in _WORD.findall(text.lower()) if not self.month(word)]
        words = [word for word in words if with_units or not self._is_unit(word)]
        return [word for word in words if not any(self._is_part_of(number, word) for number in numbers)]

    def _is_unit(self, word: str) -> bool:
        # Without spaces, a unit is also found at the start of a whole phrase.
        is_unspaced = word >= FIRST_UNSPACED_CHARACTER or word[0] in THAI_LETTERS
        return any(
            units_named(word, code) and not (is_unspaced and units_named(word[:-1], code)) for code in self.languages
        )

    def _is_part_of(self, number: int, word: str) -> bool:
        spellings = (each for code in self.languages for each in number_words(number, code, ordinals=False))
        return self.spell({number}, word) or any(word in each for each in spellings)


def is_excerpt(cell: str, source: str, source_words: QuantityWords, target_words: QuantityWords) -> bool:
    """Tell whether a `cell` has only figures and units while its `source` says more, as `2 kg` and `Rice 2 kg` do."""
    numbers = numbers_in(cell)
    if not numbers or set(rest := target_words.other_words(cell)) - {"%"}:
        return False
    # Beside a bare number, even a unit says more.
    said = source_words.other_words(source, numbers, with_units=cell.isdecimal())
    return len([word for word in said if not _SHORT_WORD.fullmatch(word)]) > len(rest)
