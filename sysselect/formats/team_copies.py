"""A team's file may start as a copy of the source, in which the texts that nobody has translated yet are its gaps."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sysselect.features.text.overlap import support
from sysselect.progress import counted, log

# A few sentences may be left in the source's language on purpose, as slogans and titles are.
MIN_SENTENCES = 3
MIN_SENTENCE_SHARE = 0.02
MIN_SENTENCE_WORDS = 3
# Technical terms are left so more often, and it takes more such phrases to show gaps.
MIN_PHRASES = 5
MIN_PHRASE_SHARE = 0.2
# An engine that has more than this share of the source has not translated it, or writes a close language.
MAX_SOURCE_SHARE = 0.5


class TeamRow(NamedTuple):
    """The team's text for a segment, beside the source and the engines' texts."""

    text: str
    source: str | None
    engines: Sequence[str]

    @property
    def is_copy(self) -> bool:
        """Whether the text is just its source, while an engine has something to offer."""
        is_same = self.source is not None and self.text.split() == self.source.split()
        return is_same and bool(self.text.strip()) and any(map(str.strip, self.engines))


def copies_are_gaps(rows: Iterable[TeamRow], file: str) -> bool:
    """Tell whether the team's `file` has copies of the source where it lacks a translation, and warn of any copies."""
    texts = 0
    copies = 0
    leftovers = 0
    sentences = 0
    example = ""
    for row in rows:
        texts += bool(row.text.strip())
        if row.is_copy:
            copies += 1
            if _is_leftover(row):
                leftovers += 1
                sentences += _is_sentence(row.text)
                example = example or row.text
    are_gaps = sentences >= max(MIN_SENTENCES, MIN_SENTENCE_SHARE * texts)
    are_gaps |= leftovers >= max(MIN_PHRASES, MIN_PHRASE_SHARE * texts)
    if are_gaps:
        log.warning(f"{file} only repeats the source in {copies:,} texts, such as {example!r:.80}, so those are gaps")
    elif leftovers:
        log.warning(
            f"kept {counted(leftovers, 'text')} that {file} has in the source's words, such as {example!r:.80}; "
            "empty any that the engines should fill"
        )
    return are_gaps


def _is_sentence(text: str) -> bool:
    """Tell whether some running `text` has several words, or is in a script without case, which may lack spaces."""
    return len(text.split()) >= MIN_SENTENCE_WORDS or not any(map(str.islower, text))


def _is_leftover(copy: TeamRow) -> bool:
    """Tell whether a `copy` is running text that most engines have translated."""
    # That module is slow to load, and reading seldom needs it.
    from sysselect.features.guards.copies import is_translatable

    translated = [support(copy.text, each) <= MAX_SOURCE_SHARE for each in copy.engines if each.strip()]
    return 2 * sum(translated) >= len(translated) and is_translatable(copy.text)
