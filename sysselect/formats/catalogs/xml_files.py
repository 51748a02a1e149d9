"""What the XML catalogs share: each child of the root is an entry, with the comments above it."""

import re
from collections.abc import Callable, Sequence

from lxml import etree

from sysselect.features.exceptions import InputError
from sysselect.formats.catalogs.model import Catalog, Entry, Outcome, by_key, quoted
from sysselect.formats.catalogs.text_files import MARK, NoteStyle, encoded, splice
from sysselect.formats.files import InputFile, content_of
from sysselect.formats.xml import FORBIDDEN, Element, parse

XML_NOTES = NoteStyle("<!-- ", " -->")
_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'


def parse_children(file: InputFile, root_name: str, entry_of: Callable[[Element], Entry]) -> Catalog:
    """Read a `file` whose root is <root_name>. `entry_of` reads each child, which becomes its entry's detail."""
    root = parse(file, root_name)
    entries = []
    above = [root.text or ""]
    for child in root:
        if isinstance(child.tag, str):
            entry = entry_of(child)
            entry.lead, notes = XML_NOTES.take(_spacing_and_comments(above))
            entry.notes = [*entry.notes, *notes]
            entry.detail = child
            entries.append(entry)
            above = []
        else:
            above.append(child)
        above.append(child.tail or "")
    comments = [each.text or "" for each in root.xpath("//comment()") if MARK not in (each.text or "")]
    catalog = Catalog(file, by_key(file, entries), tail=_spacing_and_comments(above), comments=comments, detail=root)
    catalog.newline = "\r\n" if b"\r\n" in content_of(file) else "\n"
    return catalog


def render_children(
    base: Catalog, outcomes: Sequence[Outcome], element_of: Callable[[Outcome], Element], notes_above: bool = True
) -> bytes:
    """Write the document of the `base` with the `outcomes` as its root's children, which `element_of` makes.

    With `notes_above`, an outcome's notes become comments above its element.
    """
    root = base.detail

    def body(outcome: Outcome) -> str:
        if outcome.is_untouched:
            return _serialised(outcome.model.detail)
        return _serialised(element_of(outcome))

    shell = etree.Element(root.tag, root.attrib, root.nsmap)
    shell.text = "\n"
    opening, closing = _serialised(shell).rsplit("\n", 1)
    # Each child comes with the declarations of its namespaces, which are dropped where the root has them.
    parser = etree.XMLParser(ns_clean=True, strip_cdata=False, resolve_entities=False, huge_tree=True)
    filled = etree.fromstring(
        opening + splice(base, outcomes, XML_NOTES if notes_above else None, body) + closing, parser
    )
    nodes = [*reversed(list(root.itersiblings(preceding=True))), filled, *root.itersiblings()]
    return encoded(_DECLARATION + "".join(f"{_serialised(node)}\n" for node in nodes), base)


def checked(text: str, outcome: Outcome) -> str:
    """Give a `text` of an `outcome`, unless XML cannot hold it."""
    if sign := FORBIDDEN.search(text):
        raise InputError(f"the text for {quoted(outcome.place.name)} holds U+{ord(sign[0]):04X}, which XML cannot hold")
    return text


def _serialised(node: Element) -> str:
    return etree.tostring(node, encoding="unicode", with_tail=False)


def _spacing_and_comments(nodes: Sequence[str | Element]) -> str:
    """Write what stands between two entries. Text there means nothing, so only its spacing is kept."""
    return "".join(re.sub(r"[^ \t\n]", "", node) if isinstance(node, str) else _serialised(node) for node in nodes)
