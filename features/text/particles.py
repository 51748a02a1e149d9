"""Verbs whose particle stands apart from them, as in "melden Sie sich an" and "sign them in"."""

from collections.abc import Iterator, Sequence

from sysselect.features.text.word_forms import inflected_from, is_known, lemmas_of

# Between an English verb and its particle, an object is hardly ever longer than this.
MAX_OBJECT_WORDS = 3
# This bounds the search for a separable verb in a sentence without an end.
MAX_DISTANCE = 40


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SEPARABLE = {
    "de": _words(
        "ab an auf aus bei bereit dar durch ein empor entgegen fehl fern fest fort frei heim her herab heran herauf "
        "heraus herein herunter hervor hin hinauf hinaus hinein hinzu hoch los mit nach nieder offen sicher statt teil "
        "um unter vor voran voraus vorbei weg weiter wieder wiederher zu zurecht zurück zusammen"
    ),
    "nl": _words("aan af bij binnen deel door goed in mee na neer om op over samen terug toe uit vast voor vrij weg"),
}
_JOINERS = {"de": _words("und oder aber sondern bzw sowie"), "nl": _words("en of maar"), "en": _words("and or but")}
_AFTER_PARTICLE = {
    "de": _words("als wie um mit bei für über unter von"),
    "nl": _words("als om met bij voor via op in van naar door aan zodat wanneer voordat"),
    "en": _words("to with for when if before after again first now"),
}
"""No preposition stands before these words or at the end of a clause, so there such a word is a particle."""
ENGLISH_PARTICLES = _words("away back down in off on out over up")
_ENGLISH_OBJECTS = _words("me you him her it us them yourself everyone")
SENTENCE_MARKS = _words(". ! ? : ;")
_CLAUSE_MARKS = SENTENCE_MARKS | _words(", ( ) – …")


def separated_verbs(words: Sequence[str], language: str | None) -> Iterator[tuple[int, set[str]]]:
    """Give the place of each verb among some folded words whose particle comes later, with its whole base forms."""
    particles = ENGLISH_PARTICLES if language == "en" else _SEPARABLE.get(language or "")
    if not language or not particles:
        return
    for place, word in enumerate(words):
        if word in particles:
            find = _phrasal_verbs if language == "en" else _separable_verb
            yield from find(words, place, language)


def _ends_clause(words: Sequence[str], place: int, language: str) -> bool:
    following = words[place + 1] if place + 1 < len(words) else "."
    return following in _CLAUSE_MARKS or following in _JOINERS[language] or following in _AFTER_PARTICLE[language]


def _phrasal_verbs(words: Sequence[str], place: int, language: str) -> Iterator[tuple[int, set[str]]]:
    """Offer each word that may be the verb of the particle at a place. The glossary decides which of them is."""
    if not place or not (_ends_clause(words, place, language) or words[place - 1] in _ENGLISH_OBJECTS):
        return
    for verb in range(place - 2, max(place - MAX_OBJECT_WORDS - 2, -1), -1):
        if words[verb + 1] in SENTENCE_MARKS | _JOINERS[language] | {","}:
            return
        yield verb, {f"{form} {words[place]}" for form in inflected_from(words[verb], language)}


def _separable_verb(words: Sequence[str], place: int, language: str) -> Iterator[tuple[int, set[str]]]:
    """Find the verb of the particle at a place: the first word that takes it, in the nearest clause that has one."""
    if not _ends_clause(words, place, language):
        return
    particle = words[place]
    if place and words[place - 1] + particle in _SEPARABLE[language]:
        particle = words[place - 1] + particle
    found = None
    for verb in range(place - 1, max(place - MAX_DISTANCE, -1), -1):
        word = words[verb]
        if word in SENTENCE_MARKS or (found and (word == "," or word in _JOINERS[language])):
            break
        # A verb that ends its clause is that of a subordinate one, where it would be joined to its particle.
        if words[verb + 1] == ",":
            continue
        wholes = {particle + lemma for lemma in lemmas_of(word, language) if lemma.endswith("n")}
        if known := {whole for whole in wholes if is_known(whole, language)}:
            found = (verb, known)
    if found:
        yield found
