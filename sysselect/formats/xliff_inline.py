"""XLIFF's inline elements as compact tags in a string, and back.

An element around text becomes `<g id="1">` and `</g>`. Any other becomes one tag, such as `<ph id="3"/>`,
which hides its native code. The text between tags is not escaped.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from html import escape

from lxml import etree

from sysselect.formats.xml import Element, local_name

_WRAPPERS = ("g", "mrk", "pc")
_IDENTIFIERS = ("id", "mid", "startRef", "hex")
_TAG = re.compile(r'(</?[\w.-]+(?: \w+="[^"<]*")?/?>)')
_LINE_BREAK = re.compile(r"<br\b", re.IGNORECASE)


def compact(content: Element | None) -> str:
    """The content of a source or a target; blank for a missing one."""
    if content is None:
        return ""
    pieces = [content.text or ""]
    for child in content:
        if isinstance(child.tag, str):  # Comments have none.
            pieces.append(_tag(child))
            if _wraps(child):
                pieces += [compact(child), f"</{local_name(child)}>"]
        pieces.append(child.tail or "")
    return "".join(pieces)


class Codes:
    """The elements that the compact tags of one unit stand for."""

    def __init__(self, source: Element, targets: Iterable[Element]) -> None:
        """Earlier targets take precedence; text that must not be translated comes from the source."""
        self._elements: dict[str, list[Element]] = {}
        for content in [*targets, source]:
            found = defaultdict(list)
            for element in _inline(content):
                found[_tag(element)].append(element)
            for tag, elements in found.items():
                if tag not in self._elements or (content is source and _is_protected(elements[0])):
                    self._elements[tag] = elements

    def fill(self, target: Element, text: str) -> None:
        """Make `text` the content of the target. What is not one of the unit's tags stays text."""
        target.text = None
        del target[:]
        parents = [target]
        for piece, element in self._pieces(text):
            parent = parents[-1]
            if element is not None and _wraps(element):
                parents.append(etree.SubElement(parent, element.tag, element.attrib))
            elif element is not None:
                parent.append(deepcopy(element))
                parent[-1].tail = None
            elif parent is not target and piece == f"</{local_name(parent)}>":
                parents.pop()
            elif (last := next(reversed(parent), None)) is not None:
                last.tail = (last.tail or "") + piece
            else:
                parent.text = (parent.text or "") + piece

    def plain(self, text: str) -> str:
        """The text without its formatting; a placeholder shows the text that it stands for."""
        closing = {f"</{local_name(each[0])}>" for each in self._elements.values() if _wraps(each[0])}
        return "".join(
            piece if element is None else _equivalent(element)
            for piece, element in self._pieces(text)
            if piece not in closing
        )

    def _pieces(self, text: str) -> Iterator[tuple[str, Element | None]]:
        """Runs of text and tags. The n-th use of a tag is the n-th element that had it."""
        uses: dict[str, int] = defaultdict(int)
        for piece in filter(None, _TAG.split(text)):
            elements = self._elements.get(piece)
            yield piece, elements[uses[piece] % len(elements)] if elements else None
            uses[piece] += 1


def original_data(code: Element) -> dict[str, str]:
    """By id, the native code that the XLIFF 2 unit around this element keeps apart from its text."""
    units = code.iterancestors("{*}unit")
    return {data.get("id"): data.text or "" for unit in units for data in unit.iterfind("{*}originalData/*")}


def _is_protected(element: Element) -> bool:
    return element.get("translate") == "no" and local_name(element) == "mrk"


def _wraps(element: Element) -> bool:
    return local_name(element) in _WRAPPERS and not _is_protected(element)


def _tag(element: Element) -> str:
    identifier = next((f' {name}="{escape(element.get(name))}"' for name in _IDENTIFIERS if name in element.attrib), "")
    return f"<{local_name(element)}{identifier}{'' if _wraps(element) else '/'}>"


def _inline(content: Element) -> Iterator[Element]:
    for child in content.iterchildren(etree.Element):
        yield child
        if _wraps(child):
            yield from _inline(child)


def _equivalent(element: Element) -> str:
    name = local_name(element)
    if _is_protected(element):
        return "".join(element.itertext())
    if name == "cp":
        with suppress(ValueError, OverflowError):
            return chr(int(element.get("hex", ""), 16)).encode().decode()
    if name not in ("ph", "x"):
        return ""
    code = element.get("equiv-text") or element.get("equiv") or "".join(element.itertext())
    code = code or original_data(element).get(element.get("dataRef"), "")
    if element.get("ctype") == "lb" or element.get("subType") == "xlf:lb" or _LINE_BREAK.match(code):
        return "\n"
    return "" if code.startswith("<") else code
