"""Adding to an XLIFF file the units that only other files have, in their groups and in their places."""

from collections.abc import Iterator
from copy import deepcopy

from sysselect.formats.xliff.file import UNIT_TAGS, XliffFile, is_translatable
from sysselect.formats.xml import Element, local_name

_CONTENT_TAGS = (*UNIT_TAGS, "{*}group")


def graft_missing_units(output: XliffFile, donor: XliffFile, several_parts: bool) -> None:
    """Copy into the output's tree the donor's units, groups and <file>s that it lacks.

    Unless there are `several_parts`, the two <file>s correspond whatever their names. The output's index goes stale.
    """
    previous = None
    for name, part in donor.parts.items():
        own = output.parts.get(name) if several_parts else next(iter(output.parts.values()), None)
        if own is None:
            own = deepcopy(part)
            _insert(own, output.root, previous, ("{*}file",))
        else:
            _Grafter(own).merge(_body(part), _body(own))
        previous = own


class _Grafter:
    """Merges groups and units into one <file> of the output."""

    def __init__(self, part: Element) -> None:
        self._units = {_id(unit): unit for unit in part.iter(*UNIT_TAGS)}
        self._groups = {_id(group): group for group in part.iter("{*}group") if _id(group)}

    def merge(self, donor: Element, own: Element, previous: Element | None = None) -> Element | None:
        """Merge a container's children into its counterpart `own`, and give the last that corresponds to one."""
        for child in donor.iterchildren(*_CONTENT_TAGS):
            units = list(child.iter(*UNIT_TAGS))
            known = [self._units[_id(unit)] for unit in units if _id(unit) in self._units]
            twin = next(_children_around(known, own), None)
            if len(known) == len(units):
                previous = previous if twin is None else twin
            elif not known and (local_name(child) != "group" or _id(child) not in self._groups):
                previous = self._copy(child, own, previous)
            elif not known:
                self.merge(child, self._groups[_id(child)])
            elif twin is not None and local_name(twin) == "group":
                self.merge(child, twin)
                previous = twin
            else:
                # The output has these units without the group.
                previous = self.merge(child, own, previous)
        return previous

    def _copy(self, original: Element, parent: Element, previous: Element | None) -> Element:
        copy = deepcopy(original)
        _insert(copy, parent, previous, _CONTENT_TAGS)
        if is_translatable(copy) != is_translatable(original):
            copy.set("translate", "yes" if is_translatable(original) else "no")
        return copy


def _id(element: Element) -> str:
    return element.get("id", "").strip()


def _body(part: Element) -> Element:
    """Give the element that holds a <file>'s units; XLIFF 2 has no <body>."""
    return next(part.iterchildren("{*}body"), part)


def _children_around(units: list[Element], parent: Element) -> Iterator[Element]:
    """Give, for each of the units that lies within `parent`, the child of it that is or holds the unit."""
    for unit in units:
        yield from (each for each in [unit, *unit.iterancestors()] if each.getparent() is parent)


def _insert(element: Element, parent: Element, previous: Element | None, peers: tuple[str, ...]) -> None:
    """Put the element after `previous` or, without one, before the parent's first child among `peers`."""
    first = next(parent.iterchildren(*peers), None)
    if previous is not None:
        previous.addnext(element)
    elif first is not None:
        first.addprevious(element)
    else:
        parent.append(element)
