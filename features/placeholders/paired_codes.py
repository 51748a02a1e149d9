"""XLIFF's paired codes, which are empty elements to XML but open and close a span of the native format."""

from sysselect.features.patterns import lazy_pattern

_OPENER_OF = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}
_CODE = lazy_pattern(r"<(bpt|ept|bx|ex|sc|ec|sm|em)\s[^<>]*+>")
# An end names its start by one of these, the first that it has.
_LINKS = [lazy_pattern(rf"""\s{name}=["']([^"']*+)""") for name in ("rid", "startRef", "id")]

Code = tuple[str, str]
"""An element's name, and the identifier that links it to its partner."""


def closes_before_opening(source: str, text: str) -> bool:
    """Tell whether a translation has the two codes of one of the source's pairs in the wrong order."""
    places = {code: place for place, code in enumerate(_codes(text))}
    return any(places.get(end, len(places)) < places.get(start, 0) for start, end in _pairs(_codes(source)))


def _codes(text: str) -> list[Code]:
    """List the different codes in the order in which they first occur."""
    codes = []
    for match in _CODE.finditer(text):
        identifiers = [found[1] for link in _LINKS if (found := link.search(match[0]))]
        codes.append((match[1], identifiers[0] if identifiers else ""))
    return list(dict.fromkeys(codes))


def _pairs(codes: list[Code]) -> list[tuple[Code, Code]]:
    """Pair each end with the start that has its identifier, or else with the last one that has no end of its own."""
    known = set(codes)
    ends = {(_OPENER_OF[name], identifier) for name, identifier in codes if name in _OPENER_OF}
    waiting: dict[str, list[Code]] = {name: [] for name in _OPENER_OF.values()}
    seen = set()
    pairs = []
    for code in codes:
        name, identifier = code
        seen.add(code)
        if name in waiting:
            if code not in ends:
                waiting[name].append(code)
            continue
        start = (_OPENER_OF[name], identifier)
        if start in seen:
            pairs.append((start, code))
        elif start not in known and waiting[start[0]]:
            pairs.append((waiting[start[0]].pop(), code))
    return pairs
