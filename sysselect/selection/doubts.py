"""Why a person should look at a choice, in words that a translator reads in a note beside it."""

from collections.abc import Iterable

from sysselect.dataset import COPIED

UNSETTLED_FACT = "A number, a negation or a question may be wrong: the engines differ on it, or differ from the source."
CROSSED = "The translation may belong to another line: the engines differ on which text goes where."
ISOLATED = "The translation may belong to another line: it has next to nothing in common with any other engine's."
JUDGED_POOR = "The judge scores this translation among the worst of the job."

_BY_FLAG = {
    "tokenised": "The translation has spaces around its punctuation.",
    "lowercased": "The translation has lost its capital letters.",
    "layout": "Line breaks or bullets of the source are lost.",
    "emoji": "An emoji of the source is missing.",
    "markup": "A placeholder or tag is changed, missing or out of order.",
    "aside": "The translation has added text, such as a remark by the engine.",
    "garbled": "The translation has garbled characters.",
    "omission": "A sentence of the source is missing.",
    "untranslated": "A sentence is left in the source language.",
    "negation": "A negation of the source is missing.",
    "number": "A number or its unit differs from the source.",
    "truncated": "The translation is cut short.",
    "loop": "The translation repeats itself.",
    "unrelated": "The translation seems to belong to another text.",
    "language": "The translation is in the wrong language.",
    "copy": COPIED,
    "stock": "The text is an engine's refusal or error message.",
    "blank": "No engine gave a translation.",
}


def describe_flags(flags: Iterable[str]) -> list[str]:
    """Give a sentence for each of a choice's flags."""
    return [_BY_FLAG.get(flag, f"The translation fails the check for {flag}.") for flag in flags]
