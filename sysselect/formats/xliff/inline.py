"""XLIFF's inline elements as compact tags in a string, and back.

An element around text becomes `<g id="1">` and `</g>`. Any other becomes one tag, such as `<ph id="3"/>`,
which hides its native code. The text between tags is not escaped. Annotations, such as comments and tracked changes,
have no tags, since a translation need not match its source in them.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from html import escape
from itertools import count, islice

from lxml import etree

from sysselect.formats.xliff.locked_text import LOCK_TYPE
from sysselect.formats.xliff.namespaces import MEMOQ
from sysselect.formats.xml import Element, local_name, tag_beside

_WRAPPERS = ("g", "mrk", "pc")
_IDENTIFIERS = ("id", "mid", "startRef", "hex")
_DATA_REFERENCES = ("dataRef", "dataRefStart", "dataRefEnd")
# Trados and memoQ keep the text of a tracked deletion in a mark.
_DELETIONS = ("x-sdl-deleted", "x-sdl-feedback-deleted")
_MEMOQ_CHANGE = MEMOQ + "tctype"
# How the types of those marks start that only annotate a text. Trados also leaves empty ones as bookmarks.
_ANNOTATIONS = ("comment", "x-sdl-", "x-mq-tc")
_TAG = re.compile(r'(</?[\w.-]+(?: \w+="[^"<]*")?/?>)')
_LINE_BREAK = re.compile(r"<br\b", re.IGNORECASE)


def compact(content: Element | None, with_annotations: bool = False) -> str:
    """Give the `content` of a source or a target with compact tags, perhaps `with_annotations`. None is blank."""
    if content is None:
        return ""
    if not len(content):
        return content.text or ""
    pieces = [content.text or ""]
    for child in content:
        if _marks_a_match(child) or (_is_annotation(child) and not with_annotations):
            pieces.append("" if is_deleted(child) else compact(child, with_annotations))
        elif isinstance(child.tag, str):  # Comments have none.
            pieces.append(_tag(child))
            if _wraps(child):
                pieces += [compact(child, with_annotations), f"</{local_name(child)}>"]
        pieces.append(child.tail or "")
    return "".join(pieces)


class Codes:
    """The elements that the compact tags of one unit stand for."""

    def __init__(self, source: Element, targets: Iterable[Element], as_given: bool = False) -> None:
        """Earlier targets take precedence. Unless `as_given`, a code that an engine changed comes from the source."""
        originals = _by_tag(source)
        native_codes = {_native_code(each) for elements in originals.values() for each in elements} - {""}
        self._elements: dict[str, list[Element]] = {}
        for content in targets:
            for tag, elements in _by_tag(content).items():
                if tag not in self._elements:
                    own = elements if as_given else _restored(elements, originals.get(tag, []), native_codes)
                    self._elements[tag] = own
        self._elements = originals | self._elements

    def fill(self, target: Element, text: str) -> None:
        """Make `text` the content of the target. What is not one of the unit's tags stays text."""
        target.text = None
        del target[:]
        parents = [target]
        for piece, element in self._pieces(text):
            parent = parents[-1]
            if element is not None and _wraps(element):
                parents.append(etree.SubElement(parent, element.tag, element.attrib))
                relink_data(parents[-1], element)
            elif element is not None:
                parent.append(deepcopy(element))
                parent[-1].tail = None
                for code, original in zip(parent[-1].iter(etree.Element), element.iter(etree.Element), strict=True):
                    relink_data(code, original)
            elif parent is not target and piece == f"</{local_name(parent)}>":
                parents.pop()
            elif (last := next(reversed(parent), None)) is not None:
                last.tail = (last.tail or "") + piece
            else:
                parent.text = (parent.text or "") + piece

    def plain(self, text: str) -> str:
        """Give the text without its formatting; a placeholder shows the text that it stands for."""
        closing = {f"</{local_name(each[0])}>" for each in self._elements.values() if _wraps(each[0])}
        return "".join(
            piece if element is None else _equivalent(element)
            for piece, element in self._pieces(text)
            if piece not in closing
        )

    def _pieces(self, text: str) -> Iterator[tuple[str, Element | None]]:
        """Give the runs of text and tags. The n-th use of a tag is the n-th element that had it."""
        uses: dict[str, int] = defaultdict(int)
        for piece in filter(None, _TAG.split(text)):
            elements = self._elements.get(piece)
            yield piece, elements[uses[piece] % len(elements)] if elements else None
            uses[piece] += 1


def is_deleted(element: Element) -> bool:
    """Tell whether an element is a tracked deletion, whose content is no part of the text."""
    return element.get("mtype") in _DELETIONS or element.get(_MEMOQ_CHANGE) == "del"


