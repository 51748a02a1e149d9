"""Arabic and Hebrew, which join conjunctions, prepositions, the article and pronouns to a word."""

import re
from collections.abc import Iterator

from sysselect.features.patterns import lazy_pattern

POINTS = lazy_pattern("[\u064b-\u0652\u0670\u0640\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]")
"""The optional marks of vowels, and the stroke that stretches an Arabic word."""

# No run of clitics at either end of a word has more letters.
MAX_CLITIC_LETTERS = 6

_BEFORE = {"ar": re.compile("[وف]?(?:لل|[بكل]?(?:ال)?)"), "he": re.compile("ו?(?:כ?ש)?[בכלמ]?ה?")}
LANGUAGES_WITH_CLITICS = frozenset(_BEFORE)
_AFTER = {
    "ar": re.compile("(?:ات|ان|ين|ون|ا|ي)?(?:ي|نا|ك|كما|كم|كن|ه|ها|هما|هم|هن)?"),
    "he": re.compile("ים|(?:ות)?י?(?:י|ך|ו|ה|נו|כם|כן|ם|ן|הם|הן)?"),
}
"""An ending of number or case, and then a pronoun."""
_ALEFS = "اأإآ"
_FINAL_LETTERS = str.maketrans("כמנפצ", "ךםןףץ")


def stems_of(word: str, language: str | None, shortest: int) -> frozenset[str]:
    """Give what a `word` of a `language` may be without its clitics, if that leaves the `shortest` stem or more."""
    if language not in _BEFORE:
        return frozenset()
    starts = [start for start in range(MAX_CLITIC_LETTERS + 1) if _BEFORE[language].fullmatch(word[:start])]
    last_places = range(max(len(word) - MAX_CLITIC_LETTERS, 0), len(word) + 1)
    ends = [end for end in last_places if _AFTER[language].fullmatch(word[end:])]
    restore = _arabic_forms if language == "ar" else _hebrew_forms
    cuts = [(word[start:end], word[end:]) for start in starts for end in ends if end - start >= shortest]
    return frozenset(form for stem, ending in cuts for form in restore(stem, ending))


def _arabic_forms(stem: str, ending: str) -> Iterator[str]:
    """Give a stem as it stands alone, with the article too, and with each way to write a first alef."""
    forms = [stem]
    if ending.startswith("ات"):
        forms += [stem + "ة", stem + "ات"]
    elif ending and stem.endswith("ت"):
        forms.append(stem[:-1] + "ة")
    elif ending and stem.endswith("ا"):
        forms.append(stem[:-1] + "ى")
    elif ending and stem.endswith(("ائ", "اؤ")):
        forms.append(stem[:-1] + "ء")
    for form in forms:
        for first in _ALEFS if form[0] in _ALEFS else form[0]:
            yield first + form[1:]
            yield "ال" + first + form[1:]


def _hebrew_forms(stem: str, ending: str) -> Iterator[str]:
    """Give a stem as it stands alone, with the article too. A feminine ends in ת before a pronoun or another noun."""
    forms = [stem[:-1] + stem[-1].translate(_FINAL_LETTERS)]
    if ending.startswith("ות"):
        forms += [stem + "ה", stem + "ת", stem + "ות"]
    elif ending.startswith("י"):
        forms.append(stem + "ים")
    if stem.endswith("ת"):
        forms.append(stem[:-1] + "ה")
    for form in forms:
        yield form
        yield "ה" + form
