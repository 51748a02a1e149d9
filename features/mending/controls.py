"""Control characters that a program or a terminal leaves in a translation."""

from sysselect.features.patterns import lazy_pattern

# C ends a string with NUL, DOS ends a file with Ctrl-Z, and each of several joined files may start with a BOM.
_TERMINATORS = "\0\x1a\ufeff"
# These codes set a colour, show or hide the cursor, or clear a line. Those that move the cursor may overwrite text.
_TERMINAL_CODE = lazy_pattern(r"\x1b\[(?:[\d;:]{0,40}m|\?\d{1,4}[hl]|[012]?K|[01]?G)")


def has_terminator(text: str) -> bool:
    """Look for the characters that `drop_terminators` drops."""
    return "\0" in text or "\x1a" in text or "\ufeff" in text


def drop_terminators(text: str, source: str) -> str:
    """Drop the marks that delimit a string or a file from both ends of a text, unless the source has them."""
    return text.strip("".join(mark for mark in _TERMINATORS if mark not in source))


def drop_terminal_codes(text: str, source: str) -> str:
    """Drop the codes that a command prints for a terminal, unless the source has such codes too."""
    return text if "\x1b" in source else _TERMINAL_CODE.sub("", text)
