"""What a new text must keep of the one that it replaces: numbers, placeholders, tags and balance."""

import re

from sysselect.features.placeholders.markdown import fixed_parts
from sysselect.features.placeholders.messages import has_branches
from sysselect.features.text.placeholders import PLACEHOLDER

ENCLOSERS = re.compile(r"""[()\[\]{}（）「」『』《》【】"“”„«»‹›‚‘]|(?<!\w)['’]|['’](?!\w)""")
ADDRESS = re.compile(r"[@#]\w+|(?:https?://|www\.)[!-~]+", re.ASCII)
_PAIRS = {"()", "[]", "{}", "（）", "「」", "『』", "《》", "【】", '""', "''"}
_PAIRS |= {"“”", "„“", "„”", "””", "«»", "»«", "‹›", "›‹", "‚‘", "‘’"}
_NUMBER = re.compile(r"\d+")


def unbalanced(text: str) -> str:
    """Give the quotes and brackets that are left when matching pairs are taken out."""
    left: list[str] = []
    for mark in ENCLOSERS.findall(text):
        if left and left[-1] + mark in _PAIRS:
            left.pop()
        else:
            left.append(mark)
    return "".join(left)


def skeleton(text: str) -> tuple[object, ...]:
    """Reduce a text to what is not wording. Texts with equal skeletons can stand in for each other."""
    if has_branches(text):
        # The words of a plural form are bound to its key, so such a message stands in only for itself.
        return (text,)
    addresses = sorted(address.rstrip(".,;:!?)\"'") for address in ADDRESS.findall(text))
    # Placeholders keep their order, since tags nest by it and printf takes its arguments by it.
    return sorted(_NUMBER.findall(text)), addresses, PLACEHOLDER.findall(text), fixed_parts(text), unbalanced(text)
