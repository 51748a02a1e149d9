"""Checking a team's file for texts that nobody has translated, since nothing competes with them.

A file may start as a copy of the source. Its untranslated texts then equal the source, or show by their language.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from sysselect.features.exceptions import InputError
from sysselect.features.guards.copies import is_translatable
from sysselect.features.placeholders.base import is_untranslated
from sysselect.features.settings import Settings
from sysselect.features.text.tags import primary_language
from sysselect.features.text.words import words_of
from sysselect.formats.registry import ReadRequest
from sysselect.formats.team_languages import MIN_PART_CHARACTERS, JobLanguage, other_language
from sysselect.formats.team_rows import TeamRow
from sysselect.formats.team_slips import refuse_slips
from sysselect.progress import counted, log

# A few sentences may be left in the source's language on purpose, as slogans and titles are.
MIN_SENTENCES = 3
MIN_SENTENCE_SHARE = 0.02
MIN_SENTENCE_WORDS = 3
# Technical terms are left so more often, and it takes more such phrases to show gaps. Names and loanwords are most
# often of all, so mere labels must be half of the file.
MIN_TEXTS = 5
MIN_PHRASE_SHARE = 0.2
MIN_LABEL_SHARE = 0.5
# A dash, or the 0 that a spreadsheet's lookup gives for an empty cell, stands for a gap if there are so many.
MIN_FILLERS = 3
# So many of the team's texts show the language of its file, and so many of the engines' show theirs.
SAMPLED_ROWS = 300

_FILLER = re.compile(r"\s*(?:[-–—?]+|0(?:[.,]0+)?)\s*")


def check_team_file(rows: Iterable[TeamRow], file: str, request: ReadRequest) -> Callable[[TeamRow], bool]:
    """Give the test of whether a text of the team's `file` is only a gap, after one pass over its `rows`.

    If the `request` has the guards, a file is refused that is out of step with the engines or in another language.
    """
    language = request.target_language
    survey = _Survey(request.source_language, language)
    if request.guards:
        refuse_slips(survey.watch(rows), file)
        _refuse_other_language(survey, file)
    else:
        deque(survey.watch(rows), maxlen=0)
    are_gaps = survey.reworded_copies.are_many_of(survey.texts)
    repeats = f"{file} only repeats the source in {survey.reworded_copies}"
    if are_gaps:
        log.warning(f"{repeats}, so its copies are gaps")
    elif survey.reworded_copies:
        log.warning(f"{repeats}; they stay, so empty any that the engines should fill")
    has_fillers = survey.fillers.texts >= MIN_FILLERS
    for found in filter(None, [survey.place_holders, has_fillers and survey.fillers]):
        log.warning(f"{file} has no translation in {found}, so those are gaps")

    def is_gap(row: TeamRow) -> bool:
        if row.is_copy:
            return are_gaps and bool(words_of(row.text))
        return row.holds_a_place(language) or (has_fillers and _may_be_filler(row))

    return is_gap


@dataclass
class _Leftovers:
    """A count of texts that seem untranslated, which a message shows with the first of them."""

    texts: int = 0
    labels: int = 0
    """How many of them may be ordinary words, however short."""
    phrases: int = 0
    sentences: int = 0
    example: str = ""

    def __bool__(self) -> bool:
        return self.texts > 0

    def __str__(self) -> str:
        return f"{counted(self.texts, 'text')}, such as {self.example!r:.80}"

    def add(self, text: str, may_be_meant: bool = False) -> None:
        self.texts += 1
        self.labels += not may_be_meant
        self.phrases += is_translatable(text)
        self.sentences += _is_sentence(text)
        self.example = self.example or text

    def are_many_of(self, texts: int) -> bool:
        """Tell whether they are too many to be meant, in a file of so many `texts`."""
        has_sentences = self.sentences >= max(MIN_SENTENCES, MIN_SENTENCE_SHARE * texts)
        has_phrases = self.phrases >= max(MIN_TEXTS, MIN_PHRASE_SHARE * texts)
        return has_sentences or has_phrases or self.labels >= max(MIN_TEXTS, MIN_LABEL_SHARE * texts)


def _is_sentence(text: str) -> bool:
    """Tell whether a `text` runs over several words, or is in a script without case, which may lack spaces."""
    return is_translatable(text) and (len(text.split()) >= MIN_SENTENCE_WORDS or not any(map(str.islower, text)))


def _may_be_filler(row: TeamRow) -> bool:
    """Tell whether the team has only a dash, a question mark or a zero, where the engines have words."""
    return bool(_FILLER.fullmatch(row.text)) and any(map(words_of, row.rewordings))


class _Survey:
    """What the rows of a team's file show as they pass."""

    def __init__(self, source_language: str | None, language: str | None) -> None:
        self.language = language
        self._settings = Settings(
            source_language=primary_language(source_language), target_language=primary_language(language)
        )
        self.texts = 0
        self.place_holders = _Leftovers()
        self.fillers = _Leftovers()
        self.reworded_copies = _Leftovers()
        """The copies of the source that the engines translate."""
        self.foreign: defaultdict[str, _Leftovers] = defaultdict(_Leftovers)
        """The other texts whose language is not the engines' in their rows, by that language."""
        self.own_sample: list[TeamRow] = []
        self.engines_sample: list[TeamRow] = []
        self._labels: list[TeamRow] = []
        """These wait until there are enough to show a language."""

    def watch(self, rows: Iterable[TeamRow]) -> Iterator[TeamRow]:
        for row in rows:
            if len(self.engines_sample) < SAMPLED_ROWS and any(row.engines):
                self.engines_sample.append(row)
            if row.holds_a_place(self.language):
                self.place_holders.add(row.text)
            elif row.text.strip():
                self._add_text(row)
            yield row

    def _add_text(self, row: TeamRow) -> None:
        self.texts += 1
        if len(self.own_sample) < SAMPLED_ROWS:
            self.own_sample.append(row)
        if _may_be_filler(row):
            self.fillers.add(row.text)
        if not (row.rewordings and words_of(row.text)):
            return
        if row.is_copy:
            self.reworded_copies.add(row.text, may_be_meant=not is_untranslated(row.text, self._settings))
        elif _is_sentence(row.text):
            self._identify([row])
        else:
            self._labels.append(row)
            if sum(len(each.text) for each in self._labels) >= MIN_PART_CHARACTERS:
                self._identify(self._labels)
                self._labels = []

    def _identify(self, rows: Sequence[TeamRow]) -> None:
        if language := other_language(rows):
            for row in rows:
                self.foreign[language].add(row.text)


def _refuse_other_language(survey: _Survey, file: str) -> None:
    job = JobLanguage(survey.language, survey.engines_sample)
    remedy = "empty the texts that the engines should fill"
    if all(row.source is None for row in survey.own_sample):
        remedy = f"give the source with -s, so that its copies count as gaps, or {remedy}"
    advice = f"which is not the job's language; if it is the right file, {remedy} (--no-guards skips this check)"
    for language, foreign in survey.foreign.items():
        if foreign.are_many_of(survey.texts) and job.excludes(language):
            raise InputError(f"{file} has {foreign}, in {language}, {advice}")
    if found := job.other_than_in(survey.own_sample):
        raise InputError(f"{file} is in {found}, {advice}")
