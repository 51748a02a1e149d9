"""Finding candidates in another script than the one that `-l` names, or else than the corpus's own."""

from functools import cache

import numpy as np
import regex

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, ratio
from sysselect.features.guards.base import Fault, Inspection, marked
from sysselect.features.guards.norms import COPIED
from sysselect.features.settings import Settings
from sysselect.features.text.languages import SCRIPT_LANGUAGES
from sysselect.features.text.letters import LETTERS, SCRIPT, count_kinds
from sysselect.features.text.scripts import (
    CHINESE,
    CYRILLIC_ALPHABETS,
    count_letters_in,
    in_other_chinese,
    is_chinese_only,
    is_rare_in_japanese,
    letters_in,
    scripts_of,
)
from sysselect.features.text.tokens import code_points
from sysselect.features.text.words import new_words, words_of

# A text in the right script has at most this share of its letters in others. Latin gets in everywhere, as names and
# terms, so the translator's own words must be nearly all Latin to count.
MAX_FOREIGN_SHARE = 0.25
MAX_LATIN_SHARE = 0.8
# Fewer letters may be a symbol or a face. They are counted in bytes, so that two Chinese characters are enough.
MIN_FOREIGN_BYTES = 6
# Fewer Latin letters may be a unit, such as "km".
MIN_LATIN_LETTERS = 4
# With no rival in the right script, Latin text must have so many lower-case words, or it may be a name.
MIN_LATIN_WORDS = 3
# A slip or a quotation may bring a neighbour's letters into this share of the words.
MAX_ALIEN_WORD_SHARE = 0.15
# Japanese headings do without kana, but seldom for so many characters, and a sentence never does.
MAX_HAN_WITHOUT_KANA = 11
MAX_HAN_IN_A_SENTENCE = 4
CHINESE_MARKS = "，。？！"

# Where no script is named, a text of so many letters is foreign if next to none are in the corpus's script,
# though a fair share of its peers' letters are.
MIN_LETTERS = 12
NEXT_TO_NONE = 0.02
MIN_PEER_SHARE = 0.25


def names_its_target(settings: Settings) -> bool:
    """Tell whether the target language can be relied on. One that was guessed from copies of the source cannot."""
    guessed = (*SCRIPT_LANGUAGES.values(), "ja")
    tags = {settings.source_tag or settings.source_language, settings.target_tag or settings.target_language}
    return settings.target_language is not None and not (len(tags) == 1 and settings.target_language in guessed)


def target_scripts(inspection: Inspection) -> tuple[str, ...]:
    """List the scripts that a translation may be in. The list is empty if the languages do not say."""
    settings = inspection.analysis.settings
    if not names_its_target(settings):
        return ()
    scripts = scripts_of(settings.target_tag or settings.target_language)
    shown = inspection.norms.shown_script
    return (shown,) if shown and shown in scripts else scripts


def in_another_script(inspection: Inspection) -> BoolArray:
    """Mark the candidates whose own words, those that the source lacks, are in a wrong script."""
    analysis = inspection.analysis
    scripts = target_scripts(inspection)
    if not scripts:
        return _unlike_the_corpus(inspection)
    foreign = np.logical_and.reduce([_outside(inspection, script) for script in scripts])
    if scripts == ("Jpan",):
        foreign |= _chinese_for_japanese(analysis)
    elif len(scripts) == 1 and scripts[0] in CHINESE:
        foreign |= in_other_chinese(analysis.candidates.characters, scripts[0])
    if alphabet := CYRILLIC_ALPHABETS.get(analysis.settings.target_language or ""):
        foreign |= _in_another_alphabet(analysis, alphabet)
    return foreign


def source_of(analysis: Analysis, candidate: int) -> str:
    """Give the source of a candidate's segment, or an empty text if there is none."""
    corpus = analysis.corpus
    return corpus.sources[corpus.segment[candidate]] if corpus.sources else ""


