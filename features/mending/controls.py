"""Control characters that a program or a terminal leaves in a translation."""

from sysselect.features.patterns import lazy_pattern

# Each of several joined files may start with a byte order mark, which a wrong encoding turns into three letters.
_BYTE_ORDER_MARKS = ("\ufeff", "ï»¿")
# C ends a string with NUL, and DOS ends a file with Ctrl-Z.
_TERMINATORS = "\0\x1a"
# These end a page and a line in a word processor, so only a source can show that they are stray.
_BREAKS = "\f\v"

_TO_FIRST_COLUMN = r"(?:\r|\x1b\[[01]?G)"
# A spinner or a progress message is wiped in one of these ways before the text is printed.
_WIPED = lazy_pattern(rf"(?m)^[^\n]*(?:\x1b\[2K{_TO_FIRST_COLUMN}|{_TO_FIRST_COLUMN}\x1b\[[02]?K)")
# These codes set a colour, show or hide the cursor, or clear the rest of a line. Any other may overwrite text.
_TERMINAL_CODE = lazy_pattern(r"\x1b\[(?:[\d;:]{0,40}m|\?\d{1,4}[hl]|0?K)")


def has_terminator(text: str) -> bool:
    """Look for the characters that `drop_terminators` drops. A search for each is far faster than a pattern."""
    return "\0" in text or "\x1a" in text or "\ufeff" in text or "\f" in text or "\v" in text or "ï»¿" in text


def drop_terminators(text: str, source: str) -> str:
    """Drop byte order marks, and what delimits a string or a file at either end, unless the source has them."""
    for mark in _BYTE_ORDER_MARKS:
        if mark not in source:
            text = text.replace(mark, "")
    marks = _TERMINATORS + _BREAKS if source else _TERMINATORS
    return text.strip("".join(mark for mark in marks if mark not in source))


def drop_terminal_codes(text: str, source: str) -> str:
    """Leave what a terminal would show of a command's output, unless the source has a terminal's codes too."""
    if "\x1b" not in text or "\x1b" in source:
        return text
    return _TERMINAL_CODE.sub("", _WIPED.sub("", text))
