"""UTF-8 that was read in a one-byte encoding, such as "maÃ±ana"."""

import re

# How the bytes after the first of a character look in Latin-1, and in Windows-1252 and Windows-1251.
_LATIN_1_TAILS = "".join(map(chr, range(0x80, 0xC0)))
_WINDOWS_TAILS = "€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
_SUSPECT = re.compile(
    f"[Â-ß][{_LATIN_1_TAILS}{_WINDOWS_TAILS}]|[à-ô][{_LATIN_1_TAILS}{_WINDOWS_TAILS}]{{2}}|[РС][°µѕЅёЂѓ]|√[§©º∂†®±≥°]"
)

MOJIBAKE_MARKS = _LATIN_1_TAILS + "ÂÃÄÅÎÏÐÑØÙâãð"
"""The characters of Latin-1 of which nearly all mojibake has one."""


def decode_again(text: str, source: str) -> str:
    """Undo mojibake, unless the source has some too, which a translation may have to quote."""
    decoded = _decoded(text)
    if decoded == text or _decoded(source) != source:
        return text
    # A lost byte cannot be brought back, and the byte of an ellipsis must not turn into a line break.
    loses = decoded.count("\ufffd") > text.count("\ufffd") or len(decoded.splitlines()) > len(text.splitlines())
    return text if loses else decoded


def _decoded(text: str) -> str:
    if text.isascii() or not _SUSPECT.search(text):
        return text
    import ftfy

    return ftfy.fix_encoding(text)
