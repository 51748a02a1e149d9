"""Trados keeps comments and the authors of tracked changes at the head of a file, and its marks refer to them by id."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from uuid import NAMESPACE_OID, uuid5

from lxml import etree

from sysselect.formats.xliff.namespaces import TRADOS
from sysselect.formats.xml import Element


def separate_definitions(roots: Iterable[Element]) -> None:
    """Rename each definition whose id an earlier file uses for another, so that marks can move between the files."""
    contents: dict[str, str] = {}
    for root in roots:
        renamed = {}
        for key, definition in _definitions(root).items():
            content = etree.canonicalize(etree.tostring(definition, with_tail=False).decode(), rewrite_prefixes=True)
            if contents.setdefault(key, content) != content:
                renamed[key] = str(uuid5(NAMESPACE_OID, content))
                definition.set("id", renamed[key])
        for element, attribute in _references(root):
            element.set(attribute, renamed.get(element.get(attribute), element.get(attribute)))


def take_definitions(output: Element, roots: Sequence[Element]) -> None:
    """Copy into the output the definitions that it refers to and only the other files have."""
    available = {key: definition for root in roots for key, definition in _definitions(root).items()}
    present = _definitions(output)
    for key in dict.fromkeys(element.get(attribute) for element, attribute in _references(output)):
        if key in available and key not in present:
            _list_for(output, available[key]).append(deepcopy(available[key]))


def _definitions(root: Element) -> dict[str, Element]:
    found = root.iterfind(f"{TRADOS}doc-info/*/*[@id]")
    return {each.get("id"): each for each in found if each.tag in (f"{TRADOS}cmt-def", f"{TRADOS}rev-def")}


def _references(root: Element) -> list[tuple[Element, str]]:
    """Give each element that refers to a definition, with the attribute that holds the id."""
    on_marks = [(mark, TRADOS + name) for mark in root.iter("{*}mrk") for name in ("cid", "revid")]
    on_tags = [(tag, TRADOS + name) for tag in root.iter("{*}g") for name in ("start-revid", "end-revid")]
    on_units = [(comment, "id") for comment in root.iter(f"{TRADOS}cmt")]
    return [(element, name) for element, name in on_marks + on_tags + on_units if name in element.attrib]


def _list_for(root: Element, definition: Element) -> Element:
    """Give the file's list of such definitions, which is added if it is missing. Trados has revisions first."""
    head = root.find(f"{TRADOS}doc-info")
    if head is None:
        head = root.makeelement(f"{TRADOS}doc-info", nsmap={None: TRADOS[1:-1]})
        root.insert(0, head)
    tag = definition.getparent().tag
    if head.find(tag) is None:
        head.insert(0 if tag == f"{TRADOS}rev-defs" else len(head), head.makeelement(tag))
    return head.find(tag)
