"""JSON has no plurals of its own, so libraries give each form a key: `file_one`, `file.one`, or `file_plural`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sysselect.features.placeholders.plurals import CATEGORIES
from sysselect.formats.catalogs.model import ONLY, Entry, Key, Shape
from sysselect.formats.catalogs.plurals import GENERAL, SINGULAR

# Before its version 21, i18next had the singular under the bare key, and the plural under this suffix.
_OLD_SUFFIX = "_plural"
_SUFFIXED = re.compile(rf"(?s)(.+_)({'|'.join(CATEGORIES)})")


class _Family(NamedTuple):
    """The keys that may be the forms of one plural."""

    parent: Key
    prefix: str
    """What stands before the name of the form in each key."""
    is_old: bool = False


def group_plurals(files: Sequence[Sequence[Entry]]) -> list[list[Entry]]:
    """Give the entries of some `files` with the forms of each plural as one.

    A key such as `step_one` or `category_other` is only a form if the files have the general form and another.
    """
    forms = defaultdict(set)
    for leaves in files:
        for family, form in map(_reading, filter(_is_text, leaves)):
            forms[family].add(form)
    plurals = {family for family, own in forms.items() if GENERAL in own and len(own) > 1}
    return [_grouped(leaves, plurals) for leaves in files]


def path_of(plural: Entry, form: str) -> Key:
    """Give the key under which one `form` of a `plural` is written."""
    return _path(plural.detail, form)


def _path(family: _Family, form: str) -> Key:
    if not family.is_old:
        return (*family.parent, family.prefix + form)
    return (*family.parent, family.prefix + {SINGULAR: "", GENERAL: _OLD_SUFFIX}.get(form, f"_{form}"))


def _is_text(leaf: Entry) -> bool:
    return leaf.translatable and leaf.shape is Shape.PLAIN


def _reading(leaf: Entry) -> tuple[_Family, str]:
    """Give the family that a leaf may belong to, and the form that it would be."""
    parent = leaf.key[:-1]
    name = leaf.key[-1]
    if suffixed := _SUFFIXED.fullmatch(name):
        return _Family(parent, suffixed[1]), suffixed[2]
    if name in CATEGORIES and parent:
        return _Family(parent, ""), name
    if name.endswith(_OLD_SUFFIX):
        return _Family(parent, name.removesuffix(_OLD_SUFFIX), is_old=True), GENERAL
    return _Family(parent, name, is_old=True), SINGULAR


def _grouped(leaves: Sequence[Entry], plurals: set[_Family]) -> list[Entry]:
    grouped = []
    entries: dict[_Family, Entry] = {}
    for leaf in leaves:
        family, form = _reading(leaf)
        if family not in plurals or not _is_text(leaf):
            grouped.append(leaf)
            continue
        if family not in entries:
            name = ".".join(filter(None, [*family.parent, family.prefix.removesuffix("_")]))
            shape = Shape.ORDINAL if family.prefix.endswith("_ordinal_") else Shape.PLURAL
            entries[family] = Entry(_path(family, GENERAL), name, leaf.line, {}, shape, detail=family)
            grouped.append(entries[family])
        entries[family].forms[form] = leaf.forms[ONLY]
    return grouped
