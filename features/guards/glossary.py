"""Finding the glossary's terms in each source, and what each candidate makes of them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, groupby

from sysselect.features.corpus import Corpus, plain_form
from sysselect.features.guards.habits import Habits
from sysselect.features.placeholders.messages import MessageError, has_branches, parse, render, selectors
from sysselect.features.settings import Settings, Term, TermStatus
from sysselect.features.text.optional_marks import differ_in_marks
from sysselect.features.text.phrases import Likeness, Occurrence, PhraseIndex
from sysselect.features.text.reading import Word, completed, has_case_of, loosely, read_words, split_words
from sysselect.features.text.shown import shortcut_signs, shown
from sysselect.features.text.spellings import has_long_vowel_of, has_spelling
from sysselect.features.text.tags import primary_language
from sysselect.features.text.word_forms import Forms

# A service may serve so many glossaries and languages in turn without indexing any of them again.
CACHED_INDEXES = 16
# Many sources have the same few terms, and so share the index of their translations.
CACHED_TARGETS = 1024

Entry = tuple[Term, ...]
"""The terms of one source term."""
# Each term that a text has comes with the place where it starts.
_RightTerms = set[tuple[Term, int]]
_WrongTerms = set[tuple[str, int]]


@dataclass(frozen=True)
class TermUse:
    """What a candidate makes of the glossary."""

    entries: Sequence[Entry]
    """The right translations of each term in its source. Any one of an entry will do."""
    used: frozenset[Term]
    """Those of them that it has."""
    forbidden: Sequence[str]
    """The forbidden terms that it has."""

    @property
    def missed(self) -> list[Entry]:
        """The entries of which it has no translation."""
        return [entry for entry in self.entries if self.used.isdisjoint(entry)]


@lru_cache(maxsize=CACHED_INDEXES)
def _by_source(glossary: tuple[Term, ...], language: str | None) -> PhraseIndex[Term]:
    index: PhraseIndex[Term] = PhraseIndex(language)
    for term in glossary:
        index.add(plain_form(term.source), term)
    return index


@lru_cache(maxsize=CACHED_TARGETS)
def _by_target(terms: tuple[Term, ...], language: str | None) -> PhraseIndex[Term]:
    index: PhraseIndex[Term] = PhraseIndex(language)
    for term in terms:
        index.add(plain_form(term.target), term, in_any_form=term.status != TermStatus.FORBIDDEN)
    return index


@lru_cache(maxsize=CACHED_INDEXES)
def _forbidden_everywhere(glossary: tuple[Term, ...], language: str | None) -> PhraseIndex[Term]:
    return _by_target(tuple(term for term in glossary if not term.source), language)


def glossary_languages(settings: Settings, habits: Habits) -> tuple[str | None, str | None]:
    """Give the source and the target language to match terms in: the named, the glossary's own, or the guessed."""
    source, target = map(primary_language, getattr(settings.glossary, "languages", (None, None)))
    return (
        settings.source_language or source or habits.source_language,
        settings.target_language or target or habits.target_language,
    )


def readings(text: str) -> list[str]:
    """Write a message out once for each of its branches, such as its plural forms, since a reader sees only one."""
    if not has_branches(text):
        return [text]
    try:
        message = parse(text)
    except MessageError:
        return [text]
    paths = [path | {selector.argument: key} for selector, path in selectors(message) for key in selector.branches]
    return [render(message, path) for path in paths] or [text]


def _words_in(text: str, source: str, settings: Settings, language: str | None) -> list[Word]:
    """Read all branches of a source, or of one of its translations, as one sentence after another."""
    return read_words(" . ".join(readings(text)), language, shortcut_signs(source), settings.placeholders)


def entries_in(source: str, settings: Settings, language: str | None) -> list[Entry]:
    """List the entries whose terms a source has. Of terms that overlap, the first counts, and then the longest."""
    words = _words_in(source, source, settings, language)
    occurrences = filter(None, (_as_cased(each, words) for each in _by_source(settings.glossary, language).find(words)))
    entries: list[Entry] = []
    end = 0
    for start, group in groupby(occurrences, key=lambda occurrence: occurrence.start):
        if start < end:
            continue
        rivals = list(group)
        end = max(each.end for each in rivals)
        likeness = min(each.likeness for each in rivals if each.end == end)
        closest = [each.values for each in rivals if (each.end, each.likeness) == (end, likeness)]
        # The parts of a compound are several terms, but the base forms of a word are readings of one.
        if likeness == Likeness.PART:
            entries += map(tuple, closest)
        else:
            entries.append(tuple(chain.from_iterable(closest)))
    return list(dict.fromkeys(entries))


def _as_cased(occurrence: Occurrence[Term], words: Sequence[Word]) -> Occurrence[Term] | None:
    """Keep the terms of an occurrence in a source whose case fits. That of an acronym always must: IT is not "it"."""
    terms = [
        term
        for term in occurrence.values
        if not (term.match_case or term.source.isupper()) or has_case_of(term.source, words, occurrence.start)
    ]
    return occurrence._replace(values=terms) if terms else None


