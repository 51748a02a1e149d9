"""Whether a text that a person has edited, with compact tags, can still be written as a valid XLIFF target."""

import re
from collections import Counter
from collections.abc import Sequence

from sysselect.dataset import Segment
from sysselect.formats.xliff.reading import XliffTemplate

# Codes that stand for the start and the end of some formatting, each under its own tag.
_STARTS_BY_END = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}
_NAMES = "|".join(["g", "mrk", "pc", "x", "ph", "it", "cp", *_STARTS_BY_END, *_STARTS_BY_END.values()])
# It is looser than what the reader makes, so that a mistyped tag is not written as text.
_TAG = re.compile(rf"</(?P<closed>g|mrk|pc)\s*>|<(?P<name>{_NAMES})(?:\s+\w+\s*=[^<>]*|\s*/?)>")


def unwritable_markup(template: XliffTemplate, segment: Segment, text: str) -> str | None:
    """Say why a `text` for a `segment` of the `template` cannot be written. It may drop or move whole tags."""
    allowed: Counter[str] = Counter()
    for each in (segment.source or "", *segment.texts):
        allowed |= Counter(tag[0] for tag in _TAG.finditer(each))
    for tag, count in Counter(tag[0] for tag in _TAG.finditer(text)).items():
        if tag not in allowed:
            return f"has the tag {tag}, which the unit does not have"
        if count > allowed[tag] and _is_code(template, segment, tag):
            return f"has the tag {tag} too often"
    # A code that starts in one segment may end in the next, so the source's own loose ends are right.
    loose = _loose_ends(_codes(template, segment, text))
    right = _loose_ends(_codes(template, segment, segment.source or ""))
    if surplus := sorted(loose - right):
        return f"has the tag {surplus[0]} without its partner, or on the wrong side of it"
    if lost := sorted(right - loose):
        return f"lacks the tag {lost[0]}, whose partner is in another segment"
    return None


def _is_code(template: XliffTemplate, segment: Segment, tag: str) -> bool:
    """Tell a tag that stands for an element from text that only looks like one."""
    return template.plain(segment, tag) != tag


def _codes(template: XliffTemplate, segment: Segment, text: str) -> list[re.Match[str]]:
    return [tag for tag in _TAG.finditer(text) if _is_code(template, segment, tag[0])]


def _loose_ends(codes: Sequence[re.Match[str]]) -> set[str]:
    """Give the tags that start something which does not end, or end something which has not started."""
    loose = []
    wrappers: list[re.Match[str]] = []
    started: dict[str, list[str]] = {start: [] for start in _STARTS_BY_END.values()}
    for code in codes:
        name = code["name"]
        if code["closed"]:
            if wrappers and wrappers[-1]["name"] == code["closed"]:
                wrappers.pop()
            else:
                loose.append(code[0])
        elif not code[0].endswith("/>"):
            wrappers.append(code)
        elif name in started:
            started[name].append(code[0])
        elif name in _STARTS_BY_END:
            if started[_STARTS_BY_END[name]]:
                started[_STARTS_BY_END[name]].pop()
            else:
                loose.append(code[0])
    return set(loose).union((code[0] for code in wrappers), *started.values())
