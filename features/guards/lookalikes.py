"""Finding a branch or an attribute that is left in the source language, though the target language has such a word.

French has a verb "seller", so the dictionaries cannot tell that {Seller} is untranslated. Only the peers can.
"""

from collections.abc import Sequence, Set

from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict
from sysselect.features.guards.untranslated import MIN_TRANSLATING_PEERS
from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders import Damage, inner_phrases
from sysselect.features.placeholders.base import common_words, is_untranslated
from sysselect.features.settings import Settings
from sysselect.features.text.label_words import INTERNATIONAL, LOANS
from sysselect.features.text.placeholders import PLACEHOLDER

# Shorter words are the start of too many others.
_WORD = lazy_pattern(r"[^\W\d_]{3,}")


def _words_to_translate(phrase: str, settings: Settings) -> list[str]:
    """Give the words of a phrase that only looks like one of the target language, or else none."""
    words = common_words(phrase, settings)
    whole = " ".join(words)
    if whole in INTERNATIONAL or whole in LOANS.get(settings.target_language or "", ()):
        return []
    # The check of placeholders has counted those that the target language lacks.
    return [] if is_untranslated(phrase, settings) else words


def _translates(phrases: Set[str], words: Sequence[str]) -> bool:
    """Tell whether a peer's phrases have no form of some words, not even a short one such as "min" for "minutes"."""
    own = _WORD.findall(PLACEHOLDER.sub(" ", " ".join(phrases)).lower())
    return bool(phrases) and not any(word.startswith(each) or each.startswith(word) for word in words for each in own)


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    verdict = Verdict.clean(len(corpus.plain))
    is_peer = inspection.peers() & (analysis.markup_damage != Damage.BROKEN)
    for segment, source in enumerate(analysis.sources.plain):
        for phrase in inner_phrases(source):
            if words := _words_to_translate(phrase, analysis.settings):
                own = {each: inner_phrases(corpus.plain[each]) for each in corpus.candidates_of(segment)}
                translating = [_translates(phrases, words) for each, phrases in own.items() if is_peer[each]]
                if any(translating) and sum(translating) >= MIN_TRANSLATING_PEERS * len(translating):
                    verdict.lapses[[each for each, phrases in own.items() if phrase in phrases]] = 1
    return verdict


LOOKALIKES = Guard(Fault.UNTRANSLATED, _find, needs_source=True)
