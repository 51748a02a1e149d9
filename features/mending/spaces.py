"""Spaces that an engine put into a placeholder or a link, or lost at the edges."""

import re
from functools import lru_cache

from sysselect.features.patterns import lazy_pattern
from sysselect.features.placeholders.addresses import addresses_in
from sysselect.features.placeholders.base import distinct
from sysselect.features.text.placeholders import PLACEHOLDER

_GAPS = " \xa0\u202f"
_WITHOUT_GAPS = str.maketrans("", "", _GAPS)
_SIGN = lazy_pattern(r"[%$#:@&{<\\\]*/]\S")
# A doubled percent sign, the first numbered argument, and the parts of a Markdown image or link.
_OTHER_ITEMS = lazy_pattern(r"%%|\$1(?![\d.,])|!\[|\]\([^\s()\[]++\)")
_AFTER_NUMBER = lazy_pattern(rf"\d[{_GAPS}]?$")
# The word or the number does not end here.
_GOES_ON = lazy_pattern(r"[A-Za-zÀ-ɏ\d]|(?<=\d)[ .,]\d|['’][A-Za-zÀ-ɏ]{4}")

_EDGE = " \t\n"
# Chinese and Japanese join words without a space, and their punctuation has the gap built in.
_UNSPACED = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_JOINS_BACKWARDS = lazy_pattern(rf"[{_UNSPACED},.;:!?)]")
# An elided word, such as French "l'", takes no space either.
_JOINS_FORWARDS = lazy_pattern(rf"[{_UNSPACED}(-]|(?<=\b[cdjlmnst])['’]", re.IGNORECASE)


def may_lose_by_spaces(source: str) -> bool:
    """Tell whether a source has anything that a space more or less would damage."""
    if source.strip() != source:
        return True
    return bool(_SIGN.search(source) or "www." in source) and ("**" in source or bool(_fixed_items(source)))


def close_up_placeholders(text: str, source: str) -> str:
    """Write the source's placeholders, tags and addresses as it does, where they differ only in spaces."""
    lost = [item for item in _fixed_items(source) if text.count(item) < source.count(item)]
    if not lost:
        return text
    pieces = []
    done = 0
    for start, stop, item in sorted(_spaced_copies(text, lost), key=lambda copy: (copy[0], -copy[1])):
        if start >= done:
            # In "Feld: name" the space has only changed sides.
            moved = item.startswith(":") and text[start - 1 : start].isalnum()
            pieces += [text[done:start], " " if moved else "", item]
            done = stop
    return "".join(pieces) + text[done:]


def close_up_bold(text: str, source: str) -> str:
    """Take out the spaces in `** bold **`, with which Markdown prints the asterisks."""
    marks = source.count("**")
    # With an odd number, a span starts or ends in another segment, and inside cannot be told from outside.
    if marks == 0 or marks % 2 or text.count("**") != marks or "***" in text or _tightened(source) != source:
        return text
    return _tightened(text)


def restore_edges(text: str, source: str) -> str:
    """Give back the spaces and line breaks that the source has at its edges, by which programs join strings."""
    if source == source.strip(_EDGE) or not source.strip() or not text.strip():
        return text
    leading = source[: len(source) - len(source.lstrip(_EDGE))]
    trailing = source[len(source.rstrip(_EDGE)) :]
    starts_bare = not text[0].isspace() and (text[0] == source.lstrip()[0] or not _JOINS_BACKWARDS.match(text))
    lacks_first_break = "\n" in leading and not text.lstrip(" \t\r").startswith("\n")
    if leading and (starts_bare or lacks_first_break):
        text = leading + text.lstrip(_EDGE)
    ends_bare = not text[-1].isspace() and not _JOINS_FORWARDS.match(text, len(text) - 1)
    lacks_last_break = "\n" in trailing and not text.rstrip(" \t").endswith("\n")
    if trailing and (ends_bare or lacks_last_break):
        text = text.rstrip(_EDGE) + trailing
    return text


def _tightened(text: str) -> str:
    pieces = text.split("**")
    pieces[1::2] = [piece.strip(" ") or piece for piece in pieces[1::2]]
    return "**".join(pieces)


@lru_cache(maxsize=16)
def _fixed_items(source: str) -> list[str]:
    """List what must not be spaced out. All candidates of a segment ask for it in turn."""
    return distinct([*PLACEHOLDER.findall(source), *_OTHER_ITEMS.findall(source), *addresses_in(source)])


def _spaced_copies(text: str, items: list[str]) -> list[tuple[int, int, str]]:
    """Find where the text has an item with more spaces in it; give the start, the stop and the item."""
    squeezed = text.translate(_WITHOUT_GAPS)
    places = [place for place, character in enumerate(text) if character not in _GAPS]
    copies = []
    for item in items:
        wanted = item.translate(_WITHOUT_GAPS)
        found = squeezed.find(wanted)
        while found >= 0:
            start = places[found]
            stop = places[found + len(wanted) - 1] + 1
            if stop - start > len(item) and not _is_prose(text, start, stop):
                copies.append((start, stop, item))
            found = squeezed.find(wanted, found + len(wanted))
    return copies


def _is_prose(text: str, start: int, stop: int) -> bool:
    """Tell "50 % s daní", "% sind" and "$ 1 500" from spaced placeholders."""
    is_unit = text[start] in "%$" and _AFTER_NUMBER.search(text[max(start - 2, 0) : start])
    return bool(is_unit or (text[stop - 1].isalnum() and _GOES_ON.match(text, stop)))