def relink_data(code: Element, original: Element) -> None:
    """Point a copy of an XLIFF 2 code at the same native code in its new unit, where that may have another id."""
    for name in _DATA_REFERENCES:
        if name not in original.attrib:
            continue
        data = _original_data(original).get(original.get(name))
        unit = next(code.iterancestors("{*}unit"), None)
        if data is None or unit is None:
            del code.attrib[name]
        else:
            code.set(name, _data_id(unit, code, name, data))


def _data_id(unit: Element, code: Element, reference: str, data: Element) -> str:
    """Give the id of the data in this unit, which is added if the unit lacks it."""
    own = _original_data(code)
    in_source = [each.get(reference) for each in unit.iterfind("{*}*/{*}source//*") if _tag(each) == _tag(code)]
    for key in [*in_source, data.get("id"), *own]:
        if key in own and compact(own[key]) == compact(data):
            return key
    holder = unit.find("{*}originalData")
    if holder is None:
        holder = unit.makeelement(tag_beside(unit, "originalData"))
        next(unit.iterchildren("{*}segment", "{*}ignorable")).addprevious(holder)
    key = next(f"d{number}" for number in count(1) if f"d{number}" not in own)
    holder.append(deepcopy(data))
    holder[-1].set("id", key)
    return key


def _original_data(code: Element) -> dict[str, Element]:
    """Give by id the native code that the XLIFF 2 unit or match around this element keeps apart from its text."""
    nearest = islice(code.iterancestors("{*}unit", "{*}match"), 1)
    return {data.get("id"): data for holder in nearest for data in holder.iterfind("{*}originalData/*")}


def _native_code(element: Element) -> str:
    """Give what an element hides: its own content, or the data that it refers to."""
    references = [element.get(name) for name in _DATA_REFERENCES if name in element.attrib]
    data = _original_data(element) if references else {}
    own = "" if _wraps(element) else "".join(element.itertext())
    return own + "".join(data[key].text or "" for key in references if key in data)


def _restored(elements: list[Element], originals: list[Element], native_codes: set[str]) -> list[Element]:
    """Replace each code that an engine changed by one that the source has under the same tag and the engine lacks.

    An engine may number the source's codes in another order, so any of the source's `native_codes` is unchanged.
    """
    present = set(map(_native_code, elements))
    lacking = (each for each in originals if _native_code(each) not in present)
    return [
        each if _native_code(each) in native_codes or _has_own_text(each) else next(lacking, each) for each in elements
    ]


def _has_own_text(element: Element) -> bool:
    """Tell whether a code holds text to translate, such as an image's description, or text that was deleted."""
    return is_deleted(element) or (not _wraps(element) and element.find(".//{*}sub") is not None)


def _by_tag(content: Element) -> dict[str, list[Element]]:
    found = defaultdict(list)
    for element in _inline(content):
        found[_tag(element)].append(element)
    return dict(found)


def _marks_a_match(element: Element) -> bool:
    """Tell whether an element only shows which source text a match of XLIFF 2 is for, so that no target needs it."""
    if local_name(element) == "em":
        starts = (start for unit in element.iterancestors("{*}unit") for start in unit.iter("{*}sm"))
        return any(start.get("id") == element.get("startRef") and _marks_a_match(start) for start in starts)
    if element.get("type") != "mtc:match" or _is_protected(element):
        return False
    # A match may also refer to a mark in a target, which must then stay.
    matches = (match for unit in element.iterancestors("{*}unit") for match in unit.iter("{*}match"))
    return not any(match.get("ref", "").endswith(f"t={element.get('id')}") for match in matches)


def _is_annotation(element: Element) -> bool:
    if local_name(element) != "mrk" or _is_protected(element):
        return False
    return element.get("mtype", element.get("type", "")).startswith(_ANNOTATIONS)


def _is_protected(element: Element) -> bool:
    return local_name(element) == "mrk" and (element.get("translate") == "no" or element.get("mtype") == "protected")


def _wraps(element: Element) -> bool:
    return local_name(element) in _WRAPPERS and not _is_protected(element) and not is_deleted(element)


def _tag(element: Element) -> str:
    if LOCK_TYPE in element.attrib:
        # Only its text is the same in the source and in the target.
        return f'<x id="locked-{zlib.crc32(_native_code(element).encode()):08x}"/>'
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
    code = code or _native_code(element)
    if element.get("ctype") == "lb" or element.get("subType") == "xlf:lb" or _LINE_BREAK.match(code):
        return "\n"
    return "" if code.startswith("<") else code
