"""Finding candidates that repeat the source in place of translating it.

A copied sentence is a fault in any case. A copied label, such as "Cancel", is one where another candidate translates
it. Where the copy may be right too, as "Status" is in German, it is no fault, and only loses a tied vote.
A literal translation of a product's name gives way to the copy.
"""

from functools import cache

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict, marked
from sysselect.features.guards.glossary import readings, without_kept_terms
from sysselect.features.guards.labels import Need, is_product, need_of
from sysselect.features.guards.norms import COPIED
from sysselect.features.guards.script import names_its_target, source_of
from sysselect.features.settings import Settings
from sysselect.features.text.identification import kin_of
from sysselect.features.text.label_words import BRANDS, PRODUCTS, UNTRANSLATED_NAMES
from sysselect.features.text.scripts import letters_in
from sysselect.features.text.words import new_words, words_of

# A copy of less than this share of the source is a fragment, which the guard against truncation handles.
MIN_SIZE_SHARE = 0.5
# A long address or name can make up nine tenths of a sound translation, so the words are counted as well.
MAX_NEW_WORDS = 0.25
# A sentence has a lower-case word of so many letters, more than the "van" of a name, or so many letters without case.
MIN_WORD_LETTERS = 4
MIN_CASELESS_LETTERS = 6
# A label's translation is at most so many times its size, and so many letters more. A refusal is longer.
MAX_GROWTH = 3
MAX_EXTRA_LETTERS = 15
# A label that more than this share of the candidates keep is taken for a name.
MAX_KEEPING_SHARE = 0.85
# A plausible copy gives way unless more than this share of them keep it.
TIE = 0.5


def is_translatable(source: str) -> bool:
    """Tell whether a source is running text, and not only a label, names, numbers, addresses, handles and markup."""
    words = words_of(source)
    caseless = sum(len(word) for word in words if word.lower() == word.upper())
    spelt = [word for word in words if len(word) > 1]
    has_common_word = any(word.islower() and len(word) >= MIN_WORD_LETTERS for word in spelt)
    return caseless >= MIN_CASELESS_LETTERS or (len(spelt) > 1 and has_common_word)


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    settings = analysis.settings
    verdict = Verdict.clean(len(corpus.plain))
    copies = _copies(analysis)
    if not copies.any():
        return verdict
    keeping = _keeping_share(inspection, copies)

    @cache
    def judge(text: str, keeping_share: float) -> tuple[bool, bool]:
        return _judge(without_kept_terms(text, settings), keeping_share, settings)

    for candidate in marked(copies):
        verdict.faulty[candidate], verdict.lapses[candidate] = judge(corpus.plain[candidate], keeping[candidate])
    for candidate in marked(corpus.greatest(copies) & ~copies):
        verdict.lapses[candidate] = _translates_product(corpus.plain[candidate], source_of(analysis, candidate))
    return verdict


def _judge(copy: str, keeping_share: float, settings: Settings) -> tuple[bool, bool]:
    """Tell whether a copy is a fault, and whether it is a lapse, given the share of the voters that make it."""
    if _are_kin(settings):
        return False, keeping_share <= TIE and is_translatable(copy)
    if is_translatable(copy):
        return True, False
    if keeping_share > MAX_KEEPING_SHARE:
        return False, False
    need = need_of(copy, settings)
    gives_way = need is Need.LIKELY or (need is Need.OPTIONAL and keeping_share <= TIE)
    return need is Need.CLEAR, gives_way


def _translates_product(text: str, source: str) -> bool:
    """Tell whether a source names a product in several words, and a text in Latin letters has lost one that stays."""
    words = words_of(source)
    if len(words) < 2 or not is_product(words) or is_translatable(source):
        return False
    maker, *rest = map(str.lower, words)
    staying = {maker, *UNTRANSLATED_NAMES.intersection(rest)}
    kept = {part for word in words_of(text) for part in word.lower().split("-")}
    return (maker in BRANDS or maker in PRODUCTS) and not staying <= kept and letters_in(text, "Latn") > 0


def _copies(analysis: Analysis) -> BoolArray:
    """Mark the candidates that have next to no words but the source's, whatever their case."""
    corpus = analysis.corpus
    settings = analysis.settings
    within_a_language = names_its_target(settings) and settings.source_language == settings.target_language
    if within_a_language:
        return np.zeros(len(corpus.plain), bool)
    has_as_many_letters = analysis.candidates.letters == analysis.sources.letters[corpus.segment]
    copies = analysis.copied_share > COPIED
    for candidate in marked(has_as_many_letters & ~copies):
        copies[candidate] = _letters(corpus.plain[candidate]) == _letters(source_of(analysis, candidate))
    copies &= analysis.candidates.sizes > MIN_SIZE_SHARE * analysis.sources.sizes[corpus.segment]
    is_copy = cache(_is_copy)
    for candidate in marked(copies):
        copies[candidate] = is_copy(corpus.plain[candidate], source_of(analysis, candidate))
    return copies


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()


def _is_copy(text: str, source: str) -> bool:
    # A branch of one word looks like a placeholder, and the keywords around it are the source's in any translation.
    text, source = (" ".join(readings(each)) for each in (text, source))
    words = words_of(text)
    return bool(words) and len(new_words(text, source)) <= MAX_NEW_WORDS * len(words)


def _keeping_share(inspection: Inspection, copies: BoolArray) -> FloatArray:
    """Give each candidate the share of copies among its segment's voters that copy or may translate the source."""
    analysis = inspection.analysis
    corpus = analysis.corpus
    sizes = analysis.candidates.sizes
    limit = MAX_GROWTH * analysis.sources.sizes[corpus.segment] + MAX_EXTRA_LETTERS
    has_letters = analysis.candidates.letters > 0
    translating = corpus.mean(~copies, inspection.peers() & has_letters & (sizes <= limit))
    return 1 - translating[corpus.segment]


def _are_kin(settings: Settings) -> bool:
    """Tell whether the two languages are so close that a sentence may be the same in both."""
    source = settings.source_language
    target = settings.target_language
    return source is not None and source != target and target in kin_of(source)


COPIES = Guard(Fault.COPY, _find, needs_source=True)
