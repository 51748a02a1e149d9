"""A text as its reader sees it: without inline markup, entities and the marks of shortcut keys."""

import html
import re

from sysselect.features.patterns import lazy_pattern
from sysselect.features.text.placeholders import TAG

# These elements end a line or a cell. Others, such as <b> and <g>, may stand inside one.
_BREAKING_TAGS = frozenset({"br", "p", "div", "li", "td", "th", "tr", "hr", "lb"})
_ENTITY = lazy_pattern(r"&#?\w{1,32};")
# After these characters, a sign is part of an address or is doubled to stand for itself.
_SHORTCUT = {sign: re.compile(rf"(?<![/@#{sign}]){sign}(?=[^\W_])") for sign in "&_"}
# These tell a shortcut key from the signs in AT&T and user_name.
_MARKED_LABEL = {
    "&": re.compile(r"(?<![A-Z&])&[^\W_]|&[a-z]"),
    "_": re.compile(r"(?<![\w./@#])(?:[A-Z][a-z]*+)?_[^\W_]"),
}


def shortcut_signs(source: str | None) -> str:
    """Give the signs that mark a shortcut key in a source, as in &File and _File, and so in its translations."""
    if not source or ("&" not in source and "_" not in source):
        return ""
    label = _ENTITY.sub(" ", TAG.sub("", source).replace("&amp;", "&")).replace("&&", " ")
    marks = [sign for sign, marked in _MARKED_LABEL.items() if marked.search(label)]
    return "".join(sign for sign in marks if len(re.findall(rf"{sign}(?!\s)|(?<=\w){sign}", label)) == 1)


def without_tags(text: str) -> str:
    """Take the tags out of a text. One that breaks the line leaves a space."""
    return TAG.sub(_in_place_of, text) if "<" in text else text


def _in_place_of(tag: re.Match[str]) -> str:
    is_phrase = tag["attributes"] and "=" not in tag["attributes"] and not tag["empty"]
    if is_phrase:
        return tag[0]
    return " " if tag["tag"].lower() in _BREAKING_TAGS else ""


def shown(text: str, signs: str) -> str:
    """Give a text as it is displayed, where `signs` are those of its source's shortcut key."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), without_tags(text))
    for sign in signs:
        text = _SHORTCUT[sign].sub("", text, count=1)
    return text
