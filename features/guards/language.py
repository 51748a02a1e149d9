"""Finding candidates in another language than the one that `-l` names.

Array tests pick the suspects, and the language identifier is loaded only if there are any. It errs on short texts
and a dictionary misses rare words, so where a language has both, both must speak against a candidate.
"""

from functools import cache

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray
from sysselect.features.guards.base import Fault, Guard, Inspection, marked
from sysselect.features.guards.script import in_another_script, names_its_target, source_of, target_scripts
from sysselect.features.guards.vocabulary import known_share, of_unfamiliar_words, spelt_types
from sysselect.features.text.dictionary import dictionary_for
from sysselect.features.text.identification import doubt_about, is_identifiable, learnt_scripts
from sysselect.features.text.scripts import with_letters_in
from sysselect.features.text.words import new_words

# Several widely translated languages share these scripts. Any other script gives its language away.
SHARED_SCRIPTS = frozenset({"Latn", "Cyrl", "Arab", "Deva"})
# The identifier takes short sentences in the second language of a pair for the first, so its dictionary is asked too.
NEIGHBOURS = {"uk": "ru", "bg": "ru", "mk": "bg", "cs": "sk", "sk": "cs", "gl": "es", "ca": "es", "pt": "es"}
# It must have all the words, and so many of them must be missing from the target's.
MIN_NEIGHBOURS_WORDS = 2

# A dictionary has at most this share of a foreign text's words, even where the languages are close.
MAX_KNOWN_SHARE = 0.8
# A text with a rare word or two has more than this chrF with a rival that the dictionary knows.
MAX_RESEMBLANCE = 0.8
# One unknown word is evidence only in a text of at most so many.
FEW_WORDS = 4
# With no such rival, the dictionary must lack so many words, and have at most this share of them.
MIN_UNKNOWN_ALONE = 3
MAX_KNOWN_SHARE_ALONE = 0.6

# A text stands apart if it has under this chrF with at least this share of its peers.
DISTANT = 0.5
MIN_DISTANT_SHARE = 0.2

# The identifier must doubt the language of a text this much, and the text must have so many words of its own.
MIN_DOUBT_ALONE = 3.0
MIN_WORDS_ALONE = 4
# Beside a rival that it hardly doubts, so much more doubt will do: in one word, in two, and in more.
MIN_DOUBT_BESIDE_RIVAL = (3.0, 1.5, 1.0)
MAX_RIVAL_DOUBT = 1.5
# With no dictionary to bear it out, the doubt must be so much greater.
EXTRA_DOUBT_WITHOUT_DICTIONARY = 1.0


def _in_another_language(inspection: Inspection) -> BoolArray:
    analysis = inspection.analysis
    language = analysis.settings.target_language
    if language is None or not names_its_target(analysis.settings):
        return of_unfamiliar_words(inspection)
    scripts = target_scripts(inspection)
    if scripts and SHARED_SCRIPTS.isdisjoint(scripts):
        return np.zeros(len(analysis.corpus.plain), bool)
    if scripts and set(scripts).isdisjoint(learnt_scripts(language)):
        return of_unfamiliar_words(inspection)

    judged = inspection.faults & int(Fault.LANGUAGE | Fault.COPY | Fault.BLANK) == 0
    if dictionary := dictionary_for(language):
        spelt = spelt_types(analysis)
        known = dictionary.knows_types(analysis.candidates.tokens)[analysis.slot_types]
        count, share = known_share(analysis, spelt, known)
        best_known = share == analysis.corpus.greatest(share * judged)
        rivals = judged & (count > 0) & (best_known | (share > MAX_KNOWN_SHARE))
        # A word is as good as known if a candidate uses it whose other words are.
        known |= analysis.slots[0].support((judged & (share > MAX_KNOWN_SHARE)).astype(float)) > 0
        _, share = known_share(analysis, spelt, known)
        suspects = judged & _of_unknown_words(inspection, count, share, rivals)
        extra_doubt = 0.0
    else:
        rivals = judged
        suspects = judged & _far_from_peers(inspection)
        extra_doubt = EXTRA_DOUBT_WITHOUT_DICTIONARY
    if not suspects.any():
        return suspects
    if not is_identifiable(language):
        return suspects & of_unfamiliar_words(inspection)
    foreign = _confirmed(analysis, language, suspects, rivals, extra_doubt)
    if language in NEIGHBOURS:
        for candidate in marked(suspects & ~foreign & ~rivals):
            words = new_words(analysis.corpus.plain[candidate], source_of(analysis, candidate))
            foreign[candidate] = _is_neighbours(words, language)
    return foreign


