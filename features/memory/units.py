"""The units of a translation memory, and their texts apart from the tags, which each tool spells in its own way."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

from sysselect.features.arrays import KeyArray
from sysselect.features.corpus import plain_form
from sysselect.features.text.tokens import Tokens, text_keys, tokenize

# An element of HTML or XML. A word or two in angle brackets, such as <file name>, is text to translate.
_TAG = re.compile(r"""</?[A-Za-z0-9][\w:.-]*(?:\s+[\w:.-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>""")
_WRAPPED = re.compile(r"(\s*<([\w:.-]+)(?:\s[^<>]*)?>)(.+)(</\2>\s*)", re.DOTALL)
MEMORY_SYSTEM = "memory"
"""What stands for the system of an exact match."""
ANY_TAG = "\ufffc"
"""Unicode's character for an object within text."""


@dataclass(frozen=True, slots=True)
class TranslationUnit:
    """A source text with the translation that a team has accepted."""

    source: str
    target: str
    date: float | None = None
    """When it was last changed, in seconds since 1970."""
    id: str | None = None
    """What its file calls it, which in a catalog tells the contexts and the plural forms of one source apart."""
    is_respelling: bool = False
    """Whether it repeats another unit with its codes spelt otherwise, and so is no further evidence."""


def matching_form(text: str) -> str:
    """Give what the sources of an exact match have in common: the plain form, with any tag as good as another."""
    return plain_form(_TAG.sub(ANY_TAG, text))


def matching_keys(texts: Sequence[str]) -> KeyArray:
    """Give the hash key of the matching form of each of the `texts`."""
    return text_keys(list(map(matching_form, texts)))


def target_words(texts: Sequence[str], tokenizer: str) -> Tokens:
    """Split `texts`, without their tags, as the `tokenizer` splits the candidates."""
    return tokenize([plain_form(_TAG.sub("", text)) for text in texts], tokenizer)


def source_words(texts: Sequence[str], tokenizer: str) -> Tokens:
    """Split `texts` as `target_words` does, but in lower case, since a heading has the same terms as a sentence."""
    return target_words([text.lower() for text in texts], tokenizer)


def with_tags_of(source: str, unit: TranslationUnit) -> str | None:
    """Give the target of a `unit` that matches a `source` exactly, with that source's tags in place of its own.

    The result is None if the tags differ and the target has one that its source lacks, which has no counterpart.
    """
    own = _TAG.findall(unit.source)
    wanted = _TAG.findall(source)
    if own == wanted:
        return unit.target
    if len(own) != len(wanted) or sorted(own) != sorted(_TAG.findall(unit.target)):
        return None
    counterparts: dict[str, deque[str]] = defaultdict(deque)
    for old, new in zip(own, wanted, strict=True):
        counterparts[old].append(new)
    return _TAG.sub(lambda tag: counterparts[tag[0]].popleft(), unit.target)


def unwrapped(source: str) -> tuple[str, str, str]:
    """Split a `source` into an opening tag, the text and a closing tag. Tools keep such a pair out of their memory."""
    match = _WRAPPED.fullmatch(source)
    return (match[1], match[3], match[4]) if match else ("", source, "")