def _outside(inspection: Inspection, script: str) -> BoolArray:
    analysis = inspection.analysis
    corpus = analysis.corpus
    letters = analysis.candidates.letters
    others = letters - count_letters_in(analysis.candidates.characters, script)
    suspects = (others > MAX_FOREIGN_SHARE * letters) & (inspection.faults & int(Fault.COPY) == 0)
    has_rival = corpus.greatest((letters > 0) & (others <= MAX_FOREIGN_SHARE * letters))
    is_outside = cache(_is_outside)
    for candidate in marked(suspects):
        source = source_of(analysis, candidate)
        suspects[candidate] = is_outside(corpus.plain[candidate], source, script, has_rival[candidate])
    return suspects


def _is_outside(text: str, source: str, script: str, has_rival: bool) -> bool:
    words = new_words(text, source)
    foreign = [word for word in words if not letters_in(word, script)]
    latin = [word for word in foreign if letters_in(word, "Latn")]
    other = "".join(word for word in foreign if not letters_in(word, "Latn"))
    size = sum(map(len, words))
    if len(other.encode(errors="replace")) >= MIN_FOREIGN_BYTES and len(other) > MAX_FOREIGN_SHARE * size:
        return True
    if sum(map(len, latin)) <= MAX_LATIN_SHARE * size:
        return False
    if not has_rival:
        return sum(map(str.islower, latin)) >= MIN_LATIN_WORDS
    # An acronym such as "USA" is written so in many scripts.
    spelt_out = "".join(word for word in latin if not word.isupper())
    return len(spelt_out) >= MIN_LATIN_LETTERS or len(latin) >= MIN_LATIN_WORDS


def _in_another_alphabet(analysis: Analysis, alphabet: str) -> BoolArray:
    """Mark the candidates of whose own words too many have a Cyrillic letter that the alphabet lacks."""
    alien = regex.compile(rf"[[\p{{Cyrillic}}&&\p{{L}}]--[{alphabet}{alphabet.upper()}]]", regex.VERSION1)

    @cache
    def is_alien(text: str, source: str) -> bool:
        words = new_words(text, source)
        return sum(bool(alien.search(word)) for word in words) > MAX_ALIEN_WORD_SHARE * len(words)

    foreign = np.array([bool(alien.search(text)) for text in analysis.corpus.plain], bool)
    for candidate in marked(foreign):
        foreign[candidate] = is_alien(analysis.corpus.plain[candidate], source_of(analysis, candidate))
    return foreign


def _chinese_for_japanese(analysis: Analysis) -> BoolArray:
    corpus = analysis.corpus
    han = analysis.candidates.kinds[:, SCRIPT["CJK"]]
    has_kana = analysis.candidates.kinds[:, SCRIPT["KANA"]] > 0
    has_rival = corpus.greatest(has_kana)
    chinese = (han > 0) & ~has_kana
    for candidate in marked(chinese):
        text = corpus.plain[candidate]
        characters = words_of(text)
        is_sentence = han[candidate] > MAX_HAN_IN_A_SENTENCE and any(mark in text for mark in CHINESE_MARKS)
        is_long = han[candidate] > MAX_HAN_WITHOUT_KANA
        is_odd = is_sentence or is_long or any(map(is_rare_in_japanese, characters))
        chinese[candidate] = any(map(is_chinese_only, characters)) or (is_odd and has_rival[candidate])
    return chinese


def _unlike_the_corpus(inspection: Inspection) -> BoolArray:
    analysis = inspection.analysis
    kinds = analysis.candidates.kinds
    letters = analysis.candidates.letters
    shares = ratio(kinds[:, inspection.norms.script], letters)
    foreign = (letters >= MIN_LETTERS) & (shares < NEXT_TO_NONE) & (analysis.copied_share < COPIED)
    if foreign.any():
        # What a peer leaves untranslated says nothing of the script of a translation.
        for peer in marked(analysis.corpus.greatest(foreign)):
            words = new_words(analysis.corpus.plain[peer], source_of(analysis, peer))
            own = count_kinds(code_points([" ".join(words)]))[0]
            shares[peer] = own[inspection.norms.script] / max(own[LETTERS].sum(), 1)
        foreign &= analysis.corpus.median(shares, inspection.peers()) > MIN_PEER_SHARE
    return foreign
