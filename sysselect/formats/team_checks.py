"""Checking a team's file for texts that nobody has translated, since nothing competes with them.

A file may start as a copy of the source. Its untranslated texts then equal the source, or show by their language.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sysselect.features.exceptions import InputError
from sysselect.formats.team_rows import TeamRow
from sysselect.formats.team_slips import refuse_slips
from sysselect.progress import counted, log

# A few sentences may be left in the source's language on purpose, as slogans and titles are.
MIN_SENTENCES = 3
MIN_SENTENCE_SHARE = 0.02
MIN_SENTENCE_WORDS = 3
# Technical terms are left so more often, and it takes more such phrases to show gaps.
MIN_PHRASES = 5
MIN_PHRASE_SHARE = 0.2
# The engines' texts in so many rows show which languages they write.
SAMPLED_ROWS = 300


@dataclass
class _Leftovers:
    """A count of running texts that seem untranslated."""

    phrases: int = 0
    sentences: int = 0
    """How many of the phrases are whole sentences."""
    example: str = ""
    """The start of the first one, in quotation marks."""

    def add(self, text: str) -> None:
        self.phrases += 1
        # A script without case may lack spaces too.
        self.sentences += len(text.split()) >= MIN_SENTENCE_WORDS or not any(map(str.islower, text))
        self.example = self.example or f"{text!r:.80}"

    def are_many_of(self, texts: int) -> bool:
        """Tell whether they are too many to be meant, in a file of so many `texts`."""
        has_sentences = self.sentences >= max(MIN_SENTENCES, MIN_SENTENCE_SHARE * texts)
        return has_sentences or self.phrases >= max(MIN_PHRASES, MIN_PHRASE_SHARE * texts)


@dataclass
class _Survey:
    """What the rows of a team's file show as they pass."""

    texts: int = 0
    copies: int = 0
    """How many texts equal their source, labels and names included."""
    copied: _Leftovers = field(default_factory=_Leftovers)
    foreign: defaultdict[str, _Leftovers] = field(default_factory=lambda: defaultdict(_Leftovers))
    """The other texts whose language is not the engines' in their row, by that language."""
    sample: list[TeamRow] = field(default_factory=list)
    """The first rows in which an engine has a text."""

    def watch(self, rows: Iterable[TeamRow]) -> Iterator[TeamRow]:
        for row in rows:
            if len(self.sample) < SAMPLED_ROWS and any(row.engines):
                self.sample.append(row)
            if row.text.strip():
                self._add_text(row)
            yield row

    def _add_text(self, row: TeamRow) -> None:
        self.texts += 1
        if row.is_copy:
            self.copies += 1
            if row.may_be_untranslated:
                self.copied.add(row.text)
        elif row.text not in row.engines and row.may_be_untranslated:
            # That module is slow to load, and reading seldom needs it.
            from sysselect.formats.team_languages import other_language

            if language := other_language(row):
                self.foreign[language].add(row.text)


def check_team_file(rows: Iterable[TeamRow], file: str, guards: bool) -> bool:
    """Tell whether the copies of the source in the team's `file` are its gaps, in one pass over its `rows`.

    With `guards`, the file is refused if it is out of step with the engines, or has many texts in another language.
    """
    survey = _Survey()
    if guards:
        refuse_slips(survey.watch(rows), file)
        _refuse_foreign_texts(survey, file)
    else:
        deque(survey.watch(rows), maxlen=0)
    copied = survey.copied
    are_gaps = copied.are_many_of(survey.texts)
    if are_gaps:
        log.warning(
            f"{file} only repeats the source in {survey.copies:,} texts, such as {copied.example}, so those are gaps"
        )
    elif copied.phrases:
        log.warning(
            f"kept {counted(copied.phrases, 'text')} that {file} has in the source's words, such as {copied.example}; "
            "empty any that the engines should fill"
        )
    return are_gaps


def _refuse_foreign_texts(survey: _Survey, file: str) -> None:
    for language, foreign in survey.foreign.items():
        if not foreign.are_many_of(survey.texts):
            continue
        from sysselect.formats.team_languages import written_languages

        if language not in written_languages(survey.sample):
            remedy = "empty those that the engines should fill"
            if all(row.source is None for row in survey.sample):
                remedy = f"give the source with -s, so that its copies count as gaps, or {remedy}"
            raise InputError(
                f"{file} has {foreign.phrases:,} texts in {language}, which is not the engines' language, such as "
                f"{foreign.example}; if it is the right file, {remedy} (--no-guards skips this check)"
            )
