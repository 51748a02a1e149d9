"""Checking that a translation keeps the placeholders, tags and addresses of its source.

To add a family of syntax, write its module and list it here, with its first character in `_ANY_SIGN`.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.accelerators import ACCELERATORS
from sysselect.features.placeholders.addresses import ADDRESSES
from sysselect.features.placeholders.bars import BARS
from sysselect.features.placeholders.base import Syntax
from sysselect.features.placeholders.braces import BRACES
from sysselect.features.placeholders.branches import branch_phrases, check_branches
from sysselect.features.placeholders.markdown import MARKDOWN
from sysselect.features.placeholders.messages import MessageError, has_branches, parse
from sysselect.features.placeholders.phrase_tags import PHRASE_TAGS
from sysselect.features.placeholders.printf import PERCENT_SIGNS
from sysselect.features.placeholders.tags import TAGS, attribute_phrases
from sysselect.features.placeholders.variables import ESCAPES, OPTIONS, VARIABLES
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import Damage

__all__ = ["SYNTAXES", "Damage", "damage_to", "inner_phrases"]

SYNTAXES = (
    PERCENT_SIGNS,
    BRACES,
    VARIABLES,
    OPTIONS,
    ESCAPES,
    TAGS,
    PHRASE_TAGS,
    MARKDOWN,
    ADDRESSES,
    ACCELERATORS,
    BARS,
)

# Most sources have none of these, and one search then stands in for those of all the families.
_ANY_SIGN = lazy_pattern(r"[%{$#:@&\\<`\]*/_|]|--")


def damage_to(source: str, translations: Sequence[str], settings: Settings) -> list[Damage]:
    """Judge what each of the `translations` did to the placeholders of their `source`.

    The `settings` give the languages and the user's own patterns. Each verdict depends on no other translation.
    """
    joined = "\n".join(translations)
    if _ANY_SIGN.search(source) or "www." in source:
        syntaxes = [each for each in SYNTAXES if each.applies(source, joined)]
    else:
        syntaxes = [each for each in SYNTAXES if each.may_be_invented(joined)]
    if not syntaxes and not settings.placeholders:
        return [Damage.INTACT] * len(translations)

    check_plain = partial(_check_plain, syntaxes, settings)
    source_has_branches = has_branches(source)
    verdicts = {}
    for text in set(translations):
        if source_has_branches or has_branches(text):
            verdicts[text] = check_branches(source, text, settings, check_plain)
        else:
            verdicts[text] = check_plain(source, text)
    return [verdicts[text] for text in translations]


def inner_phrases(text: str) -> set[str]:
    """Collect the phrases that are to be translated within the markup of a `text`: its branches and attributes."""
    phrases = attribute_phrases(text) if "<" in text else set()
    if has_branches(text):
        with suppress(MessageError):
            phrases |= branch_phrases(parse(text))
    return phrases


def _check_plain(syntaxes: Sequence[Syntax], settings: Settings, source: str, text: str) -> Damage:
    """Judge a translation that has no branches. What the user's patterns match is hidden from the other checks."""
    for pattern in settings.placeholders:
        source, theirs = _take_out(pattern, source)
        text, ours = _take_out(pattern, text)
        if ours != theirs:
            return Damage.BROKEN
    verdicts = [syntax.check(source, text, settings) for syntax in syntaxes if syntax.applies(source, text)]
    return max(verdicts, default=Damage.INTACT)


def _take_out(pattern: str, text: str) -> tuple[str, Counter[str]]:
    """Give a text without the matches of a pattern, and count those. An empty match is none."""
    found = Counter(match[0] for match in re.finditer(pattern, text) if match[0])
    return re.sub(pattern, lambda match: " " if match[0] else "", text), found
