"""The words with which a text addresses its reader informally, so that a ban on the pronoun covers them all."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.lemmas import CACHED_WORDS
from sysselect.features.text.optional_marks import unmarked
from sysselect.features.text.particles import SENTENCE_MARKS
from sysselect.features.text.word_forms import fold, is_known, is_short_acronym, lemmas_of

_FORMS = {
    "ca": ("tu", "et|te|teus?|teva|teves"),
    "cs": ("ty", "tě|tebe|tobě|tebou|tvůj|tvoj[ei]|tvojí|tv(?:á|é|ou|ého|ému|ém|ým|í|ých|ými)"),
    "de": ("du", "dich|dir|dein(?:e[mnrs]?|s)?"),
    "es": ("tú", "tus?|te|ti|contigo|tuy[oa]s?"),
    "fr": ("tu", "te|toi|ta|tes|tiennes?"),
    "it": ("tu", "te|ti|tu[oae]|tuoi"),
    "nl": ("jij", "je|jou|jouwe?|jezelf|jijzelf"),
    "pl": ("ty", "cię|ciebie|tobie|tobą|twój|two(?:j[aąe]|jego|jej|jemu|i|ich|imi?)"),
    "pt": ("tu", "te|ti|contigo|teus?|tuas?"),
    "ro": ("tu", "te|tine|ție|îți|ți|tău|ta|tăi|tale"),
    "ru": ("ты", "теб[яе]|тобо[йю]|тво(?:[йяеёию]|его|ей|ему|[её]м|их|ими?)"),
    "tr": ("sen", "seni|sana|sende|senden|senin|seninle"),
    "uk": ("ти", "тебе|тобі|тобою|твій|тво(?:[яєїю]|го|єї|єму|їй|єю|їх|їми?)"),
}
"""Each language's pronoun, and the pattern of its other cases and its possessives."""
_AMBIGUOUS = {"ca": ("t",), "fr": ("t", "ton"), "it": ("t",), "pl": ("ci",)}
"""The words that are the pronoun only beside certain others."""
# In "enviarte" and "inviarti", the pronoun is joined to an infinitive. Short ones are there by chance, as in "parte".
_JOINED = {"es": (re.compile(r"(\w{3,}[aei]r)te"), ""), "it": (re.compile(r"(\w{3,}[aei]r)ti"), "e")}
# The French noun "ton" follows a determiner or one of a few adjectives, or has no noun after it.
_BEFORE_TONE = lazy_pattern("le|un|du|au|ce|[mts]on|[nv]otre|leur|quel|chaque|aucun|même|bon|mauvais|autre|demi")
_AFTER_TONE = lazy_pattern(
    r"\W*|de|du|des|d|et|ou|à|au|en|pour|sur|est|plus|moins|(?:in)?formel|neutre|amical|professionnel|décontracté"
)


def informal_address(words: Sequence[str], text: str, language: str | None) -> Iterator[tuple[int, str]]:
    """Give the place of each of the `words` of a `text` that means its `language`'s informal pronoun, with that."""
    if language not in _FORMS:
        return
    pronoun, _ = _FORMS[language]
    padded = [".", *words, "."]
    for place, written in enumerate(words):
        if not _may_be_one(written, language) or is_short_acronym(written, text):
            continue
        before, word, after = map(fold, padded[place : place + 3])
        if word not in _AMBIGUOUS.get(language, ()) or _is_one_here(before, word, after, text):
            yield place, pronoun


@lru_cache(maxsize=CACHED_WORDS)
def _may_be_one(written: str, language: str) -> bool:
    word = fold(written)
    _, forms = _FORMS[language]
    return (
        bool(re.fullmatch(unmarked(forms), word)) or _is_joined(word, language) or word in _AMBIGUOUS.get(language, ())
    )


def _is_joined(word: str, language: str) -> bool:
    if language not in _JOINED:
        return False
    pattern, ending = _JOINED[language]
    if not (verb := pattern.fullmatch(word)):
        return False
    infinitive = verb[1] + ending
    return is_known(infinitive, language) and lemmas_of(infinitive, language) == {infinitive}


def _is_one_here(before: str, word: str, after: str, text: str) -> bool:
    """Tell whether a word that has other meanings too is the pronoun, going by its neighbours."""
    match word:
        case "ton":
            return not _BEFORE_TONE.fullmatch(before) and not _AFTER_TONE.fullmatch(after)
        case "t":
            # The t of "a-t-il" has no apostrophe.
            return re.search(rf"(?i)\bt['’]{re.escape(after)}", text) is not None
        case "ci":
            # At the start of a sentence, it means "those".
            return before not in SENTENCE_MARKS and after not in (",", "sami")
    return False
