"""The text of an Android resource as a program gets it: without escapes and quotes, and with any markup as tags."""

import re
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from sysselect.features.text.placeholders import TAG
from sysselect.formats.xml import Element, local_name

_TOKEN = re.compile(r"""(?s)(?:\\u[\da-fA-F]{4})++|\\.?|["']|[ \t\n\r]++|[^\\"' \t\n\r]++""")
_REFERENCE = re.compile(r"\s*[@?][*+]?(?:[\w.]+:)?\w+/[\w.]+\s*|\s*@(?:null|empty)\s*")
_ESCAPE = re.compile(r"(?s)\\.")
_QUOTED = re.compile(r'\s*"[^"]*"\s*')
_QUOTED_SPACE = re.compile(r'''"[\s']*"''')
_CONTROLS = {"n": "\n", "t": "\t"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "'": "\\'", "\n": "\\n", "\t": "\\t", "\r": "\\u000D"})
# The compiler trims spaces at the edges, and makes one of several.
_FRAGILE_SPACE = re.compile(r"\A | \Z|(?<= ) ")


def is_reference(holder: Element) -> bool:
    """Tell whether an element stands for another resource, as `@string/name` does."""
    return not len(holder) and bool(_REFERENCE.fullmatch(holder.text or ""))


def text_of(holder: Element) -> str:
    """Give the text of a <string> or an <item>."""
    return _read(holder)[0]


def needs_rewriting(holder: Element, original: Element | None) -> bool:
    """Tell whether an engine's element would not compile, loses quotes, or has its tags unlike the `original`.

    A program gets real tags as styles, and escaped ones as text, so neither can stand in for the other.
    """
    text, compiles = _read(holder)
    if not compiles:
        return True
    if original is None or not (TAG.search(text) and TAG.search(text_of(original))):
        return False
    return _has_markup(holder) != _has_markup(original)


def set_text(holder: Element, text: str, original: Element | None, examples: Sequence[Element]) -> None:
    """Put a `text` into a `holder`. Its tags become elements as they are in the `original`, or else in `examples`."""
    example = holder if original is None else original
    has_cdata = b"<![CDATA[" in etree.tostring(example, with_tail=False)
    holder[:] = []
    text = _FRAGILE_SPACE.sub("\0", text)
    marked_up = _marked_up(text, _elements(original, examples))
    if marked_up is not None and len(marked_up):
        holder.text = marked_up.text
        holder.extend(marked_up)
    else:
        plain = _escaped(text, at_start=True)
        holder.text = etree.CDATA(plain) if has_cdata and "]]>" not in plain else plain


def has_sound_tags(text: str, original: Element | None, examples: Sequence[Element]) -> bool:
    """Tell whether `set_text` can make elements of a `text`'s tags, which it otherwise writes as text."""
    return _marked_up(text, _elements(original, examples)) is not None


def _elements(original: Element | None, examples: Sequence[Element]) -> dict[str, Element]:
    models = examples if original is None else [original]
    return {_name(each): each for model in models for each in model.iterdescendants("*") if each.tag != "item"}


def _marked_up(text: str, elements: dict[str, Element]) -> Element | None:
    """Parse a text in which the tags of these elements are markup. There is no result if they do not nest."""
    pieces = []
    position = 0
    for tag in TAG.finditer(text):
        if tag["tag"] in elements:
            pieces += [escape(_escaped(text[position : tag.start()], at_start=not position)), tag[0]]
            position = tag.end()
    pieces.append(escape(_escaped(text[position:], at_start=not position)))
    namespaces = {each.prefix: each.nsmap[each.prefix] for each in elements.values() if each.prefix}
    declarations = "".join(f" xmlns:{prefix}={quoteattr(uri)}" for prefix, uri in namespaces.items())
    try:
        return etree.fromstring(f"<string{declarations}>{''.join(pieces)}</string>")
    except etree.XMLSyntaxError:
        return None


def _escaped(text: str, at_start: bool) -> str:
    """Escape a text in which NUL stands for a space that must not be lost."""
    escaped = text.translate(_ESCAPES).replace("\0", "\\u0020")
    return f"\\{escaped}" if at_start and escaped.startswith(("@", "?")) else escaped


def _read(holder: Element) -> tuple[str, bool]:
    """Give an element's text, and whether Android's compiler would take it and give that text."""
    pieces: list[str | None] = []
    is_quoted = False
    compiles = is_reference(holder) or not (holder.text or "").lstrip().startswith(("@", "?"))
    has_quoting = _has_quoting(holder)
    for part, is_tag in _parts(holder):
        for token in [] if is_tag else _TOKEN.findall(part):
            if token == '"' and has_quoting:
                is_quoted = not is_quoted
            elif token[0] in " \t\n\r" and not is_quoted:
                # None is a space that is dropped at the edges.
                pieces.append(None)
            else:
                compiles &= is_quoted or token not in ("'", '"')
                pieces.append(_unescaped(token))
        if is_tag:
            pieces.append(part)
    inner = pieces[1:] if pieces[:1] == [None] else pieces
    inner = inner[:-1] if inner[-1:] == [None] else inner
    return "".join(" " if piece is None else piece for piece in inner), compiles


def _has_quoting(holder: Element) -> bool:
    """Tell whether an element's bare quotes are Android's own, which keep spaces and apostrophes as they are.

    Those stand around all of it, around each run between its tags, or around spaces. Any others are meant to be shown.
    """
    runs = [_ESCAPE.sub("_", part) for part, is_tag in _parts(holder) if not is_tag]
    if _QUOTED.fullmatch("_".join(runs)):
        return True
    return all(_QUOTED.fullmatch(run) or '"' not in _QUOTED_SPACE.sub("", run) for run in runs)


def _unescaped(token: str) -> str:
    if not token.startswith("\\"):
        return token
    if len(token) > 2:
        return bytes.fromhex(token.replace("\\u", "")).decode("utf-16-be", "surrogatepass")
    return _CONTROLS.get(token[1:], token[1:])


def _parts(element: Element) -> Iterator[tuple[str, bool]]:
    """Give an element's content in order, and of each part whether it is a tag."""
    yield element.text or "", False
    for child in element:
        if isinstance(child.tag, str):
            attributes = "".join(f" {name}={quoteattr(value)}" for name, value in child.attrib.items())
            if child.text or len(child):
                yield f"<{_name(child)}{attributes}>", True
                yield from _parts(child)
                yield f"</{_name(child)}>", True
            else:
                yield f"<{_name(child)}{attributes}/>", True
        yield child.tail or "", False


def _name(element: Element) -> str:
    return f"{element.prefix}:{local_name(element)}" if element.prefix else local_name(element)


def _has_markup(holder: Element) -> bool:
    """Tell whether an element has styles. XLIFF's marks around placeholders are none."""
    return any(not each.prefix for each in holder.iterdescendants("*"))
