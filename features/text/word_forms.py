"""The forms under which a word of a text may stand in a glossary: its base forms, and the parts of a compound."""

from functools import lru_cache

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.clitics import LANGUAGES_WITH_CLITICS, stems_of
from sysselect.features.text.lemmas import CACHED_WORDS, base_forms, has_lemmas, word_forms
from sysselect.features.text.optional_marks import marked_spellings, sharp_s_spellings, unmarked

Forms = frozenset[str]
NO_FORMS: Forms = frozenset()
"""Python makes each empty set anew, and the caches would hold as many."""

# What is quick to work out again is kept for the frequent words alone, which saves memory.
CACHED_PIECES = 1 << 14

# Without a dictionary, a word is taken for a stem of at least so many letters and an ending of at most so many.
MIN_STEM = 4
MAX_ENDING = 3
# A lemma this short is a pronoun or the like. Its irregular forms may be what the glossary wants in its place.
MAX_FUNCTION_WORD = 3
# No part of a compound is shorter than this. One of just this length needs a longer neighbour: Tab-elle is none.
MIN_PART = 3
MIN_BESIDE_SHORT_PART = 5
# A longer run of letters is no word, and splitting it would take too long.
MAX_COMPOUND = 48
# Two Korean syllables or katakana make a word, and the particles and endings of Korean are up to four syllables long.
MIN_SYLLABLES = 2
MAX_KOREAN_ENDING = 4
# An Arabic or Hebrew stem of two letters is in many a word by chance.
MIN_SEMITIC_STEM = 3
# A loanword of two katakana is part of many short ones by chance, as ログ is of ブログ and ログイン.
MIN_BESIDE_TWO_KANA = 4

_NORDIC_LINKS = ("", "s", "e")
_LINKS = {
    "de": ("", "s", "es", "n", "en", "e", "er"),
    "lb": ("", "s", "en"),
    "nl": ("", "s", "e", "en"),
    "is": ("", "s", "a", "ar", "u"),
    **dict.fromkeys(("da", "nb", "nn", "no", "sv"), _NORDIC_LINKS),
    **dict.fromkeys(("et", "fi", "hu"), ("",)),
}
"""The languages that write compounds as one word, each with the letters that may link the parts."""
# These are words too, but before a stem they make a new word and no compound of it: a Vorlage is no Lage.
_PREFIXES = frozenset({"auf", "aus", "bei", "ein", "ent", "mit", "ver", "vor", "aan", "ont", "uit", "för", "for"})
_ROMANCE_INFINITIVES = {
    **dict.fromkeys(("ca", "es", "fr", "gl", "pt"), ("ar", "er", "ir")),
    "it": ("are", "ere", "ire"),
}
LOOSELY_READ = frozenset({*_ROMANCE_INFINITIVES, *LANGUAGES_WITH_CLITICS})
"""The languages whose words may have `possible_forms`."""
_ROMANCE_VERB = lazy_pattern(r"(\w{3,}?)(?:[ai][dt][aeio]s?|[aeé]e?[mns]?|i)")
# In a shorter word, or in another script, too little of a stem may be left to know it by its letters.
_LONG_WORD = lazy_pattern("[a-zß-ɏͰ-ӿ]{9,}")
HANGUL = lazy_pattern("[가-힣]+")
_KATAKANA = lazy_pattern("[ァ-ヺー]+")


def fold(word: str) -> str:
    """Give a word in lower case, without what only some write: optional marks, and a Japanese loanword's long end."""
    if word.isascii():
        return word.lower()
    return unmarked(word.lower()).replace("i\u0307", "i").removesuffix("ー") or word


def is_short_in_capitals(word: str) -> bool:
    """Tell whether a word is in capitals, and as short as a pronoun or the like."""
    return 1 < len(word) <= MAX_FUNCTION_WORD and word.isupper()


def is_short_acronym(word: str, text: str) -> bool:
    """Tell whether only its capitals set a word of a text apart from a pronoun or the like, as with Spanish TI."""
    return is_short_in_capitals(word) and not text.isupper()