def _targets_in(words: Sequence[Word], index: PhraseIndex[Term], either_s: bool = True) -> Iterator[tuple[Term, int]]:
    """Give each term whose target is among some words, with the place where it starts."""
    for occurrence in index.find(words, either_s) if index else ():
        for term in occurrence.values:
            if not term.match_case or has_case_of(term.target, words, occurrence.start):
                yield term, occurrence.start


def _has_marks_of(wrong: str, right: str, words: Sequence[Word]) -> bool:
    """Tell whether the first words, in whatever form, have the optional marks of a `wrong` term and not the `right`."""
    places = zip(split_words(wrong), split_words(right), words, strict=False)
    return any(
        differ_in_marks(word.text, wanted) and not differ_in_marks(word.text, banned) for banned, wanted, word in places
    )


def _bases_in(term: str, language: str | None) -> list[Forms]:
    return [completed(word, language).bases for word in read_words(plain_form(term), language)]


@dataclass(frozen=True)
class _Demands:
    """What the glossary asks of the translations of one source."""

    source: str
    entries: Sequence[Entry]
    settings: Settings
    language: str | None
    """That of the translations."""

    @cached_property
    def _wanted(self) -> list[Entry]:
        wanted = (tuple(term for term in entry if term.status != TermStatus.FORBIDDEN) for entry in self.entries)
        return list(filter(None, wanted))

    @cached_property
    def _right(self) -> PhraseIndex[Term]:
        return _by_target(tuple(chain(*self._wanted)), self.language)

    @cached_property
    def _wrong(self) -> list[PhraseIndex[Term]]:
        own = tuple(term for entry in self.entries for term in entry if term.status == TermStatus.FORBIDDEN)
        return [_by_target(own, self.language), _forbidden_everywhere(self.settings.glossary, self.language)]

    def check(self, text: str) -> TermUse:
        """Find the right and the forbidden terms in a translation."""
        words = _words_in(text, self.source, self.settings, self.language)
        right = set(_targets_in(loosely(words, self.language), self._right))
        wrong = self._forbidden_in(words)
        if wrong:
            right, wrong = self._told_apart(right, wrong, words, shown(text, shortcut_signs(self.source)))
        return TermUse(self._wanted, frozenset(term for term, _ in right), sorted({target for target, _ in wrong}))

    def _told_apart(
        self, right: _RightTerms, wrong: _WrongTerms, words: Sequence[Word], text: str
    ) -> tuple[_RightTerms, _WrongTerms]:
        """Decide between right and forbidden terms that were found in the same words of a text.

        A forbidden word may be, or be part of, the right term for something else in the source. But where it is a
        variant of the right term, the spelling decides.
        """
        wrong = {(target, start) for target, start in wrong if has_long_vowel_of(plain_form(target), text)}
        variants = []
        for term, start in right:
            spelling = plain_form(term.target)
            for target, place in self._forbidden_in(read_words(spelling, self.language)):
                banned = plain_form(target)
                is_misspelt = has_spelling(text, banned, spelling) or _has_marks_of(banned, spelling, words[start:])
                if is_misspelt and self._is_variant(target, spelling):
                    variants.append(((term, start), (target, start + place)))
                else:
                    wrong.discard((target, start + place))
        return right - {term for term, variant in variants if variant in wrong}, wrong

    def _forbidden_in(self, words: Sequence[Word]) -> _WrongTerms:
        # A ban on a word with ß may be meant for that spelling alone, as it is in Switzerland.
        found = (each for index in self._wrong for each in _targets_in(words, index, either_s=False))
        return {(term.target, start) for term, start in found}

    def _is_variant(self, forbidden: str, right: str) -> bool:
        """Tell whether a forbidden term is another spelling or form of a whole right one, and no mere part of it."""
        ours = _bases_in(right, self.language)
        theirs = _bases_in(forbidden, self.language)
        pairs = zip(ours, theirs, strict=False)
        return len(ours) == len(theirs) and all(one & other for one, other in pairs)


def term_uses(corpus: Corpus, settings: Settings, habits: Habits) -> Mapping[int, TermUse]:
    """Check the candidates of a corpus against the settings' glossary, in the segments that it has a say in."""
    uses: dict[int, TermUse] = {}
    if not settings.glossary:
        return uses
    source_language, target_language = glossary_languages(settings, habits)
    has_bans = bool(_forbidden_everywhere(settings.glossary, target_language))
    for segment, source in enumerate(corpus.sources or ()):
        entries = entries_in(source, settings, source_language)
        if not entries and not has_bans:
            continue
        demands = _Demands(source, entries, settings, target_language)
        for text, alike in groupby(corpus.candidates_of(segment), key=corpus.plain.__getitem__):
            uses.update(dict.fromkeys(alike, demands.check(text)))
    return uses


def without_kept_terms(text: str, settings: Settings) -> str:
    """Take out of a text in the source language the terms that the settings' glossary keeps unchanged."""
    if not settings.glossary:
        return text
    terms = (term for entry in entries_in(text, settings, settings.source_language) for term in entry)
    kept = {
        term.source
        for term in terms
        if term.status != TermStatus.FORBIDDEN and term.source.casefold() == term.target.casefold()
    }
    for source in sorted(sorted(kept), key=len, reverse=True):
        text = re.sub(rf"(?i)(?<![a-z])[&_]?{'[&_]?'.join(map(re.escape, source))}(?![a-z])", " ", text)
    return text
