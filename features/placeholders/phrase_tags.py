"""Phrase's paired codes, which its files have as text: {1>this<1}, and {b>this<b} for plain formatting."""

from collections import Counter

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.base import Syntax, broken_if
from sysselect.features.settings import Settings
from sysselect.features.text.placeholders import Damage

_NAME = r"(?:\d{1,4}|[biu_^]{1,4})"
_CODE = lazy_pattern(rf"\{{{_NAME}>|<{_NAME}\}}")


def _check(source: str, text: str, settings: Settings) -> Damage:
    theirs = _CODE.findall(source)
    ours = _CODE.findall(text)
    return broken_if(Counter(ours) != Counter(theirs) or _early_ends(ours) > _early_ends(theirs))


def _early_ends(codes: list[str]) -> int:
    """Count the codes that end a span which is not open."""
    opened = Counter[str]()
    early = 0
    for code in codes:
        name = code[1:-1]
        if code.startswith("{"):
            opened[name] += 1
        elif opened[name]:
            opened[name] -= 1
        else:
            early += 1
    return early


PHRASE_TAGS = Syntax(_check, _CODE)