@lru_cache(maxsize=CACHED_PIECES)
def is_known(word: str, language: str | None) -> bool:
    """Tell whether the dictionary of a language has a folded word, with or without a capital.

    `Dictionary` has the same words, but serves many at a time: for a single one it is eight times slower.
    """
    return _as_listed(word, language) is not None


def _as_listed(word: str, language: str | None) -> str | None:
    """Give a folded word with the optional marks that the dictionary of a language has it with, if it has it."""
    forms = word_forms(language)
    for spelling in marked_spellings(word, language):
        if forms.get(spelling) is not None or forms.get(spelling.capitalize()) is not None:
            return spelling
    return None


def is_rare(word: str, language: str | None) -> bool:
    """Tell whether a folded word is long and in no dictionary, so that its forms can only be guessed, and slowly."""
    return bool(_LONG_WORD.fullmatch(word)) and has_lemmas(language) and not is_known(word, language)


@lru_cache(maxsize=CACHED_WORDS)
def lemmas_of(word: str, language: str | None) -> Forms:
    """Give a folded word with its lemmas. It may have two, since a capital may mark a noun or only start a sentence."""
    if not has_lemmas(language) or (word.isascii() and not word.isalpha()):
        return frozenset({word})
    spellings = marked_spellings(word, language)
    if language in ("de", "lb"):
        spellings = [word, word.capitalize()]
    elif len(spellings) > 1:
        spellings = [_as_listed(word, language) or spellings[0]]
    lemmas = map(fold, base_forms(spellings, language))
    return frozenset({word, *(each for each in lemmas if len(each) > MAX_FUNCTION_WORD or each[0] == word[0])})


@lru_cache(maxsize=CACHED_WORDS)
def inflected_from(word: str, language: str | None) -> Forms:
    """Give all that a folded word may be an inflection of, itself included."""
    if HANGUL.fullmatch(word):
        shortest = max(len(word) - MAX_KOREAN_ENDING, MIN_SYLLABLES)
        return frozenset({word, word[:-1] or word, *(word[:end] for end in range(shortest, len(word)))})
    forms = set(lemmas_of(word, language))
    for stem in stems_of(word, language, MIN_SEMITIC_STEM):
        forms.update((stem, word_forms(language).get(stem, stem)))
    if word.isalpha() and not _KATAKANA.match(word) and not is_known(word, language):
        forms.update(word[:end] for end in range(max(len(word) - MAX_ENDING, MIN_STEM), len(word)))
        if len(word) > MAX_FUNCTION_WORD:
            forms.add(word.removesuffix("s"))
    return frozenset(forms)


@lru_cache(maxsize=CACHED_PIECES)
def possible_forms(word: str, language: str | None) -> Forms:
    """Give what a folded word may stand for, if only by chance."""
    return _verbs_behind(word, language) | stems_of(word, language, MIN_SEMITIC_STEM - 1)


@lru_cache(maxsize=CACHED_PIECES)
def sharp_s_forms(word: str, language: str | None) -> tuple[Forms, Forms]:
    """Give the base forms and the parts of a folded German word, whether it or they are spelt with ß or with ss."""
    spellings = sharp_s_spellings(word)
    bases = {
        *spellings,
        *(form for each in spellings if is_known(each, language) for form in lemmas_of(each, language)),
    }
    if not any(is_known(each, language) for each in spellings):
        bases |= inflected_from(word, language)
    parts = {part for each in spellings for part in parts_of(each, language)}
    return _in_both_spellings(bases), _in_both_spellings(parts)


def _in_both_spellings(forms: set[str]) -> Forms:
    return frozenset(spelling for form in forms for spelling in sharp_s_spellings(form)) or NO_FORMS


def korean_forms(word: str, following: str) -> Forms:
    """Give what a Korean word may stand for, if only by chance, given the word `following` it."""
    if not HANGUL.fullmatch(word) or len(word) > MAX_COMPOUND:
        return NO_FORMS
    # Korean compounds are written with spaces or without, and take any number of particles.
    joined = word + following[:MAX_COMPOUND]
    spans = ((start, end) for start in range(len(word)) for end in range(start + MIN_SYLLABLES, len(joined) + 1))
    return frozenset({word[0], *(joined[start:end] for start, end in spans)})


