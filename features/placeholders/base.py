"""What a family of syntax is, and the checks that several families share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from sysselect.features.patterns import lazy_pattern
from sysselect.features.settings import Settings
from sysselect.features.text.dictionary import dictionary_for
from sysselect.features.text.placeholders import PLACEHOLDER, Damage

# Each search reads the whole translation, so their number is bounded. No real segment has so many different items.
MAX_SEARCHES = 200

_IDENTIFIER = lazy_pattern(r"[a-z]*+[-_./=\d]\S++")
_WORD = lazy_pattern(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class Syntax:
    """One family of placeholders."""

    check: Callable[[str, str, Settings], Damage]
    """Takes a source, a translation and the settings."""
    sign: re.Pattern[str]
    """A quick test, which every source with such a placeholder passes."""
    invented: str = ""
    """The text that every such placeholder has, if one that is not in the source is an error."""

    def applies(self, source: str, text: str) -> bool:
        """Tell whether the source may have such a placeholder, or its translation `text` may have invented one."""
        return bool(self.sign.search(source)) or self.may_be_invented(text)

    def may_be_invented(self, text: str) -> bool:
        """Tell whether a translation's `text` may have such a placeholder of its own."""
        # Python finds one character far sooner than several.
        return bool(self.invented) and self.invented[0] in text and self.invented in text


def broken_if(condition: object) -> Damage:
    """Give the verdict of a check that leaves no doubt."""
    return Damage.BROKEN if condition else Damage.INTACT


def distinct(items: Iterable[str]) -> list[str]:
    """List the different items in order, up to the number that may be searched for."""
    return list(islice(dict.fromkeys(items), MAX_SEARCHES))


def keeps(source: str, text: str, item: str) -> bool:
    """Tell whether a translation has an item of its source, with nothing after it that would lengthen its name."""
    if item[-1].isalnum() and _stands_alone(source, item):
        return _stands_alone(text, item)
    return item in text


def _stands_alone(text: str, item: str) -> bool:
    """Look for an item before something other than ASCII's letters and digits, since Chinese needs no space there."""
    followers = (piece[:1] for piece in text.split(item)[1:])
    return any(not (follower.isascii() and (follower.isalnum() or follower == "_")) for follower in followers)


def common_words(phrase: str, settings: Settings) -> list[str]:
    """List the words of a `phrase` in lower case, if it is ordinary text in the source language of the `settings`."""
    words = _WORD.findall(PLACEHOLDER.sub(" ", phrase))
    if not words or _IDENTIFIER.fullmatch(phrase) or all(word.isupper() for word in words):
        return []
    words = [word.lower() for word in words]
    in_source = dictionary_for(settings.source_language)
    return [] if in_source and not in_source.knows(words).all() else words


def is_untranslated(phrase: str, settings: Settings) -> bool:
    """Tell whether a phrase that was copied from the source has common words, which the target language lacks."""
    words = common_words(phrase, settings)
    if not words:
        return False
    in_target = dictionary_for(settings.target_language)
    return not (in_target and in_target.knows(words).all())
