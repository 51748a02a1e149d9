"""Escapes that a client added, or failed to undo."""

import html
import re
from html.entities import html5

from sysselect.features.patterns import lazy_pattern

# Tokenisers put spaces into the commonest entities.
_ENTITY = lazy_pattern(
    r"&(?:amp;){0,8}(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});|& ?(quot|apos|amp|lt|gt|# ?39) ?;"
)
_TAG = lazy_pattern(r"(</?[A-Za-z][^<>]*>)")
_ESCAPE = lazy_pattern(r"""(?<!\\)\\++(["'/nrt])|((?:\\u[\da-fA-F]{4})+)""")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
# Only the start of a run is tried, so that a long run which is not at the end takes linear time.
_LAST_LINE_BREAKS = lazy_pattern(r"(?<!\\)(?<!\\[nr])(?:\\++[nr])++\Z")


def unescape_entities(text: str, source: str) -> str:
    """Undo HTML entities where the source has none, and doubled escapes where it has only single ones."""
    if "&" not in text:
        return text
    in_source = [match[0] for match in _ENTITY.finditer(source) if _character(match)]
    if in_source:
        doubled = any(entity.count(";") > 1 for entity in in_source)
        return text if doubled else _ENTITY.sub(_escaped_once, text)

    # Beside tags an entity may be needed, unless the source shows the character bare.
    is_html = _TAG.search(source) is not None
    bare = set(_TAG.sub("", source) + "\"'")
    if is_html and not _TAG.search(text):
        bare |= set("<>")

    def unescape(match: re.Match[str]) -> str:
        character = _character(match)
        is_visible = character.isprintable() or character == "\xa0"
        return character if character in bare or (character and is_visible and not is_html) else match[0]

    pieces = _TAG.split(text)
    pieces[::2] = [_ENTITY.sub(unescape, piece) for piece in pieces[::2]]
    return "".join(pieces)


def unescape_backslashes(text: str, source: str) -> str:
    r"""Undo `\"`, `\n`, `\u00e9` and their kin where the source has no backslash."""
    if "\\" not in text or "\\" in source:
        return text

    def unescape(match: re.Match[str]) -> str:
        if match[2]:
            return _code_units(match[2])
        if match[1] == "/":
            return "/" if "/" in source else match[0]
        if match[1] == "'":
            # Android's strings must escape an apostrophe, and only a bare quote shows that the source is none of them.
            return "'" if "'" in source or '"' in source else match[0]
        control = _CONTROLS.get(match[1])
        if control is None:
            return match[1]
        # A new line break could split a line of the output in two.
        return control if control in source else match[0]

    return _LAST_LINE_BREAKS.sub("", _ESCAPE.sub(unescape, text))


def _character(entity: re.Match[str]) -> str:
    """Give the text that an entity stands for, or nothing if HTML has no such entity."""
    name = (entity[1] or entity[2]).replace(" ", "")
    if name.startswith("#"):
        return html.unescape(f"&{name};").replace("\ufffd", "")
    if f"{name};" in html5:
        return html5[f"{name};"]
    return entity[0].replace("amp;", "") if entity[0].startswith("&amp;") else ""


def _escaped_once(entity: re.Match[str]) -> str:
    is_known = entity[1] and (entity[1].startswith("#") or f"{entity[1]};" in html5)
    return f"&{entity[1]};" if is_known else entity[0]


def _code_units(escapes: str) -> str:
    """Decode a run of JSON's escapes, unless it has half a surrogate pair or a control character."""
    try:
        decoded = bytes.fromhex(escapes.replace("\\u", "")).decode("utf-16-be")
    except UnicodeDecodeError:
        return escapes
    return decoded if decoded.replace("\xa0", " ").replace("\u200d", "").isprintable() else escapes