def _verbs_behind(word: str, language: str | None) -> Forms:
    """Give the infinitives that a word of a Romance language may be a form of, though it is a noun too: añada."""
    endings = _ROMANCE_INFINITIVES.get(language or "", ())
    verb = _ROMANCE_VERB.fullmatch(word)
    return frozenset(verb[1] + ending for ending in endings) if verb else NO_FORMS


@lru_cache(maxsize=CACHED_WORDS)
def parts_of(word: str, language: str | None) -> Forms:
    """Give the base forms of the words that a folded word may be a compound of."""
    if len(word) > MAX_COMPOUND:
        return NO_FORMS
    if _KATAKANA.fullmatch(word):
        return _loanwords_in(word)
    if HANGUL.fullmatch(word):
        # Two syllables are often the end of one word and the start of the next, as 계정 is in 회계정보.
        sizes = range(MIN_SYLLABLES + 1, len(word))
        return frozenset(word[start : start + size] for size in sizes for start in range(len(word) - size + 1))
    if language not in _LINKS or not word.isalpha():
        return NO_FORMS
    # The ending of a known word must not pass for a part, as in Tab-ellen.
    wholes = (lemmas_of(word, language) - {word}) or {word}
    return frozenset(part for whole in wholes for part in _split(whole, language)) or NO_FORMS


@lru_cache(maxsize=CACHED_WORDS)
def _split(word: str, language: str) -> Forms:
    """Cut a word wherever one side is known. The other side may be a term that no dictionary has."""
    parts: set[str] = set()
    for cut in range(MIN_PART, len(word) - MIN_PART + 1):
        start = word[:cut]
        head = word[cut:]
        if start in _PREFIXES:
            continue
        stems = _stems(start, language)
        has_known_start = any(is_known(stem, language) for stem in stems)
        has_known_head = is_known(head, language)
        if has_known_start and (len(head) > MIN_PART or cut >= MIN_BESIDE_SHORT_PART):
            parts |= inflected_from(head, language)
            parts |= _split(head, language) if cut > MIN_PART else set()
        if has_known_head and len(head) > MIN_PART:
            parts |= {stem for stem in stems if len(stem) > MIN_PART or _may_start(word, head, language)}
            parts |= {part for part in _split(start, language) if len(part) > MIN_PART}
        elif has_known_start and cut >= MIN_BESIDE_SHORT_PART and (has_known_head or _split(head, language)):
            parts |= stems
    return frozenset(parts) or NO_FORMS


def _may_start(word: str, head: str, language: str) -> bool:
    """Tell whether a word's first three letters may be a part of it, given the `head` at its end."""
    return len(head) >= MIN_BESIDE_SHORT_PART and not is_known(word, language)


@lru_cache(maxsize=CACHED_PIECES)
def _stems(start: str, language: str) -> Forms:
    """Give the words that the start of a compound may stand for, as Such- and Auftrags- do for Suche and Auftrag."""
    stems = {start.removesuffix(link) for link in _LINKS[language]}
    if len(start) > MIN_PART:
        lemma = word_forms(language).get(start, start)
        stems |= {fold(lemma), *(start + vowel for vowel in "ea" if is_known(start + vowel, language))}
    return frozenset(stem for stem in stems if len(stem) >= MIN_PART)


def _loanwords_in(word: str) -> Forms:
    """Give the stretches of a run of katakana that leave room for another word."""
    parts: set[str] = set()
    for size in range(MIN_SYLLABLES, len(word) - MIN_SYLLABLES + 1):
        if size > MIN_SYLLABLES:
            parts.update(word[start : start + size] for start in range(len(word) - size + 1))
        elif len(word) - size >= MIN_BESIDE_TWO_KANA:
            parts.update((word[:size], word[-size:]))
    return frozenset(map(fold, parts))
