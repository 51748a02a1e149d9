"""Mending the mechanical damage that an engine or its client does to a translation, so that it can compete.

To add a repair, write its function and list it here. Its damage must pass the quick tests in `mend_segment`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from sysselect.features.mending.chat import drop_end_tokens, drop_reasoning
from sysselect.features.mending.controls import drop_terminal_codes, drop_terminators, has_terminator
from sysselect.features.mending.escapes import unescape_backslashes, unescape_entities
from sysselect.features.mending.mojibake import decode_again, may_be_mojibake
from sysselect.features.mending.spaces import close_up_bold, close_up_placeholders, may_lose_by_spaces, restore_edges
from sysselect.features.mending.wrappers import OPENERS, unwrap_fence, unwrap_json, unwrap_quotes

__all__ = ["REPAIRS", "Mended", "Repair", "mend_segment"]


@dataclass(frozen=True)
class Mended:
    """A candidate's text after mending, and the names of the repairs that changed it."""

    text: str
    repairs: tuple[str, ...]


@dataclass(frozen=True)
class Repair:
    """The cure for one kind of damage."""

    name: str
    mend: Callable[[str, str], str]
    """Takes a candidate and its source, and gives the candidate back unchanged unless it has this damage."""
    needs_source: bool = True
    """Whether a source could justify what looks like damage. If not, a missing source is passed as an empty one."""


# The first that changes a text is applied, and then the list is tried again, so outer layers come off first.
REPAIRS = (
    Repair("terminator", drop_terminators, needs_source=False),
    Repair("terminal codes", drop_terminal_codes),
    Repair("reasoning", drop_reasoning, needs_source=False),
    Repair("end token", drop_end_tokens, needs_source=False),
    Repair("code fence", unwrap_fence),
    Repair("JSON wrapping", unwrap_json),
    Repair("mojibake", decode_again, needs_source=False),
    Repair("HTML entities", unescape_entities),
    Repair("backslash escapes", unescape_backslashes),
    Repair("wrapping quotes", unwrap_quotes),
    Repair("spaces in placeholders", close_up_placeholders),
    Repair("spaces in bold type", close_up_bold),
    Repair("edge spaces", restore_edges),
)

# One repair can uncover another's damage. A text with more layers than this is no accident, and stays as it came.
MAX_LAYERS = 20


def mend_segment(texts: Sequence[str], source: str | None) -> Mapping[int, Mended]:
    """Mend the candidates of one segment, and give those that changed by their position in `texts`.

    The `source` is as it came, with its edge spaces, or None if there is none. The result for a candidate depends
    on no other candidate, and mending it again changes nothing.
    """
    check_all = source is not None and may_lose_by_spaces(source)
    any_marked = check_all or _has_marks("".join(texts))
    mended = {}
    for position, text in enumerate(texts):
        if check_all or text.lstrip()[:1] in OPENERS or (any_marked and _has_marks(text)):
            result = _mend(text, source)
            if result:
                mended[position] = result
    return mended


def _has_marks(text: str) -> bool:
    """Look for the characters that damage leaves. A search for one character is far faster than a pattern."""
    has_sign = "&" in text or "\\" in text or "<" in text or "[" in text or "◁" in text
    return has_sign or has_terminator(text) or may_be_mojibake(text)


def _mend(text: str, source: str | None) -> Mended | None:
    repairs = [repair for repair in REPAIRS if source is not None or not repair.needs_source]
    done: list[str] = []
    for _ in range(MAX_LAYERS):
        for repair in repairs:
            mended = repair.mend(text, source or "")
            if mended != text:
                text = mended
                done.append(repair.name)
                break
        else:
            return Mended(text, tuple(dict.fromkeys(done))) if done else None
    return None
