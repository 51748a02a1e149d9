"""How long XLIFF lets a target be: attributes of a unit in 1.2, and the size restriction module in 2.x."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from sysselect.features.limits import LengthLimit
from sysselect.formats.tightest_limit import size_of
from sysselect.formats.xliff.file import XliffFile, is_version_2
from sysselect.formats.xliff.namespaces import MEMOQ
from sysselect.formats.xml import Element

RESTRICTIONS = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}"

# The other units, among them the default of pixels, cannot be measured without the font.
_CHARACTER_UNITS = ("char", "glyph", "col")
_BYTES_PER_CHARACTER = {"xliff:utf16": 2, "xliff:utf32": 4}
# A minimum may come first, and `*` is no maximum.
_MAXIMUM = re.compile(r"(?:\d+\s*,)?\s*(\d{1,9})")

Texts = Callable[[str], Sequence[str]]
"""Gives the candidates of the segment with a key, without their tags."""


def limits_in(files: Iterable[XliffFile], texts_of: Texts) -> Mapping[str, list[LengthLimit]]:
    """Give all the limits that any of the files sets, by the keys of their segments."""
    limits = defaultdict(list)
    for file in files:
        for key, limit in _shared_limits(file, texts_of) if is_version_2(file.root) else _unit_limits(file):
            limits[key].append(limit)
    return limits


def _unit_limits(file: XliffFile) -> Iterator[tuple[str, LengthLimit]]:
    if not file.root.xpath("boolean(//@maxwidth | //@maxbytes | //@mq:maxlengthchars)", namespaces={"mq": MEMOQ[1:-1]}):
        return
    for key, segment in file.segments.items():
        given: dict[str, str] = {}
        for holder in reversed([segment.element, *segment.element.iterancestors("{*}group")]):
            given.update(holder.attrib)
        unit = given.get("size-unit")
        if (width := _maximum(given.get("maxwidth"))) and unit in (*_CHARACTER_UNITS, "byte"):
            yield key, LengthLimit(width, in_bytes=unit == "byte")
        if size := _maximum(given.get("maxbytes")):
            yield key, LengthLimit(size, in_bytes=True)
        # memoQ writes -1 for no limit.
        if length := _maximum(given.get(MEMOQ + "maxlengthchars")):
            yield key, LengthLimit(length)


def _shared_limits(file: XliffFile, texts_of: Texts) -> Iterator[tuple[str, LengthLimit]]:
    """Give each segment its part of the limits around it. In XLIFF 2, a limit is on an element's whole text."""
    keys_by_holder = defaultdict(list)
    for key, segment in file.segments.items():
        for holder in segment.element.iterancestors():
            keys_by_holder[holder].append(key)
    for holder, keys in keys_by_holder.items():
        for limit in _restrictions(holder):
            between = "".join(text for each in holder.iterfind(".//{*}ignorable/{*}source") for text in each.itertext())
            sizes = [[size_of(text, limit.in_bytes) for text in texts_of(key) if text.strip()] or [0] for key in keys]
            shares = _shares(limit.size - size_of(between, limit.in_bytes), sizes)
            yield from ((key, LengthLimit(share, limit.in_bytes)) for key, share in zip(keys, shares, strict=True))


def _restrictions(holder: Element) -> Iterator[LengthLimit]:
    """Give an element's own limits, unless its <file> measures by a profile that is not one of the standard's."""
    size = _maximum(holder.get(f"{RESTRICTIONS}sizeRestriction"))
    storage = _maximum(holder.get(f"{RESTRICTIONS}storageRestriction"))
    if not size and not storage:
        return
    part = next(holder.iterancestors("{*}file"), holder)
    profiles = part.find(f"{RESTRICTIONS}profiles")
    named = {} if profiles is None else profiles.attrib
    if size and (named.get("generalProfile") or "xliff:codepoints") == "xliff:codepoints":
        yield LengthLimit(size)
    encoding = named.get("storageProfile") or "xliff:utf8"
    if storage and encoding == "xliff:utf8":
        yield LengthLimit(storage, in_bytes=True)
    elif storage and encoding in _BYTES_PER_CHARACTER:
        yield LengthLimit(storage // _BYTES_PER_CHARACTER[encoding])


def _shares(room: int, sizes: Sequence[Sequence[int]]) -> list[int]:
    """Divide some room among segments, given the sizes of their candidates, so that any choices within it fit together.

    Each gets room for its shortest candidate, and a part of the rest by how much more its longest needs.
    """
    least = [min(each) for each in sizes]
    spare = max(room, 0) - sum(least)
    wanted = [max(each) - min(each) for each in sizes] if spare > 0 else least
    if not any(wanted):
        wanted = [1] * len(sizes)
    total = sum(wanted)
    return [own + spare * want // total for own, want in zip(least, wanted, strict=True)]


def _maximum(value: str | None) -> int | None:
    found = _MAXIMUM.fullmatch((value or "").strip())
    return int(found[1]) if found else None
