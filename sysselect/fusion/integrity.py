"""What a new text must keep of the one that it replaces: numbers, placeholders, tags and balance."""

import re

from sysselect.features.text.placeholders import has_markup, markup

ENCLOSERS = re.compile(r"""[()\[\]{}（）「」『』《》【】"“”„«»‹›‚‘]|(?<!\w)['’]|['’](?!\w)""")
ADDRESS = re.compile(r"[@#]\w+|(?:https?://|www\.)[!-~]+", re.ASCII)
_PAIRS = re.compile(r"""\(\)|\[\]|\{\}|（）|「」|『』|《》|【】|""|“”|„“|„”|””|«»|»«|‹›|›‹|‚‘|‘’|'{2}""")
_NUMBER = re.compile(r"\d+")


def unbalanced(text: str) -> str:
    """The quotes and brackets that are left when matching pairs are taken out."""
    marks, removed = "".join(ENCLOSERS.findall(text)), 1
    while marks and removed:
        marks, removed = _PAIRS.subn("", marks)
    return marks


def skeleton(text: str) -> tuple[object, ...]:
    """Texts that agree in this can stand in for each other without harm to anything but wording."""
    tags = markup(text) if has_markup(text) else None
    addresses = sorted(address.rstrip(".,;:!?)\"'") for address in ADDRESS.findall(text))
    return sorted(_NUMBER.findall(text)), addresses, tags, unbalanced(text)
