"""Spaces that an engine put into a placeholder, or lost at the edges."""

import re
from unicodedata import east_asian_width

from sysselect.features.text.placeholders import PLACEHOLDER

_SPACES = " \t\n"


def close_up_placeholders(text: str, source: str) -> str:
    """Write the source's placeholders, tags and links as it does, where they differ only in spaces."""
    if "](" in source and "] (" not in source:
        text = re.sub(r"\] \((?=[^\s()]+\))", "](", text)
    for placeholder in dict.fromkeys(PLACEHOLDER.findall(source)):
        if placeholder not in text:
            spaced = " ?".join(map(re.escape, re.findall(r"\w+|\S", placeholder)))
            text = re.sub(rf"(?<!\d ){spaced}(?!(?<=\w)[\w'’])", lambda _, whole=placeholder: whole, text)
    return text


def restore_edges(text: str, source: str) -> str:
    """Give back the spaces and line breaks that the source has at its edges, by which programs join strings."""
    if not text.strip() or not source.strip():
        return text
    leading = source[: len(source) - len(source.lstrip(_SPACES))]
    trailing = source[len(source.rstrip(_SPACES)) :]
    if _is_lost(leading, text[0]):
        text = leading + text
    if _is_lost(trailing, text[-1]):
        text += trailing
    return text


def _is_lost(edge: str, outermost: str) -> bool:
    """Tell whether a text needs the source's `edge` beside its `outermost` character."""
    if not edge or outermost.isspace():
        return False
    return "\n" in edge or east_asian_width(outermost) not in "WF"
