"""Quotes, code fences and JSON around a whole translation."""

import json
import re

from sysselect.features.patterns import lazy_pattern

# Each opening quotation mark, with the marks that close it in some language.
_CLOSERS = {'"': '"', "'": "'", "“": "”“", "”": "”", "„": '“”"', "«": "»", "»": "«»", "‘": "’", "「": "」"}
OPENERS = frozenset([*_CLOSERS, "`", "{"])
"""The first characters of a text in quotes, in a code fence or in a JSON object."""

# An apostrophe within a word is no quotation mark.
_QUOTE = lazy_pattern(
    r"""["“”„‟«»‹›‚「」『』《》〈〉〝〞〟＂｢｣״]|&quot;|(?<![A-Za-zÀ-ӿ])['‘’`]|['‘’`](?![A-Za-zÀ-ӿ])"""
)
_DIALOGUE_DASHES = ("-", "–", "—", "―")
_SENTENCE_ENDS = (".", "!", "?", "…", "。", "！", "？", "।", "؟")
_COMMON_WORD = lazy_pattern(r"\b[a-zà-ÿа-я]{4}")
_FENCE = lazy_pattern(r"```(?:[\w-]*+[ \t]*+\r?\n|(?:text|plaintext|json|markdown|html|xml) )?(.*)```", re.DOTALL)


def unwrap_quotes(text: str, source: str) -> str:
    """Take off quotation marks around the whole text where the source quotes nothing that they could stand for."""
    whole = text.strip()
    inside = whole[1:-1].strip()
    if not inside or whole[-1] not in _CLOSERS.get(whole[0], ""):
        return text
    source = source.strip()
    # Speech after a dash is in quotes in other languages, and so are many names and titles.
    may_be_name = not source.endswith(_SENTENCE_ENDS) and not _COMMON_WORD.search(source)
    if not source or source.startswith(_DIALOGUE_DASHES) or (may_be_name and whole[0] not in "\"'"):
        return text
    return inside if _quotes_alike(source, inside) else text


def _quotes_alike(source: str, inside: str) -> bool:
    """Tell whether the marks `inside` the outer pair account for all of the source's."""
    theirs = [match.start() for match in _QUOTE.finditer(source)]
    ours = [match.start() for match in _QUOTE.finditer(inside)]
    # An odd mark belongs to a quotation that starts or ends in another segment.
    if len(ours) != len(theirs) or len(theirs) % 2:
        return False
    if theirs and theirs[-1] == len(source) - 1 and ours[-1] < len(inside) - 2:
        # The source ends in a quotation, so the last mark is its own.
        return False
    if not ours or ours[0] == 0:
        return True
    # In `"Yes", she said, "go"` the first mark inside closes the outer one.
    opens = inside[ours[0] - 1] == " " and inside[ours[0] + 1] != " "
    return opens and theirs[0] > 0


def unwrap_fence(text: str, source: str) -> str:
    """Take off a Markdown code fence or code span around the whole text where the source has no backtick."""
    whole = text.strip()
    if not whole.startswith("`") or "`" in source:
        return text
    fence = _FENCE.fullmatch(whole)
    inside = fence[1] if fence else whole[1:].removesuffix("`")
    return inside.strip() if whole.endswith("`") and "`" not in inside and inside.strip() else text


def unwrap_json(text: str, source: str) -> str:
    """Take the one string out of a JSON object or list, such as `{"translation": "..."}`."""
    whole = text.strip()
    if not whole.startswith(("{", "[")) or not whole.endswith(("}", "]")) or source.lstrip().startswith(("{", "[")):
        return text
    try:
        value = json.loads(whole, strict=False)
    except (ValueError, RecursionError):
        return text
    while isinstance(value, dict | list) and len(value) == 1:
        [value] = value.values() if isinstance(value, dict) else value
    if not isinstance(value, str) or re.search("[\ud800-\udfff]", value):
        return text
    value = value.strip()
    # A new line break could split a line of the output in two.
    return text if "\n" in value and "\n" not in source else value
