"""Trados keeps each locked piece of a sentence in a unit of its own, to which an <x> refers.

The source, the segmented source and the target each have their own copy, and all get new ids whenever the file is
saved. So each <x> holds its text while we work on a file, and takes it along to another file.
"""

from collections import Counter
from copy import deepcopy
from uuid import NAMESPACE_OID, uuid5

from sysselect.formats.xliff.namespaces import TRADOS
from sysselect.formats.xml import Element, tag_beside

LOCK_TYPE = TRADOS + "locktype"
# Trados refers to a unit once, and an engine may copy the reference. The limit keeps a small file from growing huge.
MAX_REFERENCES = 8


def fold_locked_texts(root: Element) -> None:
    """Move each locked text of a document into the codes that refer to it, and remove its unit."""
    codes = root.findall(".//{*}x[@xid]")
    if not codes:
        return
    locks = {unit.get("id"): unit for unit in root.iter("{*}trans-unit") if _is_lock(unit)}
    uses = Counter(code.get("xid") for code in codes)
    # A lock within a lock stays a unit.
    nested = {code.get("xid") for unit in locks.values() for code in unit.iter("{*}x")}
    folded = {key: unit for key, unit in locks.items() if 0 < uses[key] <= MAX_REFERENCES and key not in nested}
    for code in codes:
        unit = folded.get(code.get("xid"))
        if unit is not None:
            code.set(LOCK_TYPE, unit.get(LOCK_TYPE))
            _move_content(deepcopy(unit.find("{*}source")), code)
    for unit in folded.values():
        unit.getparent().remove(unit)


def unfold_locked_texts(root: Element) -> None:
    """Give each locked text of a document a unit of its own again, before the unit that refers to it."""
    uses: Counter[str] = Counter()
    for code in root.findall(f".//{{*}}trans-unit//{{*}}x[@{LOCK_TYPE}]"):
        key = code.get("xid", "")
        uses[key] += 1
        if uses[key] > 1:
            key = f"lockTU_{uuid5(NAMESPACE_OID, f'{key} {uses[key]}')}"
            code.set("xid", key)
        holder = next(code.iterancestors("{*}trans-unit"))
        unit = holder.makeelement(holder.tag, {"id": key, "translate": "no", LOCK_TYPE: code.attrib.pop(LOCK_TYPE)})
        unit.append(unit.makeelement(tag_beside(unit, "source")))
        _move_content(code, unit[0])
        holder.addprevious(unit)


def _is_lock(unit: Element) -> bool:
    return LOCK_TYPE in unit.attrib and unit.find("{*}source") is not None


def _move_content(origin: Element, destination: Element) -> None:
    destination.text = origin.text
    destination[:] = list(origin)
    origin.text = None
