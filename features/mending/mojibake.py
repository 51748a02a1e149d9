"""UTF-8 that was read in a one-byte encoding, such as "maÃ±ana"."""

from sysselect.features.patterns import lazy_pattern

# How the bytes after the first of a character look in Latin-1, and in Windows-1252.
_LATIN_1_TAILS = "".join(map(chr, range(0x80, 0xC0)))
_WINDOWS_TAILS = "€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_TAIL = f"[{_LATIN_1_TAILS}{_WINDOWS_TAILS}]"
_SUSPECT = lazy_pattern(
    f"[Â-Þ]{_TAIL}|[à-ô]{_TAIL}{_TAIL}"
    "|[РС][°µѕЅёЂѓ]"  # Windows-1251.
    "|√[§©º∂†®±≥°]"  # Mac OS Roman.
)

_UNUSUAL = set(_LATIN_1_TAILS + "ÂÃÄÅÎÏÐÑØÙ×") - set("\xa0¡¿«»")
_USUAL_BYTES = bytes(byte for byte in range(256) if chr(byte) not in _UNUSUAL)


def may_be_mojibake(text: str) -> bool:
    """Look for the characters of which nearly all mojibake has one, and little other text."""
    if text.isascii():
        return False
    # Deleting bytes is several times faster than a pattern.
    unusual = text.encode("latin-1", "ignore").translate(None, _USUAL_BYTES)
    return bool(unusual) or "€" in text or "Ÿ" in text or "√" in text


def decode_again(text: str, source: str) -> str:
    """Undo mojibake, unless the source has some too, which a translation may have to quote."""
    decoded = _decoded(text)
    if decoded == text or _decoded(source) != source:
        return text
    # A lost byte cannot be brought back, and the byte of an ellipsis must not turn into a line break.
    loses = decoded.count("\ufffd") > text.count("\ufffd") or len(decoded.splitlines()) > len(text.splitlines())
    return text if loses else decoded


def _decoded(text: str) -> str:
    if not may_be_mojibake(text) or not _SUSPECT.search(text):
        return text
    import ftfy

    return ftfy.fix_encoding(text)
