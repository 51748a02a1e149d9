"""The pieces of a PO file's syntax that several modules need."""

import re

import polib

WIDTH = 79
"""How long gettext's tools let a line be."""
PREVIOUS = re.compile(r"(?m)^#\|.*\n")
"""A line of the older source that a fuzzy text was made for."""

_QUOTED = re.compile(r'"(.*)"')


def joined(lines: str) -> str:
    """Give the text of some `lines` that each have one quoted string."""
    strings = _QUOTED.findall(lines)
    return "".join(map(polib.unescape, strings) if "\\" in lines else strings)
