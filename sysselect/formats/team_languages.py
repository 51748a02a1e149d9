"""Telling when the team's texts are in another language than the job's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from statistics import multimode

from sysselect.features.text.identification import Identification, identify, is_identifiable, kin_of, learnt_scripts
from sysselect.features.text.scripts import CHINESE, script_shown, scripts_of
from sysselect.features.text.tags import primary_language
from sysselect.features.text.words import as_text, new_words
from sysselect.formats.team_rows import TeamRow

# The identifier must doubt this much that either side's text is in the other side's language.
MIN_DOUBT = 2.0
# It must doubt the job's language this much in every part of a whole file, and a part needs so many characters.
MIN_DOUBT_IN_FILE = 3.0
MIN_PART_CHARACTERS = 60
# The rows are identified so many at a time, since a single label tells little.
PART_ROWS = 15
# The engines write any language that the identifier finds in this share of the parts. It finds several in a language
# that it lacks.
MIN_WRITTEN_SHARE = 0.1


def other_language(rows: Sequence[TeamRow]) -> str | None:
    """Name the language of the team's texts in some `rows`, if it is clearly no engine's that has other texts."""
    text = _prose((row.text, None) for row in rows)
    own = identify(text)
    rivals = [_prose((each, None) for each in texts) for texts in _by_engine(rows)]
    found = (identify(rival) for rival in rivals if rival and rival != text)
    is_other = all(min(own.doubt(theirs.language), theirs.doubt(own.language)) >= MIN_DOUBT for theirs in found)
    return own.language if is_other and set(rivals) - {"", text} else None


class JobLanguage:
    """The language that a job's texts are to be in: the one that it names, or else the one that most engines write."""

    def __init__(self, tag: str | None, sample: Sequence[TeamRow]) -> None:
        """Take the job's standard `tag`, if it has one, and a `sample` of rows in which some engine has a text."""
        self._tag = tag
        self._sample = sample
        self._named = primary_language(tag)

    @cached_property
    def _languages(self) -> set[str]:
        """The languages that the identifier may find in a right text. There are none if nothing shows them."""
        if self._named and self._is_identifiable:
            return kin_of(self._named)
        found = Counter(language for part in _parts(self._sample) for language in _usual_languages(part))
        written = (language for language, count in found.items() if count >= MIN_WRITTEN_SHARE * found.total())
        return {kin for language in written for kin in kin_of(language)}

    @property
    def _is_identifiable(self) -> bool:
        """Whether the identifier knows the language and the script that the job names, if it names any."""
        if self._named is None:
            return True
        return is_identifiable(self._named) and set(scripts_of(self._tag)) <= {*learnt_scripts(self._named), *CHINESE}

    def excludes(self, language: str) -> bool:
        """Tell whether short texts that seem to be in a `language` cannot be right.

        Those in a language that the identifier lacks may seem to be in any neighbour's, but not in English.
        """
        return bool(self._languages) and language not in self._languages and (self._is_identifiable or language == "en")

    def other_than_in(self, rows: Sequence[TeamRow]) -> str | None:
        """Name the language or the script that the team's texts in all these `rows` are in, if it is not the job's."""
        found = _identified(_prose((row.text, row.source) for row in part) for part in _parts(rows))
        if found and self._languages and 2 * sum(map(self._is_other, found)) > len(found):
            return multimode(each.language for each in found if self._is_other(each))[0]
        language = self._named or (found[0].language if found else None)
        own = script_shown(language, [row.text for row in rows])
        theirs = script_shown(self._tag or language, [text for row in self._sample for text in row.engines])
        allowed = (theirs,) if theirs else scripts_of(self._tag)
        return f"{language}-{own}" if own and allowed and own not in allowed else None

    def _is_other(self, found: Identification) -> bool:
        return min(map(found.doubt, self._languages)) >= MIN_DOUBT_IN_FILE


def _parts(rows: Sequence[TeamRow]) -> Iterator[Sequence[TeamRow]]:
    return (rows[start : start + PART_ROWS] for start in range(0, len(rows), PART_ROWS))


def _by_engine(rows: Sequence[TeamRow]) -> Iterator[Sequence[str]]:
    return zip_longest(*(row.engines for row in rows), fillvalue="")


def _usual_languages(rows: Sequence[TeamRow]) -> list[str]:
    """Give the language that most engines write in some `rows`, or several in a tie."""
    texts = (_prose(zip(own, (row.source for row in rows), strict=True)) for own in _by_engine(rows))
    return multimode(each.language for each in _identified(texts))


def _identified(texts: Iterable[str]) -> list[Identification]:
    """Identify those of the `texts` that are long enough to tell."""
    return [identify(text) for text in texts if len(text.encode(errors="replace")) >= MIN_PART_CHARACTERS]


def _prose(texts: Iterable[tuple[str, str | None]]) -> str:
    """Join the words of some `texts` that their sources lack, which leaves out names and code."""
    return as_text(word for text, source in texts for word in new_words(text, source or ""))