def _is_neighbours(words: list[str], language: str) -> bool:
    """Tell whether the dictionary of a close language has all the words, and the language's own lacks several."""
    dictionary = dictionary_for(language)
    if dictionary is None:
        return False
    # A capital after the first word marks a name.
    common = words[:1] + [word for word in words[1:] if word.islower()]
    if np.count_nonzero(~dictionary.knows(list(set(common)))) < MIN_NEIGHBOURS_WORDS:
        return False
    neighbours = dictionary_for(NEIGHBOURS[language])
    return neighbours is not None and bool(neighbours.knows(common).all())


def _of_unknown_words(inspection: Inspection, count: FloatArray, share: FloatArray, rivals: BoolArray) -> BoolArray:
    """Mark the candidates of which a dictionary knows too little, given their counts of words and its shares."""
    analysis = inspection.analysis
    unknown = np.rint(count * (1 - share))
    lacking = (share <= MAX_KNOWN_SHARE) & ((unknown > 1) | ((unknown == 1) & (count <= FEW_WORDS)))
    if not lacking.any():
        return lacking
    alone = (unknown >= MIN_UNKNOWN_ALONE) & (share <= MAX_KNOWN_SHARE_ALONE)
    outdone = ~rivals & (analysis.nearest(rivals) < MAX_RESEMBLANCE)
    # A dictionary may know the sound candidate no better, but then the two have little in common.
    apart = rivals & (unknown > 1) & _far_from_peers(inspection)
    return lacking & (alone | outdone | apart)


def _far_from_peers(inspection: Inspection) -> BoolArray:
    analysis = inspection.analysis
    pairs = analysis.pairs
    others = inspection.peers()[pairs.reference] & (pairs.hypothesis != pairs.reference)
    return pairs.mean((analysis.chrf < DISTANT).astype(float), others.astype(float)) >= MIN_DISTANT_SHARE


def _confirmed(analysis: Analysis, language: str, suspects: BoolArray, rivals: BoolArray, extra: float) -> BoolArray:
    """Mark the suspects whose language the identifier doubts by `extra` more than the usual limits."""
    corpus = analysis.corpus
    scripts = learnt_scripts(language)

    @cache
    def doubt_of(words: tuple[str, ...]) -> float:
        return doubt_about(" ".join(words), language) if words else np.inf

    def own_words(candidate: int) -> tuple[str, ...]:
        words = new_words(corpus.plain[candidate], source_of(analysis, candidate))
        return tuple(with_letters_in(words, scripts))

    @cache
    def least_doubt(segment: int) -> float:
        members = corpus.candidates_of(segment)
        return min((doubt_of(own_words(each)) for each in members if rivals[each]), default=np.inf)

    foreign = np.zeros_like(suspects)
    for candidate in marked(suspects):
        words = own_words(candidate)
        if not words:
            continue
        doubt = doubt_of(words) - extra
        lead = MIN_DOUBT_BESIDE_RIVAL[min(len(words), len(MIN_DOUBT_BESIDE_RIVAL)) - 1]
        if doubt > MIN_DOUBT_ALONE and sum(not word.istitle() for word in words) >= MIN_WORDS_ALONE:
            foreign[candidate] = True
        elif doubt > lead:
            foreign[candidate] = least_doubt(corpus.segment[candidate]) < min(doubt - lead, MAX_RIVAL_DOUBT)
    return foreign


FOREIGN_SCRIPT = Guard(Fault.LANGUAGE, in_another_script)
FOREIGN_WORDS = Guard(Fault.LANGUAGE, _in_another_language)
